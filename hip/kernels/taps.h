/* Reading the taps of a pixel, and writing a tile of results, for the kernels of gather.h. */
#pragma once

#include "hip/kernels/quads.h"

#include "hip/kernels/gather.h"

/* The taps of one row, as they lie in memory, and a spare word. */
template <int CHANNELS, int TAPS> struct Run {
  static constexpr int WORDS = (CHANNELS * TAPS + 3) / 4;
  uint32_t word[WORDS + 1];
};

HF_INLINE bool
is_inner (const HfGather &gather, int32_t x, int32_t y)
{
  return ((uint32_t) (x - gather.inner.x) < (uint32_t) gather.inner.width) &
         ((uint32_t) (y - gather.inner.y) < (uint32_t) gather.inner.height);
}

/* The square of taps from an inner position. */
template <int CHANNELS, int TAPS>
HF_INLINE void
load_taps (const HfPlane &src, int32_t x, int32_t y, Run<CHANNELS, TAPS> runs[TAPS])
{
  constexpr int LOADS = (CHANNELS * TAPS + (CHANNELS == 4 ? 0 : 3) + 3) / 4;
  uint32_t lead = CHANNELS == 4 ? 0 : (uintptr_t) src.data % 4;
  uint32_t offset = y * src.stride + (x * CHANNELS + lead);
  const uint8_t *row = src.data - lead + (CHANNELS == 4 ? offset : offset & ~3u);

  HF_UNROLL
  for (int j = 0; j < TAPS; j++, row += (uint32_t) src.stride) {
    uint32_t words[LOADS + 1] = {};
    for (int i = 0; i < LOADS; i++)
      words[i] = ((const uint32_t *) row)[i];
    runs[j] = {};
    for (int i = 0; i < Run<CHANNELS, TAPS>::WORDS; i++)
      runs[j].word[i] = CHANNELS == 4 ? words[i] : shift_bytes (words[i], words[i + 1], offset);
  }
}

HF_INLINE uint32_t
weight_pair (int32_t first, int32_t second)
{
  return pick_bytes (first, second, 0, 1, 4, 5);
}

/* Adds a run's taps, times pairs of weights, to each channel's sum. */
template <int CHANNELS, int TAPS>
HF_INLINE void
add_run (const Run<CHANNELS, TAPS> &run, const uint32_t *pairs, int32_t sums[HF_MAX_CHANNELS])
{
  HF_UNROLL
  for (int pair = 0; pair < TAPS / 2; pair++) {
    if (CHANNELS == 1) {
      sums[0] = dot_pair_bytes (pairs[pair], run.word[pair / 2], pair % 2, sums[0]);
      continue;
    }
    HF_UNROLL
    for (int c = 0; c < CHANNELS; c += 2) {
      int word = (2 * pair * CHANNELS + c) / 4, byte = (2 * pair * CHANNELS + c) % 4;
      uint32_t both = pick_bytes (run.word[word], run.word[word + 1], byte, byte + CHANNELS,
                                  byte + 1, byte + 1 + CHANNELS);
      sums[c] = dot_pair_bytes (pairs[pair], both, 0, sums[c]);
      if (c + 1 < CHANNELS)
        sums[c + 1] = dot_pair_bytes (pairs[pair], both, 1, sums[c + 1]);
    }
  }
}

/* A narrow separable filter over a square of taps. */
template <int CHANNELS, int TAPS>
HF_INLINE uint32_t
filter_taps (const Run<CHANNELS, TAPS> runs[TAPS], const uint32_t *across, const int32_t *down)
{
  int32_t sums[HF_MAX_CHANNELS] = { HF_RESULT_HALF, HF_RESULT_HALF, HF_RESULT_HALF,
                                    HF_RESULT_HALF };
  HF_UNROLL
  for (int j = 0; j < TAPS; j++) {
    int32_t row[HF_MAX_CHANNELS] = { HF_BETWEEN_HALF, HF_BETWEEN_HALF, HF_BETWEEN_HALF,
                                     HF_BETWEEN_HALF };
    add_run (runs[j], across, row);
    for (int c = 0; c < CHANNELS; c++)
      sums[c] += down[j] * (row[c] >> HF_BETWEEN_SHIFT);
  }
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    sums[c] >>= HF_RESULT_SHIFT;
  return pack_clamped (sums);
}

/* Where a thread works: its tile's corner in the plane, and its own first pixel in the tile. */
struct Place {
  int left, top;
  int x, y;
};

HF_INLINE Place
find_place (int block_x, int block_y)
{
  return { block_x * HF_GATHER_TILE, block_y * HF_GATHER_TILE, thread_index () % HF_GATHER_TILE,
           thread_index () / HF_GATHER_TILE * HF_GATHER_ROWS };
}

/* Writes N pixels down from row `y` of the tile, as far as they lie in the plane. Those of three
 * channels wait in shared memory for finish_tile, which can write them as words. */
template <int CHANNELS, int N>
HF_INLINE void
put_pixels (const HfPlane &dst, Place place, int y, const uint32_t *pixels)
{
  if (CHANNELS == 3) {
    for (int i = 0; i < N; i++)
      store_pixel<3> (shared_memory () + ((y + i) * HF_GATHER_TILE + place.x) * 3, pixels[i]);
    return;
  }

  int rows = place.left + place.x < dst.width ? dst.height - (place.top + y) : 0;
  uint8_t *out = dst.data + (uint32_t) ((place.top + y) * (uint32_t) dst.stride +
                                        (place.left + place.x) * CHANNELS);
  if (rows >= N && ((uintptr_t) dst.data | dst.stride) % CHANNELS == 0) {
    for (int i = 0; i < N; i++, out += (uint32_t) dst.stride) {
      if (CHANNELS == 4)
        *(uint32_t *) out = pixels[i];
      else if (CHANNELS == 2)
        *(uint16_t *) out = (uint16_t) pixels[i];
      else
        *out = (uint8_t) pixels[i];
    }
  } else {
    for (int i = 0; i < N; i++, out += (uint32_t) dst.stride)
      if (i < rows)
        store_pixel<CHANNELS> (out, pixels[i]);
  }
}

/* All of the block's threads call this. */
template <int CHANNELS>
HF_INLINE void
finish_tile (const HfPlane &dst, Place place)
{
  constexpr int PITCH = HF_GATHER_TILE * CHANNELS;
  if (CHANNELS != 3)
    return;

  barrier ();
  int row_bytes = hf_min (dst.width - place.left, HF_GATHER_TILE) * CHANNELS;
  int rows = hf_min (dst.height - place.top, HF_GATHER_TILE);
  uint8_t *corner = hf_plane_at (&dst, place.left, place.top);
  if (row_bytes == PITCH && ((uintptr_t) dst.data | dst.stride) % 4 == 0) {
    if (place.x >= PITCH / 4)
      return;
    for (int y = place.y; y < place.y + HF_GATHER_ROWS; y++)
      if (y < rows)
        ((uint32_t *) (corner + (uint32_t) (y * dst.stride)))[place.x] =
            ((const uint32_t *) (shared_memory () + y * PITCH))[place.x];
  } else {
    HF_NO_UNROLL
    for (int i = thread_index (); i < rows * PITCH; i += HF_GATHER_THREADS)
      if (i % PITCH < row_bytes)
        corner[i / PITCH * dst.stride + i % PITCH] = shared_memory ()[i];
  }
}
