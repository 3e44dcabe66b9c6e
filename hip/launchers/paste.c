#include "hip/kernels/paste.h"

#include "hip/launchers/launchers.h"

#include <string.h>

extern const HfModule hf_module_paste;

G_STATIC_ASSERT (sizeof (HfPasteArgs) <= HF_MAX_ARGUMENT_BYTES);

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
lay_out_tiles (HfPasteArgs *args, HfLaunch *launch, const HfPasteJob *job)
{
  for (int grid = 0; grid < hf_canvas_n_grids (&job->frame); grid++) {
    HfRect *bounds = &args->bounds[grid];
    for (int i = 0; i < job->n_layers; i++)
      *bounds = enclose (*bounds, job->layers[i].bounds[grid]);
    /* Tiles that start on round columns write whole lines of the cache. */
    bounds->width += bounds->x % HF_PASTE_TILE_WIDTH;
    bounds->x -= bounds->x % HF_PASTE_TILE_WIDTH;
    hf_stack_add (&args->stack, launch, grid, hf_ceil_div (bounds->width, HF_PASTE_TILE_WIDTH),
                  hf_ceil_div (bounds->height, HF_PASTE_TILE_HEIGHT));
  }
  args->zone_width_shift = zone_shift ((int) launch->blocks[0]);
  args->zone_height_shift = zone_shift (hf_ceil_div (args->bounds[0].height, HF_PASTE_TILE_HEIGHT));
}

static void
mark_zones (uint32_t *masks, int start, int length, int zone, uint32_t bit)
{
  for (int i = start / zone; i <= (start + length - 1) / zone; i++)
    masks[i] |= bit;
}

/* `masks` start at zero. */
static void
fill_masks (HfPasteMasks *masks, const HfPasteArgs *args, const HfPasteJob *job)
{
  for (int i = 0; i < job->n_layers; i++) {
    for (int grid = 0; grid < hf_canvas_n_grids (&job->frame); grid++) {
      HfPasteMasks *round = &masks[i / HF_PASTE_ROUND];
      HfRect rect = job->layers[i].bounds[grid], all = args->bounds[grid];
      uint32_t bit = 1u << i % HF_PASTE_ROUND;
      if (hf_rect_is_empty (rect))
        continue;
      mark_zones (round->columns[grid], rect.x - all.x, rect.width,
                  HF_PASTE_TILE_WIDTH << args->zone_width_shift, bit);
      mark_zones (round->rows[grid], rect.y - all.y, rect.height,
                  HF_PASTE_TILE_HEIGHT << args->zone_height_shift, bit);
    }
  }
}

static HfTable *
share_many (HfStream *stream, HfPasteArgs *args, const HfPasteJob *job, GError **error)
{
  gsize masks_size = args->n_rounds * sizeof (HfPasteMasks);
  gsize layers_size = job->n_layers * sizeof (HfPasteLayer);
  g_autofree uint8_t *bytes = g_malloc0 (masks_size + layers_size);

  fill_masks ((HfPasteMasks *) bytes, args, job);
  memcpy (bytes + masks_size, job->layers, layers_size);
  HfTable *table = hf_table_new (stream, bytes, masks_size + layers_size, error);
  if (table) {
    args->many_masks = (const HfPasteMasks *) hf_table_get_address (table);
    args->many_layers = (const HfPasteLayer *) (args->many_masks + args->n_rounds);
  }
  return table;
}

gboolean
hf_gpu_paste (HfBackend *backend, const HfPasteJob *job, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  HfPasteArgs args = { .frame = job->frame,
                       .n_rounds = hf_ceil_div (job->n_layers, HF_PASTE_ROUND) };
  HfLaunch launch = { .module = &hf_module_paste, .threads = HF_PASTE_THREADS };
  g_autoptr (HfTable) table = NULL;

  lay_out_tiles (&args, &launch, job);
  if (job->n_layers <= HF_PASTE_FEW) {
    fill_masks (&args.few_masks, &args, job);
    memcpy (args.few_layers, job->layers, job->n_layers * sizeof (HfPasteLayer));
  } else if (!(table = share_many (stream, &args, job, error))) {
    return FALSE;
  }
  launch.kernel = table ? "hf_paste_many" : "hf_paste_few";
  return hf_stream_launch (stream, &launch, &args, error);
}
