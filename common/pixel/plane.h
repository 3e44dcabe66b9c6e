/* Views of pixels, and what lies beyond their edges. Compiled for the host and into the kernels,
 * so it uses neither GLib nor the C library. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Marks arithmetic that every back end shares. The kernels define it first, as device code. */
#ifndef HF_INLINE
#define HF_INLINE static inline __attribute__ ((always_inline, unused))
#endif

enum {
  HF_MAX_SIZE = 16384,
  HF_MAX_PLANES = 4,
  HF_MAX_CHANNELS = 4,
};

typedef struct {
  int32_t x, y, width, height;
} HfRect;

/* A sample has 1 << type bytes. */
typedef enum {
  HF_SAMPLE_UINT8,
  /* Words, each with a level of 10, 12 or 16 bits, in 1, 2 or 4 channels. Their other bits are
   * ignored, and computed as zeros. Rows begin at multiples of 2 bytes. */
  HF_SAMPLE_UINT16,
  /* For layers, from 0 to 255, and their masks, from 0 to 1. Rows begin at multiples of 4 bytes. */
  HF_SAMPLE_FLOAT32,
} HfSampleType;

/* Borrows rows of interleaved channels, in host memory for the CPU back end and in device memory
 * for the GPU one. No alignment is assumed of bytes, and stride * height is at most 2^31. */
typedef struct {
  uint8_t *data;
  int32_t stride; /* bytes, positive */
  int32_t width, height;
  /* These are narrow, since kernels take many planes as arguments. */
  uint8_t channels;
  uint8_t type;         /* HfSampleType */
  uint8_t depth, shift; /* a level's bits, and the bits below them; floats count as 8 and 0 */
} HfPlane;

/* A pixel of bytes or of words, as it lies in a plane. */
typedef union {
  uint8_t channel[HF_MAX_CHANNELS * sizeof (uint16_t)];
  uint16_t word[HF_MAX_CHANNELS];
} HfPixel;

typedef enum {
  HF_BORDER_REPLICATE,
  HF_BORDER_CONSTANT,
  HF_BORDER_REFLECT,
  HF_BORDER_WRAP,
  HF_BORDER_WRAP_X,
  HF_BORDER_RENORMALIZE, /* scaling only; plans resolve it, so back ends never see it */
} HfBorder;

/* What the border functions give for a position that reads the border colour. */
enum {
  HF_OUTSIDE = -1
};

/* An alpha channel's index where colour is not weighted by one. */
enum {
  HF_NO_ALPHA = -1
};

HF_INLINE int32_t
hf_min (int32_t a, int32_t b)
{
  return a < b ? a : b;
}

HF_INLINE int32_t
hf_max (int32_t a, int32_t b)
{
  return a > b ? a : b;
}

HF_INLINE int32_t
hf_clamp (int32_t value, int32_t low, int32_t high)
{
  return hf_min (hf_max (value, low), high);
}

/* For a dividend that is not negative. */
HF_INLINE int32_t
hf_ceil_div (int32_t dividend, int32_t divisor)
{
  return (dividend + divisor - 1) / divisor;
}

HF_INLINE int32_t
hf_modulo (int32_t value, int32_t period)
{
  int32_t rest = value % period;
  return rest < 0 ? rest + period : rest;
}

/* The column that position x of the extended picture reads, or HF_OUTSIDE. */
HF_INLINE int32_t
hf_border_x (HfBorder border, int32_t x, int32_t width)
{
  if ((uint32_t) x < (uint32_t) width)
    return x;
  if (border == HF_BORDER_CONSTANT)
    return HF_OUTSIDE;
  if (border == HF_BORDER_REPLICATE || width == 1)
    return x < 0 ? 0 : width - 1;

  int32_t period = border == HF_BORDER_REFLECT ? 2 * (width - 1) : width;
  int32_t phase = hf_modulo (x, period);
  return phase < width ? phase : period - phase;
}

/* The row that position y of the extended picture reads, or HF_OUTSIDE. */
HF_INLINE int32_t
hf_border_y (HfBorder border, int32_t y, int32_t height)
{
  return hf_border_x (border == HF_BORDER_WRAP_X ? HF_BORDER_REPLICATE : border, y, height);
}

HF_INLINE int
hf_plane_pixel_size (const HfPlane *plane)
{
  return plane->channels << plane->type;
}

HF_INLINE uint8_t *
hf_plane_at (const HfPlane *plane, int32_t x, int32_t y)
{
  return plane->data + (uint32_t) (y * plane->stride + x * hf_plane_pixel_size (plane));
}

HF_INLINE int32_t
hf_plane_max_level (const HfPlane *plane)
{
  return (1 << plane->depth) - 1;
}

HF_INLINE int32_t
hf_word_to_level (const HfPlane *plane, uint32_t word)
{
  return (int32_t) (word >> plane->shift) & hf_plane_max_level (plane);
}

/* The level of one of `samples`, which are bytes or words like the plane's. `type` repeats the
 * plane's, so that a caller can make it a constant. */
HF_INLINE int32_t
hf_level_load (const HfPlane *plane, int type, const uint8_t *samples, int32_t index)
{
  return type == HF_SAMPLE_UINT8 ? samples[index]
                                 : hf_word_to_level (plane, ((const uint16_t *) samples)[index]);
}

HF_INLINE void
hf_level_store (const HfPlane *plane, int type, uint8_t *samples, int32_t index, int32_t level)
{
  if (type == HF_SAMPLE_UINT8)
    samples[index] = (uint8_t) level;
  else
    ((uint16_t *) samples)[index] = (uint16_t) (level << plane->shift);
}

HF_INLINE bool
hf_rect_is_empty (HfRect rect)
{
  return rect.width <= 0 || rect.height <= 0;
}
