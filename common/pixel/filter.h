/* The arithmetic of a separable filter: across each row first, then down each column.
 *
 * The usual, narrow form, with weights of HF_WEIGHT_BITS:
 *   between = hf_filter_between (sum of weight * sample)   a signed 16-bit value
 *   result  = hf_filter_result (sum of weight * between)
 *
 * The wide form, with weights of HF_WIDE_WEIGHT_BITS and 64-bit sums, serves filters so long that
 * narrow weights would be too coarse, and colour that is weighted by alpha. */
#pragma once

#include "common/pixel/plane.h"

enum {
  HF_WEIGHT_BITS = 14,
  HF_BETWEEN_SHIFT = 8, /* leaves 6 fraction bits, and room for overshoot */
  HF_RESULT_SHIFT = 2 * HF_WEIGHT_BITS - HF_BETWEEN_SHIFT,
  HF_BETWEEN_HALF = 1 << (HF_BETWEEN_SHIFT - 1),
  HF_RESULT_HALF = 1 << (HF_RESULT_SHIFT - 1),

  HF_WIDE_WEIGHT_BITS = 22,
  HF_WIDE_BETWEEN_SHIFT = 8,
  HF_WIDE_RESULT_SHIFT = 2 * HF_WIDE_WEIGHT_BITS - HF_WIDE_BETWEEN_SHIFT,
};

HF_INLINE int32_t
hf_filter_between (int32_t sum)
{
  return (sum + HF_BETWEEN_HALF) >> HF_BETWEEN_SHIFT;
}

HF_INLINE uint8_t
hf_filter_result (int32_t sum)
{
  return (uint8_t) hf_clamp ((sum + HF_RESULT_HALF) >> HF_RESULT_SHIFT, 0, 255);
}

/* A channel as a wide sum takes it: colour times alpha, where `alpha` names a channel. */
HF_INLINE int32_t
hf_weighted_sample (const uint8_t *pixel, int channel, int alpha)
{
  return alpha == HF_NO_ALPHA || channel == alpha ? pixel[channel] : pixel[channel] * pixel[alpha];
}

/* Colour from its sum and alpha's sum; black where nothing was opaque. */
HF_INLINE uint8_t
hf_weighted_result (int64_t color_sum, int64_t alpha_sum)
{
  if (alpha_sum <= 0 || color_sum <= 0)
    return 0;
  float color = (float) color_sum / (float) alpha_sum + 0.5f;
  return (uint8_t) (color < 255.0f ? color : 255.0f);
}

HF_INLINE int32_t
hf_filter_wide_between (int64_t sum)
{
  return (int32_t) ((sum + (1 << (HF_WIDE_BETWEEN_SHIFT - 1))) >> HF_WIDE_BETWEEN_SHIFT);
}

/* One channel of the result, from the sums of all of the pixel's channels. */
HF_INLINE uint8_t
hf_filter_wide_result (const int64_t *sums, int channel, int alpha)
{
  if (alpha != HF_NO_ALPHA && channel != alpha)
    return hf_weighted_result (sums[channel], sums[alpha]);

  int64_t half = (int64_t) 1 << (HF_WIDE_RESULT_SHIFT - 1);
  return (uint8_t) hf_clamp ((int32_t) ((sums[channel] + half) >> HF_WIDE_RESULT_SHIFT), 0, 255);
}
