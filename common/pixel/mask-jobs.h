/* The jobs of working through a coverage: a plane of bytes that says how far each pixel of a frame
 * lies inside some shapes, from 0 to 255. mask.h has the arithmetic. */
#pragma once

#include "common/pixel/plane.h"

enum {
  HF_MAX_POLYGON_POINTS = 128
};

typedef enum {
  HF_SHAPE_RECTANGLE,
  HF_SHAPE_ELLIPSE,
  HF_SHAPE_POLYGON,
  HF_SHAPE_MASK,
} HfShapeKind;

/* Raises a part of a coverage to that of one shape. Positions count from that part's first pixel.
 */
typedef struct {
  HfPlane dst;
  HfShapeKind kind;
  bool replaces; /* what `dst` held */
  /* A shape is whole up to `inner` and gone at `outer`. They are half the sides of a rectangle or
   * an ellipse, or the distance from a polygon. */
  float center[2], inner[2], outer[2];
  HfPlane mask;
  float matrix[9]; /* to the mask's pixels */
  float unknown;   /* the coverage beyond the mask, 0 or 1 */
  int32_t n_points;
  float points[HF_MAX_POLYGON_POINTS][2];
} HfCoverJob;

typedef enum {
  /* `dst` goes from `src` to `other` as the coverage rises. It may be either of them. */
  HF_MASK_BLEND,
  /* Each sample of `other` is the share of a square of `src` that is not covered, and each of `dst`
   * the sum of just that part. Both are words, whose full scale is a whole square of white. */
  HF_MASK_WEIGH,
  /* `dst` is such a `src` over such an `other`. It reads no coverage. */
  HF_MASK_DIVIDE,
} HfMaskStep;

/* For one plane. A sample is covered as far as the most covered of its pixels. The jobs of a pass
 * have one step. */
typedef struct {
  HfMaskStep step;
  HfPlane src, other, dst, coverage;
  int32_t step_x, step_y; /* pixels to a sample */
  int32_t factor;         /* a square's side, in samples */
} HfMaskJob;
