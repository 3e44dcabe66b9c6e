/* The arithmetic of reading a plane at any position, which warps and remaps share.
 * hf_resample_pixel is the definition; faster routines give its bytes. */
#pragma once

#include "common/pixel/filter.h"

typedef enum {
  HF_RESAMPLE_NEAREST,
  HF_RESAMPLE_BILINEAR,
  HF_RESAMPLE_BICUBIC,
  HF_RESAMPLE_LANCZOS,
} HfResampleMethod;

enum {
  HF_POSITION_BITS = 10,
  HF_POSITION_ONE = 1 << HF_POSITION_BITS,
  HF_POSITION_LIMIT = 1 << 30, /* positions further out are held here: 2^20 pixels */
  HF_POSITION_NONE = INT32_MIN,
  HF_RESAMPLE_MAX_TAPS = 6,
  HF_PHASE_STRIDE = 8, /* weights from one phase of a table to the next */
};

/* In units of 1 / HF_POSITION_ONE pixel. With x at HF_POSITION_NONE it gives the border colour. */
typedef struct {
  int32_t x, y;
} HfPosition;

/* From an output pixel to a position, already in a position's units. */
typedef struct {
  float m[9];
  /* Added before positions are rounded down. An affine matrix has it in m[2] and m[5]. */
  float bias;
  bool perspective;
} HfProjection;

typedef struct {
  HfPlane src;
  HfResampleMethod method;
  HfBorder border;
  HfPixel border_color;
  int32_t alpha; /* the channel that weights the others, or HF_NO_ALPHA */
  /* Bicubic and Lanczos: HF_POSITION_ONE phases of weights, readable by the back end. */
  const int16_t *phases;
} HfSampler;

HF_INLINE int32_t
hf_position_from_float (float value)
{
  float limit = (float) HF_POSITION_LIMIT;
  return (int32_t) __builtin_floorf (value < -limit ? -limit : value > limit ? limit : value);
}

/* The position before it is made an integer. */
HF_INLINE void
hf_project_float (const HfProjection *projection, bool perspective, float x, float y, float *u,
                  float *v)
{
  const float *m = projection->m;
  *u = __builtin_fmaf (m[0], x, __builtin_fmaf (m[1], y, m[2]));
  *v = __builtin_fmaf (m[3], x, __builtin_fmaf (m[4], y, m[5]));
  if (perspective) {
    float scale = 1.0f / __builtin_fmaf (m[6], x, __builtin_fmaf (m[7], y, m[8]));
    *u = __builtin_fmaf (*u, scale, projection->bias);
    *v = __builtin_fmaf (*v, scale, projection->bias);
  }
}

HF_INLINE HfPosition
hf_project (const HfProjection *projection, int32_t x, int32_t y)
{
  float u, v;
  hf_project_float (projection, projection->perspective, (float) x, (float) y, &u, &v);

  HfPosition position = { HF_POSITION_NONE, 0 };
  if (__builtin_isfinite (u) && __builtin_isfinite (v)) {
    position.x = hf_position_from_float (u);
    position.y = hf_position_from_float (v);
  }
  return position;
}

HF_INLINE int
hf_resample_taps (HfResampleMethod method)
{
  return method == HF_RESAMPLE_NEAREST ? 1 : 2 * (int) method;
}

/* The column or row of a coordinate's first tap. */
HF_INLINE int32_t
hf_resample_first (HfResampleMethod method, int32_t coordinate)
{
  if (method == HF_RESAMPLE_NEAREST)
    return (coordinate + HF_POSITION_ONE / 2) >> HF_POSITION_BITS;
  return (coordinate >> HF_POSITION_BITS) - (hf_resample_taps (method) / 2 - 1);
}

HF_INLINE int32_t
hf_resample_phase (int32_t coordinate)
{
  return coordinate & (HF_POSITION_ONE - 1);
}

