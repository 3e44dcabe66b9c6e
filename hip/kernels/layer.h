#pragma once

#include "common/layer-pixel.h"

enum {
  HF_LAYER_THREADS = 128,
  HF_LAYER_TILE_WIDTH = 32,
  HF_PASTE_TILE_HEIGHT = 16,
  HF_CUT_TILE_HEIGHT = 8,
  /* So many travel with the launch. More go through a table, at the cost of an upload. */
  HF_PASTE_FEW = 8,
  HF_CUT_FEW = 16,
};

/* Each layer of blocks covers one grid of the frame. */
typedef struct {
  HfCanvas frame;
  HfRect bounds[2]; /* around those of all layers */
  int32_t n_layers;
  const HfPasteLayer *many;
  HfPasteLayer few[HF_PASTE_FEW];
} HfPasteArgs;

/* Each layer of blocks covers one crop. */
typedef struct {
  HfPicture frame;
  HfColorMap color;
  const HfCutCrop *many;
  HfCutCrop few[HF_CUT_FEW];
} HfCutArgs;
