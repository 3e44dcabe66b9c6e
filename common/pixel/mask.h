/* The arithmetic of coverages, on the lanes of values.h. Each function writes `count` samples of a
 * row, from (x, y). */
#pragma once

#include "common/pixel/mask-jobs.h"
#include "common/pixel/sampling.h"

/* From 1 at `inner` to 0 at `outer`, with no kink at either. */
HF_INLINE Floats
hf_fade (Floats past_inner, Floats short_of_outer)
{
  Floats share = clamp_floats (
      short_of_outer / max_floats (past_inner + short_of_outer, splat_float (1e-20f)), 0.0f, 1.0f);
  return choose_floats (past_inner <= 0.0f, splat_float (1.0f),
                        share * share * (3.0f - 2.0f * share));
}

HF_INLINE Floats
hf_cover_rectangle (const HfCoverJob *job, Floats x, Floats y)
{
  x = max_floats (x, -x);
  y = max_floats (y, -y);
  return hf_fade (x - job->inner[0], job->outer[0] - x) *
         hf_fade (y - job->inner[1], job->outer[1] - y);
}

/* 0 on an ellipse with those half axes, and -1 at its centre. */
HF_INLINE Floats
hf_beyond_ellipse (const float axes[2], Floats x, Floats y)
{
  x /= axes[0];
  y /= axes[1];
  return x * x + y * y - 1.0f;
}

/* A point is inside if the outline winds round it at all. */
HF_INLINE Floats
hf_cover_polygon (const HfCoverJob *job, Floats x, Floats y)
{
  Floats nearest = splat_float (__builtin_inff ()), turns = splat_float (0.0f);

  for (int i = 0, last = job->n_points - 1; i < job->n_points; last = i++) {
    const float *from = job->points[last], *to = job->points[i];
    float run = to[0] - from[0], rise = to[1] - from[1];
    Floats dx = x - from[0], dy = y - from[1], side = dy * run - dx * rise;
    turns += choose_floats ((y >= from[1]) & (y < to[1]) & (side > 0.0f), splat_float (1.0f),
                            splat_float (0.0f));
    turns -= choose_floats ((y < from[1]) & (y >= to[1]) & (side < 0.0f), splat_float (1.0f),
                            splat_float (0.0f));

    Floats along =
        clamp_floats ((dx * run + dy * rise) / (run * run + rise * rise + 1e-20f), 0.0f, 1.0f);
    dx -= along * run;
    dy -= along * rise;
    nearest = min_floats (nearest, dx * dx + dy * dy);
  }
  nearest = choose_floats (turns != 0.0f, splat_float (0.0f), nearest);
  return hf_fade (nearest - job->inner[0] * job->inner[0], job->outer[0] * job->outer[0] - nearest);
}

/* The mask's edges hold for one more of its pixels, since bars are cut off at whole ones. */
HF_INLINE Floats
hf_cover_mask (const HfCoverJob *job, Floats x, Floats y)
{
  const HfPlane *mask = &job->mask;
  const float *m = job->matrix;
  Floats u = fma_floats (x, splat_float (m[0]), scale_shift (y, m[1], m[2]));
  Floats v = fma_floats (x, splat_float (m[3]), scale_shift (y, m[4], m[5]));
  if (m[6] != 0 || m[7] != 0 || m[8] != 1) {
    Floats w = fma_floats (x, splat_float (m[6]), scale_shift (y, m[7], m[8]));
    u /= w;
    v /= w;
  }

  HfValues level = mask->type == HF_SAMPLE_UINT8
                       ? hf_plane_read (mask, 1, HF_SAMPLE_UINT8, HF_NO_ALPHA, u, v)
                       : hf_plane_read (mask, 1, HF_SAMPLE_UINT16, HF_NO_ALPHA, u, v);
  Ints is_known = (u > -1.5f) & (v > -1.5f) & (u < (float) mask->width + 0.5f) &
                  (v < (float) mask->height + 0.5f);
  return choose_floats (is_known, hf_level_unit (mask, level.channel[0]),
                        splat_float (job->unknown));
}

/* `kind` repeats the job's, so that a caller can make it a constant. */
HF_INLINE Ints
hf_cover_read (const HfCoverJob *job, HfShapeKind kind, int32_t x, int32_t y)
{
  Floats u = to_floats (splat (x) + LANE) - job->center[0],
         v = splat_float ((float) y - job->center[1]);
  Floats share = kind == HF_SHAPE_RECTANGLE ? hf_cover_rectangle (job, u, v)
                 : kind == HF_SHAPE_ELLIPSE ? hf_fade (hf_beyond_ellipse (job->inner, u, v),
                                                       -hf_beyond_ellipse (job->outer, u, v))
                 : kind == HF_SHAPE_POLYGON ? hf_cover_polygon (job, u, v)
                                            : hf_cover_mask (job, u, v);
  return to_ints (scale_shift (share, 255.0f, 0.5f));
}

HF_INLINE void
hf_cover_write (const HfCoverJob *job, int32_t x, int32_t y, int count, Ints level)
{
  uint8_t *address = job->dst.data + (uint32_t) (y * job->dst.stride + x);
  if (!job->replaces)
    level = max_ints (level, load_sized (address, count, 1).low & 0xff);
  store_sized (address, (Pixels) { level, level }, count, 1);
}

/* Of samples that lie in the job's plane, from 0 to 255. */
HF_INLINE Floats
hf_coverage_gather (const HfMaskJob *job, Ints x, int32_t y)
{
  const HfPlane *plane = &job->coverage;
  Floats most = splat_float (0.0f);

  UNROLL
  for (int i = 0; i < 4; i++) {
    if (i % 2 < job->step_x && i / 2 < job->step_y) {
      Ints column = min_ints (x * job->step_x + i % 2, splat (plane->width - 1));
      int32_t row = hf_min (y * job->step_y + i / 2, plane->height - 1);
      most = max_floats (
          most, hf_load_values (plane, 1, HF_SAMPLE_UINT8, column, splat (row)).channel[0]);
    }
  }
  return most;
}

