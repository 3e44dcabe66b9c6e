/* Reads a lens from a calibration file, or from the properties that type one in. */
#pragma once

#include "common/maps/cameras.h"
#include "common/maps/source.h"

/* The source's `lens_model` and `calibration_size` override the file's. */
gboolean hf_calibration_read (HfLens *lens, const char *data, gsize size, const HfMapSource *source,
                              GError **error);
/* For a source with no file. */
gboolean hf_calibration_from_properties (HfLens *lens, const HfMapSource *source, GError **error);
/* Fails for a source with a file that also has properties which stand in for one. */
gboolean hf_calibration_check_untyped (const HfMapSource *source, GError **error);

/* The parts of reading, in their order. The first takes `lens->model` as the property. */
gboolean hf_calibration_read_model (HfLens *lens, const HfCamera *camera, GError **error);
gboolean hf_calibration_read_distortion (HfLens *lens, const HfCamera *camera, GError **error);
/* `typed` wins unless it is NULL or empty; `camera` may be NULL. */
gboolean hf_calibration_read_size (HfLens *lens, const HfNode *camera, const GArray *typed,
                                   GError **error);
/* Fails, by its name, on a key that would change the lens and is not obeyed. */
gboolean hf_calibration_check_limits (const HfLens *lens, const HfNode *camera, GError **error);
/* From fx, fy, cx and cy, which `name` gave. */
gboolean hf_calibration_set_camera (HfLens *lens, const double values[4], const char *name,
                                    GError **error);
/* Checks the count of the coefficients that `name` gave, and settles the model. */
gboolean hf_calibration_check_count (HfLens *lens, int count, const char *name, GError **error);
