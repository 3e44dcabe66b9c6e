/* Laying planes out over the blocks of a launch. */
#include "hip/launchers/launchers.h"

enum {
  WIDEST_ACCESS = 16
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

void
hf_gather_add (HfStack *stack, HfLaunch *launch, int index, const HfPlane *dst)
{
  launch->threads = HF_GATHER_THREADS;
  if (dst->channels == 3)
    launch->shared_bytes = HF_GATHER_SHARED_BYTES;
  hf_stack_add (stack, launch, index, hf_ceil_div (dst->width, HF_GATHER_TILE),
                hf_ceil_div (dst->height, HF_GATHER_TILE));
}
