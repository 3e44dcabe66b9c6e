/* The kernels that can run a separable filter. All give the same bytes. */
#pragma once

#include "hip/launchers/launchers.h"

/* A job, and where one kernel keeps what it derives from the job's filter. */
typedef struct {
  const HfFilter *filter;
  HfPlane src, dst;
  HfDerived *derived;
} HfFilterTask;

typedef struct {
  bool (*suits) (HfBackend *backend, const HfFilterTask *task);
  /* At most HF_MAX_PLANES tasks, all of which it suits. */
  gboolean (*run) (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error);
} HfFilterKernel;

extern const HfFilterKernel hf_filter_reducing_kernel, hf_filter_short_kernel,
    hf_filter_direct_kernel, hf_filter_mma_kernel, hf_filter_tiled_kernel, hf_filter_general_kernel;

enum {
  HF_N_FUSED_KERNELS = 3
};

/* The job as a task for one of the kernels of fusion.h, by its number. */
HfFilterTask hf_filter_task_for_fusion (HfBackend *backend, const HfFilterJob *job, int kernel);

static inline HfSampler
hf_filter_task_source (const HfFilterTask *task)
{
  return (HfSampler) {
    .src = task->src,
    .border = task->filter->border,
    .border_color = task->filter->border_color,
    .alpha = task->filter->alpha,
  };
}
