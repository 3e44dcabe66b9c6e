#pragma once

#include "common/pixel/convert.h"
#include "common/pixel/packing.h"

enum {
  HF_RECOLOR_THREADS = 128,
  HF_RECOLOR_TILE_WIDTH = 128,
  HF_RECOLOR_TILE_HEIGHT = 4,
  HF_RECOLOR_PLANE_ROWS = 4, /* the kernels for a single plane have tiles so many times as high */
  HF_UNPACK_ROWS = 2,
};
