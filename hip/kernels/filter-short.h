#pragma once

#include "common/pixel/filter.h"
#include "hip/kernels/stack.h"

enum {
  HF_SHORT_THREADS = 64,
  HF_SHORT_BYTES = 8, /* of each row, for a thread */
  HF_SHORT_RADIUS = 2,
  HF_SHORT_GROUP = 2 * HF_SHORT_RADIUS, /* rows that a thread keeps, and that it loads ahead */
};

/* The two planes have one shape, and their rows are whole, aligned runs of HF_SHORT_BYTES. */
typedef struct {
  HfPlane src, dst;
  uint32_t across[HF_SHORT_RADIUS + 1]; /* the weights in pairs, the last with a zero */
  uint32_t down[HF_SHORT_RADIUS + 1];   /* the weights from the outermost to the middle one */
} HfShortPlane;

typedef struct {
  HfStack stack;
  int32_t band; /* rows for a block: a multiple of HF_SHORT_GROUP */
  HfShortPlane planes[HF_MAX_PLANES];
} HfShortArgs;
