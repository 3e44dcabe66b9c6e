/* The kernels that run a pass of filters and the pass of conversions that it feeds as one, with
 * nothing written in between. */
#pragma once

#include "hip/launchers/filter.h"

enum {
  HF_MAX_FUSED_JOBS = 2 /* luma and chroma */
};

typedef struct {
  const HfConvertJob *jobs;
  int n_jobs;
  /* What makes each source plane of each job. Without a filter, `src` is that plane itself. */
  HfFilterTask sources[HF_MAX_FUSED_JOBS][HF_MAX_PLANES];
} HfFusedTask;

typedef struct {
  bool (*suits) (HfBackend *backend, const HfFusedTask *task);
  gboolean (*run) (HfBackend *backend, const HfFusedTask *task, GError **error);
} HfFusedKernel;

extern const HfFusedKernel hf_420_to_rgb_kernel, hf_420_from_rgb_kernel, hf_direct_to_rgb_kernel;

static inline bool
hf_fused_task_is_yuv_to_rgb (const HfFusedTask *task)
{
  const HfConvertJob *job = task->jobs;
  return task->n_jobs == 1 && job->n_src > 1 && job->n_dst == 1 && job->dst[0].channels >= 3;
}
