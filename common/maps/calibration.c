#include "common/maps/calibration.h"

#define CAMERA_NAMES HF_NAMES ("camera_matrix", "intrinsic_matrix", "K", "mtx")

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

static bool
is_identity (const HfMatrix *matrix)
{
  for (int i = 0; i < 9; i++) {
    if (matrix->m[i] != (i % 4 == 0))
      return false;
  }
  return true;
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

/* Outside ROS, R and P are usually the camera's pose, which is no part of undistorting. */
static gboolean
read_rectification (HfLens *lens, const HfNode *camera, GError **error)
{
  const HfNode *rotation = hf_node_find (camera, HF_NAMES ("rectification_matrix"));
  bool has_projection = hf_node_find (camera, HF_NAMES ("projection_matrix", "P")) != NULL;
  bool is_ros = rotation || hf_node_find (camera, HF_NAMES ("distortion_model"));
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
  if (!has_projection && !is_identity (&matrix))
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

/* A lone number or word under a name as short as K is some other setting. */
static const HfNode *
find_camera_matrix (const HfNode *parent)
{
  const HfNode *node = hf_node_find (parent, CAMERA_NAMES);
  bool is_other = node && strlen (node->key) == 1 && node->n_numbers <= 1 && !node->children->len;
  return is_other ? NULL : node;
}

/* Finds the node nearest the root that holds a camera matrix. */
static gboolean
find_camera (const HfNode *root, const HfNode **camera, GError **error)
{
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_ptr_array_add (nodes, (gpointer) root);

  *camera = NULL;
  for (guint i = 0; !*camera && i < nodes->len;) {
    for (guint level_end = nodes->len; i < level_end; i++) {
      const HfNode *node = nodes->pdata[i];
      g_ptr_array_extend (nodes, node->children, NULL, NULL);
      if (!find_camera_matrix (node))
        continue;
      if (*camera)
        return HF_REFUSE (error, "holds several cameras (%.40s, %.40s); give each its own file",
                          (*camera)->key, node->key);
      *camera = node;
    }
  }
  return *camera || HF_REFUSE (error, "is not a .npy or PGM map, nor a calibration: it has no "
                                      "camera_matrix, cameraMatrix or K");
}

gboolean
hf_calibration_read (HfLens *lens, const char *data, gsize size, HfLensModel model, GError **error)
{
  g_autoptr (HfNode) root = hf_document_read (data, size, error);
  const HfNode *camera;
  if (!root || !find_camera (root, &camera, error))
    return FALSE;

  *lens = (HfLens) { 0 };
  return read_camera (find_camera_matrix (camera), 3, &lens->camera, &lens->output_to_ray, error) &&
         hf_calibration_read_distortion (lens, camera, model, error) &&
         read_rectification (lens, camera, error) &&
         hf_calibration_read_size (lens, camera, error) &&
         hf_calibration_check_limits (lens, camera, error);
}
