/* What a map or a lens is loaded from. */
#pragma once

#include "common/maps/lens.h"

/* The properties of the same names, all borrowed; any pointer may be NULL. */
typedef struct {
  const char *location;
  GBytes *data; /* read in place of `location` */
  const char *location_y;
  int fraction_bits;      /* tables of integers only */
  HfLensModel lens_model; /* this and the rest: lenses only */
  const char *camera;
  const GArray *intrinsics, *distortion, *calibration_size; /* of double */
  double xi, input_fov;
} HfMapSource;
