/* Blurs of at most five taps each way, with replicated edges. A thread walks down a band with a few
 * bytes of each row, and keeps the last four rows between the passes in registers. It needs no
 * shared memory: the bytes beside its own come from the cache, and it loads four rows ahead. */
#include "hip/kernels/quads.h"

#include "hip/kernels/filter-short.h"

enum {
  BYTES = HF_SHORT_BYTES,
  WORDS = BYTES / 4,
  RADIUS = HF_SHORT_RADIUS,
  GROUP = HF_SHORT_GROUP,
};

/* A thread's bytes of one row, between the words that hold their neighbours, and a spare word. */
template <int CHANNELS> struct Row {
  static constexpr int MARGIN = (RADIUS * CHANNELS + 3) / 4;
  uint32_t word[MARGIN + WORDS + MARGIN + 1];
};

/* Where a thread's bytes lie in each row. */
struct Column {
  uint32_t byte;
  bool is_first, is_last;
};

/* At the row's ends, a margin is left for `replicate`: filling it here would wait for the loads. */
template <int CHANNELS>
HF_INLINE Row<CHANNELS>
load_row (const HfPlane &src, Column column, int y)
{
  constexpr int N = Row<CHANNELS>::MARGIN;
  const uint8_t *own = src.data + (y * src.stride + column.byte);
  Vector<WORDS> middle = *(const Vector<WORDS> *) own;
  Vector<N> left = {}, right = {};
  if (!column.is_first)
    left = ((const Vector<N> *) own)[-1];
  if (!column.is_last)
    right = *(const Vector<N> *) (own + BYTES);

  Row<CHANNELS> row = {};
  for (int i = 0; i < WORDS; i++)
    row.word[N + i] = middle.word[i];
  for (int i = 0; i < N; i++) {
    row.word[i] = left.word[i];
    row.word[N + WORDS + i] = right.word[i];
  }
  return row;
}

/* The word that lies `offset` bytes into a run of copies of the pixel at byte `pixel` of `word`. */
template <int CHANNELS>
HF_INLINE uint32_t
repeat_pixel (uint32_t word, int pixel, int offset)
{
  return pick_bytes (word, 0, pixel + offset % CHANNELS, pixel + (offset + 1) % CHANNELS,
                     pixel + (offset + 2) % CHANNELS, pixel + (offset + 3) % CHANNELS);
}

template <int CHANNELS>
HF_INLINE void
replicate (Row<CHANNELS> &row, Column column)
{
  constexpr int N = Row<CHANNELS>::MARGIN;
  for (int i = 0; i < N; i++) {
    if (column.is_first)
      row.word[i] = repeat_pixel<CHANNELS> (row.word[N], 0, 4 * (i + N * CHANNELS - N));
    if (column.is_last)
      row.word[N + WORDS + i] =
          repeat_pixel<CHANNELS> (row.word[N + WORDS - 1], 4 - CHANNELS, 4 * i);
  }
}

template <int CHANNELS>
HF_INLINE void
filter_across (const HfShortPlane &plane, const Row<CHANNELS> &row, uint32_t between[BYTES])
{
  HF_UNROLL
  for (int i = 0; i < BYTES; i += 2) {
    int32_t sums[2] = { HF_BETWEEN_HALF, HF_BETWEEN_HALF };
    HF_UNROLL
    for (int pair = 0; pair <= RADIUS; pair++) {
      int tap = 4 * row.MARGIN + i + (2 * pair - RADIUS) * CHANNELS, byte = tap % 4;
      uint32_t taps = pick_bytes (row.word[tap / 4], row.word[tap / 4 + 1], byte, byte + CHANNELS,
                                  byte + 1, byte + 1 + CHANNELS);
      for (int half = 0; half < 2; half++)
        sums[half] = dot_pair_bytes (plane.across[pair], taps, half, sums[half]);
    }
    for (int half = 0; half < 2; half++)
      between[i + half] = sums[half] >> HF_BETWEEN_SHIFT;
  }
}

