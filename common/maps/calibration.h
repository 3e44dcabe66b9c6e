/* Finds a camera among the keys of an OpenCV or ROS calibration file. */
#pragma once

#include "common/maps/keys.h"
#include "common/maps/lens.h"

/* The output's camera, as cv2.getOptimalNewCameraMatrix gives it. */
#define HF_NEW_CAMERA_NAMES \
  HF_NAMES ("new_camera_matrix", "new_camera_mtx", "optimal_camera_matrix", "new_K", "K_new")

/* A `model` other than HF_LENS_AUTO overrides the file's. */
gboolean hf_calibration_read (HfLens *lens, const char *data, gsize size, HfLensModel model,
                              GError **error);

/* The parts of that. `camera` is the node that holds the camera matrix, which `lens` has already.
 */
gboolean hf_calibration_read_distortion (HfLens *lens, const HfNode *camera, HfLensModel model,
                                         GError **error);
gboolean hf_calibration_read_size (HfLens *lens, const HfNode *camera, GError **error);
/* Once `lens` is complete: fails, by its name, on a key that would change it and is not obeyed. */
gboolean hf_calibration_check_limits (const HfLens *lens, const HfNode *camera, GError **error);
