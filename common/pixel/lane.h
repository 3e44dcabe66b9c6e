/* The operations of cpu/simd/vector.h and pixels.h on a single lane, for plain C and the kernels.
 */
#pragma once

#include "common/pixel/plane.h"

typedef int32_t Ints;
typedef float Floats;

enum {
  LANES = 1,
  LANE = 0,
};

/* On a GPU, an array stays in registers only if the loops over it are unrolled. */
#ifdef HF_UNROLL
#define UNROLL HF_UNROLL
#else
#define UNROLL
#endif
#define OUT_OF_LINE HF_INLINE

#define any(condition) (condition)
#define can_gather(plane) ((void) (plane), true)
#define splat(value) (value)
#define splat_float(value) (value)
#define shift_left(v, bits) ((int32_t) ((uint32_t) (v) << (bits)))
#define to_floats(v) ((float) (v))
#define to_ints(v) ((int32_t) (v))
#define min_ints hf_min
#define max_ints hf_max
#define floor_floats __builtin_floorf
#define abs_floats __builtin_fabsf
#define round_floats __builtin_rintf
#define fma_floats __builtin_fmaf
#define scale_shift __builtin_fmaf
#define choose(condition, yes, no) ((condition) ? (yes) : (no))
#define choose_floats choose

HF_INLINE float
min_floats (float a, float b)
{
  return a < b ? a : b;
}

HF_INLINE float
max_floats (float a, float b)
{
  return a > b ? a : b;
}

HF_INLINE int32_t
bits_of_floats (float v)
{
  int32_t bits;
  __builtin_memcpy (&bits, &v, sizeof bits);
  return bits;
}

HF_INLINE float
floats_of_bits (int32_t bits)
{
  float v;
  __builtin_memcpy (&v, &bits, sizeof v);
  return v;
}

/* Back ends agree on these only where the result is a normal float, or fits 31 bits. */
#ifdef HF_KERNEL
#define invert_floats reciprocal
#define floor_to_ints floor_to_int
#else
#define invert_floats(v) (1.0f / (v))
#define floor_to_ints(v) ((int32_t) __builtin_floorf (clamp_floats (v, -0x1p30f, 0x1p30f)))
#endif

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

HF_INLINE void
gather_float_pairs (const void *base, int32_t offset, float pair[2])
{
  __builtin_memcpy (pair, __builtin_assume_aligned ((const uint8_t *) base + (uint32_t) offset, 8),
                    8);
}

HF_INLINE void
gather_words (const HfPlane *plane, int32_t offset, int channels, float values[])
{
  for (int c = 0; c < channels; c++)
    values[c] = (float) hf_level_load (plane, HF_SAMPLE_UINT16, plane->data + (uint32_t) offset, c);
}

/* The bytes of a pixel, from the lowest of `low`. */
typedef struct {
  Ints low, high;
} Pixels;

typedef uint16_t __attribute__ ((may_alias)) Aliased16;
typedef uint32_t __attribute__ ((may_alias)) Aliased32;
typedef uint64_t __attribute__ ((may_alias)) Aliased64;

/* A pixel of 1, 2, 3, 4 or 8 bytes. A GPU moves it with one instruction only if it is aligned. */
HF_INLINE Pixels
load_sized (const uint8_t *address, int count, int size)
{
  uint64_t bytes = 0;
  bool is_aligned = ((uintptr_t) address & (size - 1)) == 0;
  if (size == 1)
    bytes = *address;
  else if (size == 2 && is_aligned)
    bytes = *(const Aliased16 *) address;
  else if (size == 4 && is_aligned)
    bytes = *(const Aliased32 *) address;
  else if (size == 8 && is_aligned)
    bytes = *(const Aliased64 *) address;
  else
    for (int i = 0; i < size; i++)
      bytes |= (uint64_t) address[i] << 8 * i;
  return (Pixels) { (int32_t) bytes, (int32_t) (bytes >> 32) };
}

HF_INLINE void
store_sized (uint8_t *address, Pixels pixels, int count, int size)
{
  uint64_t bytes = (uint64_t) (uint32_t) pixels.high << 32 | (uint32_t) pixels.low;
  bool is_aligned = ((uintptr_t) address & (size - 1)) == 0;
  if (size == 1)
    *address = (uint8_t) bytes;
  else if (size == 2 && is_aligned)
    *(Aliased16 *) address = (uint16_t) bytes;
  else if (size == 4 && is_aligned)
    *(Aliased32 *) address = (uint32_t) bytes;
  else if (size == 8 && is_aligned)
    *(Aliased64 *) address = bytes;
  else
    for (int i = 0; i < size; i++)
      address[i] = (uint8_t) (bytes >> 8 * i);
}
