/* Packs a map for the GPU as an affine function for each tile, and small residuals. At 8 bytes a
 * pixel, reading the plain map would cost as much as reading and writing the frames. */
#include "common/cpu/parallel.h"
#include "common/maps/map.h"
#include "hip/kernels/resample.h"
#include "hip/launchers/launchers.h"

#include <math.h>

enum {
  TILE = HF_GATHER_TILE,
  N_AXES = 2
};

/* The part of the map under one tile. */
typedef struct {
  const HfPosition *corner;
  int stride, width, height;
} Patch;

static Patch
patch_at (const HfPositions *map, int left, int top)
{
  return (Patch) { map->positions + (gsize) top * map->width + left, map->width,
                   MIN (map->width - left, TILE), MIN (map->height - top, TILE) };
}

static inline int32_t
coordinate (Patch patch, int x, int y, int axis)
{
  HfPosition position = patch.corner[y * patch.stride + x];
  return axis ? position.y : position.x;
}

static inline int32_t
residual_at (Patch patch, const HfMapTile *tile, int x, int y, int axis)
{
  uint32_t predicted = tile->corner[axis] + x * tile->across[axis] + y * tile->down[axis];
  return (int32_t) (coordinate (patch, x, y, axis) - predicted);
}

static uint32_t
slope (int32_t from, int32_t to, int steps)
{
  return (uint32_t) llround (((double) to - from) / MAX (steps, 1));
}

/* Fits the tile's affine function: its slopes are those through the patch's middle, and its corner
 * centres the residuals on 0, so that they need the fewest bytes. */
static HfMapTile
fit (Patch patch)
{
  int right = patch.width - 1, bottom = patch.height - 1;
  HfMapTile tile = { .residual_bytes = 1 };

  for (int axis = 0; axis < N_AXES; axis++) {
    tile.corner[axis] = coordinate (patch, 0, 0, axis);
    tile.across[axis] = slope (coordinate (patch, 0, bottom / 2, axis),
                               coordinate (patch, right, bottom / 2, axis), right);
    tile.down[axis] = slope (coordinate (patch, right / 2, 0, axis),
                             coordinate (patch, right / 2, bottom, axis), bottom);

    int32_t low = 0, high = 0;
    for (int y = 0; y <= bottom; y++) {
      for (int x = 0; x <= right; x++) {
        int32_t residual = residual_at (patch, &tile, x, y, axis);
        low = MIN (low, residual);
        high = MAX (high, residual);
      }
    }
    gint64 range = (gint64) high - low;
    tile.corner[axis] += low + (range + 1) / 2;
    while (tile.residual_bytes < 4 && range >> 8 * tile.residual_bytes)
      tile.residual_bytes *= 2;
  }
  return tile;
}

static void
write_residuals (Patch patch, const HfMapTile *tile, uint8_t *residuals)
{
  for (int y = 0; y < patch.height; y++) {
    for (int x = 0; x < patch.width; x++) {
      for (int axis = 0; axis < N_AXES; axis++) {
        int32_t residual = residual_at (patch, tile, x, y, axis);
        int index = (y * TILE + x) * N_AXES + axis;
        if (tile->residual_bytes == 1)
          ((int8_t *) residuals)[index] = (int8_t) residual;
        else if (tile->residual_bytes == 2)
          ((int16_t *) residuals)[index] = (int16_t) residual;
        else
          ((int32_t *) residuals)[index] = residual;
      }
    }
  }
}

typedef struct {
  const HfPositions *map;
  int across;
  HfMapTile *tiles;
  uint8_t *packed;
} Packing;

static void
fit_row (int row, gpointer data)
{
  const Packing *self = data;

  for (int column = 0; column < self->across; column++)
    self->tiles[row * self->across + column] =
        fit (patch_at (self->map, column * TILE, row * TILE));
}

static void
write_row (int row, gpointer data)
{
  const Packing *self = data;

  for (int column = 0; column < self->across; column++) {
    int i = row * self->across + column;
    ((HfMapTile *) self->packed)[i] = self->tiles[i];
    write_residuals (patch_at (self->map, column * TILE, row * TILE), &self->tiles[i],
                     self->packed + (gsize) self->tiles[i].residual_offset * HF_MAP_RESIDUAL_UNIT);
  }
}

GBytes *
hf_map_pack (const HfPositions *map, GError **error)
{
  G_STATIC_ASSERT (sizeof (HfMapTile) % HF_MAP_RESIDUAL_UNIT == 0);
  int across = hf_ceil_div (map->width, TILE), down = hf_ceil_div (map->height, TILE);
  gsize size = across * down * sizeof (HfMapTile);
  g_autofree HfMapTile *tiles = hf_map_alloc (size, map->width, map->height, error);
  if (!tiles)
    return NULL;

  Packing packing = { map, across, tiles, NULL };
  hf_parallel_for (down, map->n_threads, fit_row, &packing);
  for (int i = 0; i < across * down; i++) {
    tiles[i].residual_offset = size / HF_MAP_RESIDUAL_UNIT;
    size += TILE * TILE * N_AXES * tiles[i].residual_bytes;
  }

  packing.packed = hf_map_alloc (size, map->width, map->height, error);
  if (!packing.packed)
    return NULL;
  hf_parallel_for (down, map->n_threads, write_row, &packing);
  return g_bytes_new_take (packing.packed, size);
}
