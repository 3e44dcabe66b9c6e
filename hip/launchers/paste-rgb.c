#include "hip/kernels/paste-rgb.h"

#include "hip/launchers/paste.h"

#include <string.h>

extern const HfModule hf_module_paste_rgb;

G_STATIC_ASSERT (sizeof (HfPasteRgbArgs) <= HF_MAX_ARGUMENT_BYTES);

static bool
has_whole_words (const HfPlane *plane)
{
  return hf_plane_alignment (plane) >= 4 && plane->width * plane->channels % 4 == 0;
}

static bool
is_usual (const HfPasteLayer *layer)
{
  const HfPlane *picture = &layer->picture.planes[0];
  return picture->channels >= HF_COLORS && picture->type == HF_SAMPLE_UINT8 && picture->width > 1 &&
         has_whole_words (picture) && layer->mask.type == HF_SAMPLE_UINT8 &&
         layer->mask.width != 1 && !layer->perspective && layer->rounding == HF_ROUNDING_NEAREST;
}

bool
hf_paste_rgb_suits (const HfPasteJob *job)
{
  const HfPlane *frame = &job->frame.planes[0];
  bool suits = frame->channels < 4 || has_whole_words (frame);
  for (int i = 0; i < job->n_layers; i++)
    suits = suits && is_usual (&job->layers[i]);
  return suits;
}

/* The channel of a frame that holds no colour, which is the fourth if it has only three. */
static int
spare_channel (const HfCanvas *frame)
{
  int spare = MAX (frame->alpha, frame->padding);
  return spare == HF_NO_ALPHA ? HF_COLORS : spare;
}

/* A picture starts with its alpha or padding if no colour of the frame depends on its first byte.
 */
static int
find_first_color (const HfCanvas *frame, const HfColorMap *map)
{
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (c != spare_channel (frame) && map->gain[c][0] != 0)
      return 0;
  return 1;
}

/* Between two orders of RGB, each colour has one gain, which is 1. */
static void
describe_order (HfRgbLayer *rgb, const HfCanvas *frame, const HfColorMap *map)
{
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    int color = c == spare_channel (frame) ? HF_COLORS : 0;
    while (color < HF_COLORS && map->gain[c][rgb->first_color + color] == 0)
      color++;
    rgb->order.to_picture |= (uint32_t) c << 8 * color;
    rgb->order.to_frame |= (uint32_t) color << 8 * c;
  }
}

static void
describe_channels (HfRgbLayer *rgb, const HfColorMap *map)
{
  for (int c = 0; c < HF_COLORS; c++) {
    memcpy (rgb->channels[c].gain, &map->gain[c][rgb->first_color], sizeof rgb->channels[c].gain);
    rgb->channels[c].offset = map->offset[c];
  }
}

static HfRgbLayer
describe (const HfCanvas *frame, const HfPasteLayer *layer)
{
  HfRgbLayer rgb = {
    .bounds = { layer->bounds[0], layer->bounds[1] },
    .picture = layer->picture.planes[0],
    .mask = layer->mask,
    .feather = layer->feather,
    .mask_scale_x = layer->mask_scale_x,
    .mask_scale_y = layer->mask_scale_y,
    .alpha = layer->alpha,
    .first_color = find_first_color (frame, &layer->color),
    .has_alpha = layer->picture.alpha != HF_NO_ALPHA,
    .mask_is_stretched = layer->mask_scale_x != 1 || layer->mask_scale_y != 1,
  };
  memcpy (rgb.matrix, layer->matrix, sizeof rgb.matrix);
  if (frame->planes[0].channels == 4)
    describe_order (&rgb, frame, &layer->color);
  else
    describe_channels (&rgb, &layer->color);
  return rgb;
}

gboolean
hf_paste_rgb (HfStream *stream, const HfPasteJob *job, GError **error)
{
  static const char *const names[HF_MAX_CHANNELS + 1][2] = {
    [1] = { "hf_paste_few_on_planes", "hf_paste_many_on_planes" },
    [3] = { "hf_paste_few_on_triples", "hf_paste_many_on_triples" },
    [4] = { "hf_paste_few_on_words", "hf_paste_many_on_words" },
  };
  int channels = job->frame.planes[0].channels;
  HfPasteKernels kernels = {
    .module = &hf_module_paste_rgb,
    .few = names[channels][0],
    .many = names[channels][1],
    .n_few = HF_PASTE_RGB_FEW,
    .few_offset = offsetof (HfPasteRgbArgs, few),
    .layer_size = sizeof (HfRgbLayer),
  };
  HfPasteRgbArgs args = { 0 };
  g_autofree HfRgbLayer *layers = g_new (HfRgbLayer, job->n_layers);

  for (int i = 0; i < job->n_layers; i++)
    layers[i] = describe (&job->frame, &job->layers[i]);
  return hf_paste_launch (stream, &kernels, &args.tiles, job, layers, error);
}
