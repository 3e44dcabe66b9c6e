/* Cutting, by the definition in pixel/paste.h, with a thread for each pixel. */
#include "hip/kernels/prelude.h"

#include "common/pixel/paste.h"
#include "hip/kernels/cut.h"

template <bool FEW>
HF_INLINE void
cut (const HfCutArgs &args)
{
  const HfCutCrop &crop = (FEW ? args.few : args.many)[block_index ().z];
  const HfPlane *planes = crop.canvas.planes;
  int x = block_index ().x * HF_CUT_TILE_WIDTH + thread_index () % HF_CUT_TILE_WIDTH;
  int y = block_index ().y * HF_CUT_TILE_HEIGHT + thread_index () / HF_CUT_TILE_WIDTH;

  if (x < planes[0].width && y < planes[0].height)
    hf_cut_pixel (&args.frame, &args.color, &crop, 0, x, y);
  if (hf_canvas_n_grids (&crop.canvas) > 1 && x < planes[1].width && y < planes[1].height)
    hf_cut_pixel (&args.frame, &args.color, &crop, 1, x, y);
}

HF_KERNEL (hf_cut_few, HfCutArgs, HF_CUT_THREADS, 10, cut<true>)
HF_KERNEL (hf_cut_many, HfCutArgs, HF_CUT_THREADS, 10, cut<false>)
