/* Filling tensors, and making pictures of them. */
#include "common/cpu/lanes.h"

#include "common/pixel/tensor.h"

void
NAME (tensor) (const HfTensorJob *job, int index, HfRows rows)
{
  const HfSlot slot = job->slots[index];
  const HfTensorView first = job->first;
  HfSlotKind kind = hf_slot_get_kind (&slot.source);

  if (!hf_canvas_can_gather (&slot.source.frame)) {
    hf_plain_tensor (job, index, rows);
    return;
  }
  for (int y = rows.top; y < rows.bottom; y++) {
    for (int x = 0; x < first.width; x += LANES) {
      HfValues elements = hf_slot_read (&slot.source, &slot.colors, kind, x, y);
      hf_slot_write (&first, index, x, y, hf_min (first.width - x, LANES), &elements);
    }
  }
}

void
NAME (untensor) (const HfUntensorJob *shared_job, HfRows rows)
{
  const HfUntensorJob job = *shared_job;

  for (int y = rows.top; y < rows.bottom; y++)
    for (int x = 0; x < job.dst.width; x += LANES)
      hf_untensor_run (&job, x, y, hf_min (job.dst.width - x, LANES));
}
