/* Finds a camera among the keys of an OpenCV or ROS calibration file. */
#pragma once

#include "common/maps/keys.h"
#include "common/maps/lens.h"
#include "common/maps/map.h"

/* A `model` other than HF_LENS_AUTO overrides the file's. */
gboolean hf_calibration_read (HfLens *lens, const char *data, gsize size, HfLensModel model,
                              GError **error);

/* The parts of that. `camera` is the node that holds the camera matrix, which `lens` has already.
 */
gboolean hf_calibration_read_distortion (HfLens *lens, const HfNode *camera, HfLensModel model,
                                         GError **error);
gboolean hf_calibration_read_size (HfLens *lens, const HfNode *camera, GError **error);
