/* Filters of at most two taps each way. Neighbours share too little to be worth staging, and a
 * reduction never reads the rows that it skips. */
#include "hip/kernels/conversion.h"
#include "hip/kernels/interpolation.h"

#include "hip/kernels/filter-direct.h"

enum {
  TAPS = 2,
  WIDTH = HF_DIRECT_WIDTH,
  ROWS = HF_DIRECT_HEIGHT,
};

HF_INLINE const uint8_t *
row_at (const HfPlane &plane, uint32_t y, uint32_t byte)
{
  return plane.data + (y * plane.stride + byte);
}

/* Pixels of two, four and eight bytes are aligned. */
template <int CHANNELS>
HF_INLINE Run<CHANNELS, TAPS>
load_run (const uint8_t *address)
{
  if constexpr (CHANNELS == 8) {
    Vector<2> left = ((const Vector<2> *) address)[0], right = ((const Vector<2> *) address)[1];
    return { { left.word[0], left.word[1], right.word[0], right.word[1] } };
  }
  if (CHANNELS == 4)
    return { { ((const uint32_t *) address)[0], ((const uint32_t *) address)[1] } };
  if (CHANNELS == 2)
    return { { pair_of (((const uint16_t *) address)[0], ((const uint16_t *) address)[1]) } };
  if (CHANNELS == 1)
    return { { load_pixel<2> (address) } };
  return { { load_pixel<4> (address), load_pixel<2> (address + 4) } };
}

/* Whether the aligned words that hold a run of RGB lie within the row, in every row. */
HF_INLINE bool
words_cover_run (const HfPlane &src, int x)
{
  return is_aligned (src.data, 4) && src.stride % 4 == 0 && ((3 * x + 5) | 3) < 3 * src.width;
}

/* Half the loads of load_run, so that all of a thread's fit in its registers at once. */
HF_INLINE Run<3, TAPS>
load_run_in_words (const uint8_t *row, uint32_t x)
{
  uint32_t byte = 3 * x;
  const uint32_t *words = (const uint32_t *) row;
  uint32_t first = words[byte / 4], second = words[byte / 4 + 1], last = words[(byte + 5) / 4];
  return { { shift_bytes (first, second, byte), shift_bytes (second, last, byte) } };
}

/* No weight is negative, so nothing needs clamping, and the sums can be scaled to end with the
 * result in their top byte. */
template <int CHANNELS>
HF_INLINE uint32_t
filter_pixel (const Run<CHANNELS, TAPS> runs[TAPS], uint32_t across, uint32_t down)
{
  constexpr int TO_TOP = 24 - HF_RESULT_SHIFT;
  constexpr uint32_t HALF = HF_RESULT_HALF << TO_TOP;
  uint32_t sums[HF_MAX_CHANNELS] = { HALF, HALF, HALF, HALF };

  for (int j = 0; j < TAPS; j++) {
    int32_t row[HF_MAX_CHANNELS] = { HF_BETWEEN_HALF, HF_BETWEEN_HALF, HF_BETWEEN_HALF,
                                     HF_BETWEEN_HALF };
    uint32_t weight = (down >> 16 * j & 0xffff) << TO_TOP;
    add_run (runs[j], &across, row);
    for (int c = 0; c < CHANNELS; c++)
      sums[c] += multiply_24 (weight, row[c] >> HF_BETWEEN_SHIFT);
  }
  uint32_t low = pick_bytes (sums[0], sums[1], 3, 7, 0, 0);
  return CHANNELS <= 2 ? low
                       : pick_bytes (low, pick_bytes (sums[2], sums[3], 3, 7, 0, 0), 0, 1, 4, 5);
}

/* A thread's entries of the two tables, each as its first tap and its pair of weights. */
template <int N> struct ColumnTaps {
  uint32_t left, across;
  uint32_t top[N], down[N];
};

HF_INLINE Place
place_thread (int block_y, int rows)
{
  return { block_index ().x * WIDTH, block_y * rows, thread_index (), 0, 1 };
}

template <int N>
HF_INLINE ColumnTaps<N>
load_taps (const HfDirectPlane &plane, Place place)
{
  Vector<2> x = *(const Vector<2> *) &plane.x[place.left + place.x];
  ColumnTaps<N> taps = { x.word[0], x.word[1], {}, {} };
  for (int i = 0; i < N; i += 2) {
    Vector<4> two = *(const Vector<4> *) &plane.y[place.top + i];
    for (int j = 0; j < 2; j++) {
      taps.top[i + j] = two.word[2 * j];
      taps.down[i + j] = two.word[2 * j + 1];
    }
  }
  return taps;
}

template <int CHANNELS, bool IN_WORDS = false, bool DEEP = false, int N>
HF_INLINE void
filter_column (const HfPlane &src, const ColumnTaps<N> &taps, Pixel<CHANNELS> *pixels)
{
  Run<CHANNELS, TAPS> runs[N][TAPS];

  HF_UNROLL
  for (int i = 0; i < N; i++)
    for (int j = 0; j < TAPS; j++)
      if constexpr (IN_WORDS)
        runs[i][j] = load_run_in_words (row_at (src, taps.top[i] + j, 0), taps.left);
      else
        runs[i][j] = load_run<CHANNELS> (row_at (src, taps.top[i] + j, taps.left * CHANNELS));

  HF_UNROLL
  for (int i = 0; i < N; i++) {
    int32_t down[] = { weight_in_pairs (&taps.down[i], 0), weight_in_pairs (&taps.down[i], 1) };
    if constexpr (DEEP)
      pixels[i] = filter_levels (src, runs[i], &taps.across, down);
    else
      pixels[i] = filter_pixel (runs[i], taps.across, taps.down[i]);
  }
}

