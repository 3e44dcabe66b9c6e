/* Quarter turns of narrow pixels, whose columns a warp would read a few bytes at a time. A thread
 * transposes a quad of four rows into shared memory, and the block writes that out in rows. */
#include "hip/kernels/quads.h"

#include "hip/kernels/transpose.h"

enum {
  TILE = HF_TRANSPOSE_TILE,
  TILE_QUADS = TILE / QUAD,
};

/* `x` and `y` are those of the thread's first pixel in the tile that begins at `left` and `top`. */
template <int BYTES>
HF_INLINE void
stage (const HfTransposePlane &plane, int left, int top, int x, int y)
{
  int count = hf_min (plane.dst.height - top - y, QUAD);
  int column = plane.first_column + (plane.column_step > 0 ? top + y : 1 - top - y - count);
  uint32_t rows[QUAD][QUAD];

  if (count <= 0)
    return;
  HF_UNROLL
  for (int i = 0; i < QUAD; i++) {
    int row = plane.first_row + hf_min (left + x + i, plane.dst.width - 1) * plane.row_step;
    load_quad<BYTES> (plane.src.data + (uint32_t) (row * plane.src.stride + column * BYTES), count,
                      rows[i]);
  }
  HF_UNROLL
  for (int i = 0; i < QUAD; i++) {
    uint32_t pixels[QUAD] = { rows[0][i], rows[1][i], rows[2][i], rows[3][i] };
    int row = y + (plane.column_step > 0 ? i : (count - 1 - i) & (QUAD - 1));
    uint32_t *words =
        (uint32_t *) shared_memory () + (row * HF_TRANSPOSE_ROW_BYTES (BYTES) + x * BYTES) / 4;
    pack_quad<BYTES> (pixels, words);
  }
}

template <int BYTES>
HF_INLINE void
transpose_tile (const HfTransposePlane &plane, int left, int top)
{
  constexpr uint32_t WORDS = TILE * BYTES / 4;
  const HfPlane &dst = plane.dst;

  stage<BYTES> (plane, left, top, thread_index () / TILE_QUADS * QUAD,
                thread_index () % TILE_QUADS * QUAD);
  barrier ();

  HF_UNROLL
  for (uint32_t turn = 0; turn < TILE * WORDS / HF_TRANSPOSE_THREADS; turn++) {
    uint32_t index = turn * HF_TRANSPOSE_THREADS + thread_index (), row = index / WORDS;
    int y = top + row, byte = left * BYTES + index % WORDS * 4;
    if (y < dst.height)
      store_bytes (dst.data + (uint32_t) (y * dst.stride + byte), dst.width * BYTES - byte,
                   ((const uint32_t *) shared_memory ())[index + row]);
  }
}

HF_INLINE void
transpose (const HfTransposeArgs &args)
{
  int index = hf_stack_plane (&args.stack, block_index ().y);
  const HfTransposePlane &plane = args.planes[index];
  int left = block_index ().x * TILE, top = (block_index ().y - args.stack.first_row[index]) * TILE;
  int size = hf_plane_pixel_size (&plane.dst);

  if (left >= plane.dst.width)
    return;
  if (size == 1)
    transpose_tile<1> (plane, left, top);
  else if (size == 2)
    transpose_tile<2> (plane, left, top);
  else if (size == 3)
    transpose_tile<3> (plane, left, top);
  else
    transpose_tile<4> (plane, left, top);
}

HF_KERNEL (hf_transpose, HfTransposeArgs, HF_TRANSPOSE_THREADS, 6, transpose)
