#pragma once

#include "common/pixel/resample.h"
#include "hip/kernels/stack.h"

enum {
  HF_TILED_THREADS = 256,
  HF_TILED_GROUP = 4, /* rows that a thread filters with one set of loads */
};

/* The weights of four source pixels, as 256 * high + low. */
typedef struct __attribute__ ((aligned (8))) {
  int8_t high[4], low[4];
} HfQuadWeights;

/* The weights of two source rows, for each output row of a group. */
typedef struct __attribute__ ((aligned (16))) {
  int16_t weights[HF_TILED_GROUP][2];
} HfPairWeights;

typedef struct {
  int32_t quads;               /* runs of four source pixels that an output column reads */
  int32_t pairs;               /* of source rows that a group reads */
  int32_t width_shift, groups; /* a tile's size */
  int32_t pitch, batch;        /* the quads and the rows that are staged at a time */
} HfTiledShape;

typedef struct {
  HfSampler source;
  HfPlane dst;
  HfTiledShape shape;
  const int32_t *first_quad;   /* [column] */
  const int32_t *first_pair;   /* [group] */
  const HfQuadWeights *across; /* [quad][column] */
  const HfPairWeights *down;   /* [group][pair] */
} HfTiledPlane;

typedef struct {
  HfStack stack;
  HfTiledPlane planes[HF_MAX_PLANES];
} HfTiledArgs;

/* Where the values between the passes begin in shared memory. */
HF_INLINE int32_t
hf_tiled_staged_bytes (const HfTiledShape *shape, int channels)
{
  return shape->batch * shape->pitch * 4 * channels;
}
