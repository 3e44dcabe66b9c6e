/* Projective maps of the plane, as row-major 3x3 matrices. Integers are pixel centres. */
#pragma once

#include "common/image.h"
#include "common/pixel/footprint.h"

G_BEGIN_DECLS

typedef struct {
  double m[9];
} HfMatrix;

typedef struct {
  double x, y;
} HfPoint;

#define HF_MATRIX_IDENTITY ((HfMatrix) { { 1, 0, 0, 0, 1, 0, 0, 0, 1 } })

/* x becomes x * scale_x + shift_x, and y likewise. */
HfMatrix hf_matrix_scale_shift (double scale_x, double scale_y, double shift_x, double shift_y);
/* From a plane's samples to the picture's pixels, and back. */
HfMatrix hf_matrix_from_plane (HfSiting siting);
HfMatrix hf_matrix_to_plane (HfSiting siting);
/* The map that applies `second` to what `first` gives. */
HfMatrix hf_matrix_chain (HfMatrix first, HfMatrix second);
/* False for a matrix that is singular or not finite. */
bool hf_matrix_invert (HfMatrix matrix, HfMatrix *inverse);
bool hf_matrix_is_finite (HfMatrix matrix);
bool hf_matrix_is_affine (HfMatrix matrix);
/* Whether no element is further than `tolerance` from the identity's. */
bool hf_matrix_is_identity (HfMatrix matrix, double tolerance);
/* The same map, with a last element of 1 where it can be. */
HfMatrix hf_matrix_normalize (HfMatrix matrix);
HfPoint hf_matrix_apply (HfMatrix matrix, HfPoint point);
/* What a pixel at `point` covers once it is mapped, as steps among the pixels that it came from. */
HfFootprint hf_matrix_get_footprint (HfMatrix matrix, HfPoint point);
/* The pixels of `limit` that the area from `low` to `high` may land on; all of them where the area
 * crosses the horizon. */
HfRect hf_matrix_bound (HfMatrix matrix, HfPoint low, HfPoint high, HfRect limit);

G_END_DECLS
