#include "hip/kernels/transpose.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_transpose;

static bool
describe (const HfResampleJob *job, HfTransposePlane *plane)
{
  HfPixelMove move;
  if (!hf_resample_job_moves_pixels (job, &move) || move.across[0] != 0 ||
      hf_plane_pixel_size (&job->dst) > 4)
    return false;
  *plane = (HfTransposePlane) { job->sampler.src, job->dst,       move.origin[1],
                                move.across[1],   move.origin[0], move.down[0] };
  return true;
}

gboolean
hf_gpu_try_transpose (HfBackend *backend, const HfResampleJob *jobs, int n_jobs, bool *taken,
                      GError **error)
{
  HfLaunch launch = { .module = &hf_module_transpose,
                      .kernel = "hf_transpose",
                      .threads = HF_TRANSPOSE_THREADS };
  HfTransposeArgs args = { 0 };

  for (int i = 0; i < n_jobs; i++) {
    const HfPlane *dst = &jobs[i].dst;
    if (!(*taken = describe (&jobs[i], &args.planes[i])))
      return TRUE;
    int size = hf_plane_pixel_size (dst), height = HF_TRANSPOSE_HEIGHT (size);
    launch.shared_bytes =
        hf_max ((int) launch.shared_bytes, height * HF_TRANSPOSE_ROW_BYTES (size));
    hf_stack_add (&args.stack, &launch, i, hf_ceil_div (dst->width, HF_TRANSPOSE_WIDTH (size)),
                  hf_ceil_div (dst->height, height));
  }
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}
