/* Cutting, by the definition in pixel/paste.h, with a thread for each pixel. */
#include "hip/kernels/prelude.h"

#include "common/pixel/paste.h"
#include "hip/kernels/cut.h"

HF_INLINE void
cut_crop (const HfCanvas &frame, const HfColorMap &color, const HfCutCrop &crop)
{
  const HfPlane *planes = crop.canvas.planes;
  int x = block_index ().x * HF_CUT_TILE_WIDTH + thread_index () % HF_CUT_TILE_WIDTH;
  int y = block_index ().y * HF_CUT_TILE_HEIGHT + thread_index () / HF_CUT_TILE_WIDTH;

  if (x < planes[0].width && y < planes[0].height)
    hf_cut_pixel (&frame, &color, &crop, 0, x, y);
  if (hf_canvas_n_grids (&crop.canvas) > 1 && x < planes[1].width && y < planes[1].height)
    hf_cut_pixel (&frame, &color, &crop, 1, x, y);
}

template <bool FEW>
HF_INLINE void
cut (const HfCutArgs &args)
{
  cut_crop (args.frame, args.color, (FEW ? args.few : args.many)[block_index ().z]);
}

HF_INLINE HfCanvas
as_bytes (HfCanvas canvas)
{
  for (HfPlane &plane : canvas.planes)
    plane = { plane.data,     plane.stride,    plane.width, plane.height,
              plane.channels, HF_SAMPLE_UINT8, 8,           0 };
  return canvas;
}

/* A few crops of one plane, from bytes to bytes, with one sample to a pixel. Told so, the compiler
 * drops most of the work. */
HF_INLINE void
cut_usual (const HfCutArgs &args)
{
  HfCutCrop crop = args.few[block_index ().z];
  crop.canvas = as_bytes (crop.canvas);
  crop.canvas.n_planes = crop.footprint.count[0] = crop.footprint.count[1] = 1;
  cut_crop (as_bytes (args.frame), args.color, crop);
}

HF_KERNEL (hf_cut_usual, HfCutArgs, HF_CUT_THREADS, 12, cut_usual)
HF_KERNEL (hf_cut_few, HfCutArgs, HF_CUT_THREADS, 10, cut<true>)
HF_KERNEL (hf_cut_many, HfCutArgs, HF_CUT_THREADS, 10, cut<false>)
