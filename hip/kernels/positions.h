/* Where the pixels of a warp or a remap lie in its source. */
#pragma once

#include "hip/kernels/taps.h"

#include "hip/kernels/resample.h"

/* From one of a batch of pixels to the next. */
struct Step {
  int x, y;
};

template <typename Residual, int N>
HF_INLINE void
read_map (const HfResamplePlane &plane, const HfMapTile &tile, int x, int y, Step step,
          HfPosition positions[N])
{
  struct alignas (2 * sizeof (Residual)) Pair {
    Residual x, y;
  };
  const uint8_t *residuals =
      (const uint8_t *) plane.map + (size_t) tile.residual_offset * HF_MAP_RESIDUAL_UNIT;
  const Pair *first = (const Pair *) residuals + (y * HF_GATHER_TILE + x);

  for (int i = 0; i < N; i++) {
    Pair residual = first[i * (step.y * HF_GATHER_TILE + step.x)];
    positions[i].x = tile.corner[0] + (x + i * step.x) * tile.across[0] +
                     (y + i * step.y) * tile.down[0] + residual.x;
    positions[i].y = tile.corner[1] + (x + i * step.x) * tile.across[1] +
                     (y + i * step.y) * tile.down[1] + residual.y;
  }
}

/* Exact where the position is inner, and never inner otherwise. */
template <bool PERSPECTIVE, int N>
HF_INLINE void
project (const HfProjection &projection, int x, int y, Step step, HfPosition positions[N])
{
  HF_UNROLL
  for (int i = 0; i < N; i++) {
    float u, v;
    const float *m = projection.m;
    float column = (float) x + (float) (i * step.x), row = (float) y + (float) (i * step.y);
    hf_project_float (&projection, false, column, row, &u, &v);
    if (PERSPECTIVE) {
      float scale = reciprocal (__builtin_fmaf (m[6], column, __builtin_fmaf (m[7], row, m[8])));
      u = __builtin_fmaf (u, scale, projection.bias);
      v = __builtin_fmaf (v, scale, projection.bias);
    }
    positions[i] = { floor_to_int (u), floor_to_int (v) };
  }
}

/* Looks at every STEP-th position, and as far as `reach` around it. */
template <int N, int STEP>
HF_INLINE bool
are_inner (const HfResamplePlane &plane, const HfPosition positions[N], HfPosition reach)
{
  HfPosition low = positions[0], high = positions[0];
  for (int i = STEP; i < N; i += STEP) {
    low = { hf_min (low.x, positions[i].x), hf_min (low.y, positions[i].y) };
    high = { hf_max (high.x, positions[i].x), hf_max (high.y, positions[i].y) };
  }
  return (low.x >= plane.inner_low.x + reach.x) & (low.y >= plane.inner_low.y + reach.y) &
         (high.x < plane.inner_high.x - reach.x) & (high.y < plane.inner_high.y - reach.y);
}

template <int N>
HF_INLINE void
look_up (const HfResamplePlane &plane, Place place, int y, Step step, HfPosition positions[N])
{
  HfMapTile tile =
      plane.map[place.top / HF_GATHER_TILE * plane.tiles_across + place.left / HF_GATHER_TILE];
  if (tile.residual_bytes == 1)
    read_map<int8_t, N> (plane, tile, place.x, y, step, positions);
  else if (tile.residual_bytes == 2)
    read_map<int16_t, N> (plane, tile, place.x, y, step, positions);
  else
    read_map<int32_t, N> (plane, tile, place.x, y, step, positions);
}

/* For pixels down from row `y` of the tile, or across. Returns whether all are inner by `reach` or
 * more; if not, they may be inexact. */
template <int N, bool ACROSS = false>
HF_INLINE bool
find_positions (const HfResamplePlane &plane, Place place, int y, HfPosition positions[N],
                HfPosition reach = {})
{
  Step step = ACROSS ? Step{ 1, 0 } : Step{ 0, place.step };
  if (plane.map) {
    look_up<N> (plane, place, y, step, positions);
  } else if (plane.projection.perspective) {
    project<true, N> (plane.projection, opaque (place.left + place.x), place.top + y, step,
                      positions);
  } else {
    /* Rounding keeps the order of a straight line's points, so its ends speak for it. */
    project<false, N> (plane.projection, opaque (place.left + place.x), place.top + y, step,
                       positions);
    return are_inner<N, (N > 1 ? N - 1 : 1)> (plane, positions, reach);
  }
  return are_inner<N, 1> (plane, positions, reach);
}

HF_INLINE HfPosition
exact_position (const HfResamplePlane &plane, Place place, int y)
{
  if (!plane.map)
    return hf_project (&plane.projection, place.left + place.x, place.top + y);
  HfPosition position;
  look_up<1> (plane, place, y, {}, &position);
  return position;
}
