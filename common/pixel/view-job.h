/* A flat view through a lens: where each of its pixels lies in the camera's frame. view.h has the
 * arithmetic. The models and the order of their coefficients are OpenCV's. */
#pragma once

#include "common/pixel/resample.h"

typedef enum {
  HF_LENS_AUTO, /* for the property only */
  HF_LENS_PINHOLE,
  HF_LENS_FISHEYE,
  HF_LENS_OMNIDIRECTIONAL,
  HF_LENS_EQUIRECTANGULAR,
} HfLensModel;

enum {
  HF_VIEW_COEFFICIENTS = 12
};

/* Floats count from the middle of both pictures, where they are finest. */
typedef struct {
  HfLensModel model;
  int32_t middle_x, middle_y; /* of the view */
  float to_ray[9];            /* from there to a direction: right, down, ahead */
  float k[HF_VIEW_COEFFICIENTS];
  float xi;
  /* The lens shows nothing past this: a fisheye's angle, or else the square of a radius. */
  float limit;
  float least_cosine; /* omnidirectional: nor rays further from the axis */
  float to_frame[9];  /* from the distorted point to a position, plus a half and less `origin` */
  bool is_plain;      /* it has no coefficient past the fifth */
  HfPosition origin;
} HfView;
