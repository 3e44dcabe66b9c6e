#pragma once

#include "common/pixel/convert.h"

enum {
  HF_420_THREADS = 128,
  HF_420_TILE_WIDTH = 128,
  HF_420_TILE_HEIGHT = 16,
  HF_420_WEIGHT_BITS = 4,
  HF_420_TAPS = 4,
};

/* The weights that tie chroma sample i to pixels 2i - 1 to 2i + 2, in sixteenths. Going to 4:2:0,
 * the four add up to one. Coming from it, the two that a pixel takes from two samples do. */
typedef struct {
  uint32_t weights[HF_420_TAPS];
} Hf420Axis;

typedef struct {
  HfPlane rgb;
  HfPlane yuv[3]; /* the last is unused where the second has two channels */
  Hf420Axis x, y;
  HfConversion conversion; /* to RGB; or to luma, U and V */
} Hf420Args;
