#include "common/maps/calibration.h"

/* Reads three rows, and keeps their first three columns. */
static gboolean
read_matrix (const HfNode *node, int columns, HfMatrix *matrix, GError **error)
{
  if (!hf_node_check_numbers (node, 3 * columns, error))
    return FALSE;
  for (int i = 0; i < 9; i++)
    matrix->m[i] = hf_node_values (node)->numbers[i / 3 * columns + i % 3];
  return TRUE;
}

static gboolean
read_camera (const HfNode *node, int columns, HfMatrix *camera, HfMatrix *inverse, GError **error)
{
  if (!read_matrix (node, columns, camera, error))
    return FALSE;

  const double *m = camera->m;
  if (m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1 || !hf_matrix_invert (*camera, inverse))
    return HF_REFUSE (error,
                      "has [%g %g %g; %g %g %g; %g %g %g] as %s, which is not a camera's "
                      "[fx 0 cx; 0 fy cy; 0 0 1]; is it transposed, or not calibrated?",
                      m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], node->key);
  return TRUE;
}

/* ROS drivers leave R and P at zero when they have none. */
static bool
is_given (const HfNode *node)
{
  const HfNode *values = node ? hf_node_values (node) : NULL;
  return values && (values->word || values->n_numbers == 0 ||
                    !hf_are_zero (values->numbers, values->n_numbers));
}

static int
count_columns (const HfNode *projection)
{
  return hf_node_values (projection)->n_numbers == 9 ? 3 : 4;
}

/* Outside ROS a projection_matrix may be the camera matrix times a pose, which has another form. */
static gboolean
read_output_camera (HfLens *lens, const HfNode *camera, bool is_ros, GError **error)
{
  const HfNode *projection =
      hf_node_find (camera, HF_NAMES ("projection_matrix", is_ros ? "P" : NULL));
  const HfNode *new_camera = hf_node_find (camera, HF_NEW_CAMERA_NAMES);
  HfMatrix matrix, inverse;

  if (is_given (projection)) {
    if (read_camera (projection, count_columns (projection), &matrix, &inverse,
                     is_ros ? error : NULL)) {
      lens->output_to_ray = inverse;
      return TRUE;
    }
    if (is_ros)
      return FALSE;
  }
  return !new_camera || read_camera (new_camera, 3, &matrix, &lens->output_to_ray, error);
}

/* Outside ROS and stereo pairs, R and P are usually the camera's pose, which is no part of
 * undistorting. */
static gboolean
read_rectification (HfLens *lens, const HfNode *camera, bool has_label, GError **error)
{
  const HfNode *rotation = hf_node_find (camera, HF_NAMES ("rectification_matrix"));
  bool has_projection = hf_node_find (camera, HF_NAMES ("projection_matrix", "P")) != NULL;
  bool is_ros = rotation || has_label || hf_node_find (camera, HF_NAMES ("distortion_model"));
  HfMatrix matrix;

  lens->unrectify = HF_MATRIX_IDENTITY;
  if (rotation && !has_projection)
    return HF_REFUSE (error, "has %s but no projection_matrix; is it cut short?", rotation->key);
  if (!read_output_camera (lens, camera, is_ros, error))
    return FALSE;
  if (!rotation && is_ros)
    rotation = hf_node_find (camera, HF_NAMES ("R"));
  if (!is_given (rotation))
    return TRUE;
  if (!read_matrix (rotation, 3, &matrix, error))
    return FALSE;
  if (!has_projection && !hf_matrix_is_identity (matrix, 0))
    return HF_REFUSE (error,
                      "has %s but no P; add P if it rectifies the picture, or remove it if it is "
                      "the camera's pose",
                      rotation->key);
  if (!hf_matrix_invert (matrix, &lens->unrectify))
    return HF_REFUSE (error, "has a singular %s, which must be a rotation", rotation->key);

  /* That inverse is right up to a factor, whose sign tells what lies in front of the camera. */
  double factor = hf_matrix_chain (matrix, lens->unrectify).m[8];
  for (int i = 0; i < 9; i++)
    lens->unrectify.m[i] /= factor;
  return TRUE;
}

gboolean
hf_calibration_set_camera (HfLens *lens, const double values[4], const char *name, GError **error)
{
  lens->camera = hf_matrix_scale_shift (values[0], values[1], values[2], values[3]);
  return (values[0] > 0 && values[1] > 0 &&
          hf_matrix_invert (lens->camera, &lens->output_to_ray)) ||
         HF_REFUSE (error, "has focal lengths of %g and %g in %s; is it not calibrated?", values[0],
                    values[1], name);
}

static gboolean
read_scalars (HfLens *lens, const HfNode *camera, GError **error)
{
  const char *const *names[] = { HF_FX_NAMES, HF_FY_NAMES, HF_CX_NAMES, HF_CY_NAMES };
  const HfNode *first = hf_node_find (camera, names[0]);
  double values[4], shift = hf_node_find (camera, HF_HALF_PIXEL_NAMES) ? 0.5 : 0;

  for (int i = 0; i < 4; i++) {
    const HfNode *node = hf_node_find (camera, names[i]);
    if (!node)
      return HF_REFUSE (error, "has no %s for its camera", *names[i]);
    if (!hf_node_check_numbers (node, 1, error))
      return FALSE;
    values[i] = hf_node_values (node)->numbers[0] - (i >= 2 ? shift : 0);
  }
  return hf_calibration_set_camera (lens, values, first->key, error);
}

/* A list of intrinsics is a matrix, or else fx, fy, cx and cy, with xi before them for Kalibr's
 * omni. */
static gboolean
read_intrinsics (HfLens *lens, const HfCamera *camera, GError **error)
{
  const HfNode *node = hf_node_find (camera->keys, HF_MATRIX_NAMES);
  if (!camera->is_plain && !(node && hf_node_values (node)->n_numbers > 1))
    node = hf_node_find (camera->keys, HF_INTRINSICS_NAMES);
  if (!node || (!camera->is_plain && hf_node_values (node)->n_numbers <= 1))
    return read_scalars (lens, camera->keys, error);

  const HfNode *values = hf_node_values (node);
  if (camera->is_plain || values->n_numbers > 6)
    return read_camera (node, 3, &lens->camera, &lens->output_to_ray, error);

  bool has_xi = lens->model == HF_LENS_OMNIDIRECTIONAL && lens->xi == 0;
  if (has_xi)
    lens->xi = values->numbers[0];
  return hf_node_check_numbers (node, 4 + has_xi, error) &&
         hf_calibration_set_camera (lens, values->numbers + has_xi, node->key, error);
}

gboolean
hf_calibration_read (HfLens *lens, const char *data, gsize size, const HfMapSource *source,
                     GError **error)
{
  g_autoptr (HfNode) root = hf_document_read (data, size, error);
  g_auto (HfCamera) camera = { 0 };

  *lens = (HfLens) { .model = source->lens_model };
  if (!root || !hf_camera_find (&camera, root, source->camera, error) ||
      !hf_calibration_read_model (lens, &camera, error))
    return FALSE;
  return lens->model == HF_LENS_EQUIRECTANGULAR ||
         (read_intrinsics (lens, &camera, error) &&
          hf_calibration_read_distortion (lens, &camera, error) &&
          read_rectification (lens, camera.keys, camera.has_label, error) &&
          hf_calibration_read_size (lens, camera.keys, source->calibration_size, error) &&
          hf_calibration_check_limits (lens, camera.keys, error));
}