/* Top left, top right, bottom left, bottom right, of HF_WEIGHT_BITS. */
HF_INLINE void
hf_bilinear_weights (int32_t phase_x, int32_t phase_y, int32_t weights[4])
{
  int32_t scale = 1 << (HF_WEIGHT_BITS - HF_POSITION_BITS);
  weights[3] = (phase_x * phase_y) >> (2 * HF_POSITION_BITS - HF_WEIGHT_BITS);
  weights[2] = phase_y * scale - weights[3];
  weights[1] = phase_x * scale - weights[3];
  weights[0] = (1 << HF_WEIGHT_BITS) - phase_y * scale - weights[1];
}

/* Catmull-Rom weights of HF_WEIGHT_BITS, as the bicubic table holds them. They are integer
 * polynomials because a GPU computes those faster than it looks them up. */
HF_INLINE void
hf_bicubic_weights (int32_t phase, int32_t weights[4])
{
  int32_t rest = HF_POSITION_ONE - phase;
  int32_t product = phase * rest;
  int32_t shift = 3 * HF_POSITION_BITS + 1 - HF_WEIGHT_BITS;
  int32_t half = 1 << (shift - 1);
  weights[0] = (half - product * rest) >> shift;
  weights[3] = (half - product * phase) >> shift;
  /* These two equations make the weights add up to one, and reproduce a ramp. */
  weights[2] = (phase << (HF_WEIGHT_BITS - HF_POSITION_BITS)) + weights[0] - 2 * weights[3];
  weights[1] = (1 << HF_WEIGHT_BITS) - weights[0] - weights[2] - weights[3];
}

/* What the functions below repeat of the sampler's plane, so that a caller can make it constant. */
typedef struct {
  int type, channels;
} HfPixelKind;

/* The pixel at any position of the extended plane. */
HF_INLINE HfPixel
hf_resample_extended (const HfSampler *sampler, HfPixelKind kind, int32_t x, int32_t y)
{
  int32_t column = hf_border_x (sampler->border, x, sampler->src.width);
  int32_t row = hf_border_y (sampler->border, y, sampler->src.height);
  HfPixel tap = sampler->border_color;
  if (column != HF_OUTSIDE && row != HF_OUTSIDE) {
    const uint8_t *pixel = hf_plane_at (&sampler->src, column, row);
    for (int i = 0; i < kind.channels << kind.type; i++)
      tap.channel[i] = pixel[i];
  }
  return tap;
}

HF_INLINE HfPixel
hf_resample_bilinear (const HfSampler *sampler, HfPixelKind kind, HfPosition position)
{
  int32_t x = hf_resample_first (HF_RESAMPLE_BILINEAR, position.x);
  int32_t y = hf_resample_first (HF_RESAMPLE_BILINEAR, position.y);
  int32_t weights[4], sums[HF_MAX_CHANNELS] = { 0 };
  hf_bilinear_weights (hf_resample_phase (position.x), hf_resample_phase (position.y), weights);

  for (int i = 0; i < 4; i++) {
    HfPixel tap = hf_resample_extended (sampler, kind, x + i % 2, y + i / 2);
    for (int c = 0; c < kind.channels; c++)
      sums[c] += weights[i] * hf_level_load (&sampler->src, kind.type, tap.channel, c);
  }

  HfPixel result = { { 0 } };
  for (int c = 0; c < kind.channels; c++)
    hf_level_store (&sampler->src, kind.type, result.channel, c,
                    hf_round_away (sums[c], HF_WEIGHT_BITS));
  return result;
}

/* The weight of one tap along one axis, for any method but nearest. */
HF_INLINE int32_t
hf_resample_weight (const HfSampler *sampler, HfResampleMethod method, int32_t coordinate, int tap)
{
  int32_t phase = hf_resample_phase (coordinate);
  if (method == HF_RESAMPLE_BILINEAR)
    return (tap ? phase : HF_POSITION_ONE - phase) << (HF_WEIGHT_BITS - HF_POSITION_BITS);
  return sampler->phases[phase * HF_PHASE_STRIDE + tap];
}

