/* The footprints of pixel/antialias.h, with one in each lane. */
#pragma once

#include "common/cpu/simd/resample-spot.h"

/* An HfSpread in each lane. */
typedef struct {
  Ints count[2];
  Ints half_x[2], half_y[2];
} Spreads;

typedef struct {
  Floats x, y;
} Step;

HF_INLINE Spreads
splat_spread (HfSpread spread)
{
  return (Spreads) { { splat (spread.count[0]), splat (spread.count[1]) },
                     { splat (spread.half_step[0].x), splat (spread.half_step[1].x) },
                     { splat (spread.half_step[0].y), splat (spread.half_step[1].y) } };
}

HF_INLINE Spreads
permute_spreads (const Spreads *self, Ints lanes)
{
  Spreads picked;
  UNROLL
  for (int axis = 0; axis < 2; axis++) {
    picked.count[axis] = permute (self->count[axis], lanes);
    picked.half_x[axis] = permute (self->half_x[axis], lanes);
    picked.half_y[axis] = permute (self->half_y[axis], lanes);
  }
  return picked;
}

/* The positions of some pixels of row `y`; none for those outside the output. */
HF_INLINE Spot
probe (const HfResampleJob *job, Ints columns, int y)
{
  Spot spot = { .x = splat (HF_POSITION_NONE) };
  if (y < 0 || y >= job->dst.height)
    return spot;

  Ints held = min_ints (max_ints (columns, splat (0)), splat (job->dst.width - 1));
  if (job->map) {
    Floats bits[2];
    gather_float_pairs (job->map->positions + (gsize) y * job->map->width,
                        held * (int) sizeof (HfPosition), bits);
    spot.x = bits_of_floats (bits[0]);
    spot.y = bits_of_floats (bits[1]);
  } else {
    project_spot (&job->projection, held, y, &spot);
  }
  spot.x = choose (held == columns, spot.x, splat (HF_POSITION_NONE));
  return spot;
}

/* As hf_shorter_step, to the pixels `right` and `down` from the middle ones and the opposite way.
 */
HF_INLINE Step
shorter_step (const HfResampleJob *job, const Spot *middle, Ints columns, int y, int right,
              int down)
{
  Floats least = splat_float (__builtin_inff ());
  float scale = 1.0f / (float) (HF_POSITION_ONE * (right + down));
  Step step = { 0 };

  for (int sign = -1; sign <= 1; sign += 2) {
    Spot other = probe (job, columns + sign * right, y + sign * down);
    Step to = { (to_floats (other.x) - to_floats (middle->x)) * scale,
                (to_floats (other.y) - to_floats (middle->y)) * scale };
    Floats square = to.x * to.x + to.y * to.y;
    Ints wins = (middle->x != HF_POSITION_NONE) & (other.x != HF_POSITION_NONE) & (square < least);
    least = choose_floats (wins, square, least);
    step = (Step) { choose_floats (wins, to.x, step.x), choose_floats (wins, to.y, step.y) };
  }
  return step;
}

/* As hf_footprint_set_axis and then hf_spread. */
HF_INLINE void
set_axis (Spreads *self, int axis, Ints is_valid, Floats square, Step unit)
{
  Ints is_long = is_valid & (square > 1.05f);
  Ints count = min_ints (max_ints (to_ints (sqrt_floats (square) + 0.95f), splat (2)),
                         splat (HF_MAX_AXIS_SAMPLES));
  Floats spacing = sqrt_floats ((square - 1.0f) / to_floats (count * count - 1));

  self->count[axis] = choose (is_long, count, splat (1));
  self->half_x[axis] = to_ints (unit.x * spacing * (0.5f * HF_POSITION_ONE)) & is_long;
  self->half_y[axis] = to_ints (unit.y * spacing * (0.5f * HF_POSITION_ONE)) & is_long;
}

/* As hf_spread_from_probes, for the runs of pixels from (x, y) onwards. */
HF_INLINE Spreads
find_spreads (const HfResampleJob *job, int x, int y)
{
  Ints columns =
      min_ints (x + LANE * HF_FOOTPRINT_RUN + HF_FOOTPRINT_RUN / 2, splat (job->dst.width - 1));
  Spot middle = probe (job, columns, y);
  Step across = shorter_step (job, &middle, columns, y, HF_PROBE_REACH, 0);
  Step down = shorter_step (job, &middle, columns, y, 0, 1);

  Floats xx = across.x * across.x + down.x * down.x, xy = across.x * across.y + down.x * down.y;
  Floats yy = across.y * across.y + down.y * down.y;
  Floats mean = 0.5f * (xx + yy), half = 0.5f * (xx - yy);
  Floats spread = sqrt_floats (half * half + xy * xy);
  Ints is_valid = (mean > 0.5f) & (mean < 1e8f), is_round = spread < 0.01f * mean;
  Step axis = { choose_floats (is_round, across.x, choose_floats (half >= 0, half + spread, xy)),
                choose_floats (is_round, across.y, choose_floats (half >= 0, xy, spread - half)) };
  Floats scale = 1.0f / sqrt_floats (axis.x * axis.x + axis.y * axis.y);

  Spreads self;
  set_axis (&self, 0, is_valid, mean + spread, (Step) { axis.x * scale, axis.y * scale });
  set_axis (&self, 1, is_valid, mean - spread, (Step) { -axis.y * scale, axis.x * scale });
  return self;
}

HF_INLINE Ints
is_beyond (Ints position, const Ints count[2], const Ints half_step[2], int size)
{
  Ints reach = splat (HF_RESAMPLE_MAX_TAPS / 2 * HF_POSITION_ONE);
  UNROLL
  for (int axis = 0; axis < 2; axis++)
    reach += (count[axis] - 1) * max_ints (half_step[axis], -half_step[axis]);
  return (position < -reach) | (position > size * HF_POSITION_ONE + reach);
}

/* As hf_spread_misses. */
HF_INLINE Ints
spreads_miss (const Spreads *self, const HfSampler *sampler, const Spot *spot)
{
  Ints misses = spot->x == HF_POSITION_NONE;
  if (sampler->border == HF_BORDER_CONSTANT)
    misses |= is_beyond (spot->x, self->count, self->half_x, sampler->src.width) |
              is_beyond (spot->y, self->count, self->half_y, sampler->src.height);
  return misses;
}
