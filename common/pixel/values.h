/* Pixels as floats, for the arithmetic that is written once on lanes. Each lane holds one sample of
 * a row. The CPU's vector routines include cpu/simd/pixels.h first, and get a vector's lanes. Plain
 * C and the kernels get a single lane. */
#pragma once

#include "common/pixel/convert.h"

#ifndef LEVEL
#include "common/pixel/lane.h"
#endif

/* A pixel's values, with zeros after them. */
typedef struct {
  Floats channel[HF_MAX_CHANNELS];
} HfValues;

/* Gives the levels of up to `most` channels of a plane of bytes or words, from value `first` on. */
HF_INLINE void
hf_values_unpack (const HfPlane *plane, Pixels pixels, int first, int most, HfValues *values)
{
  int32_t max = hf_plane_max_level (plane);
  UNROLL
  for (int c = 0; c < most; c++) {
    Ints bits = plane->type == HF_SAMPLE_UINT8
                    ? pixels.low >> 8 * c
                    : (c < 2 ? pixels.low : pixels.high) >> (16 * (c % 2) + plane->shift);
    if (c < plane->channels)
      values->channel[first + c] = to_floats (bits & max);
  }
}

/* The other way. Each value is truncated, and must lie within the levels. */
HF_INLINE Pixels
hf_values_pack (const HfPlane *plane, const HfValues *values, int first, int most)
{
  Pixels pixels = { splat (0), splat (0) };
  UNROLL
  for (int c = 0; c < most; c++) {
    Ints level = to_ints (values->channel[first + c]);
    if (plane->type == HF_SAMPLE_UINT8)
      pixels.low |= shift_left (level, 8 * c);
    else if (c < 2)
      pixels.low |= shift_left (level, 16 * c + plane->shift);
    else
      pixels.high |= shift_left (level, 16 * (c - 2) + plane->shift);
  }
  return pixels;
}

HF_INLINE Floats
hf_color_map_row (const HfColorMap *map, const HfValues *values, int output)
{
  Floats sum = splat_float (map->offset[output]);
  UNROLL
  for (int i = 0; i < HF_MAX_CHANNELS; i++)
    sum = fma_floats (splat_float (map->gain[output][i]), values->channel[i], sum);
  return sum;
}
