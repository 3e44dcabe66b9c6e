/* The positions of a view, written once on the lanes of values.h. */
#pragma once

#include "common/pixel/values.h"
#include "common/pixel/view-job.h"

#define HF_PI 3.14159265358979323846f

typedef struct {
  Floats x, y;
  Ints is_seen;
} HfLensPoint;

HF_INLINE Floats
hf_magnitude (Floats value)
{
  return max_floats (value, -value);
}

/* As atan2, to about 1e-7. No two libraries give the same bits for that. */
HF_INLINE Floats
hf_angle (Floats y, Floats x)
{
  const float terms[] = { 0.00262221633f, -0.0151324227f, 0.0411216734f, -0.0736669005f,
                          0.105739244f,   -0.141859733f,  0.199903964f,  -0.33332987f };
  Floats up = hf_magnitude (y), along = hf_magnitude (x);
  Floats slope = min_floats (up, along) / max_floats (max_floats (up, along), splat_float (1e-30f));
  Floats square = slope * slope, sum = splat_float (terms[0]);

  UNROLL
  for (unsigned i = 1; i < sizeof terms / sizeof *terms; i++)
    sum = fma_floats (sum, square, splat_float (terms[i]));
  Floats angle = fma_floats (sum * square, slope, slope);
  angle = choose_floats (up > along, HF_PI / 2 - angle, angle);
  angle = choose_floats (x < 0.0f, HF_PI - angle, angle);
  return choose_floats (y < 0.0f, -angle, angle);
}

HF_INLINE Floats
hf_square_length (Floats x, Floats y)
{
  return fma_floats (x, x, y * y);
}

/* 1 + a * v + b * v^2 + c * v^3, where c may vary. */
HF_INLINE Floats
hf_cubic (Floats v, float a, float b, Floats c)
{
  return fma_floats (fma_floats (fma_floats (c, v, splat_float (b)), v, splat_float (a)), v,
                     splat_float (1.0f));
}

HF_INLINE Floats
hf_view_row (const float m[3], Floats x, Floats y)
{
  return fma_floats (x, splat_float (m[0]), scale_shift (y, m[1], m[2]));
}

/* Radial, tangential and prism distortion of the point (x, y) / depth. */
HF_INLINE HfLensPoint
hf_distort (const HfView *view, Floats x, Floats y, Floats depth, Ints is_seen)
{
  const float *k = view->k;
  Floats scale = 1.0f / depth;
  x *= scale;
  y *= scale;

  Floats square = hf_square_length (x, y);
  Floats radial = hf_cubic (square, k[0], k[1], splat_float (k[4]));
  Floats shift_x = splat_float (k[3]), shift_y = splat_float (k[2]);
  if (view->is_rational) {
    radial /= hf_cubic (square, k[5], k[6], splat_float (k[7]));
    shift_x += scale_shift (square, k[9], k[8]);
    shift_y += scale_shift (square, k[11], k[10]);
  }
  radial = fma_floats (x, splat_float (2 * k[3]), fma_floats (y, splat_float (2 * k[2]), radial));
  return (HfLensPoint) { fma_floats (x, radial, square * shift_x),
                         fma_floats (y, radial, square * shift_y),
                         is_seen & (square <= view->limit) };
}

HF_INLINE HfLensPoint
hf_lens_project (const HfView *view, HfLensModel model, Floats x, Floats y, Floats z)
{
  const float *k = view->k;

  if (model == HF_LENS_PINHOLE)
    return hf_distort (view, x, y, z, z > 0.0f);
  if (model == HF_LENS_OMNIDIRECTIONAL) {
    Floats length = sqrt_floats (fma_floats (z, z, hf_square_length (x, y)));
    return hf_distort (view, x, y, fma_floats (length, splat_float (view->xi), z),
                       z > length * view->least_cosine);
  }
  if (model == HF_LENS_EQUIRECTANGULAR)
    return (HfLensPoint) { hf_angle (x, z), hf_angle (y, sqrt_floats (hf_square_length (x, z))),
                           splat (-1) };

  Floats radius = max_floats (sqrt_floats (hf_square_length (x, y)), splat_float (1e-20f));
  Floats angle = hf_angle (radius, z), square = angle * angle;
  Floats scale = hf_cubic (square, k[0], k[1], scale_shift (square, k[3], k[2])) * angle / radius;
  return (HfLensPoint) { x * scale, y * scale, angle <= view->limit };
}

/* `model` repeats the view's, so that a caller can make it constant. Returns x and y. */
HF_INLINE Pixels
hf_view_locate (const HfView *view, HfLensModel model, Ints column, int32_t row)
{
  Floats x = to_floats (column - view->middle_x), y = splat_float ((float) (row - view->middle_y));
  HfLensPoint point =
      hf_lens_project (view, model, hf_view_row (view->to_ray, x, y),
                       hf_view_row (view->to_ray + 3, x, y), hf_view_row (view->to_ray + 6, x, y));

  x = hf_view_row (view->to_frame, point.x, point.y);
  y = hf_view_row (view->to_frame + 3, point.x, point.y);
  if (model != HF_LENS_EQUIRECTANGULAR && view->is_tilted) {
    Floats depth = hf_view_row (view->to_frame + 6, point.x, point.y);
    point.is_seen &= depth > 0.0f;
    x /= depth;
    y /= depth;
  }

  Ints is_seen = point.is_seen & (hf_magnitude (x) + hf_magnitude (y) < HF_POSITION_LIMIT / 2.0f);
  Floats none = splat_float (0.0f);
  Ints u = to_ints (round_floats (choose_floats (is_seen, x, none))) + view->origin.x;
  Ints v = to_ints (round_floats (choose_floats (is_seen, y, none))) + view->origin.y;
  return (Pixels) { choose (is_seen, u, splat (HF_POSITION_NONE)), choose (is_seen, v, splat (0)) };
}
