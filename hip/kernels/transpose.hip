/* Quarter turns of narrow pixels, whose columns a warp would read a few bytes at a time. A thread
 * transposes squares of four rows' quads into shared memory, and the block writes that out in rows.
 */
#include "hip/kernels/quads.h"

#include "hip/kernels/transpose.h"

template <int BYTES_> struct Tile {
  static constexpr int BYTES = BYTES_;
  static constexpr uint32_t WIDTH = HF_TRANSPOSE_WIDTH (BYTES),
                            HEIGHT = HF_TRANSPOSE_HEIGHT (BYTES);
  static constexpr uint32_t QUADS_DOWN = HEIGHT / QUAD, WORDS = WIDTH * BYTES / 4;
  /* A thread's squares lie side by side in the output, this far apart. */
  static constexpr int STEP = HF_TRANSPOSE_THREADS / QUADS_DOWN * QUAD, SQUARES = WIDTH / STEP;
};

/* Rows are held in the order that neighbouring threads write them. */
template <typename T>
HF_INLINE uint32_t *
staged_row (uint32_t y)
{
  return (uint32_t *) shared_memory () +
         (y % QUAD * T::QUADS_DOWN + y / QUAD) * (HF_TRANSPOSE_ROW_BYTES (T::BYTES) / 4);
}

/* Stages N squares from (x, y) of the tile. `load` reads a quad of the source's row for a column.
 */
template <typename T, int N, typename Load>
HF_INLINE void
stage_squares (const HfTransposePlane &plane, int x, int y, int count, Load load)
{
  PackedQuad<T::BYTES> quads[N][QUAD];

  HF_UNROLL
  for (int i = 0; i < N * QUAD; i++)
    quads[i / QUAD][i % QUAD] = load (x + i / QUAD * T::STEP + i % QUAD);
  HF_UNROLL
  for (int i = 0; i < QUAD; i++) {
    uint32_t *words =
        staged_row<T> (y + (plane.column_step > 0 ? i : (count - 1 - i) & (QUAD - 1)));
    HF_UNROLL
    for (int square = 0; square < N; square++) {
      uint32_t pixels[QUAD];
      for (int j = 0; j < QUAD; j++)
        pixels[j] = unpack_pixel (quads[square][j], i);
      pack_quad<T::BYTES> (pixels, words + (x + square * T::STEP) / QUAD * T::BYTES);
    }
  }
}

template <typename T>
HF_INLINE void
stage (const HfTransposePlane &plane, int left, int top)
{
  typedef PackedQuad<T::BYTES> Quad;
  int x = thread_index () / T::QUADS_DOWN * QUAD, y = thread_index () % T::QUADS_DOWN * QUAD;
  int count = hf_min (plane.dst.height - top - y, QUAD);
  int column = plane.first_column + (plane.column_step > 0 ? top + y : 1 - top - y - count);
  const uint8_t *start = plane.src.data + column * T::BYTES;
  auto address = [&] (int across) {
    int row = plane.first_row + hf_min (left + across, plane.dst.width - 1) * plane.row_step;
    return start + (uint32_t) (row * plane.src.stride);
  };

  /* With no branch between them, all the loads are in flight at once. */
  if (count == QUAD && ((uint32_t) (uintptr_t) start | plane.src.stride) % 4 == 0) {
    stage_squares<T, T::SQUARES> (plane, x, y, QUAD,
                                  [&] (int across) { return *(const Quad *) address (across); });
    return;
  }
  HF_NO_UNROLL
  for (; count > 0 && x < (int) T::WIDTH; x += T::STEP)
    stage_squares<T, 1> (plane, x, y, count, [&] (int across) {
      uint32_t pixels[QUAD];
      Quad quad;
      load_quad<T::BYTES> (address (across), count, pixels);
      pack_quad<T::BYTES> (pixels, quad.word);
      return quad;
    });
}

template <typename T>
HF_INLINE void
transpose_tile (const HfTransposePlane &plane, int across, int down)
{
  const HfPlane &dst = plane.dst;
  int left = across * T::WIDTH, top = down * T::HEIGHT;

  if (left >= dst.width)
    return;
  stage<T> (plane, left, top);
  barrier ();

  bool has_words = ((uint32_t) (uintptr_t) dst.data | dst.stride | dst.width * T::BYTES) % 4 == 0;
  auto write = [&] (auto store) {
    HF_UNROLL
    for (uint32_t turn = 0; turn < T::HEIGHT * T::WORDS / HF_TRANSPOSE_THREADS; turn++) {
      uint32_t index = turn * HF_TRANSPOSE_THREADS + thread_index ();
      uint32_t row = index / T::WORDS, word = staged_row<T> (row)[index % T::WORDS];
      int y = top + row, byte = left * T::BYTES + index % T::WORDS * 4;
      if (y < dst.height && byte < dst.width * T::BYTES)
        store (dst.data + (uint32_t) (y * dst.stride + byte), dst.width * T::BYTES - byte, word);
    }
  };
  if (has_words)
    write ([] (uint8_t *address, int, uint32_t word) { *(uint32_t *) address = word; });
  else
    write ([] (uint8_t *address, int count, uint32_t word) { store_bytes (address, count, word); });
}

HF_INLINE void
transpose (const HfTransposeArgs &args)
{
  int index = hf_stack_plane (&args.stack, block_index ().y);
  const HfTransposePlane &plane = args.planes[index];
  int across = block_index ().x, down = block_index ().y - args.stack.first_row[index];
  int size = hf_plane_pixel_size (&plane.dst);

  if (size == 1)
    transpose_tile<Tile<1>> (plane, across, down);
  else if (size == 2)
    transpose_tile<Tile<2>> (plane, across, down);
  else if (size == 3)
    transpose_tile<Tile<3>> (plane, across, down);
  else
    transpose_tile<Tile<4>> (plane, across, down);
}

HF_KERNEL (hf_transpose, HfTransposeArgs, HF_TRANSPOSE_THREADS, 6, transpose)
