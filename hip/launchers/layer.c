#include "hip/kernels/layer.h"

#include "hip/launchers/launchers.h"

#include <string.h>

extern const HfModule hf_module_layer;

G_STATIC_ASSERT (sizeof (HfPasteArgs) <= HF_MAX_ARGUMENT_BYTES);
G_STATIC_ASSERT (sizeof (HfCutArgs) <= HF_MAX_ARGUMENT_BYTES);

static HfRect
enclose (HfRect a, HfRect b)
{
  if (hf_rect_is_empty (a) || hf_rect_is_empty (b))
    return hf_rect_is_empty (b) ? a : b;
  int x = MIN (a.x, b.x), y = MIN (a.y, b.y);
  return (HfRect) { x, y, MAX (a.x + a.width, b.x + b.width) - x,
                    MAX (a.y + a.height, b.y + b.height) - y };
}

gboolean
hf_gpu_paste (HfBackend *backend, const HfPasteJob *job, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  HfPasteArgs args = { .frame = job->frame, .n_layers = job->n_layers };
  gsize size = job->n_layers * sizeof (HfPasteLayer);
  g_autoptr (HfTable) table = NULL;

  if (size <= sizeof args.few)
    memcpy (args.few, job->layers, size);
  else if ((table = hf_table_new (stream, job->layers, size, error)))
    args.many = (const HfPasteLayer *) hf_table_get_address (table);
  else
    return FALSE;

  int n_grids = hf_canvas_n_grids (&job->frame);
  for (int grid = 0; grid < n_grids; grid++)
    for (int i = 0; i < job->n_layers; i++)
      args.bounds[grid] = enclose (args.bounds[grid], job->layers[i].bounds[grid]);

  HfLaunch launch = {
    .module = &hf_module_layer,
    .kernel = table ? "hf_paste_many" : "hf_paste_few",
    .blocks = { hf_ceil_div (args.bounds[0].width, HF_LAYER_TILE_WIDTH),
                hf_ceil_div (args.bounds[0].height, HF_PASTE_TILE_HEIGHT), n_grids },
    .threads = HF_LAYER_THREADS,
  };
  return hf_stream_launch (stream, &launch, &args, error);
}

gboolean
hf_gpu_cut (HfBackend *backend, const HfCutJob *job, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  HfCutArgs args = { .frame = job->frame, .color = job->color };
  gsize size = job->n_crops * sizeof (HfCutCrop);
  g_autoptr (HfTable) table = NULL;

  if (size <= sizeof args.few)
    memcpy (args.few, job->crops, size);
  else if ((table = hf_table_new (stream, job->crops, size, error)))
    args.many = (const HfCutCrop *) hf_table_get_address (table);
  else
    return FALSE;

  const HfPlane *crop = &job->crops[0].canvas.planes[0];
  HfLaunch launch = {
    .module = &hf_module_layer,
    .kernel = table ? "hf_cut_many" : "hf_cut_few",
    .blocks = { hf_ceil_div (crop->width, HF_LAYER_TILE_WIDTH),
                hf_ceil_div (crop->height, HF_CUT_TILE_HEIGHT), job->n_crops },
    .threads = HF_LAYER_THREADS,
  };
  return hf_stream_launch (stream, &launch, &args, error);
}
