#pragma once

#include "common/pixel/view-job.h"
#include "hip/kernels/resample.h"

enum {
  HF_VIEW_MAX_JOBS = 2,
  /* Every tile has room for the widest residuals, and fills only as much as it needs. */
  HF_VIEW_TILE_BYTES = HF_GATHER_TILE * HF_GATHER_TILE * sizeof (HfPosition),
};

typedef struct {
  HfPosition left, right, top, bottom, middle;
  /* A byte from each thread: whether its residuals exceed one byte, and whether two. */
  uint64_t needs[HF_GATHER_THREADS / 8] __attribute__ ((aligned (16)));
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
