/* A calibrated camera. The models and the order of their coefficients are OpenCV's. */
#pragma once

#include "common/matrix.h"
#include "common/pixel/view-job.h"

enum {
  HF_LENS_MAX_COEFFICIENTS = 14
};

typedef struct {
  int width, height; /* of the calibration's pictures; 0 where the file does not say */
  HfLensModel model;
  double xi;    /* omnidirectional */
  double field; /* the degrees of an ideal fisheye, or 0 */
  /* k1 k2 k3 k4 for a fisheye, else k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 tau_x tau_y. */
  double coefficients[HF_LENS_MAX_COEFFICIENTS];
  HfMatrix camera;
  HfMatrix output_to_ray; /* the inverse of the output's camera matrix */
  HfMatrix unrectify;     /* from the output camera's rays to the real one's */
} HfLens;

/* An equirectangular lens and an ideal fisheye have no matrices: they fit any frame. */
static inline bool
hf_lens_is_ideal (const HfLens *self)
{
  return self->model == HF_LENS_EQUIRECTANGULAR || self->field > 0;
}

/* A real camera's centre lies a few hundredths of the picture from its middle. Taking a 720p
 * calibration for 1080p frames moves it by a sixth. */
#define HF_LENS_MAX_CENTRE_OFFSET 0.15

/* How far the camera's centre lies from the middle of a picture of this size, as a share of its
 * side, along the axis where it is further. */
double hf_lens_centre_offset (const HfLens *self, double width, double height);
/* Fails where a frame of this size has another aspect than the calibration or, if that has no size,
 * where the camera's centre cannot be this frame's. */
gboolean hf_lens_check_size (const HfLens *self, int width, int height, GError **error);
