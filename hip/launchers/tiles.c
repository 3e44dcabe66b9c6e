/* Laying planes out over the blocks of a launch. */
#include "hip/kernels/rows.h"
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

HfLaunch
hf_rows_launch (const HfModule *module, const char *kernel, int width, int height, int rows,
                int n_layers)
{
  return (HfLaunch) { module,
                      kernel,
                      { hf_ceil_div (width, HF_ROWS_TILE_WIDTH),
                        hf_ceil_div (height, HF_ROWS_AT_ONCE * rows), n_layers },
                      .threads = HF_ROWS_THREADS };
}
