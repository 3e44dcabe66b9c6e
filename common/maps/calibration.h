/* Finds a camera among the keys of an OpenCV or ROS calibration file. */
#pragma once

#include "common/maps/lens.h"
#include "common/maps/map.h"

/* A `model` other than HF_LENS_AUTO overrides the file's. */
gboolean hf_calibration_read (HfLens *lens, const char *data, gsize size, HfLensModel model,
                              GError **error);
