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
  /* Of an antialiased tile, whose first threads each find the footprint of one run. Then all share
   * the pixels, in batches. Footprints that vary are slow to find, so those tiles are larger. */
  HF_ANTIALIAS_BATCH = 2,
  HF_ANTIALIAS_ROWS = HF_ANTIALIAS_BATCH * HF_GATHER_THREADS / HF_GATHER_TILE,
  HF_ANTIALIAS_CURVED_ROWS = 32,
  HF_ANTIALIAS_RUNS = HF_ANTIALIAS_CURVED_ROWS * HF_GATHER_TILE / HF_FOOTPRINT_RUN,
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
  bool has_footprints; /* of each run, or else `spread` serves all */
  HfSpread spread;
  int32_t rows; /* of an antialiased tile */
} HfResamplePlane;

typedef struct {
  HfStack stack;
  HfResamplePlane planes[HF_MAX_PLANES];
  bool is_steep; /* whether a row of the output crosses many of the source */
} HfResampleArgs;
