/* Gives each filter to the fastest kernel that suits it, with one launch for planes that agree. */
#include "hip/launchers/filter.h"

enum {
  REDUCING,
  SHORT,
  MMA,
  DIRECT,
  TILED,
  GENERAL, /* suits every filter */
  N_KERNELS,
  N_SLOTS = N_KERNELS + HF_N_FUSED_KERNELS,
};

static const HfFilterKernel *const kernels[N_KERNELS] = {
  [REDUCING] = &hf_filter_reducing_kernel, [SHORT] = &hf_filter_short_kernel,
  [MMA] = &hf_filter_mma_kernel,           [DIRECT] = &hf_filter_direct_kernel,
  [TILED] = &hf_filter_tiled_kernel,       [GENERAL] = &hf_filter_general_kernel,
};

static void
slots_free (gpointer data)
{
  HfDerived *slots = data;
  for (int i = 0; i < N_SLOTS; i++)
    hf_derived_clear (&slots[i]);
  g_free (slots);
}

/* A filter has a slot for each kernel, because the choice can follow each frame's alignment. */
static HfFilterTask
task_for (HfBackend *backend, const HfFilterJob *job, int kernel)
{
  HfDerived *slots = hf_derived_get (&job->filter->derived, backend);
  if (!slots) {
    slots = g_new0 (HfDerived, N_SLOTS);
    hf_derived_set (&job->filter->derived, backend, slots, slots_free);
  }
  return (HfFilterTask) { job->filter, job->src, job->dst, &slots[kernel] };
}

HfFilterTask
hf_filter_task_for_fusion (HfBackend *backend, const HfFilterJob *job, int kernel)
{
  return task_for (backend, job, N_KERNELS + kernel);
}

gboolean
hf_gpu_filter (HfBackend *backend, const HfFilterJob *jobs, int n_jobs, GError **error)
{
  bool taken[HF_MAX_PLANES] = { false };

  for (int k = 0; k < N_KERNELS; k++) {
    HfFilterTask tasks[HF_MAX_PLANES];
    int n_tasks = 0;
    for (int i = 0; i < n_jobs; i++) {
      HfFilterTask task = task_for (backend, &jobs[i], k);
      if (!taken[i] && kernels[k]->suits (backend, &task)) {
        tasks[n_tasks++] = task;
        taken[i] = true;
      }
    }
    if (n_tasks > 0 && !kernels[k]->run (backend, tasks, n_tasks, error))
      return FALSE;
  }
  return TRUE;
}
