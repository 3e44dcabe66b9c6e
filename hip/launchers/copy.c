#include "hip/kernels/copy.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_copy;

static HfCopyRect
describe (const HfCopyJob *job)
{
  int alignment = hf_plane_alignment (&job->dst);
  if (job->src.data)
    alignment = MIN (alignment, hf_plane_alignment (&job->src));

  HfCopyRect rect = {
    .src = job->src.data,
    .dst = job->dst.data,
    .src_stride = job->src.stride,
    .dst_stride = job->dst.stride,
    .row_bytes = job->dst.width * hf_plane_pixel_size (&job->dst),
    .height = job->dst.height,
    .alignment = alignment == 16  ? 16
                 : alignment >= 4 ? 4
                                  : 1,
  };
  for (gsize i = 0; i < sizeof rect.pattern; i++)
    ((uint8_t *) rect.pattern)[i] = job->color.channel[i % hf_plane_pixel_size (&job->dst)];
  return rect;
}

gboolean
hf_gpu_copy (HfBackend *backend, const HfCopyJob *jobs, int n_jobs, GError **error)
{
  for (int first = 0; first < n_jobs; first += HF_COPY_MAX_RECTS) {
    HfCopyArgs args = { 0 };
    int n_rects = MIN (n_jobs - first, HF_COPY_MAX_RECTS), row_bytes = 0, height = 0;

    for (int i = 0; i < n_rects; i++) {
      args.rects[i] = describe (&jobs[first + i]);
      row_bytes = MAX (row_bytes, args.rects[i].row_bytes);
      height = MAX (height, args.rects[i].height);
    }
    HfLaunch launch = {
      .module = &hf_module_copy,
      .kernel = "hf_copy",
      .blocks = { hf_ceil_div (row_bytes, HF_COPY_TILE_BYTES),
                  hf_ceil_div (height, HF_COPY_TILE_HEIGHT), n_rects },
      .threads = HF_COPY_THREADS,
    };
    if (!hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error))
      return FALSE;
  }
  return TRUE;
}
