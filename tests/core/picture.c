#include "tests/core/picture.h"

#include "tests/core/dice.h"

#include <string.h>

/* GRand takes longer than the filters do. */
static guint64
next_noise (guint64 *state)
{
  guint64 value = *state += 0x9e3779b97f4a7c15;
  value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
  return value ^ value >> 27;
}

static void
fill_with_noise (GRand *dice, uint8_t *bytes, gsize size)
{
  guint64 state = g_rand_int (dice);
  gsize i = 0;
  for (; i + sizeof state <= size; i += sizeof state)
    memcpy (bytes + i, &(guint64) { next_noise (&state) }, sizeof state);
  memcpy (bytes + i, &(guint64) { next_noise (&state) }, size - i);
}

static void
lay_out (GRand *dice, int alignment, int row_size, HfPlane *plane, Block *block)
{
  plane->stride =
      (hf_ceil_div (row_size, alignment) + (one_in (dice, 2) ? roll (dice, 1, 5) : 0)) * alignment;
  block->lead = one_in (dice, 3) ? 0 : (gsize) roll (dice, 1, 256 / alignment) * alignment;
  block->ends_with_plane = one_in (dice, 2);
  block->size = block->lead + (gsize) plane->stride * (plane->height - 1) + row_size +
                (block->ends_with_plane ? 0 : 128);
  block->bytes = g_malloc (block->size);
  plane->data = block->bytes + block->lead;
  fill_with_noise (dice, block->bytes, block->size);
}

static void
paint (GRand *dice, const HfPlane *plane, bool is_float, Pattern pattern, float white)
{
  int colors[4][HF_MAX_CHANNELS], max = hf_plane_max_level (plane);
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    for (int i = 0; i < 4; i++)
      colors[i][c] = pattern == PATTERN_FLAT ? roll (dice, 0, max) : max * roll (dice, 0, 1);
    colors[1][c] = max - colors[0][c];
  }
  int cell = one_in (dice, 2) ? 1 : roll (dice, 2, 24);
  int step_x = roll (dice, 0, plane->width), step_y = roll (dice, 0, plane->height);
  guint64 state = g_rand_int (dice);

  for (int y = 0; y < plane->height; y++) {
    uint8_t *row = hf_plane_at (plane, 0, y);
    for (int x = 0; x < plane->width; x++) {
      int color = pattern == PATTERN_CHEQUER ? (x / cell + y / cell) % 2
                  : pattern == PATTERN_STEPS ? (x >= step_x) + 2 * (y >= step_y)
                                             : 0;
      for (int c = 0, i = x * plane->channels; c < plane->channels; c++, i++) {
        int value = pattern == PATTERN_NOISE ? (int) (next_noise (&state) >> 56) : colors[color][c];
        if (is_float)
          ((float *) row)[i] = (value == 255 ? 255 : value * 0.997f) / 255 * white;
        else
          hf_level_store (plane, plane->type, row, i, value);
      }
    }
  }
}

Picture *
picture_new (GRand *dice, const HfFormat *format, int alignment, Pattern pattern, float white)
{
  alignment = hf_max (alignment, 1 << hf_format_plane (format, 0).type);

  Picture *self = g_new0 (Picture, 1);
  self->image.format = *format;
  self->n_planes = format->n_planes;
  self->pattern = pattern;
  for (int p = 0; p < self->n_planes; p++) {
    HfPlane *plane = &self->image.planes[p];
    *plane = hf_format_plane (format, p);
    lay_out (dice, alignment, plane->stride, plane, &self->blocks[p]);
    if (pattern != PATTERN_NOISE || format->type == HF_SAMPLE_FLOAT32)
      paint (dice, plane, format->type == HF_SAMPLE_FLOAT32, pattern, white);
  }
  return self;
}

Picture *
picture_copy (const Picture *self)
{
  Picture *copy = g_memdup2 (self, sizeof *self);
  for (int p = 0; p < self->n_planes; p++) {
    Block *block = &copy->blocks[p];
    block->bytes = g_memdup2 (block->bytes, block->size);
    copy->image.planes[p].data = block->bytes + block->lead;
  }
  return copy;
}

void
picture_free (gpointer data)
{
  Picture *self = data;
  for (int p = 0; p < self->n_planes; p++)
    g_free (self->blocks[p].bytes);
  g_free (self);
}

static void
describe_format (const HfFormat *format, GString *text)
{
  static const char *const letters[] = { "RGBx", "Y", "YUVA" };
  for (int c = 0; c < format->n_components; c++) {
    const HfComponent *place = &format->components[c];
    g_string_append_printf (text, "%s%c at %d.%d", c > 0 ? ", " : "",
                            c == HF_ALPHA && format->has_alpha ? 'A' : letters[format->model][c],
                            place->plane, place->offset);
  }
  g_string_append_printf (text,
                          " (%d bits, chroma by %dx%d, packing %d, kr %g, %s range, cosited %d,%d, "
                          "transfer %d, wide %d, peak %g)",
                          hf_format_depth (format), format->components[HF_CB].step_x,
                          format->components[HF_CB].step_y, format->packing, format->kr,
                          format->limited_range ? "limited" : "full", format->cosited_x,
                          format->cosited_y, format->lighting.transfer, format->lighting.is_wide,
                          format->lighting.peak);
  g_string_append_printf (text, "%s %dx%d", format->type == HF_SAMPLE_FLOAT32 ? " float" : "",
                          format->width, format->height);
}

void
picture_describe (const Picture *self, GString *text)
{
  static const char *const patterns[] = { "noise", "chequer", "steps", "flat" };
  describe_format (&self->image.format, text);
  g_string_append_printf (text, ", %s", patterns[self->pattern]);
  for (int p = 0; p < self->n_planes; p++)
    g_string_append_printf (text, ", stride %d at +%" G_GSIZE_FORMAT, self->image.planes[p].stride,
                            self->blocks[p].lead);
}

static char *
compare_plane (const Picture *actual, const Picture *expected, int p, bool guards_only)
{
  const Block *block = &actual->blocks[p];
  const HfPlane *plane = &actual->image.planes[p];
  const uint8_t *wanted = expected->blocks[p].bytes;
  int size = 1 << plane->type;
  char *first = NULL;
  int count = 0;

  for (gsize i = 0; i < block->size; i++) {
    if (block->bytes[i] == wanted[i])
      continue;
    int offset = (int) i - (int) block->lead;
    int y = offset / plane->stride, sample = offset % plane->stride / size;
    bool is_guard = offset < 0 || y >= plane->height || sample >= plane->width * plane->channels;
    if ((is_guard || !guards_only) && count++ == 0)
      first = g_strdup_printf ("%s at x %d, y %d, channel %d of plane %d is %d, not %d",
                               is_guard ? "the GUARD byte" : "the sample", sample / plane->channels,
                               y, sample % plane->channels, p, block->bytes[i], wanted[i]);
  }

  char *text = first ? g_strdup_printf ("%s (%d bytes differ)", first, count) : NULL;
  g_free (first);
  return text;
}

char *
picture_compare (const Picture *actual, const Picture *expected, bool guards_only)
{
  char *text = NULL;
  for (int p = 0; p < actual->n_planes && !text; p++)
    if (memcmp (actual->blocks[p].bytes, expected->blocks[p].bytes, actual->blocks[p].size) != 0)
      text = compare_plane (actual, expected, p, guards_only);
  return text;
}
