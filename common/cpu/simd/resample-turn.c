/* Resampling that only moves whole pixels: quarter turns, flips and shifts. Rows are copied or
 * reversed, and columns become rows by transposing blocks in registers. */
#include "common/cpu/simd/simd.h"

enum {
  QUAD_BYTES = 16,
  /* Of each source row, what one sweep along the output reads when it transposes. */
  SWEEP_BYTES = 256,
  ROWS_AHEAD = 32, /* of the source, to prefetch when transposing */
};

/* Output pixel (x, y) is at origin + x * across + y * down. */
typedef struct {
  const uint8_t *origin;
  ptrdiff_t across, down;
  HfPlane dst;
} Turn;

/* A pixel's bytes in a vector. */
HF_INLINE int
padded_size (int size)
{
  return size == 3 ? 4 : size;
}

/* A whole vector of pixels. */
HF_INLINE void
store_vector (uint8_t *address, Ints v, int size)
{
  if (size == 3)
    store_pixels (address, v, LANES, 3);
  else
    store (address, v);
}

HF_INLINE void
reverse_rows (Turn turn, HfRows rows, int size)
{
  int8_t pitch = (int8_t) padded_size (size);
  int step = VECTOR_BYTES / pitch, last = turn.dst.width - step;
  Bytes in_quads = ((int8_t) (QUAD_BYTES - pitch) - BYTE / pitch * pitch) + BYTE % pitch;

  for (int y = rows.top; y < rows.bottom; y++) {
    const uint8_t *in = turn.origin + y * turn.down - (step - 1) * size;
    uint8_t *out = hf_plane_at (&turn.dst, 0, y);
    for (int next = 0; next < turn.dst.width; next += step) {
      int offset = MIN (next, last) * size;
      Ints v = size == 3 ? load_pixels (in - offset, LANES, 3) : load (in - offset);
      v = permute (shuffle_quads (v, in_quads), LANE ^ (LANES - 4));
      store_vector (out + offset, v, size);
      prefetch (in, turn.down - offset);
      prefetch (out, turn.dst.stride + offset);
    }
  }
}

/* A quad of pixels from each of several addresses, `step` bytes apart. */
HF_INLINE Ints
load_quads (const uint8_t *address, ptrdiff_t step, int size)
{
  __m128i quads[QUADS];
  __m256i pieces[QUADS / 2];
  UNROLL
  for (int q = 0; q < QUADS; q++, address += step)
    quads[q] = size == 3
                   ? _mm_unpacklo_epi64 (_mm_loadu_si64 (address), _mm_loadu_si32 (address + 8))
                   : _mm_loadu_si128 ((const __m128i_u *) address);
  UNROLL
  for (int p = 0; p < QUADS / 2; p++)
    pieces[p] = _mm256_set_m128i (quads[2 * p + 1], quads[2 * p]);
  Ints v = join_pieces (pieces);
  return size == 3 ? shuffle_quads (v, BYTE / 4 * 3 + BYTE % 4) : v;
}

/* Writes a vector to each of as many rows as a quad has pixels. Each quad is transposed by itself.
 */
HF_INLINE void
transpose_block (const uint8_t *in, ptrdiff_t in_step, uint8_t *out, ptrdiff_t out_step, int size)
{
  int side = QUAD_BYTES / padded_size (size);
  Ints v[QUAD_BYTES], mixed[QUAD_BYTES];
  UNROLL
  for (int i = 0; i < side; i++)
    v[i] = load_quads (in + i * in_step, side * in_step, size);

  UNROLL
  for (int round = 1; round < side; round *= 2) {
    UNROLL
    for (int i = 0; i < side; i++)
      mixed[i] = interleave_quads (v[i / 2], v[i / 2 + side / 2], i % 2, padded_size (size));
    UNROLL
    for (int i = 0; i < side; i++)
      v[i] = mixed[i];
  }
  UNROLL
  for (int i = 0; i < side; i++)
    store_vector (out + i * out_step, v[i], size);
}

/* The last block either way overlaps the one before it. */
HF_INLINE void
transpose_rows (Turn turn, HfRows rows, int size)
{
  int side = QUAD_BYTES / padded_size (size), step = QUADS * side;
  int sweep_rows = SWEEP_BYTES / padded_size (size);
  bool backwards = turn.down < 0;
  ptrdiff_t out_step = backwards ? -turn.dst.stride : turn.dst.stride;

  for (int top = rows.top; top < rows.bottom; top += sweep_rows) {
    int bottom = MIN (top + sweep_rows, rows.bottom);
    for (int next_x = 0; next_x < turn.dst.width; next_x += step) {
      int x = MIN (next_x, turn.dst.width - step);
      const uint8_t *column = turn.origin + x * turn.across;
      ptrdiff_t lowest = (backwards ? bottom - 1 : top) * turn.down;
      for (int i = 0; i < step; i++)
        for (int b = 0; b < (bottom - top) * size + CACHE_LINE; b += CACHE_LINE)
          prefetch (column, (i + MAX (step, ROWS_AHEAD)) * turn.across + lowest + b);

      for (int next_y = top; next_y < bottom; next_y += side) {
        int y = MIN (next_y, rows.bottom - side) + (backwards ? side - 1 : 0);
        uint8_t *out = hf_plane_at (&turn.dst, 0, y) + x * size;
        UNROLL
        for (int i = 0; i < side; i++)
          prefetch (out, i * out_step + 2 * CACHE_LINE);
        transpose_block (column + y * turn.down, turn.across, out, out_step, size);
      }
    }
  }
}

HF_INLINE bool
turn_rows (Turn turn, HfRows rows, bool transposes, int size)
{
  if (turn.dst.width * padded_size (size) < VECTOR_BYTES ||
      (transposes && (rows.bottom - rows.top) * padded_size (size) < QUAD_BYTES))
    return false;
  if (transposes)
    transpose_rows (turn, rows, size);
  else
    reverse_rows (turn, rows, size);
  return true;
}

bool
LEVEL (try_turn) (const HfResampleJob *job, HfRows rows)
{
  const HfPlane *src = &job->sampler.src;
  int size = hf_plane_pixel_size (src);
  HfPixelMove move;
  if (!hf_resample_job_moves_pixels (job, &move))
    return false;

  bool transposes = move.across[0] == 0;
  Turn turn = { hf_plane_at (src, move.origin[0], move.origin[1]),
                move.across[0] * size + move.across[1] * src->stride,
                move.down[0] * size + move.down[1] * src->stride, job->dst };
  if (move.across[0] > 0) {
    for (int y = rows.top; y < rows.bottom; y++)
      memcpy (hf_plane_at (&turn.dst, 0, y), turn.origin + y * turn.down,
              (gsize) turn.dst.width * size);
    return true;
  }
  return size == 8 ? turn_rows (turn, rows, transposes, 8)
                   : WITH_CHANNELS (size, turn_rows, turn, rows, transposes);
}
