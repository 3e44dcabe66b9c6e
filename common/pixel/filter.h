/* The arithmetic of a separable filter: across each row first, then down each column.
 *
 * The usual, narrow form, with weights of HF_WEIGHT_BITS:
 *   between = hf_filter_between (sum of weight * sample)   a signed 16-bit value
 *   result  = hf_filter_result (sum of weight * between)
 *
 * The narrow form where colour is weighted by alpha has the same weights, and 32-bit sums:
 *   sample  = hf_premultiply (pixel)                              an unsigned 16-bit value
 *   between = hf_premultiplied_between (sum of weight * sample)   a signed 18-bit value
 *   result  = hf_premultiplied_result (sums of weight * between)
 * `between` keeps whole products of colour and alpha, so a flat picture stays flat even where its
 * alpha is 1. Without negative weights it fits 16 unsigned bits.
 *
 * The narrow form on words has those weights and 32-bit sums too. It rounds away hf_between_shift
 * bits after the first pass, and the rest after the second. Up to 12 bits, that leaves a signed
 * 16-bit value between them; with 16, it is as for colour weighted by alpha.
 *
 * The wide form, with weights of HF_WIDE_WEIGHT_BITS and 64-bit sums, serves filters for which
 * narrow weights would be too coarse or narrow sums too small, weighted by alpha or not. */
#pragma once

#include "common/pixel/plane.h"

enum {
  HF_WEIGHT_BITS = 14,
  HF_BETWEEN_SHIFT = 8, /* leaves 6 fraction bits, and room for overshoot */
  HF_RESULT_SHIFT = 2 * HF_WEIGHT_BITS - HF_BETWEEN_SHIFT,
  HF_BETWEEN_HALF = 1 << (HF_BETWEEN_SHIFT - 1),
  HF_RESULT_HALF = 1 << (HF_RESULT_SHIFT - 1),

  HF_PREMULTIPLIED_ALPHA_SHIFT = 8, /* gives alpha as many bits as the products have */
  HF_PREMULTIPLIED_RESULT_SHIFT = HF_WEIGHT_BITS + HF_PREMULTIPLIED_ALPHA_SHIFT,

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

/* For levels of that many bits. */
HF_INLINE int
hf_between_shift (int depth)
{
  return hf_min (depth, HF_WEIGHT_BITS);
}

HF_INLINE int32_t
hf_round_away (int32_t sum, int bits)
{
  return (sum + (1 << (bits - 1))) >> bits;
}

HF_INLINE int32_t
hf_round_away_wide (int64_t sum, int bits)
{
  return (int32_t) ((sum + ((int64_t) 1 << (bits - 1))) >> bits);
}

/* The narrow form's result for bytes or words. */
HF_INLINE int32_t
hf_filter_level (int32_t sum, int depth)
{
  return hf_clamp (hf_round_away (sum, 2 * HF_WEIGHT_BITS - hf_between_shift (depth)), 0,
                   (1 << depth) - 1);
}

/* The same in either form. */
HF_INLINE int32_t
hf_filter_word_result (int64_t sum, int depth, bool wide)
{
  return wide ? hf_clamp (hf_round_away_wide (sum, HF_WIDE_RESULT_SHIFT), 0, (1 << depth) - 1)
              : hf_filter_level ((int32_t) sum, depth);
}

/* A colour times the channel `alpha`, or that channel itself, shifted. */
HF_INLINE int32_t
hf_premultiply (const uint8_t *pixel, int channel, int alpha)
{
  return (channel == alpha ? 1 << HF_PREMULTIPLIED_ALPHA_SHIFT : pixel[channel]) * pixel[alpha];
}

HF_INLINE int32_t
hf_premultiplied_between (int32_t sum)
{
  return hf_round_away (sum, HF_WEIGHT_BITS);
}

HF_INLINE uint8_t
hf_premultiplied_alpha (int32_t alpha_sum)
{
  int32_t half = 1 << (HF_PREMULTIPLIED_RESULT_SHIFT - 1);
  return (uint8_t) hf_clamp ((alpha_sum + half) >> HF_PREMULTIPLIED_RESULT_SHIFT, 0, 255);
}

/* What takes each of a pixel's colour sums back to a colour, so that it needs only one division.
 * The colour is black where nothing was opaque. */
HF_INLINE float
hf_unpremultiply_factor (int32_t alpha_sum)
{
  return alpha_sum > 0 ? (float) (1 << HF_PREMULTIPLIED_ALPHA_SHIFT) / (float) alpha_sum : 0.0f;
}

HF_INLINE uint8_t
hf_unpremultiply (int32_t color_sum, float factor)
{
  float color = __builtin_fmaf ((float) color_sum, factor, 0.5f);
  return (uint8_t) (color < 0.0f ? 0.0f : color < 255.0f ? color : 255.0f);
}

/* One channel of the result, from its own sum and from alpha's. */
HF_INLINE uint8_t
hf_premultiplied_result (int32_t sum, int32_t alpha_sum, bool is_alpha)
{
  return is_alpha ? hf_premultiplied_alpha (alpha_sum)
                  : hf_unpremultiply (sum, hf_unpremultiply_factor (alpha_sum));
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
  return hf_round_away_wide (sum, HF_WIDE_BETWEEN_SHIFT);
}

/* One channel of the result, from the sums of all of the pixel's channels. */
HF_INLINE uint8_t
hf_filter_wide_result (const int64_t *sums, int channel, int alpha)
{
  if (alpha != HF_NO_ALPHA && channel != alpha)
    return hf_weighted_result (sums[channel], sums[alpha]);

  return (uint8_t) hf_filter_word_result (sums[channel], 8, true);
}
