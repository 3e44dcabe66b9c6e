#include "hip/kernels/view.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_view;

gboolean
hf_gpu_view (HfBackend *backend, const HfViewJob *job, GError **error)
{
  static const char *const kernels[] = { [HF_LENS_PINHOLE] = "hf_view_pinhole",
                                         [HF_LENS_FISHEYE] = "hf_view_fisheye",
                                         [HF_LENS_OMNIDIRECTIONAL] = "hf_view_omnidirectional",
                                         [HF_LENS_EQUIRECTANGULAR] = "hf_view_equirectangular" };
  int across = hf_ceil_div (job->map->width, HF_GATHER_TILE);
  int down = hf_ceil_div (job->map->height, HF_GATHER_TILE);
  gsize size = (gsize) across * down * (sizeof (HfMapTile) + HF_VIEW_TILE_BYTES);

  const void *tiles = hf_gpu_find_table (backend, &job->map->derived);
  if (!tiles && !(tiles = hf_gpu_keep_table (backend, &job->map->derived, NULL, size, error)))
    return FALSE;

  HfViewArgs args = { job->view, (HfMapTile *) tiles, across, across * down };
  HfLaunch launch = { &hf_module_view,
                      kernels[job->view.model],
                      { across, down, 1 },
                      .threads = HF_GATHER_THREADS,
                      .shared_bytes = sizeof (HfViewShared) };
  if (!hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error))
    return FALSE;
  job->map->filled_on = backend->id;
  return TRUE;
}
