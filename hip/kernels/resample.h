#pragma once

#include "common/pixel/antialias.h"
#include "hip/kernels/gather.h"

/* A tile of a map, without loss: its positions are a plane, plus for each pixel an x and a y of as
 * few bytes as will hold the residual. A lens needs one each, where floats take four. All of this
 * arithmetic wraps around. */
typedef struct __attribute__ ((aligned (16))) {
  uint32_t corner[2], across[2], down[2];
  uint32_t residual_bytes;  /* 1, 2 or 4 */
  uint32_t residual_offset; /* from the map's first tile, in units of HF_MAP_RESIDUAL_UNIT */
} HfMapTile;

enum {
  HF_MAP_RESIDUAL_UNIT = 32,
  HF_ANTIALIAS_ROWS =
      HF_GATHER_THREADS / HF_GATHER_TILE, /* of a tile, which has a thread for each pixel */
};

typedef struct {
  HfSampler sampler;
  HfPlane dst;
  /* Between these positions, taps are read as whole aligned words. That leaves a row above and
   * below for the words to reach into, and is nowhere if the rows are not aligned alike. */
  HfPosition inner_low, inner_high;
  HfProjection projection;
  const HfMapTile *map; /* NULL to use `projection` */
  int32_t tiles_across;
  HfSpread spread; /* for antialiasing an affine warp */
} HfResamplePlane;

typedef struct {
  HfStack stack;
  HfResamplePlane planes[HF_MAX_PLANES];
} HfResampleArgs;
