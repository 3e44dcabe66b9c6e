/* How the planes of a frame share one launch: their rows of blocks are stacked, and the launch is
 * as wide as the widest. The headers named after files of kernels, like this one, hold what the
 * kernels and their launchers agree on. */
#pragma once

#include "common/pixel/plane.h"

typedef struct {
  int32_t first_row[HF_MAX_PLANES]; /* beyond the launch for a plane that is not there */
} HfStack;

HF_INLINE int
hf_stack_plane (const HfStack *stack, int row)
{
  return (row >= stack->first_row[1]) + (row >= stack->first_row[2]) + (row >= stack->first_row[3]);
}
