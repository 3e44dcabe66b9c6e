/* The operations of cpu/simd/vector.h and pixels.h on a single lane, for plain C and the kernels.
 */
#pragma once

#include "common/pixel/plane.h"

typedef int32_t Ints;
typedef float Floats;

enum {
  LANES = 1
};

#define UNROLL
#define OUT_OF_LINE HF_INLINE

#define any(condition) (condition)
#define splat(value) (value)
#define splat_float(value) (value)
#define to_floats(v) ((float) (v))
#define to_ints(v) ((int32_t) (v))
#define min_ints hf_min
#define floor_floats __builtin_floorf
#define round_floats __builtin_rintf
#define fma_floats __builtin_fmaf
#define scale_shift __builtin_fmaf
#define choose_floats(condition, yes, no) ((condition) ? (yes) : (no))

HF_INLINE float
min_floats (float a, float b)
{
  return a < b ? a : b;
}

/* NaN gives `low`. */
HF_INLINE float
clamp_floats (float v, float low, float high)
{
  return min_floats (v > low ? v : low, high);
}

HF_INLINE float
gather_floats (const void *base, int32_t offset)
{
  return *(const float *) ((const uint8_t *) base + (uint32_t) offset);
}

HF_INLINE void
gather_channels (const HfPlane *plane, int32_t offset, int channels, float values[])
{
  for (int c = 0; c < channels; c++)
    values[c] = (plane->data + (uint32_t) offset)[c];
}
