/* The shape that kernels share when each pixel reads its own taps straight from the source: a
 * square tile, with the threads side by side and each working down a few rows. */
#pragma once

#include "hip/kernels/stack.h"

enum {
  HF_GATHER_THREADS = 128,
  HF_GATHER_TILE = 32,
  HF_GATHER_ROWS = HF_GATHER_TILE * HF_GATHER_TILE / HF_GATHER_THREADS,
  HF_GATHER_SHARED_BYTES = HF_GATHER_TILE * HF_GATHER_TILE * 3, /* for a tile of RGB */
};
