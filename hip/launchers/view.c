#include "hip/kernels/view.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_view;

gboolean
hf_gpu_view (HfBackend *backend, const HfViewJob *jobs, int n_jobs, GError **error)
{
  static const char *const kernels[] = { [HF_LENS_AUTO] = "hf_view_any",
                                         [HF_LENS_PINHOLE] = "hf_view_pinhole",
                                         [HF_LENS_FISHEYE] = "hf_view_fisheye",
                                         [HF_LENS_OMNIDIRECTIONAL] = "hf_view_omnidirectional",
                                         [HF_LENS_EQUIRECTANGULAR] = "hf_view_equirectangular" };
  HfLaunch launch = { &hf_module_view,
                      kernels[jobs->view.is_plain ? jobs->view.model : HF_LENS_AUTO],
                      .threads = HF_GATHER_THREADS, .shared_bytes = sizeof (HfViewShared) };
  HfViewArgs args = { 0 };

  for (int i = 0; i < n_jobs; i++) {
    HfPositions *map = jobs[i].map;
    int across = hf_ceil_div (map->width, HF_GATHER_TILE),
        down = hf_ceil_div (map->height, HF_GATHER_TILE);
    gsize size = (gsize) across * down * (sizeof (HfMapTile) + HF_VIEW_TILE_BYTES);
    const void *tiles = hf_gpu_find_table (backend, &map->derived);

    if (!tiles && !(tiles = hf_gpu_keep_table (backend, &map->derived, NULL, size, error)))
      return FALSE;
    args.planes[i] = (HfViewPlane) { jobs[i].view, (HfMapTile *) tiles, across, across * down };
    hf_stack_add (&args.stack, &launch, i, across, down);
  }
  if (!hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error))
    return FALSE;
  for (int i = 0; i < n_jobs; i++)
    jobs[i].map->filled_on = backend->id;
  return TRUE;
}
