/* Works out a view's positions, and packs them as resample.h describes. A block takes a tile: it
 * fits a plane through the tile's middle, and finds how wide the residuals from that must be. */
#include "hip/kernels/prelude.h"

#include "common/pixel/view.h"
#include "hip/kernels/view.h"

constexpr int TILE = HF_GATHER_TILE, ROWS = HF_GATHER_ROWS, HALF = TILE / 2, LAST = TILE - 1;

HF_INLINE uint32_t
slope (int32_t from, int32_t to)
{
  int32_t rise = (int32_t) ((uint32_t) to - (uint32_t) from + HALF);
  return rise / LAST - (rise < 0);
}

HF_INLINE HfMapTile
fit (const HfViewShared &shared)
{
  HfMapTile tile = {};
  tile.across[0] = slope (shared.left.x, shared.right.x);
  tile.across[1] = slope (shared.left.y, shared.right.y);
  tile.down[0] = slope (shared.top.x, shared.bottom.x);
  tile.down[1] = slope (shared.top.y, shared.bottom.y);
  tile.corner[0] = shared.middle.x - HALF * (tile.across[0] + tile.down[0]);
  tile.corner[1] = shared.middle.y - HALF * (tile.across[1] + tile.down[1]);
  return tile;
}

template <typename Residual>
HF_INLINE void
write_residuals (uint8_t *residuals, int first, const HfPosition values[ROWS])
{
  struct alignas (2 * sizeof (Residual)) Pair {
    Residual x, y;
  };
  HF_UNROLL
  for (int i = 0; i < ROWS; i++)
    ((Pair *) residuals)[first + i * TILE] = { (Residual) values[i].x, (Residual) values[i].y };
}

HF_INLINE void
share_probes (HfViewShared &shared, int x, int top, const HfPosition positions[ROWS])
{
  if (top == HALF && x == 0)
    shared.left = positions[0];
  if (top == HALF && x == LAST)
    shared.right = positions[0];
  if (top == HALF && x == HALF)
    shared.middle = positions[0];
  if (top == 0 && x == HALF)
    shared.top = positions[0];
  if (top == TILE - ROWS && x == HALF)
    shared.bottom = positions[ROWS - 1];
}

/* Turns the positions into residuals, and returns how many bytes the tile's need. */
HF_INLINE uint32_t
subtract (HfViewShared &shared, const HfMapTile &tile, int x, int top, HfPosition values[ROWS])
{
  uint32_t bits = 0;

  HF_UNROLL
  for (int i = 0; i < ROWS; i++) {
    values[i].x -= tile.corner[0] + x * tile.across[0] + (top + i) * tile.down[0];
    values[i].y -= tile.corner[1] + x * tile.across[1] + (top + i) * tile.down[1];
    bits |= (values[i].x ^ values[i].x >> 31) | (values[i].y ^ values[i].y >> 31);
  }
  ((uint8_t *) shared.needs)[thread_index ()] = (bits > INT8_MAX) | (bits > INT16_MAX) << 1;
  barrier ();

  uint64_t needs = 0;
  HF_UNROLL
  for (uint64_t word : shared.needs)
    needs |= word;
  return needs & 0x0202020202020202 ? 4 : needs ? 2 : 1;
}

/* With HF_LENS_AUTO it takes any lens, more slowly. */
template <HfLensModel MODEL>
HF_INLINE void
view (const HfViewArgs &args)
{
  int which = hf_stack_plane (&args.stack, block_index ().y);
  const HfViewPlane &plane = args.planes[which];
  int column = block_index ().x, row = block_index ().y - args.stack.first_row[which];
  if (column >= plane.tiles_across)
    return;

  HfViewShared &shared = *(HfViewShared *) shared_memory ();
  int x = (uint32_t) thread_index () % TILE, top = (uint32_t) thread_index () / TILE * ROWS;
  int index = row * plane.tiles_across + column;
  HfPosition values[ROWS];

  HF_UNROLL
  for (int i = 0; i < ROWS; i++) {
    Pixels position =
        hf_view_locate (&plane.view, MODEL == HF_LENS_AUTO ? plane.view.model : MODEL,
                        MODEL != HF_LENS_AUTO, column * TILE + x, row * TILE + top + i);
    values[i] = { position.low, position.high };
  }
  share_probes (shared, x, top, values);
  barrier ();

  HfMapTile tile = fit (shared);
  size_t offset = plane.n_tiles * sizeof tile + (size_t) index * HF_VIEW_TILE_BYTES;
  uint8_t *residuals = (uint8_t *) plane.tiles + offset;
  tile.residual_offset = offset / HF_MAP_RESIDUAL_UNIT;
  tile.residual_bytes = subtract (shared, tile, x, top, values);
  if (thread_index () == 0)
    plane.tiles[index] = tile;

  if (tile.residual_bytes == 1)
    write_residuals<int8_t> (residuals, top * TILE + x, values);
  else if (tile.residual_bytes == 2)
    write_residuals<int16_t> (residuals, top * TILE + x, values);
  else
    write_residuals<int32_t> (residuals, top * TILE + x, values);
}

#define KERNEL(name, MODEL) HF_KERNEL (name, HfViewArgs, HF_GATHER_THREADS, 10, view<MODEL>)
KERNEL (hf_view_any, HF_LENS_AUTO)
KERNEL (hf_view_pinhole, HF_LENS_PINHOLE)
KERNEL (hf_view_fisheye, HF_LENS_FISHEYE)
KERNEL (hf_view_omnidirectional, HF_LENS_OMNIDIRECTIONAL)
KERNEL (hf_view_equirectangular, HF_LENS_EQUIRECTANGULAR)
