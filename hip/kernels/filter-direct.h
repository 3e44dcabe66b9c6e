#pragma once

#include "hip/kernels/gather.h"

/* One output column or row. */
typedef struct __attribute__ ((aligned (8))) {
  int32_t first;
  int16_t weights[2];
} HfDirectTaps;

typedef struct {
  HfGather gather;
  const HfDirectTaps *x, *y; /* the last repeated to the end of its tile */
} HfDirectPlane;

typedef struct {
  HfStack stack;
  HfDirectPlane planes[HF_MAX_PLANES];
} HfDirectArgs;
