/* Where the pixels of a warp or remap lie in the source, a vector at a time. */
#pragma once

#include "common/cpu/simd/simd.h"

enum {
  RUN_SPOTS = 32 /* a multiple of LANES */
};

/* The positions of a vector of output pixels, and the byte offsets of their first taps. */
typedef struct {
  Ints x, y;
  Ints offsets;
} Spot;

/* As hf_project_float. */
HF_INLINE void
project (const HfProjection *projection, bool perspective, Ints x, int y, Floats *u, Floats *v)
{
  const float *m = projection->m;
  Floats columns = to_floats (x);
  *u = scale_shift (columns, m[0], __builtin_fmaf (m[1], y, m[2]));
  *v = scale_shift (columns, m[3], __builtin_fmaf (m[4], y, m[5]));
  if (perspective) {
    Floats scale = 1.0f / scale_shift (columns, m[6], __builtin_fmaf (m[7], y, m[8]));
    *u = fma_floats (*u, scale, splat_float (projection->bias));
    *v = fma_floats (*v, scale, splat_float (projection->bias));
  }
}

HF_INLINE void
look_up (const HfPositions *map, int x, int y, Spot *spot)
{
  const HfPosition *positions = map->positions + (gsize) y * map->width + x;
  HfPosition padded[LANES];
  if (x + LANES > map->width) {
    for (int i = 0; i < LANES; i++)
      padded[i] = positions[MIN (i, map->width - 1 - x)];
    positions = padded;
  }
  Ints first = load (positions), second = load (positions + LANES / 2);
  spot->x = every_other (first, second, 0);
  spot->y = every_other (first, second, 1);
}

/* For the spot below this one. */
HF_INLINE void
prefetch_positions (const HfPositions *map, int x, int y)
{
  ptrdiff_t offset = ((ptrdiff_t) (y + 1) * map->width + x) * sizeof (HfPosition);
  prefetch (map->positions, offset);
  prefetch (map->positions, offset + VECTOR_BYTES);
}

/* As hf_project. */
HF_INLINE void
project_spot (const HfProjection *projection, Ints x, int y, Spot *spot)
{
  Floats u, v;
  project (projection, projection->perspective, x, y, &u, &v);
  spot->x = floor_to_ints (clamp_floats (u, -HF_POSITION_LIMIT, HF_POSITION_LIMIT));
  spot->y = floor_to_ints (clamp_floats (v, -HF_POSITION_LIMIT, HF_POSITION_LIMIT));
  spot->x = choose (u * 0.0f == v * 0.0f, spot->x, splat (HF_POSITION_NONE));
}

HF_INLINE void
find_positions (const HfResampleJob *job, int x, int y, Spot *spot)
{
  if (job->map)
    look_up (job->map, x, y, spot);
  else
    project_spot (&job->projection, x + LANE, y, spot);
}

HF_INLINE void
project_run (const HfProjection *projection, bool perspective, int x, int y, int n_spots,
             Spot *spots)
{
  for (int i = 0; i < n_spots; i++) {
    Floats u, v;
    project (projection, perspective, x + i * LANES + LANE, y, &u, &v);
    spots[i].x = floor_to_ints (u);
    spots[i].y = floor_to_ints (v);
  }
}

/* The same for the spots of a run, but one that is far away or not finite is merely outside the
 * source. */
HF_INLINE void
find_run_positions (const HfResampleJob *job, int x, int y, int n_spots, Spot *spots)
{
  if (job->map) {
    for (int i = 0; i < n_spots; i++)
      look_up (job->map, x + i * LANES, y, &spots[i]);
  } else if (job->projection.perspective) {
    project_run (&job->projection, true, x, y, n_spots, spots);
  } else {
    project_run (&job->projection, false, x, y, n_spots, spots);
  }
}

HF_INLINE Ints
first_tap (HfResampleMethod method, Ints coordinate)
{
  if (method == HF_RESAMPLE_NEAREST)
    return (coordinate + HF_POSITION_ONE / 2) >> HF_POSITION_BITS;
  return (coordinate >> HF_POSITION_BITS) - (hf_resample_taps (method) / 2 - 1);
}
