#include "hip/launchers/mma-tables.h"

#include <string.h>

enum {
  /* Spans repeat their weights when the ratio is simple: RGB at 2:1 does after three. */
  LOOK_BACK = 12,
  MAX_PERIOD = 16, /* in groups */
};

static int
samples_per_pixel (const HfMmaLayout *self, const HfFilter *filter)
{
  return hf_plane_pixel_size (&filter->src) / self->sample;
}

static int
span_length (const HfMmaLayout *self)
{
  return HF_MMA_SETS (self->sample) * HF_MMA_ROWS;
}

static int
span_end (const HfMmaLayout *self, const HfFilter *filter, int span)
{
  return MIN ((span + 1) * span_length (self), filter->x.size * samples_per_pixel (self, filter));
}

static bool
reads_constant (const HfFilter *filter, int x, int tap)
{
  return hf_border_x (filter->border, filter->x.first[x] + tap, filter->src.width) == HF_OUTSIDE;
}

/* The source sample that a tap of an output sample reads, or the nearest if it reads none. */
static int
source_of (const HfFilter *filter, int per_pixel, int output, int tap)
{
  int x = filter->x.first[output / per_pixel] + tap;
  HfBorder border = filter->border == HF_BORDER_CONSTANT ? HF_BORDER_REPLICATE : filter->border;
  return hf_border_x (border, x, filter->src.width) * per_pixel + output % per_pixel;
}

static void
lay_out_across (HfMmaLayout *self, const HfFilter *filter)
{
  int per_pixel = samples_per_pixel (self, filter);
  self->n_spans = hf_ceil_div (filter->x.size * per_pixel, span_length (self));
  self->spans = g_new0 (HfMmaSpan, self->n_spans);

  for (int span = self->n_spans - 1, low = G_MAXINT; span >= 0; span--) {
    int high = 0;
    for (int output = span * span_length (self); output < span_end (self, filter, span); output++) {
      int first = filter->x.first[output / per_pixel], last = filter->x.taps - 1;
      bool is_inside = first >= 0 && first + last < filter->src.width;
      for (int t = 0; t <= last; t += is_inside ? MAX (last, 1) : 1) {
        int source = source_of (filter, per_pixel, output, t);
        low = MIN (low, source);
        high = MAX (high, source);
      }
    }
    int offset = self->spans[span].offset = low * self->sample & ~3;
    self->steps = MAX (self->steps, (high - offset / self->sample) / HF_MMA_STEP + 1);
  }
}

static int
chunk_of (const HfAxis *axis, int output, int tap)
{
  return (axis->first[output] + tap - axis->first[0]) / HF_MMA_CHUNK;
}

static int
find_period (const HfMmaLayout *self, const HfAxis *axis)
{
  for (int period = 1; period < MIN (self->n_groups, MAX_PERIOD + 1); period++)
    if (hf_axis_repeats (axis, period * self->group_rows, HF_MMA_CHUNK))
      return period;
  return self->n_groups;
}

/* A reduction takes fewer rows to a group, so that one group moves on by no more than a chunk. */
static void
lay_out_down (HfMmaLayout *self, const HfAxis *axis)
{
  int travel = axis->first[axis->size - 1] - axis->first[0];
  int rows = hf_clamp (HF_MMA_CHUNK * axis->size / MAX (travel, 1), 1, HF_MMA_GROUP);

  self->group_rows = rows > 1 ? rows & ~1 : rows; /* a thread writes two */
  self->n_groups = hf_ceil_div (axis->size, self->group_rows);
  self->period = find_period (self, axis);
  self->groups = g_new (HfMmaGroup, self->n_groups);
  for (int i = 0; i < self->n_groups; i++) {
    int first = i * self->group_rows, last = MIN (first + self->group_rows, axis->size) - 1;
    HfMmaGroup *group = &self->groups[i];
    *group = (HfMmaGroup) { chunk_of (axis, last, axis->taps - 1), axis->first[first],
                            axis->first[last] + axis->taps };
    /* A last group that is cut short still keeps the period. */
    if (i >= self->period)
      group->last_chunk =
          group[-self->period].last_chunk + chunk_of (axis, self->period * self->group_rows, 0);
    self->depth = MAX (self->depth, group->last_chunk - chunk_of (axis, first, 0) + 1);
  }
}

static bool
has_low_bytes (const HfAxis *axis)
{
  for (int i = 0; i < axis->size * axis->taps; i++)
    if (axis->weights[i] % 256 != 0)
      return true;
  return false;
}

void
hf_mma_layout_init (HfMmaLayout *self, const HfFilter *filter, int sample)
{
  *self =
      (HfMmaLayout) { .sample = sample,
                      .parts = has_low_bytes (&filter->x) || has_low_bytes (&filter->y) ? 2 : 1 };
  lay_out_across (self, filter);
  lay_out_down (self, &filter->y);
}

void
hf_mma_layout_clear (HfMmaLayout *self)
{
  g_clear_pointer (&self->spans, g_free);
  g_clear_pointer (&self->groups, g_free);
}

/* Taps that the border folds onto one sample add up. */
static void
add_weight (uint8_t *high, uint8_t *low, int32_t weight)
{
  int32_t sum = (int8_t) *high * 256 + *low + weight;
  *high = (uint8_t) (sum >> 8);
  *low = (uint8_t) sum;
}

/* The order of a product's rows and terms is free. It is chosen so that four lanes read words side
 * by side, and each lane ends with output levels in a row. */
