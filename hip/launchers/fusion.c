#include "hip/launchers/fusion.h"

static const HfFusedKernel *const kernels[HF_N_FUSED_KERNELS] = {
  &hf_420_to_rgb_kernel,
  &hf_420_from_rgb_kernel,
  &hf_direct_to_rgb_kernel,
};

static HfFilterTask
find_source (HfBackend *backend, const HfPass *filters, HfPlane plane, int kernel)
{
  const HfFilterJob *jobs = filters->jobs;
  for (int i = 0; i < filters->n_jobs; i++)
    if (jobs[i].dst.data == plane.data)
      return hf_filter_task_for_fusion (backend, &jobs[i], kernel);
  return (HfFilterTask) { .src = plane };
}

gboolean
hf_gpu_try_fusion (HfBackend *backend, const HfPass *passes, bool *fused, GError **error)
{
  *fused = false;
  if (passes[0].kind != HF_PASS_FILTER || !passes[0].feeds_next_only ||
      passes[1].kind != HF_PASS_CONVERT || passes[1].n_jobs > HF_MAX_FUSED_JOBS)
    return TRUE;

  HfFusedTask task = { .jobs = passes[1].jobs, .n_jobs = passes[1].n_jobs };
  for (int k = 0; k < HF_N_FUSED_KERNELS; k++) {
    for (int j = 0; j < task.n_jobs; j++)
      for (int i = 0; i < task.jobs[j].n_src; i++)
        task.sources[j][i] = find_source (backend, &passes[0], task.jobs[j].src[i], k);
    if (kernels[k]->suits (backend, &task)) {
      *fused = true;
      return kernels[k]->run (backend, &task, error);
    }
  }
  return TRUE;
}
