/* Copies or fills rectangles. A thread moves the widest unit that the alignment allows, in four
 * rows at once, and the bytes left at the end of a row go one by one. */
#include "hip/kernels/prelude.h"

#include "hip/kernels/copy.h"

enum {
  LANES = 32,
  ROWS = HF_COPY_TILE_HEIGHT * LANES / HF_COPY_THREADS,
};

HF_INLINE void
fill (const HfCopyRect &rect, int x, uint8_t &byte)
{
  byte = (uint8_t) (rect.pattern[x / 4 % HF_COPY_PATTERN_WORDS] >> 8 * (x % 4));
}

template <int WORDS>
HF_INLINE void
fill (const HfCopyRect &rect, int x, Vector<WORDS> &unit)
{
  for (int i = 0; i < WORDS; i++)
    unit.word[i] = rect.pattern[(x / 4 + i) % HF_COPY_PATTERN_WORDS];
}

/* Returns where the whole units between `left` and `right` end. */
template <typename Unit>
HF_INLINE int
copy_units (const HfCopyRect &rect, int left, int right, int top)
{
  constexpr int SIZE = sizeof (Unit);

  HF_NO_UNROLL
  for (int x = left + thread_index () % LANES * SIZE; x + SIZE <= right; x += LANES * SIZE) {
    Unit units[ROWS];
    if (rect.src) {
      for (int i = 0; i < ROWS; i++)
        units[i] =
            *(const Unit *) (rect.src + hf_min (top + i, rect.height - 1) * rect.src_stride + x);
    } else {
      for (int i = 0; i < ROWS; i++)
        fill (rect, x, units[i]);
    }
    for (int i = 0; i < ROWS; i++)
      if (top + i < rect.height)
        *(Unit *) (rect.dst + (top + i) * rect.dst_stride + x) = units[i];
  }
  return right / SIZE * SIZE;
}

HF_INLINE void
copy (const HfCopyArgs &args)
{
  Block block = block_index ();
  const HfCopyRect &rect = args.rects[block.z];
  int left = block.x * HF_COPY_TILE_BYTES;
  int right = hf_min (left + HF_COPY_TILE_BYTES, rect.row_bytes);
  int top = block.y * HF_COPY_TILE_HEIGHT + thread_index () / LANES * ROWS;

  if (left >= right || top >= rect.height)
    return;
  if (rect.alignment == 16)
    left = copy_units<Vector<4>> (rect, left, right, top);
  else if (rect.alignment == 4)
    left = copy_units<Vector<1>> (rect, left, right, top);
  copy_units<uint8_t> (rect, left, right, top);
}

HF_KERNEL (hf_copy, HfCopyArgs, HF_COPY_THREADS, 4, copy)