static void
write_span (const HfMmaLayout *layout, const HfFilter *filter, int span, HfStepWeights *steps)
{
  int per_pixel = samples_per_pixel (layout, filter), sets = HF_MMA_SETS (layout->sample);
  int first = span * span_length (layout), offset = layout->spans[span].offset / layout->sample;
  int to_a_word = 4 / layout->sample;

  for (int row = 0; first + row < span_end (layout, filter, span); row++) {
    const int32_t *weights = filter->x.weights + (first + row) / per_pixel * filter->x.taps;
    for (int t = 0; t < filter->x.taps; t++) {
      int term = source_of (filter, per_pixel, first + row, t) - offset;
      int lane = row / (2 * sets) * 4 + term / to_a_word % 4;
      int word = term / 16 % 2 * 2 + row % 2;
      int byte = term % 16 / (4 * to_a_word) * to_a_word + term % to_a_word;
      HfStepWeights *step = &steps[term / HF_MMA_STEP * sets + row / 2 % sets];
      add_weight (&step->bytes[HF_MMA_HIGH][lane][word][byte],
                  &step->bytes[HF_MMA_LOW][lane][word][byte],
                  reads_constant (filter, (first + row) / per_pixel, t) ? 0 : weights[t]);
    }
  }
}

static gpointer
append_zeros (GByteArray *tables, gsize size)
{
  g_byte_array_set_size (tables, tables->len + size);
  return memset (tables->data + tables->len - size, 0, size);
}

static void
append_across (GByteArray *tables, HfMmaLayout *layout, const HfFilter *filter)
{
  int count = layout->steps * HF_MMA_SETS (layout->sample);
  gsize size = count * sizeof (HfStepWeights);

  for (int i = 0; i < layout->n_spans; i++) {
    HfMmaSpan *span = &layout->spans[i];
    int fresh = (int) (tables->len / size), found = fresh;
    write_span (layout, filter, i, append_zeros (tables, size));

    for (int old = MAX (fresh - LOOK_BACK, 0); old < fresh && found == fresh; old++)
      if (memcmp (tables->data + old * size, tables->data + fresh * size, size) == 0)
        found = old;
    if (found != fresh)
      g_byte_array_set_size (tables, fresh * size);
    span->weights = found * count;
  }
}

/* Filtering across leaves a lane with rows 2t and 2t + 1 of each half of a chunk. */
static void
append_down (GByteArray *tables, const HfMmaLayout *layout, const HfAxis *axis)
{
  int count = hf_mma_chunk_pairs (layout->depth);
  HfChunkWeights *groups = append_zeros (tables, layout->n_groups * count * sizeof *groups);

  for (int y = 0; y < axis->size; y++) {
    int group = y / layout->group_rows, last_chunk = layout->groups[group].last_chunk;
    for (int t = 0; t < axis->taps; t++) {
      int age = last_chunk - chunk_of (axis, y, t);
      int row = (axis->first[y] + t - axis->first[0]) % HF_MMA_CHUNK;
      int lane = y % layout->group_rows * 4 + row % 8 / 2, byte = row / 8 * 2 + row % 2;
      HfChunkWeights *chunks = &groups[group * count + age / 2];
      add_weight (&chunks->bytes[lane][HF_MMA_HIGH][age % 2][byte],
                  &chunks->bytes[lane][HF_MMA_LOW][age % 2][byte],
                  axis->weights[y * axis->taps + t]);
    }
  }
}

static void
append_margins (GByteArray *tables, HfMmaLayout *layout, const HfFilter *filter)
{
  const HfAxis *axis = &filter->x;
  const HfPlane *src = &filter->src;
  int span_levels = span_length (layout) * layout->sample >> src->type, channels = src->channels;

  layout->inner_end = G_MAXINT;
  if (filter->border != HF_BORDER_CONSTANT)
    return;
  int32_t *margins = append_zeros (tables, sizeof *margins * layout->n_spans * span_levels);
  for (int i = 0; i < axis->size * channels; i++) {
    int x = i / channels;
    if (reads_constant (filter, x, 0))
      layout->inner = i / span_levels + 1;
    if (reads_constant (filter, x, axis->taps - 1))
      layout->inner_end = MIN (layout->inner_end, i / span_levels);
    for (int t = 0; (i / span_levels < layout->inner || i / span_levels >= layout->inner_end) &&
                    t < axis->taps;
         t++)
      if (reads_constant (filter, x, t))
        margins[i] += axis->weights[x * axis->taps + t] *
                      (hf_level_load (src, src->type, filter->border_color.channel, i % channels)
                       << src->shift);
  }
}

GByteArray *
hf_mma_tables_build (HfMmaLayout *layout, const HfFilter *filter, HfMmaOffsets *offsets)
{
  GByteArray *tables = g_byte_array_new ();

  append_across (tables, layout, filter);
  offsets->down = tables->len;
  append_down (tables, layout, &filter->y);
  offsets->margins = tables->len;
  append_margins (tables, layout, filter);
  offsets->spans = tables->len;
  g_byte_array_append (tables, (const guint8 *) layout->spans,
                       layout->n_spans * sizeof (HfMmaSpan));
  offsets->groups = tables->len;
  g_byte_array_append (tables, (const guint8 *) layout->groups,
                       layout->n_groups * sizeof (HfMmaGroup));
  offsets->advances = tables->len;
  int32_t *advances = append_zeros (tables, layout->n_groups * sizeof *advances);
  for (int group = 0; group + 1 < layout->n_groups; group++)
    advances[group] = layout->groups[group + 1].last_chunk - layout->groups[group].last_chunk;
  return tables;
}
