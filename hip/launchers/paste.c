/* Pastes all of a frame's layers in one launch: by the kernels of paste-rgb.h where every layer is
 * the usual kind, and else by those that take any layer. */
#include "hip/kernels/paste-rgb.h"
#include "hip/launchers/launchers.h"

#include <string.h>

extern const HfModule hf_module_paste, hf_module_paste_rgb;

G_STATIC_ASSERT (sizeof (HfPasteArgs) <= HF_MAX_ARGUMENT_BYTES);
G_STATIC_ASSERT (sizeof (HfPasteRgbArgs) <= HF_MAX_ARGUMENT_BYTES);

enum {
  /* With no more tiles for each compute unit, a job ends sooner if each patch has its own block. */
  SMALL_JOB_TILES = 8
};

/* One kernel that finds its layers in its arguments, and its twin that finds them in a table. */
typedef struct {
  const HfModule *module;
  const char *few, *many;
  int n_few;
  gsize few_offset; /* in the arguments */
  gsize layer_size;
} Kernels;

#define RGB_KERNELS(frame)                                                           \
  { &hf_module_paste_rgb, "hf_paste_few_on_" frame,       "hf_paste_many_on_" frame, \
    HF_PASTE_RGB_FEW,     offsetof (HfPasteRgbArgs, few), sizeof (HfRgbLayer) }

/* By the size of a pixel in the frame's first plane. */
static const Kernels rgb_kernels[] = { [1] = RGB_KERNELS ("planes"),
                                       [2] = RGB_KERNELS ("deep_planes"),
                                       [3] = RGB_KERNELS ("triples"),
                                       [4] = RGB_KERNELS ("words") };
static const Kernels general_kernels = {
  &hf_module_paste,     "hf_paste_few", "hf_paste_many", HF_PASTE_FEW, offsetof (HfPasteArgs, few),
  sizeof (HfPasteLayer)
};

static int
zone_shift (int tiles)
{
  int shift = 0;
  while (tiles > HF_PASTE_ZONES << shift)
    shift++;
  return shift;
}

static void
lay_out_tiles (HfPasteTiles *tiles, HfLaunch *launch, const HfPasteJob *job)
{
  for (int grid = 0; grid < hf_canvas_n_grids (&job->frame); grid++) {
    HfRect *bounds = &tiles->bounds[grid];
    for (int i = 0; i < job->n_layers; i++)
      *bounds = hf_rect_union (*bounds, job->layers[i].bounds[grid]);
    /* Tiles that start on round columns write whole lines of the cache. */
    bounds->width += bounds->x % HF_PASTE_TILE_WIDTH;
    bounds->x -= bounds->x % HF_PASTE_TILE_WIDTH;
    hf_stack_add (&tiles->stack, launch, grid, hf_ceil_div (bounds->width, HF_PASTE_TILE_WIDTH),
                  hf_ceil_div (bounds->height, HF_PASTE_TILE_HEIGHT));
  }
  tiles->zone_width_shift = zone_shift ((int) launch->blocks[0]);
  tiles->zone_height_shift =
      zone_shift (hf_ceil_div (tiles->bounds[0].height, HF_PASTE_TILE_HEIGHT));
}

static void
mark_zones (uint32_t *masks, int start, int length, int zone, uint32_t bit)
{
  for (int i = start / zone; i <= (start + length - 1) / zone; i++)
    masks[i] |= bit;
}

/* `masks` start at zero. */
static void
fill_masks (HfPasteMasks *masks, const HfPasteTiles *tiles, const HfPasteJob *job)
{
  for (int i = 0; i < job->n_layers; i++) {
    for (int grid = 0; grid < hf_canvas_n_grids (&job->frame); grid++) {
      HfPasteMasks *round = &masks[i / HF_PASTE_ROUND];
      HfRect rect = job->layers[i].bounds[grid], all = tiles->bounds[grid];
      uint32_t bit = 1u << i % HF_PASTE_ROUND;
      if (hf_rect_is_empty (rect))
        continue;
      mark_zones (round->columns[grid], rect.x - all.x, rect.width,
                  HF_PASTE_TILE_WIDTH << tiles->zone_width_shift, bit);
      mark_zones (round->rows[grid], rect.y - all.y, rect.height,
                  HF_PASTE_TILE_HEIGHT << tiles->zone_height_shift, bit);
    }
  }
}

