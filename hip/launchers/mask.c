#include "hip/kernels/mask.h"

#include "hip/launchers/launchers.h"

extern const HfModule hf_module_mask;

gboolean
hf_gpu_cover (HfBackend *backend, const HfCoverJob *job, GError **error)
{
  HfLaunch launch = hf_rows_launch (
      &hf_module_mask, job->kind == HF_SHAPE_MASK ? "hf_cover_by_mask" : "hf_cover_shape",
      job->dst.width, job->dst.height, HF_ROWS_PER_THREAD, 1);
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, job, error);
}

gboolean
hf_gpu_mask (HfBackend *backend, const HfMaskJob *jobs, int n_jobs, GError **error)
{
  static const char *const kernels[] = { [HF_MASK_BLEND] = "hf_mask_blend",
                                         [HF_MASK_WEIGH] = "hf_mask_weigh",
                                         [HF_MASK_DIVIDE] = "hf_mask_divide" };
  HfMaskArgs args = { 0 };
  int width = 0, height = 0;

  for (int i = 0; i < n_jobs; i++) {
    args.jobs[i] = jobs[i];
    width = MAX (width, jobs[i].dst.width);
    height = MAX (height, jobs[i].dst.height);
  }
  HfLaunch launch = hf_rows_launch (&hf_module_mask, kernels[jobs->step], width, height,
                                    jobs->step == HF_MASK_BLEND ? HF_ROWS_PER_THREAD : 1, n_jobs);
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}
