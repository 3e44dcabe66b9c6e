/* The arithmetic of pixel/convert.h, with a pixel's inputs in one word and its outputs in another.
 */
#pragma once

#include "hip/kernels/prelude.h"

#include "common/pixel/convert.h"

/* Puts a later plane's channels after the first FIRST, which is 1 or 2. */
template <int FIRST>
HF_INLINE uint32_t
append_bytes (uint32_t inputs, uint32_t later)
{
  return FIRST == 1 ? pick_bytes (inputs, later, 0, 4, 5, 6)
                    : pick_bytes (inputs, later, 0, 1, 4, 5);
}

/* Makes the outputs from FIRST on. */
template <int FIRST, int CHANNELS>
HF_INLINE uint32_t
convert_pixel (const HfConversion &conversion, uint32_t inputs)
{
  int32_t values[HF_MAX_CHANNELS] = {};
  for (int c = 0; c < CHANNELS; c++) {
    const uint32_t *gains = (const uint32_t *) conversion.gain[FIRST + c];
    int32_t sum = dot_pair_bytes (gains[0], inputs, 0, conversion.offset[FIRST + c]);
    values[c] = dot_pair_bytes (gains[1], inputs, 1, sum) >> HF_CONVERT_BITS;
  }
  return pack_clamped (values);
}