/* `rows` is a ring with its oldest at `top`. No weight is negative, so nothing needs clamping, and
 * the sums can be scaled to end with the result in their top byte. */
HF_INLINE Vector<WORDS>
filter_down (const HfShortPlane &plane, const uint32_t rows[GROUP][BYTES], int top,
             const uint32_t newest[BYTES])
{
  constexpr int TO_TOP = 24 - HF_RESULT_SHIFT;
  uint32_t sums[BYTES];
  for (int i = 0; i < BYTES; i++)
    sums[i] = (HF_RESULT_HALF << TO_TOP) +
              multiply_24 (plane.down[0] << TO_TOP, rows[top][i] + newest[i]) +
              multiply_24 (plane.down[1] << TO_TOP,
                           rows[(top + 1) % GROUP][i] + rows[(top + 3) % GROUP][i]) +
              multiply_24 (plane.down[2] << TO_TOP, rows[(top + 2) % GROUP][i]);

  Vector<WORDS> bytes;
  for (int i = 0; i < BYTES; i += 4)
    bytes.word[i / 4] = pack_top_bytes (sums + i);
  return bytes;
}

/* Filters a row across, and starts to load the one that takes its place. */
template <int CHANNELS>
HF_INLINE void
take_row (const HfShortPlane &plane, Column column, Row<CHANNELS> &row, int next,
          uint32_t between[BYTES])
{
  replicate (row, column);
  filter_across (plane, row, between);
  row = load_row<CHANNELS> (plane.src, column, next);
  start_loads ();
}

template <int CHANNELS>
HF_INLINE void
filter_band (const HfShortPlane &given, uint32_t byte, int top, int bottom)
{
  const HfShortPlane plane = given; /* in registers */
  Column column = { byte, byte == 0, byte + BYTES == (uint32_t) plane.src.width * CHANNELS };
  int last = hf_min (bottom + RADIUS, plane.src.height) - 1;
  Row<CHANNELS> rows[GROUP];
  uint32_t ring[GROUP][BYTES];

  HF_UNROLL
  for (int j = 0; j < GROUP; j++)
    rows[j] = load_row<CHANNELS> (plane.src, column, hf_clamp (top + j - RADIUS, 0, last));
  HF_UNROLL
  for (int j = 0; j < GROUP; j++)
    take_row (plane, column, rows[j], hf_min (top + j + RADIUS, last), ring[j]);

  HF_NO_UNROLL
  for (int y = top; y < bottom; y += GROUP) {
    HF_UNROLL
    for (int j = 0; j < GROUP; j++) {
      uint32_t newest[BYTES];
      take_row (plane, column, rows[j], hf_min (y + j + RADIUS + GROUP, last), newest);
      if (y + j >= bottom)
        return;
      *(Vector<WORDS> *) (plane.dst.data + ((y + j) * plane.dst.stride + byte)) =
          filter_down (plane, ring, j, newest);
      for (int i = 0; i < BYTES; i++)
        ring[j][i] = newest[i];
    }
  }
}

HF_INLINE void
filter (const HfShortArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y);
  const HfShortPlane &plane = args.planes[index];
  int byte = (block.x * HF_SHORT_THREADS + thread_index ()) * BYTES;
  int top = (block.y - args.stack.first_row[index]) * args.band;
  int bottom = hf_min (top + args.band, plane.dst.height);

  if (byte >= plane.dst.width * plane.dst.channels)
    return;
  if (plane.dst.channels == 1)
    filter_band<1> (plane, byte, top, bottom);
  else if (plane.dst.channels == 2)
    filter_band<2> (plane, byte, top, bottom);
  else if (plane.dst.channels == 3)
    filter_band<3> (plane, byte, top, bottom);
  else
    filter_band<4> (plane, byte, top, bottom);
}

HF_KERNEL (hf_filter_short, HfShortArgs, HF_SHORT_THREADS, 12, filter)