/* The same plane, with a type and channels that the compiler knows. */
HF_INLINE HfPlane
hf_plane_of_kind (HfPlane plane, int type, int channels)
{
  plane.type = (uint8_t) type;
  plane.channels = (uint8_t) channels;
  return plane;
}

HF_INLINE HfValues
hf_run_load (HfPlane plane, int32_t x, int32_t y, int count)
{
  HfValues values = { 0 };
  hf_values_unpack (&plane,
                    load_sized (hf_plane_at (&plane, x, y), count, hf_plane_pixel_size (&plane)), 0,
                    HF_MAX_CHANNELS, &values);
  return values;
}

/* Rounds the values, which lie within the levels. */
HF_INLINE void
hf_run_store (HfPlane plane, int32_t x, int32_t y, int count, HfValues values)
{
  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values.channel[c] += 0.5f;
  store_sized (hf_plane_at (&plane, x, y), hf_values_pack (&plane, &values, 0, plane.channels),
               count, hf_plane_pixel_size (&plane));
}

HF_INLINE void
hf_blend_run (const HfMaskJob *job, int type, int channels, int32_t x, int32_t y, int count)
{
  Floats share =
      hf_unit (job->step_x == 1 && job->step_y == 1
                   ? hf_run_load (hf_plane_of_kind (job->coverage, HF_SAMPLE_UINT8, 1), x, y, count)
                         .channel[0]
                   : hf_coverage_gather (job, splat (x) + LANE, y));
  HfValues from = hf_run_load (hf_plane_of_kind (job->src, type, channels), x, y, count);
  HfValues to = hf_run_load (hf_plane_of_kind (job->other, type, channels), x, y, count);

  UNROLL
  for (int c = 0; c < channels; c++)
    from.channel[c] = hf_lerp (from.channel[c], to.channel[c], share);
  hf_run_store (hf_plane_of_kind (job->dst, type, channels), x, y, count, from);
}

/* Words have no three channels. */
HF_INLINE HfPlane
hf_plane_of_sums (HfPlane plane, int channels)
{
  return hf_plane_of_kind (plane, HF_SAMPLE_UINT16, channels == 3 ? 4 : channels);
}

HF_INLINE void
hf_weigh_run (const HfMaskJob *job, int type, int channels, int32_t x, int32_t y, int count)
{
  const HfPlane *src = &job->src;
  Floats total = splat_float (0.0f);
  HfValues sums = { 0 }, weights = { 0 };

  for (int j = 0; j < job->factor; j++) {
    int32_t row = hf_min (y * job->factor + j, src->height - 1);
    for (int i = 0; i < job->factor; i++) {
      Ints column = min_ints ((splat (x) + LANE) * job->factor + i, splat (src->width - 1));
      Floats weight = 255.0f - hf_coverage_gather (job, column, row);
      HfValues sample = hf_load_values (src, channels, (HfSampleType) type, column, splat (row));
      total += weight;
      UNROLL
      for (int c = 0; c < channels; c++)
        sums.channel[c] = fma_floats (sample.channel[c], weight, sums.channel[c]);
    }
  }

  float gain = 257.0f / (float) (job->factor * job->factor);
  UNROLL
  for (int c = 0; c < channels; c++) {
    sums.channel[c] = min_floats (sums.channel[c] * (gain / (float) hf_plane_max_level (src)),
                                  splat_float (65535.0f));
    weights.channel[c] = total * gain;
  }
  hf_run_store (hf_plane_of_sums (job->dst, channels), x, y, count, sums);
  hf_run_store (hf_plane_of_sums (job->other, channels), x, y, count, weights);
}

HF_INLINE void
hf_divide_run (const HfMaskJob *job, int type, int channels, int32_t x, int32_t y, int count)
{
  HfValues values = hf_run_load (hf_plane_of_sums (job->src, channels), x, y, count);
  Floats weight =
      max_floats (hf_run_load (hf_plane_of_sums (job->other, channels), x, y, count).channel[0],
                  splat_float (1.0f));

  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++)
    values.channel[c] = min_floats (values.channel[c] / weight, splat_float (1.0f)) *
                        (float) hf_plane_max_level (&job->dst);
  hf_run_store (hf_plane_of_kind (job->dst, type, channels), x, y, count, values);
}

HF_INLINE void
hf_mask_run_as (const HfMaskJob *job, HfMaskStep step, int type, int channels, int32_t x, int32_t y,
                int count)
{
  if (step == HF_MASK_BLEND)
    hf_blend_run (job, type, channels, x, y, count);
  else if (step == HF_MASK_WEIGH)
    hf_weigh_run (job, type, channels, x, y, count);
  else
    hf_divide_run (job, type, channels, x, y, count);
}

/* `step` repeats the job's. */
HF_INLINE void
hf_mask_run (const HfMaskJob *job, HfMaskStep step, int32_t x, int32_t y, int count)
{
  const HfPlane *plane = step == HF_MASK_WEIGH ? &job->src : &job->dst;

  UNROLL
  for (int channels = 1; channels <= HF_MAX_CHANNELS; channels++) {
    if (plane->channels == channels && plane->type == HF_SAMPLE_UINT8)
      hf_mask_run_as (job, step, HF_SAMPLE_UINT8, channels, x, y, count);
    else if (plane->channels == channels && channels != 3)
      hf_mask_run_as (job, step, HF_SAMPLE_UINT16, channels, x, y, count);
  }
}
