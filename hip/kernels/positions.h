/* Where the pixels of a warp or a remap lie in its source. */
#pragma once

#include "hip/kernels/taps.h"

#include "hip/kernels/resample.h"

template <typename Residual, int N>
HF_INLINE void
read_map (const HfResamplePlane &plane, const HfMapTile &tile, int x, int y, int step,
          HfPosition positions[N])
{
  struct alignas (2 * sizeof (Residual)) Pair {
    Residual x, y;
  };
  const uint8_t *residuals =
      (const uint8_t *) plane.map + (size_t) tile.residual_offset * HF_MAP_RESIDUAL_UNIT;
  const Pair *column = (const Pair *) residuals + (y * HF_GATHER_TILE + x);

  for (int i = 0; i < N; i++) {
    Pair residual = column[i * step * HF_GATHER_TILE];
    positions[i].x =
        tile.corner[0] + x * tile.across[0] + (y + i * step) * tile.down[0] + residual.x;
    positions[i].y =
        tile.corner[1] + x * tile.across[1] + (y + i * step) * tile.down[1] + residual.y;
  }
}

/* Exact where the position is inner, and never inner otherwise. */
template <bool PERSPECTIVE, int N>
HF_INLINE void
project (const HfProjection &projection, int x, int y, int step, HfPosition positions[N])
{
  HF_UNROLL
  for (int i = 0; i < N; i++) {
    float u, v;
    const float *m = projection.m;
    float row = (float) y + (float) (i * step);
    hf_project_float (&projection, false, (float) x, row, &u, &v);
    if (PERSPECTIVE) {
      float scale = reciprocal (__builtin_fmaf (m[6], (float) x, __builtin_fmaf (m[7], row, m[8])));
      u = __builtin_fmaf (u, scale, projection.bias);
      v = __builtin_fmaf (v, scale, projection.bias);
    }
    positions[i] = { floor_to_int (u), floor_to_int (v) };
  }
}

/* Looks at every STEP-th position. */
template <int N, int STEP>
HF_INLINE bool
are_inner (const HfResamplePlane &plane, const HfPosition positions[N])
{
  HfPosition low = positions[0], high = positions[0];
  for (int i = STEP; i < N; i += STEP) {
    low = { hf_min (low.x, positions[i].x), hf_min (low.y, positions[i].y) };
    high = { hf_max (high.x, positions[i].x), hf_max (high.y, positions[i].y) };
  }
  return (low.x >= plane.inner_low.x) & (low.y >= plane.inner_low.y) &
         (high.x < plane.inner_high.x) & (high.y < plane.inner_high.y);
}

template <int N>
HF_INLINE void
look_up (const HfResamplePlane &plane, Place place, int y, HfPosition positions[N])
{
  HfMapTile tile =
      plane.map[place.top / HF_GATHER_TILE * plane.tiles_across + place.left / HF_GATHER_TILE];
  if (tile.residual_bytes == 1)
    read_map<int8_t, N> (plane, tile, place.x, y, place.step, positions);
  else if (tile.residual_bytes == 2)
    read_map<int16_t, N> (plane, tile, place.x, y, place.step, positions);
  else
    read_map<int32_t, N> (plane, tile, place.x, y, place.step, positions);
}

/* Returns whether all are inner; if not, they may be inexact. */
template <int N>
HF_INLINE bool
find_positions (const HfResamplePlane &plane, Place place, int y, HfPosition positions[N])
{
  if (plane.map) {
    look_up<N> (plane, place, y, positions);
  } else if (plane.projection.perspective) {
    project<true, N> (plane.projection, opaque (place.left + place.x), place.top + y, place.step,
                      positions);
  } else {
    /* Rounding keeps the order of a straight line's points, so its ends speak for it. */
    project<false, N> (plane.projection, opaque (place.left + place.x), place.top + y, place.step,
                       positions);
    return are_inner<N, (N > 1 ? N - 1 : 1)> (plane, positions);
  }
  return are_inner<N, 1> (plane, positions);
}

HF_INLINE HfPosition
exact_position (const HfResamplePlane &plane, Place place, int y)
{
  if (!plane.map)
    return hf_project (&plane.projection, place.left + place.x, place.top + y);
  HfPosition position;
  look_up<1> (plane, place, y, &position);
  return position;
}
