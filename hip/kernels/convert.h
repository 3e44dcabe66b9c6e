#pragma once

#include "common/pixel/convert.h"

enum {
  HF_CONVERT_THREADS = 128,
  HF_CONVERT_TILE_WIDTH = 128,
  HF_CONVERT_TILE_HEIGHT = 8,
};
