/* Antialiasing. An output pixel covers an ellipse of the source, and is the mean of samples along
 * the ellipse's two axes. An axis that is no longer than a source pixel has one sample, so nothing
 * is blurred along it. Along a longer one they spread with its length, and not with their number,
 * so that no step shows where that changes. */
#pragma once

#include "common/pixel/plane.h"

enum {
  HF_MAX_AXIS_SAMPLES = 32, /* beyond that they lie more than a pixel apart */
};

/* Sample (i, j) lies i - (count[0] - 1) / 2 steps along one axis, and j likewise along the other.
 */
typedef struct {
  int32_t count[2];
  float step[2][2]; /* [axis][x or y], in pixels */
} HfFootprint;

#define HF_ONE_SAMPLE ((HfFootprint) { { 1, 1 }, { { 0, 0 }, { 0, 0 } } })

HF_INLINE int
hf_footprint_count (const HfFootprint *self)
{
  return self->count[0] * self->count[1];
}

/* `square` is that of the axis's length, and (x, y) a unit vector along it. Rounding must not make
 * a mere rotation look like a shrink. */
HF_INLINE void
hf_footprint_set_axis (HfFootprint *self, int axis, float square, float x, float y)
{
  if (!(square > 1.05f))
    return;
  int count = hf_clamp ((int32_t) (__builtin_sqrtf (square) + 0.95f), 2, HF_MAX_AXIS_SAMPLES);
  float spacing = __builtin_sqrtf ((square - 1.0f) / (float) (count * count - 1));
  self->count[axis] = count;
  self->step[axis][0] = x * spacing;
  self->step[axis][1] = y * spacing;
}

/* From how far the source's position moves for a pixel across, and for one down. */
HF_INLINE HfFootprint
hf_footprint (const float across[2], const float down[2])
{
  HfFootprint self = HF_ONE_SAMPLE;
  float xx = across[0] * across[0] + down[0] * down[0];
  float xy = across[0] * across[1] + down[0] * down[1];
  float yy = across[1] * across[1] + down[1] * down[1];
  float mean = 0.5f * (xx + yy), half = 0.5f * (xx - yy);
  if (!(mean > 0.5f && mean < 1e8f))
    return self;

  /* A circle has no axes, so it takes the output's. */
  float spread = __builtin_sqrtf (half * half + xy * xy);
  bool is_round = spread < 0.01f * mean;
  float x = is_round ? across[0] : half >= 0 ? half + spread : xy;
  float y = is_round ? across[1] : half >= 0 ? xy : spread - half;
  float scale = 1.0f / __builtin_sqrtf (x * x + y * y);
  hf_footprint_set_axis (&self, 0, mean + spread, x * scale, y * scale);
  hf_footprint_set_axis (&self, 1, mean - spread, -y * scale, x * scale);
  return self;
}

/* How far sample number `index` lies from the middle, in x (0) or y (1). */
HF_INLINE float
hf_footprint_offset (const HfFootprint *self, int index, int coordinate)
{
  int i = index % self->count[0], j = index / self->count[0];
  return 0.5f * ((float) (2 * i + 1 - self->count[0]) * self->step[0][coordinate] +
                 (float) (2 * j + 1 - self->count[1]) * self->step[1][coordinate]);
}