/* Bicubic and Lanczos: a narrow separable filter, for one pixel. */
HF_INLINE HfPixel
hf_resample_separable (const HfSampler *sampler, HfResampleMethod method, HfPixelKind kind,
                       HfPosition position)
{
  int32_t x = hf_resample_first (method, position.x), y = hf_resample_first (method, position.y);
  int32_t sums[HF_MAX_CHANNELS] = { 0 };
  int depth = kind.type == HF_SAMPLE_UINT8 ? 8 : sampler->src.depth;

  for (int j = 0; j < hf_resample_taps (method); j++) {
    int32_t across[HF_MAX_CHANNELS] = { 0 };
    for (int i = 0; i < hf_resample_taps (method); i++) {
      HfPixel tap = hf_resample_extended (sampler, kind, x + i, y + j);
      for (int c = 0; c < kind.channels; c++)
        across[c] += hf_resample_weight (sampler, method, position.x, i) *
                     hf_level_load (&sampler->src, kind.type, tap.channel, c);
    }
    for (int c = 0; c < kind.channels; c++)
      sums[c] += hf_resample_weight (sampler, method, position.y, j) *
                 hf_round_away (across[c], hf_between_shift (depth));
  }

  HfPixel result = { { 0 } };
  for (int c = 0; c < kind.channels; c++)
    hf_level_store (&sampler->src, kind.type, result.channel, c, hf_filter_level (sums[c], depth));
  return result;
}

HF_INLINE uint8_t
hf_resample_alpha (int64_t sum)
{
  int64_t half = 1 << (2 * HF_WEIGHT_BITS - 1);
  return (uint8_t) hf_clamp ((int32_t) ((sum + half) >> (2 * HF_WEIGHT_BITS)), 0, 255);
}

/* Four bytes weighted by their alpha, which comes first or last; any method but nearest. */
HF_INLINE HfPixel
hf_resample_weighted (const HfSampler *sampler, HfResampleMethod method, HfPosition position)
{
  int32_t x = hf_resample_first (method, position.x), y = hf_resample_first (method, position.y);
  HfPixelKind kind = { HF_SAMPLE_UINT8, HF_MAX_CHANNELS };
  int64_t sums[HF_MAX_CHANNELS] = { 0 }, alpha_sum = 0;

  for (int j = 0; j < hf_resample_taps (method); j++) {
    for (int i = 0; i < hf_resample_taps (method); i++) {
      HfPixel tap = hf_resample_extended (sampler, kind, x + i, y + j);
      int64_t weight = (int64_t) (sampler->alpha == 0 ? tap.channel[0] : tap.channel[3]) *
                       hf_resample_weight (sampler, method, position.x, i) *
                       hf_resample_weight (sampler, method, position.y, j);
      alpha_sum += weight;
      for (int c = 0; c < HF_MAX_CHANNELS; c++)
        sums[c] += weight * tap.channel[c];
    }
  }

  HfPixel result = { { 0 } };
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    result.channel[c] = c == sampler->alpha ? hf_resample_alpha (alpha_sum)
                                            : hf_weighted_result (sums[c], alpha_sum);
  return result;
}

/* `method` repeats the sampler's. Nearest moves words as they are. */
HF_INLINE HfPixel
hf_resample_pixel (const HfSampler *sampler, HfResampleMethod method, HfPixelKind kind,
                   HfPosition position)
{
  if (position.x == HF_POSITION_NONE)
    return sampler->border_color;
  if (method == HF_RESAMPLE_NEAREST)
    return hf_resample_extended (sampler, kind, hf_resample_first (method, position.x),
                                 hf_resample_first (method, position.y));
  if (kind.channels == HF_MAX_CHANNELS && sampler->alpha != HF_NO_ALPHA)
    return hf_resample_weighted (sampler, method, position);
  if (method == HF_RESAMPLE_BILINEAR)
    return hf_resample_bilinear (sampler, kind, position);
  return hf_resample_separable (sampler, method, kind, position);
}
