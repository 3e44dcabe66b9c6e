/* Reads a map backwards: where the output shows a part of the input. It keeps the bounds of what
 * each tile of the output shows, so that a search looks at few pixels. */
#pragma once

#include "common/matrix.h"
#include "common/resample.h"

typedef struct HfMapSearch HfMapSearch;

/* `map` must outlive the search. */
HfMapSearch *hf_map_search_new (const HfPositions *map);
void hf_map_search_free (HfMapSearch *self);

/* The box around all the input pixels that the map reads, which may lie outside the input. */
HfRect hf_map_search_get_bounds (const HfMapSearch *self);
/* The box around the output pixels whose nearest input pixel is in `rect`; all zero if none is. */
HfRect hf_map_search_rect (const HfMapSearch *self, HfRect rect);
/* Finds the output pixel whose position is nearest a point, if any is within `reach` pixels. */
bool hf_map_search_point (const HfMapSearch *self, HfPoint point, int reach, int *x, int *y);
