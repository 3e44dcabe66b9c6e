#pragma once

#include "common/pixel/resample.h"

enum {
  HF_GENERAL_THREADS = 256,
  HF_GENERAL_TILE = 32,
  HF_GENERAL_SHARED_BYTES = HF_GENERAL_THREADS * HF_MAX_CHANNELS * sizeof (int32_t),
};

/* As HfAxis, but with one set of weights for a uniform axis. */
typedef struct {
  const int32_t *first, *weights;
  int32_t taps;
  int32_t weights_step; /* from one output's to the next one's */
} HfGeneralAxis;

typedef struct {
  HfSampler source;
  HfPlane dst;
  HfGeneralAxis x, y;
  int32_t tile_height; /* at most HF_GENERAL_TILE */
  bool wide;
} HfGeneralArgs;