template <int CHANNELS, int N, bool DEEP = false>
HF_INLINE void
filter_tile (const HfDirectPlane &plane, Place place)
{
  Pixel<CHANNELS> pixels[N];
  ColumnTaps<N> taps = load_taps<N> (plane, place);
  start_loads ();
  if (CHANNELS == 3 && words_cover_run (plane.src, taps.left))
    filter_column<CHANNELS, CHANNELS == 3, DEEP> (plane.src, taps, pixels);
  else
    filter_column<CHANNELS, false, DEEP> (plane.src, taps, pixels);
  put_pixels<CHANNELS, N, WIDTH> (plane.dst, place, 0, pixels);
  finish_tile<CHANNELS, WIDTH, N> (plane.dst, place);
}

template <bool LOW, bool DEEP = false>
HF_INLINE void
filter (const HfDirectArgs &args)
{
  constexpr int N = LOW ? HF_DIRECT_LOW_HEIGHT : HF_DIRECT_HEIGHT;
  int index = hf_stack_plane (&args.stack, block_index ().y);
  const HfDirectPlane &plane = args.planes[index];
  Place place = place_thread (block_index ().y - args.stack.first_row[index], N);

  if (place.left >= plane.dst.width)
    return;
  if (LOW)
    filter_tile<DEEP ? 8 : 3, N, DEEP> (plane, place);
  else if (plane.dst.channels == 1)
    filter_tile<1 << DEEP, N, DEEP> (plane, place);
  else if (!DEEP && plane.dst.channels == 2)
    filter_tile<2, N> (plane, place);
  else
    filter_tile<4, N, DEEP> (plane, place);
}

/* Gathers a plane's channels, filtered or not, into the words from byte FIRST on. */
template <int FIRST, int CHANNELS, bool SURELY_FILTERED = false>
HF_INLINE void
gather_plane (const HfDirectPlane &plane, Place place, uint32_t inputs[ROWS])
{
  const HfPlane &src = plane.src;
  uint32_t pixels[ROWS];

  if (SURELY_FILTERED || plane.x) {
    filter_column<CHANNELS> (src, load_taps<ROWS> (plane, place), pixels);
  } else {
    int x = hf_min (place.left + place.x, src.width - 1);
    HF_UNROLL
    for (int i = 0; i < ROWS; i++)
      pixels[i] =
          load_pixel<CHANNELS> (hf_plane_at (&src, x, hf_min (place.top + i, src.height - 1)));
  }
  HF_UNROLL
  for (int i = 0; i < ROWS; i++)
    inputs[i] = FIRST == 0 ? pixels[i] : append_bytes<FIRST> (inputs[i], pixels[i]);
}

template <int CHANNELS>
HF_INLINE void
convert_tile (const HfDirectRgbArgs &args, Place place, uint32_t pixels[ROWS])
{
  HF_UNROLL
  for (int i = 0; i < ROWS; i++)
    pixels[i] = convert_pixel<0, CHANNELS> (args.conversion, pixels[i]);
  put_pixels<CHANNELS, ROWS, WIDTH> (args.dst, place, 0, pixels);
  finish_tile<CHANNELS, WIDTH, ROWS> (args.dst, place);
}

/* Scales NV12 or I420 and converts it, with nothing written in between. The usual case, NV12
 * with both planes filtered, has no branch to keep the two planes' loads apart. */
template <bool USUAL>
HF_INLINE void
filter_to_rgb (const HfDirectRgbArgs &args)
{
  Place place = place_thread (block_index ().y, ROWS);
  uint32_t pixels[ROWS];

  gather_plane<0, 1, USUAL> (args.planes[0], place, pixels);
  if (USUAL || args.planes[1].src.channels == 2) {
    gather_plane<1, 2, USUAL> (args.planes[1], place, pixels);
  } else {
    gather_plane<1, 1> (args.planes[1], place, pixels);
    gather_plane<2, 1> (args.planes[2], place, pixels);
  }
  if (args.dst.channels == 3)
    convert_tile<3> (args, place, pixels);
  else
    convert_tile<4> (args, place, pixels);
}

HF_KERNEL (hf_filter_direct, HfDirectArgs, WIDTH, 12, filter<false>)
HF_KERNEL (hf_filter_direct_deep, HfDirectArgs, WIDTH, 10, filter<false, true>)
HF_KERNEL (hf_filter_direct_3, HfDirectArgs, WIDTH, 16, filter<true>)
HF_KERNEL (hf_filter_direct_deep_4, HfDirectArgs, WIDTH, 12, filter<true, true>)
HF_KERNEL (hf_filter_direct_to_rgb, HfDirectRgbArgs, WIDTH, 10, filter_to_rgb<false>)
HF_KERNEL (hf_filter_direct_nv12_to_rgb, HfDirectRgbArgs, WIDTH, 10, filter_to_rgb<true>)
