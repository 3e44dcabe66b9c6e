/* Works out a view's positions, and packs them as resample.h describes. A block takes a tile: it
 * fits a plane through the tile's middle, and finds how wide the residuals from that must be. A
 * thread takes a run of one row. */
#include "hip/kernels/quads.h"

#include "common/pixel/view.h"
#include "hip/kernels/view.h"

constexpr int TILE = HF_GATHER_TILE, RUN = TILE * TILE / HF_GATHER_THREADS, HALF = TILE / 2;

HF_INLINE uint32_t
slope (int32_t from, int32_t to)
{
  static_assert (HALF == 1 << 4, "the shift divides by that distance");
  return (int32_t) ((uint32_t) to - (uint32_t) from + HALF / 2) >> 4;
}

HF_INLINE HfMapTile
fit (const HfViewShared &shared)
{
  auto at = [&] (int x, int y) { return shared.firsts[((HALF + y) * TILE + HALF + x) / RUN]; };
  HfPosition left = at (-HALF / 2, 0), right = at (HALF / 2, 0), middle = at (0, 0);
  HfPosition top = at (0, -HALF / 2), bottom = at (0, HALF / 2);
  HfMapTile tile = {};

  tile.across[0] = slope (left.x, right.x);
  tile.across[1] = slope (left.y, right.y);
  tile.down[0] = slope (top.x, bottom.x);
  tile.down[1] = slope (top.y, bottom.y);
  tile.corner[0] = middle.x - HALF * (tile.across[0] + tile.down[0]);
  tile.corner[1] = middle.y - HALF * (tile.across[1] + tile.down[1]);
  return tile;
}

template <typename Residual>
HF_INLINE void
write_residuals (uint8_t *residuals, const HfPosition values[RUN])
{
  constexpr int WORDS = 2 * RUN * sizeof (Residual) / 4;
  uint32_t words[WORDS];

  HF_UNROLL
  for (int i = 0; i < RUN; i++) {
    if constexpr (sizeof (Residual) == 4) {
      words[2 * i] = values[i].x;
      words[2 * i + 1] = values[i].y;
    } else if constexpr (sizeof (Residual) == 2) {
      words[i] = pick_bytes (values[i].x, values[i].y, 0, 1, 4, 5);
    } else if (i % 2 == 0) {
      uint32_t bytes[QUAD] = { (uint32_t) values[i].x, (uint32_t) values[i].y,
                               (uint32_t) values[i + 1].x, (uint32_t) values[i + 1].y };
      pack_quad<1> (bytes, words + i / 2);
    }
  }
  HF_UNROLL
  for (int i = 0; i < WORDS; i += 4)
    ((Whole<4>::Words *) residuals)[(thread_index () * WORDS + i) / 4] =
        Whole<4>::Words{ words[i], words[i + 1], words[i + 2], words[i + 3] };
}

/* Turns the positions into residuals, and returns how many bytes the tile's need. */
HF_INLINE uint32_t
subtract (HfViewShared &shared, const HfMapTile &tile, int x, int y, HfPosition values[RUN])
{
  uint32_t bits = 0;

  /* Doubled, a residual differs from itself in the highest bit that it needs. */
  HF_UNROLL
  for (int i = 0; i < RUN; i++) {
    uint32_t u = values[i].x - (tile.corner[0] + (x + i) * tile.across[0] + y * tile.down[0]);
    uint32_t v = values[i].y - (tile.corner[1] + (x + i) * tile.across[1] + y * tile.down[1]);
    values[i] = { (int32_t) u, (int32_t) v };
    bits |= (u ^ 2 * u) | (v ^ 2 * v);
  }
  if (bits > UINT8_MAX)
    __atomic_fetch_or (&shared.wide_bits, bits, __ATOMIC_RELAXED);
  barrier ();
  return shared.wide_bits > UINT16_MAX ? 4 : shared.wide_bits ? 2 : 1;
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
  int x = (uint32_t) thread_index () * RUN % TILE, y = (uint32_t) thread_index () * RUN / TILE;
  int index = row * plane.tiles_across + column;
  HfPosition values[RUN];

  HF_UNROLL
  for (int i = 0; i < RUN; i++) {
    Pixels position = hf_view_locate (&plane.view, MODEL == HF_LENS_AUTO ? plane.view.model : MODEL,
                                      MODEL != HF_LENS_AUTO, column * TILE + x + i, row * TILE + y);
    values[i] = { position.low, position.high };
  }
  shared.firsts[thread_index ()] = values[0];
  if (thread_index () == 0)
    shared.wide_bits = 0;
  barrier ();

  HfMapTile tile = fit (shared);
  size_t offset = plane.n_tiles * sizeof tile + (size_t) index * HF_VIEW_TILE_BYTES;
  uint8_t *residuals = (uint8_t *) plane.tiles + offset;
  tile.residual_offset = offset / HF_MAP_RESIDUAL_UNIT;
  tile.residual_bytes = subtract (shared, tile, x, y, values);
  if (thread_index () == 0)
    plane.tiles[index] = tile;

  if (tile.residual_bytes == 1)
    write_residuals<int8_t> (residuals, values);
  else if (tile.residual_bytes == 2)
    write_residuals<int16_t> (residuals, values);
  else
    write_residuals<int32_t> (residuals, values);
}

#define KERNEL(name, MODEL) HF_KERNEL (name, HfViewArgs, HF_GATHER_THREADS, 10, view<MODEL>)
KERNEL (hf_view_any, HF_LENS_AUTO)
KERNEL (hf_view_pinhole, HF_LENS_PINHOLE)
KERNEL (hf_view_fisheye, HF_LENS_FISHEYE)
KERNEL (hf_view_omnidirectional, HF_LENS_OMNIDIRECTIONAL)
KERNEL (hf_view_equirectangular, HF_LENS_EQUIRECTANGULAR)
