/* Which tiles a launch that pastes covers, and which layers each must look at. */
#include "hip/launchers/paste.h"

#include <string.h>

static HfRect
enclose (HfRect a, HfRect b)
{
  if (hf_rect_is_empty (a) || hf_rect_is_empty (b))
    return hf_rect_is_empty (b) ? a : b;
  int x = MIN (a.x, b.x), y = MIN (a.y, b.y);
  return (HfRect) { x, y, MAX (a.x + a.width, b.x + b.width) - x,
                    MAX (a.y + a.height, b.y + b.height) - y };
}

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
      *bounds = enclose (*bounds, job->layers[i].bounds[grid]);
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

gboolean
hf_paste_launch (HfStream *stream, const HfPasteKernels *kernels, HfPasteTiles *tiles,
                 const HfPasteJob *job, const void *layers, GError **error)
{
  HfLaunch launch = { .module = kernels->module, .threads = HF_PASTE_THREADS };
  gsize layers_size = job->n_layers * kernels->layer_size;
  g_autoptr (HfDeviceBuffer) table = NULL;

  tiles->frame = job->frame;
  tiles->n_rounds = hf_ceil_div (job->n_layers, HF_PASTE_ROUND);
  lay_out_tiles (tiles, &launch, job);
  if (job->n_layers <= kernels->n_few) {
    fill_masks (&tiles->few_masks, tiles, job);
    memcpy ((uint8_t *) tiles + kernels->few_offset, layers, layers_size);
  } else if (!(table = share_many (stream, tiles, job, layers, layers_size, error))) {
    return FALSE;
  }
  launch.kernel = table ? kernels->many : kernels->few;
  return hf_stream_launch (stream, &launch, tiles, error);
}