static HfDeviceBuffer *
share_many (HfStream *stream, HfPasteTiles *tiles, const HfPasteJob *job, const void *layers,
            gsize layers_size, GError **error)
{
  gsize masks_size = tiles->n_rounds * sizeof (HfPasteMasks);
  g_autofree uint8_t *bytes = g_malloc0 (masks_size + layers_size);

  fill_masks ((HfPasteMasks *) bytes, tiles, job);
  memcpy (bytes + masks_size, layers, layers_size);
  HfDeviceBuffer *table = hf_device_buffer_new (stream, bytes, masks_size + layers_size, error);
  if (table) {
    tiles->many_masks = (const HfPasteMasks *) hf_device_buffer_get_address (table);
    tiles->many_layers = tiles->many_masks + tiles->n_rounds;
  }
  return table;
}

/* `tiles` is all zeros, and begins the kernels' arguments. `layers` are the job's, in the kernels'
 * form. */
static gboolean
launch_kernels (HfStream *stream, const Kernels *kernels, HfPasteTiles *tiles,
                const HfPasteJob *job, const void *layers, GError **error)
{
  HfLaunch launch = { .module = kernels->module, .threads = HF_PASTE_THREADS };
  gsize layers_size = job->n_layers * kernels->layer_size;
  g_autoptr (HfDeviceBuffer) table = NULL;

  tiles->frame = job->frame;
  tiles->n_rounds = hf_ceil_div (job->n_layers, HF_PASTE_ROUND);
  lay_out_tiles (tiles, &launch, job);
  bool is_small = launch.blocks[0] * launch.blocks[1] <=
                  SMALL_JOB_TILES * (unsigned) hf_stream_get_traits (stream)->compute_units;
  tiles->patch_step = is_small ? HF_PASTE_TILE_HEIGHT : HF_PASTE_PATCH_HEIGHT;
  launch.blocks[2] = tiles->patch_step / HF_PASTE_PATCH_HEIGHT;
  if (job->n_layers <= kernels->n_few) {
    fill_masks (&tiles->few_masks, tiles, job);
    memcpy ((uint8_t *) tiles + kernels->few_offset, layers, layers_size);
  } else if (!(table = share_many (stream, tiles, job, layers, layers_size, error))) {
    return FALSE;
  }
  launch.kernel = table ? kernels->many : kernels->few;
  return hf_stream_launch (stream, &launch, tiles, error);
}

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
         layer->mask.width != 1 && !layer->perspective && !layer->adds_alpha &&
         hf_footprint_count (&layer->footprint) == 1 && layer->rounding == HF_ROUNDING_NEAREST;
}

/* The channel of a canvas that holds no colour, which is the fourth if it has only three. */
static int
spare_channel (const HfCanvas *canvas)
{
  int spare = MAX (canvas->alpha, canvas->padding);
  return spare == HF_NO_ALPHA ? HF_COLORS : spare;
}

/* Whether each colour of a frame of four channels is one of the picture's, unchanged. */
static bool
only_reorders (const HfCanvas *frame, const HfColorMap *map)
{
  bool reorders = true;
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    int ones = 0, zeros = 0;
    for (int i = 0; i < HF_MAX_CHANNELS; i++) {
      ones += map->gain[c][i] == 1;
      zeros += map->gain[c][i] == 0;
    }
    reorders &=
        c == spare_channel (frame) || (ones == 1 && zeros == HF_COLORS && map->offset[c] == 0);
  }
  return reorders;
}

static bool
rgb_kernels_suit (const HfPasteJob *job)
{
  const HfCanvas *frame = &job->frame;
  bool has_words = frame->planes[0].channels == 4;
  bool suits = has_words
                   ? frame->planes[0].type == HF_SAMPLE_UINT8 && has_whole_words (frame->planes)
                   : frame->alpha == HF_NO_ALPHA;
  for (const HfPasteLayer *layer = job->layers; layer < job->layers + job->n_layers; layer++)
    suits = suits && is_usual (layer) && (!has_words || only_reorders (frame, &layer->color));
  return suits;
}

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
    .edge_gain = { layer->edge_gain[0], layer->edge_gain[1] },
    .alpha = layer->alpha,
    .first_color = spare_channel (&layer->picture) == 0,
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
hf_gpu_paste (HfBackend *backend, const HfPasteJob *job, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  if (!rgb_kernels_suit (job)) {
    HfPasteArgs args = { 0 };
    return launch_kernels (stream, &general_kernels, &args.tiles, job, job->layers, error);
  }

  HfPasteRgbArgs args = { 0 };
  g_autofree HfRgbLayer *layers = g_new (HfRgbLayer, job->n_layers);
  for (int i = 0; i < job->n_layers; i++)
    layers[i] = describe (&job->frame, &job->layers[i]);
  return launch_kernels (stream, &rgb_kernels[hf_plane_pixel_size (job->frame.planes)], &args.tiles,
                         job, layers, error);
}
