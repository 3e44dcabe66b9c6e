/* Filling a map with the positions of a view. */
#include "common/cpu/lanes.h"

#include "common/pixel/view.h"

void
NAME (view) (const HfViewJob *job, HfRows rows)
{
  const HfView view = job->view;
  int width = job->map->width;

  for (int y = rows.top; y < rows.bottom; y++) {
    HfPosition *row = job->map->positions + (gsize) y * width;
    for (int x = 0; x < width; x += LANES)
      store_sized ((uint8_t *) (row + x),
                   hf_view_locate (&view, view.model, view.is_plain, x + LANE, y),
                   hf_min (width - x, LANES), sizeof *row);
  }
}
