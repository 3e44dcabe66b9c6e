/* Drawing coverages and working through them, by the definitions in pixel/mask.h. */
#include "hip/kernels/prelude.h"

#include "common/pixel/mask.h"
#include "hip/kernels/mask.h"

template <bool IS_MASK>
HF_INLINE void
cover (const HfCoverJob &job)
{
  int x = thread_column (), top = thread_row (HF_ROWS_PER_THREAD), levels[HF_ROWS_PER_THREAD];

  if (x >= job.dst.width)
    return;
  HF_UNROLL
  for (int i = 0; i < HF_ROWS_PER_THREAD; i++)
    levels[i] = hf_cover_read (&job, IS_MASK ? HF_SHAPE_MASK : job.kind, x, top + i);
  HF_UNROLL
  for (int i = 0; i < HF_ROWS_PER_THREAD; i++)
    if (top + i < job.dst.height)
      hf_cover_write (&job, x, top + i, 1, levels[i]);
}

template <HfMaskStep STEP, int ROWS>
HF_INLINE void
mask (const HfMaskArgs &args)
{
  const HfMaskJob job = args.jobs[block_index ().z];
  int x = thread_column (), top = thread_row (ROWS);

  HF_NO_UNROLL
  for (int y = top; x < job.dst.width && y < hf_min (top + ROWS, job.dst.height); y++)
    hf_mask_run (&job, STEP, x, y, 1);
}

HF_KERNEL (hf_cover_shape, HfCoverJob, HF_ROWS_THREADS, 8, cover<false>)
HF_KERNEL (hf_cover_by_mask, HfCoverJob, HF_ROWS_THREADS, 10, cover<true>)
HF_KERNEL (hf_mask_blend, HfMaskArgs, HF_ROWS_THREADS, 12, mask<HF_MASK_BLEND, HF_ROWS_PER_THREAD>)
HF_KERNEL (hf_mask_weigh, HfMaskArgs, HF_ROWS_THREADS, 12, mask<HF_MASK_WEIGH, 1>)
HF_KERNEL (hf_mask_divide, HfMaskArgs, HF_ROWS_THREADS, 12, mask<HF_MASK_DIVIDE, 1>)
