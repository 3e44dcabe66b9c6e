/* How the kernels that paste share out a frame. A thread owns four samples of a tile and takes them
 * through the layers in order, so overlapping layers need no second launch. It works on two
 * at a time: four need so many registers that too few threads are left to hide the loads. */
#pragma once

#include "hip/kernels/prelude.h"

#include "hip/kernels/paste.h"

enum {
  SAMPLES = 2, /* at once, a patch's width apart */
  PATCH_WIDTH = HF_PASTE_TILE_WIDTH / SAMPLES,
};
static_assert (PATCH_WIDTH * HF_PASTE_PATCH_HEIGHT == HF_PASTE_THREADS);

struct Point {
  int x, y;
};

HF_INLINE Point
sample_at (Point first, int index)
{
  return { first.x + index * PATCH_WIDTH, first.y };
}

HF_INLINE bool
holds (const HfRect &rect, Point point)
{
  return ((uint32_t) (point.x - rect.x) < (uint32_t) rect.width) &
         ((uint32_t) (point.y - rect.y) < (uint32_t) rect.height);
}

HF_INLINE uint32_t *
word_at (const HfPlane &plane, Point point)
{
  return (uint32_t *) plane.data + (point.y * ((uint32_t) plane.stride / 4) + point.x);
}

HF_INLINE int
block_grid (const HfPasteTiles &tiles)
{
  return block_index ().y >= tiles.stack.first_row[1];
}

/* Calls PASTE (args, grid, layer, first sample) on the thread's samples, for each layer that may
 * touch its tile. */
template <bool FEW, auto PASTE, typename Args>
HF_INLINE void
paste_layers (const Args &args, int grid)
{
  const HfPasteTiles &tiles = args.tiles;
  auto layers = FEW ? args.few : (decltype (+args.few)) tiles.many_layers;
  int column = block_index ().x, row = block_index ().y - tiles.stack.first_row[grid];
  unsigned thread = thread_index ();
  int x = tiles.bounds[grid].x + column * HF_PASTE_TILE_WIDTH + (int) (thread % PATCH_WIDTH);
  int top = tiles.bounds[grid].y + row * HF_PASTE_TILE_HEIGHT + (int) (thread / PATCH_WIDTH);

  for (int round = 0; round < (FEW ? 1 : tiles.n_rounds); round++) {
    const HfPasteMasks &masks = FEW ? tiles.few_masks : tiles.many_masks[round];
    uint32_t bits = masks.columns[grid][column >> tiles.zone_width_shift] &
                    masks.rows[grid][row >> tiles.zone_height_shift];

    for (; bits != 0; bits &= bits - 1) {
      const auto &layer = layers[round * HF_PASTE_ROUND + __builtin_ctz (bits)];
      /* Opaque, or all that PASTE derives from the place would be worked out ahead, and kept. */
      HF_NO_UNROLL
      for (int y = block_index ().z * HF_PASTE_PATCH_HEIGHT; y < HF_PASTE_TILE_HEIGHT;
           y += tiles.patch_step)
        PASTE (args, grid, layer, { (int) opaque (x), (int) opaque (top + y) });
    }
  }
}
