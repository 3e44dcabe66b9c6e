#pragma once

#include "common/pixel/layer.h"
#include "hip/kernels/stack.h"

enum {
  HF_PASTE_THREADS = 128,
  HF_PASTE_TILE_WIDTH = 32,
  HF_PASTE_TILE_HEIGHT = 16,
  HF_PASTE_PATCH_HEIGHT = 8, /* the rows of a tile that a block takes at once */
  HF_PASTE_FEW = 9,          /* so many layers travel with the launch; more go through a table */
  HF_PASTE_ROUND = 32,       /* layers to a mask */
  HF_PASTE_ZONES = 32,
};

/* Which layers of a round may touch each column and each row of zones, on each grid. */
typedef struct {
  uint32_t columns[2][HF_PASTE_ZONES], rows[2][HF_PASTE_ZONES];
} HfPasteMasks;

/* What the arguments of every kernel that pastes begin with. */
typedef struct {
  HfStack stack; /* of the frame's grids */
  HfCanvas frame;
  HfRect bounds[2];                            /* around those of all layers */
  int32_t zone_width_shift, zone_height_shift; /* in tiles */
  int32_t n_rounds;
  int32_t patch_step; /* in rows; each layer of blocks begins a patch further down */
  const HfPasteMasks *many_masks;
  const void *many_layers; /* of the same type as the few */
  HfPasteMasks few_masks;
} HfPasteTiles;

typedef struct {
  HfPasteTiles tiles;
  HfPasteLayer few[HF_PASTE_FEW];
} HfPasteArgs;
