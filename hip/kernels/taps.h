/* Weighing the taps of a pixel, and writing a tile of results, for the kernels of gather.h. */
#pragma once

#include "hip/kernels/quads.h"

#include "common/pixel/filter.h"
#include "hip/kernels/gather.h"

/* The taps of one row, as they lie in memory, and a spare word. */
template <int CHANNELS, int TAPS> struct Run {
  static constexpr int WORDS = (CHANNELS * TAPS + 3) / 4;
  uint32_t word[WORDS + 1];
};

HF_INLINE uint32_t
pair_of (int32_t first, int32_t second)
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

/* Where a thread works: its tile's corner in the plane, its own first pixel in the tile, and the
 * distance between its rows. */
struct Place {
  int left, top;
  int x, y, step;
};

/* With a step of 2 or 4, neighbouring threads cover parts of that many rows, whose taps lie in
 * fewer lines of the cache when the picture is turned. */
HF_INLINE Place
find_place (int block_x, int block_y, unsigned step = 1)
{
  unsigned lane = (unsigned) thread_index () % HF_GATHER_TILE,
           run = (unsigned) thread_index () / HF_GATHER_TILE;
  unsigned across = HF_GATHER_TILE / step;
  return { block_x * HF_GATHER_TILE, block_y * HF_GATHER_TILE,
           (int) (lane % across + run % step * across),
           (int) (lane / across + run / step * step * HF_GATHER_ROWS), (int) step };
}

HF_INLINE int
row_of (Place place, int index)
{
  return place.y + index * place.step;
}

/* How many steps down from row `y` of the tile lie in the plane; perhaps less than none. */
HF_INLINE int
count_rows (const HfPlane &dst, Place place, int y)
{
  return place.left + place.x < dst.width
             ? (dst.height - place.top - y + place.step - 1) / place.step
             : 0;
}

template <int CHANNELS>
HF_INLINE void
store_aligned_pixel (uint8_t *address, Pixel<CHANNELS> pixel)
{
  if (CHANNELS >= 4)
    *(Pixel<CHANNELS> *) address = pixel;
  else if (CHANNELS == 2)
    *(uint16_t *) address = (uint16_t) pixel;
  else
    store_pixel<CHANNELS> (address, pixel);
}

/* Writes N pixels down from row `y` of the tile, as far as they lie in the plane. Those of three
 * channels wait in shared memory for finish_tile, which can write them as words. */
template <int CHANNELS, int N, int WIDTH = HF_GATHER_TILE>
HF_INLINE void
put_pixels (const HfPlane &dst, Place place, int y, const Pixel<CHANNELS> *pixels)
{
  if (CHANNELS == 3) {
    for (int i = 0; i < N; i++)
      store_pixel<3> (shared_memory () + ((y + i * place.step) * WIDTH + place.x) * 3, pixels[i]);
    return;
  }

  uint32_t x = place.left + place.x, top = place.top + y, stride = dst.stride;
  int rows = count_rows (dst, place, y);
  uint8_t *out = dst.data + (top * stride + x * CHANNELS);
  if (rows >= N && ((uint32_t) (uintptr_t) dst.data | stride) % CHANNELS == 0) {
    for (int i = 0; i < N; i++)
      store_aligned_pixel<CHANNELS> (out + (uint64_t) (i * place.step) * stride, pixels[i]);
  } else {
    for (int i = 0; i < N; i++)
      if (i < rows)
        store_pixel<CHANNELS> (out + (uint64_t) (i * place.step) * stride, pixels[i]);
  }
}

template <typename Unit, int WIDTH>
HF_INLINE void
flush_tile (uint8_t *corner, uint32_t stride, uint32_t row_bytes, uint32_t rows)
{
  constexpr uint32_t ACROSS = WIDTH * 3 / sizeof (Unit);
  HF_NO_UNROLL
  for (uint32_t i = thread_index (); i < rows * ACROSS; i += HF_GATHER_THREADS)
    if (i % ACROSS * sizeof (Unit) < row_bytes)
      ((Unit *) (corner + i / ACROSS * stride))[i % ACROSS] = ((const Unit *) shared_memory ())[i];
}

/* All of the block's threads call this. */
template <int CHANNELS, int WIDTH = HF_GATHER_TILE, int HEIGHT = HF_GATHER_TILE>
HF_INLINE void
finish_tile (const HfPlane &dst, Place place)
{
  if (CHANNELS != 3)
    return;

  barrier ();
  int row_bytes = hf_min (dst.width - place.left, WIDTH) * CHANNELS;
  int rows = hf_min (dst.height - place.top, HEIGHT);
  uint8_t *corner = hf_plane_at (&dst, place.left, place.top);
  uint32_t bits = (uint32_t) (uintptr_t) dst.data | dst.stride | row_bytes;
  /* From shared memory, the compiler would copy a struct in halves. */
  typedef uint32_t Widest __attribute__ ((vector_size (16)));
  if (bits % 16 == 0)
    flush_tile<Widest, WIDTH> (corner, dst.stride, row_bytes, rows);
  else if (bits % 4 == 0)
    flush_tile<uint32_t, WIDTH> (corner, dst.stride, row_bytes, rows);
  else
    flush_tile<uint8_t, WIDTH> (corner, dst.stride, row_bytes, rows);
}
