/* The positions of a view, written once on the lanes of values.h. */
#pragma once

#include "common/pixel/values.h"
#include "common/pixel/view-job.h"

#define HF_PI 3.14159265358979323846f
#define HF_TINY 1e-30f /* added where a value must not be 0 */

typedef struct {
  Floats x, y;
  Ints is_seen;
} HfLensPoint;

/* One over the square root, by Newton's method: that is faster than a root and a division. */
HF_INLINE Floats
hf_inverse_root (Floats value)
{
  Floats guess = floats_of_bits (0x5f375a86 - (bits_of_floats (value) >> 1)), half = 0.5f * value;

  UNROLL
  for (int i = 0; i < 3; i++)
    guess = fma_floats (guess, fma_floats (-(half * guess), guess, splat_float (0.5f)), guess);
  return guess;
}

/* As atan2, to about 1e-7. No two libraries give the same bits for that. */
HF_INLINE Floats
hf_angle (Floats y, Floats x)
{
  const float terms[] = { 0.00262221633f, -0.0151324227f, 0.0411216734f, -0.0736669005f,
                          0.105739244f,   -0.141859733f,  0.199903964f,  -0.33332987f };
  Floats up = abs_floats (y), along = abs_floats (x);
  Ints is_steep = up > along;
  Floats slope = choose_floats (is_steep, along, up) *
                 invert_floats (choose_floats (is_steep, up, along) + HF_TINY);
  Floats square = slope * slope, sum = splat_float (terms[0]);

  UNROLL
  for (unsigned i = 1; i < sizeof terms / sizeof *terms; i++)
    sum = fma_floats (sum, square, splat_float (terms[i]));
  Floats angle = fma_floats (sum * square, slope, slope);
  angle = choose_floats (is_steep, HF_PI / 2 - angle, angle);
  angle = choose_floats (x < 0.0f, HF_PI - angle, angle);
  return choose_floats (y < 0.0f, -angle, angle);
}

HF_INLINE Floats
hf_square_length (Floats x, Floats y)
{
  return fma_floats (x, x, fma_floats (y, y, splat_float (HF_TINY)));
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
hf_distort (const HfView *view, bool is_plain, Floats x, Floats y, Floats depth, Ints is_seen)
{
  const float *k = view->k;
  Floats scale = invert_floats (depth);
  x *= scale;
  y *= scale;

  Floats square = hf_square_length (x, y);
  Floats radial = hf_cubic (square, k[0], k[1], splat_float (k[4]));
  Floats shift_x = splat_float (k[3]), shift_y = splat_float (k[2]);
  if (!is_plain) {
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
hf_lens_project (const HfView *view, HfLensModel model, bool is_plain, Floats x, Floats y, Floats z)
{
  const float *k = view->k;

  if (model == HF_LENS_PINHOLE)
    return hf_distort (view, is_plain, x, y, z, z > HF_TINY);

  Floats sum = model == HF_LENS_EQUIRECTANGULAR ? hf_square_length (x, z) : hf_square_length (x, y);
  if (model == HF_LENS_OMNIDIRECTIONAL)
    sum = fma_floats (z, z, sum);
  Floats inverse = hf_inverse_root (sum), length = sum * inverse;

  if (model == HF_LENS_OMNIDIRECTIONAL) {
    Floats depth = fma_floats (length, splat_float (view->xi), z);
    return hf_distort (view, is_plain, x, y, depth,
                       (z > length * view->least_cosine) & (depth > HF_TINY));
  }
  if (model == HF_LENS_EQUIRECTANGULAR)
    return (HfLensPoint) { hf_angle (x, z), hf_angle (y, length), splat (-1) };

  Floats angle = hf_angle (length, z), square = angle * angle;
  Floats scale = hf_cubic (square, k[0], k[1], scale_shift (square, k[3], k[2])) * angle * inverse;
  return (HfLensPoint) { x * scale, y * scale, angle <= view->limit };
}

/* `model` and `is_plain` repeat the view's, so that a caller can make them constants. Returns x and
 * y. */
HF_INLINE Pixels
hf_view_locate (const HfView *view, HfLensModel model, bool is_plain, Ints column, int32_t row)
{
  Floats x = to_floats (column - view->middle_x), y = splat_float ((float) (row - view->middle_y));
  HfLensPoint point =
      hf_lens_project (view, model, is_plain, hf_view_row (view->to_ray, x, y),
                       hf_view_row (view->to_ray + 3, x, y), hf_view_row (view->to_ray + 6, x, y));

  x = hf_view_row (view->to_frame, point.x, point.y);
  y = hf_view_row (view->to_frame + 3, point.x, point.y);
  if (!is_plain) {
    Floats depth = hf_view_row (view->to_frame + 6, point.x, point.y);
    point.is_seen &= depth > 0.0f;
    x /= depth;
    y /= depth;
  }

  Ints is_seen = point.is_seen & (abs_floats (x) + abs_floats (y) < HF_POSITION_LIMIT / 2.0f);
  return (Pixels) { choose (is_seen, floor_to_ints (x) + view->origin.x, splat (HF_POSITION_NONE)),
                    choose (is_seen, floor_to_ints (y) + view->origin.y, splat (0)) };
}
