#pragma once

#include "common/pixel/view-job.h"
#include "hip/kernels/resample.h"

enum {
  HF_VIEW_MAX_JOBS = 2,
  /* Every tile has room for the widest residuals, and fills only as much as it needs. */
  HF_VIEW_TILE_BYTES = HF_GATHER_TILE * HF_GATHER_TILE * sizeof (HfPosition),
};

typedef struct {
  HfPosition firsts[HF_GATHER_THREADS]; /* of each thread's run */
  uint32_t wide_bits;                   /* of the residuals that do not fit a byte */
} HfViewShared;

typedef struct {
  HfView view;
  HfMapTile *tiles;
  int32_t tiles_across, n_tiles;
} HfViewPlane;

typedef struct {
  HfStack stack;
  HfViewPlane planes[HF_VIEW_MAX_JOBS];
} HfViewArgs;
