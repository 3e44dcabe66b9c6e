#include "common/matrix.h"

#include <math.h>

HfMatrix
hf_matrix_scale_shift (double scale_x, double scale_y, double shift_x, double shift_y)
{
  return (HfMatrix) { { scale_x, 0, shift_x, 0, scale_y, shift_y, 0, 0, 1 } };
}

HfMatrix
hf_matrix_from_plane (HfSiting siting)
{
  return hf_matrix_scale_shift (siting.step_x, siting.step_y, siting.offset_x, siting.offset_y);
}

HfMatrix
hf_matrix_to_plane (HfSiting siting)
{
  double x = 1.0 / siting.step_x, y = 1.0 / siting.step_y;
  return hf_matrix_scale_shift (x, y, -siting.offset_x * x, -siting.offset_y * y);
}

HfMatrix
hf_matrix_chain (HfMatrix first, HfMatrix second)
{
  HfMatrix both = { { 0 } };
#pragma GCC unroll 9
  for (int i = 0; i < 9; i++)
    for (int k = 0; k < 3; k++)
      both.m[i] += second.m[i / 3 * 3 + k] * first.m[k * 3 + i % 3];
  return both;
}

/* The element `down` rows and `across` columns from element i, wrapping around. */
static inline double
neighbour (const HfMatrix *matrix, int i, int down, int across)
{
  return matrix->m[(i / 3 + down) % 3 * 3 + (i + across) % 3];
}

bool
hf_matrix_invert (HfMatrix matrix, HfMatrix *inverse)
{
  double determinant = 0, magnitude = 0;

  matrix = hf_matrix_normalize (matrix);
  /* Layers do this on every frame, and the indices would cost more than the arithmetic. */
#pragma GCC unroll 9
  for (int i = 0; i < 9; i++) {
    double plus = neighbour (&matrix, i, 1, 1) * neighbour (&matrix, i, 2, 2);
    double minus = neighbour (&matrix, i, 1, 2) * neighbour (&matrix, i, 2, 1);
    inverse->m[i % 3 * 3 + i / 3] = plus - minus;
    if (i < 3) {
      determinant += matrix.m[i] * (plus - minus);
      magnitude += fabs (matrix.m[i]) * (fabs (plus) + fabs (minus));
    }
  }
  /* A determinant within the rounding of its own terms is zero, whatever the matrix's scale. */
  if (!(fabs (determinant) > 1e-12 * magnitude))
    return false;
  for (int i = 0; i < 9; i++)
    inverse->m[i] /= determinant;
  return hf_matrix_is_finite (*inverse);
}

bool
hf_matrix_is_finite (HfMatrix matrix)
{
  for (int i = 0; i < 9; i++)
    if (!isfinite (matrix.m[i]))
      return false;
  return true;
}

bool
hf_matrix_is_affine (HfMatrix matrix)
{
  return matrix.m[6] == 0 && matrix.m[7] == 0 && matrix.m[8] != 0;
}

bool
hf_matrix_is_identity (HfMatrix matrix, double tolerance)
{
  bool is_identity = true;
  for (int i = 0; i < 9; i++)
    is_identity &= fabs (matrix.m[i] - HF_MATRIX_IDENTITY.m[i]) <= tolerance;
  return is_identity;
}

HfMatrix
hf_matrix_normalize (HfMatrix matrix)
{
  double larger = fabs (matrix.m[6]) > fabs (matrix.m[7]) ? matrix.m[6] : matrix.m[7];
  /* Dividing by a last element that is all but zero would leave float32's range. */
  double divisor = fabs (matrix.m[8]) > 1e-9 * fabs (larger) ? matrix.m[8] : larger;
  if (divisor == 0 || divisor == 1)
    return matrix;
  for (int i = 0; i < 9; i++)
    matrix.m[i] /= divisor;
  return matrix;
}

static double
depth_of (const HfMatrix *matrix, HfPoint point)
{
  return matrix->m[6] * point.x + matrix->m[7] * point.y + matrix->m[8];
}

HfPoint
hf_matrix_apply (HfMatrix matrix, HfPoint point)
{
  const double *m = matrix.m;
  double depth = depth_of (&matrix, point);
  return (HfPoint) { (m[0] * point.x + m[1] * point.y + m[2]) / depth,
                     (m[3] * point.x + m[4] * point.y + m[5]) / depth };
}

HfFootprint
hf_matrix_get_footprint (HfMatrix matrix, HfPoint point)
{
  const double *m = matrix.m;
  HfPoint image = hf_matrix_apply (matrix, point);
  double w = m[6] * point.x + m[7] * point.y + m[8];
  float across[] = { (float) ((m[0] - m[6] * image.x) / w), (float) ((m[3] - m[6] * image.y) / w) };
  float down[] = { (float) ((m[1] - m[7] * image.x) / w), (float) ((m[4] - m[7] * image.y) / w) };
  HfFootprint footprint = hf_footprint (across, down);
  HfMatrix back;

  if (!hf_matrix_invert ((HfMatrix) { { across[0], down[0], 0, across[1], down[1], 0, 0, 0, 1 } },
                         &back))
    return HF_ONE_SAMPLE;
  for (int axis = 0; axis < 2; axis++) {
    float *step = footprint.step[axis];
    HfPoint before = hf_matrix_apply (back, (HfPoint) { step[0], step[1] });
    step[0] = (float) before.x;
    step[1] = (float) before.y;
  }
  return footprint;
}

HfRect
hf_matrix_bound (HfMatrix matrix, HfPoint low, HfPoint high, HfRect limit)
{
  double left = INFINITY, top = INFINITY, right = -INFINITY, bottom = -INFINITY;

  for (int i = 0; i < 4; i++) {
    HfPoint corner = { i % 2 ? high.x : low.x, i / 2 ? high.y : low.y };
    HfPoint point = hf_matrix_apply (matrix, corner);
    if (!(depth_of (&matrix, corner) * depth_of (&matrix, low) > 0) ||
        !isfinite (point.x + point.y))
      return limit;
    left = MIN (left, floor (point.x));
    top = MIN (top, floor (point.y));
    right = MAX (right, ceil (point.x) + 1);
    bottom = MAX (bottom, ceil (point.y) + 1);
  }

  left = MAX (left, limit.x);
  top = MAX (top, limit.y);
  right = MIN (right, (double) limit.x + limit.width);
  bottom = MIN (bottom, (double) limit.y + limit.height);
  if (right <= left || bottom <= top)
    return (HfRect) { 0 };
  return (HfRect) { left, top, right - left, bottom - top };
}
