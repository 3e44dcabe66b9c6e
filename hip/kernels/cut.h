#pragma once

#include "common/pixel/layer.h"

enum {
  HF_CUT_THREADS = 128,
  HF_CUT_TILE_WIDTH = 16,
  HF_CUT_TILE_HEIGHT = HF_CUT_THREADS / HF_CUT_TILE_WIDTH,
  HF_CUT_FEW = 16, /* so many travel with the launch; more go through a table */
};

/* Each layer of blocks covers one crop. */
typedef struct {
  HfCanvas frame;
  HfColorMap color;
  const HfCutCrop *many;
  HfCutCrop few[HF_CUT_FEW];
} HfCutArgs;
