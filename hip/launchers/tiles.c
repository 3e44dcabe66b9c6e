/* Laying planes out over the blocks of a launch. */
#include "hip/launchers/launchers.h"

enum {
  WIDEST_ACCESS = 16,
  /* The words around a run of taps reach this far past it at most. */
  WORD_OVERREACH = 8,
};

int
hf_plane_alignment (const HfPlane *plane)
{
  guintptr bits = (guintptr) plane->data | plane->stride | WIDEST_ACCESS;
  return (int) (bits & -bits);
}

void
hf_stack_add (HfStack *stack, HfLaunch *launch, int index, int across, int down)
{
  stack->first_row[index] = (int32_t) launch->blocks[1];
  for (int later = index + 1; later < HF_MAX_PLANES; later++)
    stack->first_row[later] = G_MAXINT32;
  launch->blocks[0] = MAX (launch->blocks[0], (unsigned) across);
  launch->blocks[1] += down;
}

HfGather
hf_gather_add (HfStack *stack, HfLaunch *launch, int index, const HfSampler *sampler,
               const HfPlane *dst, int taps)
{
  const HfPlane *src = &sampler->src;
  HfGather gather = { *sampler, *dst, { 0 } };
  bool has_words = src->channels == 4 ? hf_plane_alignment (src) >= 4 : src->stride % 4 == 0;

  if (has_words && src->width >= WORD_OVERREACH)
    gather.inner = (HfRect) { 1, 1, MAX (src->width - taps, 0), MAX (src->height - taps - 1, 0) };

  launch->threads = HF_GATHER_THREADS;
  if (dst->channels == 3)
    launch->shared_bytes = HF_GATHER_SHARED_BYTES;
  hf_stack_add (stack, launch, index, hf_ceil_div (dst->width, HF_GATHER_TILE),
                hf_ceil_div (dst->height, HF_GATHER_TILE));
  return gather;
}
