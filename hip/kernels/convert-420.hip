/* Converts between RGB and 4:2:0 of the same size in one pass, with replicated edges. A thread
 * takes four pixels in each of four rows.
 *
 * The chroma filter's weights are whole sixteenths. So pixel/filter.h rounds nothing between its
 * passes, and a sum fits 16 bits with the result in its high byte: a word holds two channels. */
#include "hip/kernels/conversion.h"
#include "hip/kernels/quads.h"

#include "hip/kernels/convert-420.h"

enum {
  LANES = HF_420_TILE_WIDTH / QUAD,
  ROWS = HF_420_TILE_HEIGHT * LANES / HF_420_THREADS,
  TAPS = HF_420_TAPS,
  RUN = QUAD + 2, /* a quad and its neighbours */
};
static constexpr uint32_t ROUNDING = 0x00800080;

struct Corner {
  int x, y;
};

HF_INLINE Corner
find_corner ()
{
  uint32_t thread = thread_index ();
  return { block_index ().x * HF_420_TILE_WIDTH + (int) (thread % LANES * QUAD),
           block_index ().y * HF_420_TILE_HEIGHT + (int) (thread / LANES * ROWS) };
}

/* Reads a pixel from each of N rows. Those beyond an edge repeat it. */
template <int CHANNELS, int N>
HF_INLINE void
load_column (const HfPlane &plane, int x, int y, uint32_t pixels[N])
{
  int byte = hf_clamp (x, 0, plane.width - 1) * CHANNELS;
  if (CHANNELS % 2 == 0 && ((uint32_t) (uintptr_t) plane.data | plane.stride) % CHANNELS == 0) {
    for (int row = 0; row < N; row++)
      pixels[row] = CHANNELS == 4 ? *(const uint32_t *) clamped_row (plane, y + row, byte)
                                  : *(const uint16_t *) clamped_row (plane, y + row, byte);
    start_loads ();
  } else {
    for (int row = 0; row < N; row++)
      pixels[row] = load_pixel<CHANNELS> (clamped_row (plane, y + row, byte));
  }
}

/* U and V, as the halves of a word, of the four samples around a quad in each of N rows. */
template <int N>
HF_INLINE void
load_chroma (const HfPlane *planes, int x, int y, uint32_t samples[QUAD][N])
{
  if (planes[0].channels == 2) {
    for (int i = 0; i < QUAD; i++)
      load_column<2, N> (planes[0], x + i, y, samples[i]);
    for (int i = 0; i < QUAD; i++)
      for (int row = 0; row < N; row++)
        samples[i][row] = pick_bytes (samples[i][row], 0, 0, 4, 1, 4);
    return;
  }
  for (int i = 0; i < QUAD; i++) {
    uint32_t v[N];
    load_column<1, N> (planes[0], x + i, y, samples[i]);
    load_column<1, N> (planes[1], x + i, y, v);
    for (int row = 0; row < N; row++)
      samples[i][row] |= v[row] << 16;
  }
}

/* Pixel `index` of a run, from the run's samples. They begin one sample before its first pixel. */
HF_INLINE uint32_t
interpolate (const Hf420Axis &axis, const uint32_t *samples, int index, uint32_t sum)
{
  int before = (index + 1) / 2, tap = (index + 1) % 2;
  sum = scale_halves (samples[before], axis.weights[tap + 2], sum);
  return scale_halves (samples[before + 1], axis.weights[tap], sum);
}

template <int CHANNELS>
HF_INLINE void
to_rgb (const Hf420Args &args)
{
  constexpr int CHROMA_ROWS = ROWS / 2 + 2;
  Corner at = find_corner ();
  if (at.x >= args.rgb.width || at.y >= args.rgb.height)
    return;

  PackedQuad<1> luma[ROWS];
  uint32_t samples[QUAD][CHROMA_ROWS];
  load_quads<1, ROWS> (args.yuv[0], at.x, at.y, luma);
  load_chroma<CHROMA_ROWS> (&args.yuv[1], at.x / 2 - 1, at.y / 2 - 1, samples);

  HF_UNROLL
  for (int row = 0; row < ROWS; row++) {
    uint32_t between[QUAD], pixels[QUAD];
    for (int i = 0; i < QUAD; i++)
      between[i] = interpolate (args.y, samples[i], row, 0);
    HF_UNROLL
    for (int i = 0; i < QUAD; i++) {
      uint32_t chroma = interpolate (args.x, between, i, ROUNDING);
      pixels[i] = convert_pixel<0, CHANNELS> (args.conversion,
                                              pick_bytes (luma[row].word[0], chroma, i, 5, 7, 7));
    }
    if (at.y + row < args.rgb.height)
      store_quad<CHANNELS> (hf_plane_at (&args.rgb, at.x, at.y + row), args.rgb.width - at.x,
                            pixels);
  }
}

