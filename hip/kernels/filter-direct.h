#pragma once

#include "common/pixel/convert.h"
#include "hip/kernels/gather.h"

/* A tile has a column for each thread. Low tiles finish soonest after their loads, and RGB and
 * deep RGBA, which load the most for a pixel, gain from the lowest. */
enum {
  HF_DIRECT_WIDTH = HF_GATHER_THREADS,
  HF_DIRECT_HEIGHT = 4,
  HF_DIRECT_LOW_HEIGHT = 2,
};

/* One output column or row. Both taps lie in the source. */
typedef struct __attribute__ ((aligned (8))) {
  int32_t first;
  int16_t weights[2];
} HfDirectTaps;

typedef struct {
  HfPlane src, dst;
  const HfDirectTaps *x, *y; /* the last repeated to the end of its tile */
} HfDirectPlane;

typedef struct {
  HfStack stack;
  HfDirectPlane planes[HF_MAX_PLANES];
} HfDirectArgs;

typedef struct {
  HfConversion conversion;
  HfPlane dst;
  HfDirectPlane planes[HF_MAX_PLANES]; /* `dst` is unused, and `x` is NULL for no filter */
} HfDirectRgbArgs;
