/* Pasting and cutting, by the definitions in layer-pixel.h. A thread owns a few samples of a tile
 * and takes each through the layers in order, so overlapping layers need no second launch. */
#include "hip/kernels/prelude.h"

#include "hip/kernels/layer.h"

enum {
  ROW_STEP = HF_LAYER_THREADS / HF_LAYER_TILE_WIDTH
};

template <int GRID>
HF_INLINE void
paste_sample (const HfCanvas &frame, const HfPasteLayer &layer, int x, int y)
{
  int channels = hf_canvas_channels (&frame, GRID);
  float pixel[HF_MAX_CHANNELS] = {};

  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (c < channels)
      pixel[c] = *hf_canvas_at (&frame, GRID, x, y, c);
  if (!hf_paste_pixel (&frame, GRID, &layer, x, y, pixel))
    return;
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    if (c < channels)
      *hf_canvas_at (&frame, GRID, x, y, c) = (uint8_t) pixel[c];
}

template <int GRID>
HF_INLINE void
paste_grid (const HfPasteArgs &args, const HfPasteLayer *layers)
{
  int x = args.bounds[GRID].x + block_index ().x * HF_LAYER_TILE_WIDTH +
          thread_index () % HF_LAYER_TILE_WIDTH;
  int top = args.bounds[GRID].y + block_index ().y * HF_PASTE_TILE_HEIGHT;

  for (int i = 0; i < args.n_layers; i++) {
    const HfRect &bounds = layers[i].bounds[GRID];
    int bottom = hf_min (top + HF_PASTE_TILE_HEIGHT, bounds.y + bounds.height);
    if ((uint32_t) (x - bounds.x) >= (uint32_t) bounds.width)
      continue;
    HF_NO_UNROLL
    for (int y = top + thread_index () / HF_LAYER_TILE_WIDTH; y < bottom; y += ROW_STEP)
      if (y >= bounds.y)
        paste_sample<GRID> (args.frame, layers[i], x, y);
  }
}

template <bool FEW>
HF_INLINE void
paste (const HfPasteArgs &args)
{
  if (block_index ().z == 0)
    paste_grid<0> (args, FEW ? args.few : args.many);
  else
    paste_grid<1> (args, FEW ? args.few : args.many);
}

template <int GRID>
HF_INLINE void
cut_grid (const HfCutArgs &args, const HfCutCrop &crop)
{
  const HfPlane &plane = crop.canvas.planes[GRID];
  int x = block_index ().x * HF_LAYER_TILE_WIDTH + thread_index () % HF_LAYER_TILE_WIDTH;
  int top = block_index ().y * HF_CUT_TILE_HEIGHT;
  int bottom = x < plane.width ? hf_min (top + HF_CUT_TILE_HEIGHT, plane.height) : 0;

  HF_NO_UNROLL
  for (int y = top + thread_index () / HF_LAYER_TILE_WIDTH; y < bottom; y += ROW_STEP)
    hf_cut_pixel (&args.frame, &args.color, &crop, GRID, x, y);
}

template <bool FEW>
HF_INLINE void
cut (const HfCutArgs &args)
{
  const HfCutCrop &crop = (FEW ? args.few : args.many)[block_index ().z];
  cut_grid<0> (args, crop);
  if (hf_canvas_n_grids (&crop.canvas) > 1)
    cut_grid<1> (args, crop);
}

HF_KERNEL (hf_paste_few, HfPasteArgs, HF_LAYER_THREADS, 8, paste<true>)
HF_KERNEL (hf_paste_many, HfPasteArgs, HF_LAYER_THREADS, 8, paste<false>)
HF_KERNEL (hf_cut_few, HfCutArgs, HF_LAYER_THREADS, 8, cut<true>)
HF_KERNEL (hf_cut_many, HfCutArgs, HF_LAYER_THREADS, 8, cut<false>)
