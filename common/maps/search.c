#include "common/maps/search.h"

#include <math.h>

enum {
  TILE_SIZE = 32,
  REACH = HF_POSITION_LIMIT / HF_POSITION_ONE, /* of positions; HF_POSITION_NONE lies beyond */
};

/* The least and greatest coordinates, in pixels. Empty while low is above high. */
typedef struct {
  int32_t low_x, low_y, high_x, high_y;
} Bounds;

#define BOUNDS_EMPTY ((Bounds) { INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN })

struct HfMapSearch {
  const HfPositions *map;
  int columns, n_tiles;
  Bounds whole, tiles[];
};

typedef void (*VisitFunc) (int x, int y, HfPosition position, gpointer data);

static inline void
bounds_add (Bounds *bounds, int32_t x, int32_t y)
{
  *bounds = (Bounds) { MIN (bounds->low_x, x), MIN (bounds->low_y, y), MAX (bounds->high_x, x),
                       MAX (bounds->high_y, y) };
}

static inline bool
bounds_touch (Bounds a, Bounds b)
{
  return a.low_x <= b.high_x && b.low_x <= a.high_x && a.low_y <= b.high_y && b.low_y <= a.high_y;
}

static inline int32_t
nearest (int32_t coordinate)
{
  return hf_resample_first (HF_RESAMPLE_NEAREST, coordinate);
}

/* Visits the pixels of a tile that show something `wanted`. */
HF_INLINE void
visit_tile (const HfMapSearch *self, int tile, Bounds wanted, VisitFunc visit, gpointer data)
{
  const HfPositions *map = self->map;
  int left = tile % self->columns * TILE_SIZE, top = tile / self->columns * TILE_SIZE;

  for (int y = top; y < MIN (top + TILE_SIZE, map->height); y++) {
    for (int x = left; x < MIN (left + TILE_SIZE, map->width); x++) {
      HfPosition position = map->positions[(gsize) y * map->width + x];
      int32_t u = nearest (position.x), v = nearest (position.y);
      if (bounds_touch (wanted, (Bounds) { u, v, u, v }))
        visit (x, y, position, data);
    }
  }
}

HF_INLINE void
visit_all (const HfMapSearch *self, HfRect rect, VisitFunc visit, gpointer data)
{
  rect = hf_rect_intersect (rect, (HfRect) { -REACH, -REACH, 2 * REACH + 1, 2 * REACH + 1 });
  Bounds wanted = { rect.x, rect.y, rect.x + rect.width - 1, rect.y + rect.height - 1 };

  for (int i = 0; i < self->n_tiles; i++) {
    if (bounds_touch (wanted, self->tiles[i]))
      visit_tile (self, i, wanted, visit, data);
  }
}

static void
bound_input (int x, int y, HfPosition position, gpointer bounds)
{
  bounds_add (bounds, nearest (position.x), nearest (position.y));
}

HfMapSearch *
hf_map_search_new (const HfPositions *map)
{
  int columns = hf_ceil_div (map->width, TILE_SIZE);
  int n_tiles = columns * hf_ceil_div (map->height, TILE_SIZE);
  HfMapSearch *self = g_malloc (sizeof *self + n_tiles * sizeof (Bounds));
  *self = (HfMapSearch) { map, columns, n_tiles, BOUNDS_EMPTY };

  for (int i = 0; i < n_tiles; i++) {
    Bounds shown = BOUNDS_EMPTY;
    visit_tile (self, i, (Bounds) { -REACH, -REACH, REACH, REACH }, bound_input, &shown);
    self->tiles[i] = shown;
    if (shown.low_x <= shown.high_x) {
      bounds_add (&self->whole, shown.low_x, shown.low_y);
      bounds_add (&self->whole, shown.high_x, shown.high_y);
    }
  }
  return self;
}

void
hf_map_search_free (HfMapSearch *self)
{
  g_free (self);
}

static void
bound_output (int x, int y, HfPosition position, gpointer bounds)
{
  bounds_add (bounds, x, y);
}

static HfRect
rect_of (Bounds bounds)
{
  if (bounds.low_x > bounds.high_x)
    return (HfRect) { 0 };
  return (HfRect) { bounds.low_x, bounds.low_y, bounds.high_x - bounds.low_x + 1,
                    bounds.high_y - bounds.low_y + 1 };
}

HfRect
hf_map_search_get_bounds (const HfMapSearch *self)
{
  return rect_of (self->whole);
}

HfRect
hf_map_search_rect (const HfMapSearch *self, HfRect rect)
{
  Bounds found = BOUNDS_EMPTY;
  visit_all (self, rect, bound_output, &found);
  return rect_of (found);
}

typedef struct {
  HfPoint target;
  double distance; /* squared */
  int x, y;
} Closest;

static void
keep_closest (int x, int y, HfPosition position, gpointer data)
{
  Closest *closest = data;
  double dx = (double) position.x / HF_POSITION_ONE - closest->target.x;
  double dy = (double) position.y / HF_POSITION_ONE - closest->target.y;
  if (dx * dx + dy * dy < closest->distance)
    *closest = (Closest) { closest->target, dx * dx + dy * dy, x, y };
}

bool
hf_map_search_point (const HfMapSearch *self, HfPoint point, int reach, int *x, int *y)
{
  if (!(fabs (point.x) <= HF_MAX_SIZE && fabs (point.y) <= HF_MAX_SIZE))
    return false;

  Closest closest = { point, INFINITY, 0, 0 };
  HfRect around = { (int) point.x - reach, (int) point.y - reach, 2 * reach + 2, 2 * reach + 2 };
  visit_all (self, around, keep_closest, &closest);
  *x = closest.x;
  *y = closest.y;
  return isfinite (closest.distance);
}
