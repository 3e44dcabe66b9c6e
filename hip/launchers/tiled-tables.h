/* One axis of a narrow filter as the groups, ranges and weights of kernels/filter-tiled.h. */
#pragma once

#include "common/filter.h"
#include "hip/kernels/filter-tiled.h"

typedef struct {
  const HfAxis *axis; /* borrowed */
  int parts, weight_shift;
  int origin; /* the source position where quad 0 begins */
  int n_groups;
  int group_quads; /* the most that a group reads */
  int period;      /* groups after which the weights repeat, or n_groups */
} HfTiledLayout;

/* How many parts the axis's weights need. */
int hf_tiled_count_parts (const HfAxis *axis);

/* Quads begin at source positions that are `phase` more than a multiple of four. */
HfTiledLayout hf_tiled_layout (const HfAxis *axis, int parts, int phase);

/* The most quads that a range of so many groups reads. */
int hf_tiled_layout_count_quads (const HfTiledLayout *self, int range_groups);

/* The size of such a range's table. */
int hf_tiled_layout_count_bytes (const HfTiledLayout *self, int range_groups);

/* Where a range's quads lie in shared memory: `pitch` bytes apart, and again from the start after
 * `count` of them. Its table lies at `offset`. */
typedef struct {
  int pitch, count, offset;
} HfTiledPlaces;

/* Appends a table for each range, and describes them but for their address. */
HfTiledAxis hf_tiled_tables_append (GByteArray *tables, const HfTiledLayout *layout,
                                    int range_groups, HfTiledPlaces places);