/* Weighs pixels 2 * index to 2 * index + 3 of a run, whose channels are spread over two words. */
HF_INLINE Vector<2>
reduce (const Hf420Axis &axis, const Vector<2> *run, int index, uint32_t start)
{
  Vector<2> sums = { { start, start } };
  for (int t = 0; t < TAPS; t++)
    for (int w = 0; w < 2; w++)
      sums.word[w] = scale_halves (run[2 * index + t].word[w], axis.weights[t], sums.word[w]);
  return sums;
}

HF_INLINE Vector<2>
spread (uint32_t pixel)
{
  return { { pixel & 0x00ff00ff, pick_bytes (pixel, 0, 1, 4, 3, 4) } };
}

/* Writes the first `count` of two pixels, or both if it is more. */
template <int CHANNELS>
HF_INLINE void
store_pair (uint8_t *address, int count, uint32_t first, uint32_t second)
{
  if (count < 2 || !is_aligned (address, 2 * CHANNELS)) {
    store_pixel<CHANNELS> (address, first);
    if (count > 1)
      store_pixel<CHANNELS> (address + CHANNELS, second);
  } else if (CHANNELS == 2) {
    *(uint32_t *) address = pick_bytes (first, second, 0, 1, 4, 5);
  } else {
    *(uint16_t *) address = (uint16_t) pick_bytes (first, second, 0, 4, 0, 0);
  }
}

HF_INLINE void
store_chroma (const HfPlane *planes, int x, int y, const uint32_t samples[2])
{
  int count = planes[0].width - x;
  if (planes[0].channels == 2) {
    store_pair<2> (hf_plane_at (&planes[0], x, y), count, samples[0], samples[1]);
  } else {
    store_pair<1> (hf_plane_at (&planes[0], x, y), count, samples[0], samples[1]);
    store_pair<1> (hf_plane_at (&planes[1], x, y), count, samples[0] >> 8, samples[1] >> 8);
  }
}

template <int CHANNELS>
HF_INLINE void
from_rgb (const Hf420Args &args)
{
  constexpr int READ_ROWS = ROWS + 2;
  Corner at = find_corner ();
  if (at.x >= args.rgb.width || at.y >= args.rgb.height)
    return;

  PackedQuad<CHANNELS> quads[READ_ROWS];
  uint32_t left[READ_ROWS], right[READ_ROWS];
  load_quads<CHANNELS, READ_ROWS> (args.rgb, at.x, at.y - 1, quads);
  load_column<CHANNELS, READ_ROWS> (args.rgb, at.x - 1, at.y - 1, left);
  load_column<CHANNELS, READ_ROWS> (args.rgb, at.x + QUAD, at.y - 1, right);

  Vector<2> between[2][READ_ROWS];
  HF_UNROLL
  for (int row = 0; row < READ_ROWS; row++) {
    Vector<2> run[RUN] = { spread (left[row]) };
    uint32_t luma[QUAD];
    for (int i = 0; i < QUAD; i++) {
      run[i + 1] = spread (unpack_pixel (quads[row], i));
      luma[i] = convert_pixel<0, 1> (args.conversion, unpack_pixel (quads[row], i));
    }
    run[RUN - 1] = spread (right[row]);
    for (int i = 0; i < 2; i++)
      between[i][row] = reduce (args.x, run, i, 0);

    int y = at.y + row - 1;
    if (row >= 1 && row <= ROWS && y < args.rgb.height)
      store_quad<1> (hf_plane_at (&args.yuv[0], at.x, y), args.rgb.width - at.x, luma);
  }

  HF_UNROLL
  for (int row = 0; row < ROWS / 2; row++) {
    uint32_t samples[2];
    for (int i = 0; i < 2; i++) {
      Vector<2> sums = reduce (args.y, between[i], row, ROUNDING);
      samples[i] = convert_pixel<1, 2> (args.conversion,
                                        pick_bytes (sums.word[0], sums.word[1], 1, 5, 3, 7));
    }
    if (at.y / 2 + row < args.yuv[1].height)
      store_chroma (&args.yuv[1], at.x / 2, at.y / 2 + row, samples);
  }
}

HF_KERNEL (hf_convert_420_to_rgb_3, Hf420Args, HF_420_THREADS, 8, to_rgb<3>)
HF_KERNEL (hf_convert_420_to_rgb_4, Hf420Args, HF_420_THREADS, 8, to_rgb<4>)
HF_KERNEL (hf_convert_420_from_rgb_3, Hf420Args, HF_420_THREADS, 6, from_rgb<3>)
HF_KERNEL (hf_convert_420_from_rgb_4, Hf420Args, HF_420_THREADS, 6, from_rgb<4>)
