/* Filling tensors and making pictures of them, by the definitions in pixel/tensor.h. */
#include "hip/kernels/prelude.h"

#include "common/pixel/tensor.h"
#include "hip/kernels/tensor.h"

template <HfSlotKind SLOTS, bool FEW>
HF_INLINE void
fill (const HfTensorArgs &args)
{
  constexpr int ROWS = SLOTS == HF_SLOT_USUAL ? HF_ROWS_PER_THREAD : 1;
  int slot = block_index ().z;
  const HfSlotSource &source = FEW ? args.few[slot] : args.many[slot].source;
  const HfSlotColors &colors = FEW ? args.colors : args.many[slot].colors;
  int x = thread_column (), top = thread_row (ROWS), height = args.first.height;
  HfValues elements[ROWS];

  if (x >= args.first.width || top >= height)
    return;
  HF_UNROLL
  for (int i = 0; i < ROWS; i++)
    elements[i] = hf_slot_read (&source, &colors, SLOTS, x, hf_min (top + i, height - 1));
  HF_UNROLL
  for (int i = 0; i < ROWS; i++)
    if (top + i < height)
      hf_slot_write (&args.first, slot, x, top + i, 1, &elements[i]);
}

HF_INLINE void
untensor (const HfUntensorJob &job)
{
  if (thread_column () < job.dst.width && thread_row (1) < job.dst.height)
    hf_untensor_run (&job, thread_column (), thread_row (1), 1);
}

HF_KERNEL (hf_tensor_usual_few, HfTensorArgs, HF_ROWS_THREADS, 6, fill<HF_SLOT_USUAL, true>)
HF_KERNEL (hf_tensor_usual_many, HfTensorArgs, HF_ROWS_THREADS, 6, fill<HF_SLOT_USUAL, false>)
HF_KERNEL (hf_tensor_two_taps_few, HfTensorArgs, HF_ROWS_THREADS, 10, fill<HF_SLOT_TWO_TAPS, true>)
HF_KERNEL (hf_tensor_two_taps_many, HfTensorArgs, HF_ROWS_THREADS, 10,
           fill<HF_SLOT_TWO_TAPS, false>)
HF_KERNEL (hf_tensor_filtered_few, HfTensorArgs, HF_ROWS_THREADS, 8, fill<HF_SLOT_FILTERED, true>)
HF_KERNEL (hf_tensor_filtered_many, HfTensorArgs, HF_ROWS_THREADS, 8, fill<HF_SLOT_FILTERED, false>)
HF_KERNEL (hf_untensor, HfUntensorJob, HF_ROWS_THREADS, 12, untensor)
