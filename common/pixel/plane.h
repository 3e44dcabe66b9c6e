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
  HF_MAX_PLANES = 3,
  HF_MAX_CHANNELS = 4,
};

typedef struct {
  int32_t x, y, width, height;
} HfRect;

typedef enum {
  HF_SAMPLE_UINT8,
  /* For layers, from 0 to 255, and their masks, from 0 to 1. Rows begin at multiples of 4 bytes. */
  HF_SAMPLE_FLOAT32,
} HfSampleType;

/* Borrows rows of interleaved channels, in host memory for the CPU back end and in device memory
 * for the GPU one. No alignment is assumed, and stride * height is below 2^31. */
typedef struct {
  uint8_t *data;
  int32_t stride; /* bytes, positive */
  int32_t width, height;
  int16_t channels;
  int16_t type; /* HfSampleType; narrow, since kernels take many planes as arguments */
} HfPlane;

/* One value for each channel of a plane, in the plane's own order. */
typedef struct {
  uint8_t channel[HF_MAX_CHANNELS];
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

/* For a plane of bytes. */
HF_INLINE uint8_t *
hf_plane_at (const HfPlane *plane, int32_t x, int32_t y)
{
  return plane->data + (uint32_t) (y * plane->stride + x * plane->channels);
}

HF_INLINE bool
hf_rect_is_empty (HfRect rect)
{
  return rect.width <= 0 || rect.height <= 0;
}
