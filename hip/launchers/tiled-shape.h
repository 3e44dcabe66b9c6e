/* How much of a filter each block of kernels/filter-tiled.h takes on. */
#pragma once

#include "hip/launch.h"
#include "hip/launchers/tiled-tables.h"

typedef struct {
  HfTiledLayout x, y;
  HfTiledKind kind;
  int channels, pixel_bytes;
  int threads, strip_groups, chunk_quads, band_groups;
} HfTiledShape;

/* Gives a shape its strips, chunks and bands, and its threads unless it has them. `share` is its
 * part of a launch's work. Returns whether any shape fits. */
bool hf_tiled_shape_choose (HfTiledShape *self, const HfGpuTraits *gpu, double share);

/* The seatings, and where the chunk, the ring and the tables lie. */
HfTiledPlane hf_tiled_shape_lay_out (const HfTiledShape *self);
int hf_tiled_shape_count_shared_bytes (const HfTiledShape *self);
