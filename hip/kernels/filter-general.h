#pragma once

#include "common/pixel/filter.h"

enum {
  HF_GENERAL_THREADS = 128,
  HF_GENERAL_QUAD = 4,
  /* How many lanes may share an output, as powers of two. Going down, a block must still hold a
   * whole pixel. */
  HF_GENERAL_ACROSS_LANE_SHIFT = 6,
  HF_GENERAL_DOWN_LANE_SHIFT = 5,
};

/* The weights of four neighbouring columns or rows, or one sample of four rows. */
typedef struct __attribute__ ((aligned (16))) {
  int32_t values[HF_GENERAL_QUAD];
} HfGeneralQuad;

typedef struct __attribute__ ((aligned (8))) {
  int32_t first_quad;
  int32_t border_weight; /* of all the taps that read the border colour */
} HfGeneralOutput;

/* An axis with its border folded into its weights. An output reads `quads` quads of the source from
 * its first, and after the source's last quad comes quad 0. */
typedef struct {
  const HfGeneralOutput *outputs;
  const HfGeneralQuad *weights; /* [quad / lanes][output][quad % lanes] */
  int32_t size, quads, source_quads;
  int32_t lane_shift;
} HfGeneralAxis;

/* A strip of the output's columns. */
typedef struct {
  HfPlane src, dst;
  int32_t left; /* the strip's first column in the whole output */
  HfGeneralAxis x, y;
  HfGeneralQuad *between;    /* [quad of rows][column][channel] */
  int32_t first_quad, quads; /* the source rows that `between` holds */
  /* The border colour as the sums across and the sums down take it. */
  int32_t border_samples[HF_MAX_CHANNELS], border_between[HF_MAX_CHANNELS];
  int32_t between_shift; /* the bits that are rounded away from the sums across */
  int32_t alpha;
  bool wide;
} HfGeneralStrip;

/* A block's z is its strip. */
typedef struct {
  HfGeneralStrip strips[HF_MAX_PLANES];
} HfGeneralArgs;
