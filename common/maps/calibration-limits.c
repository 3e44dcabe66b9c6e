/* The keys of a calibration that change its geometry in a way that HfLens cannot follow. Passing
 * over one would give a wrong picture. */
#include "common/maps/calibration.h"

/* Each of these changes nothing at 0, and some nothing at 1 either. */
static const struct {
  const char *name, *meaning;
  bool is_factor;
} parameters[] = {
  { "skew", "a skew outside the camera matrix", false },
  { "axis_skew", "a skew outside the camera matrix", false },
  { "alpha_c", "a skew outside the camera matrix", false },
  { "input_horizontal_stretch", "stretched frames", true },
  { "input_vertical_stretch", "stretched frames", true },
  { "digital_lens", "a second distortion", false },
};

static bool
is_neutral (const HfNode *node, bool is_factor)
{
  const HfNode *values = hf_node_values (node);
  if (values->word)
    return hf_name_equal (values->word, "null");
  return hf_are_zero (values->numbers, values->n_numbers) || (is_factor && values->numbers[0] == 1);
}

static gboolean
check_parameters (const HfNode *parent, GError **error)
{
  for (gsize i = 0; parent && i < G_N_ELEMENTS (parameters); i++) {
    const HfNode *node = hf_node_find (parent, HF_NAMES (parameters[i].name));
    if (node && !is_neutral (node, parameters[i].is_factor))
      return HF_REFUSE (error,
                        "has %s, and a calibration with %s cannot be read; calibrate the camera as "
                        "a plain pinhole or fisheye, or make a map",
                        node->key, parameters[i].meaning);
  }
  return TRUE;
}

static double
get_number (const HfNode *parent, const char *const *names)
{
  const HfNode *node = hf_node_find (parent, names);
  return node ? node->numbers[0] : 0;
}

/* Binning alike on both axes is a change of size, which a calibration with a size follows. */
static gboolean
check_binning (const HfLens *lens, const HfNode *camera, GError **error)
{
  double x = MAX (get_number (camera, HF_NAMES ("binning_x", "binning")), 1);
  double y = MAX (get_number (camera, HF_NAMES ("binning_y", "binning")), 1);
  if (x == y && (x == 1 || lens->width))
    return TRUE;
  return HF_REFUSE (
      error,
      "has a binning of %gx%g, which is followed only if it is alike on both axes and the sensor's "
      "width and height are given; calibrate the camera in the mode that it is used in",
      x, y);
}

/* Beside a new camera matrix, roi only tells which part of the output has no empty edges. */
static gboolean
check_roi (const HfLens *lens, const HfNode *camera, GError **error)
{
  const HfNode *roi = hf_node_find (camera, HF_NAMES ("roi"));
  if (!roi || hf_node_find (camera, HF_NEW_CAMERA_NAMES))
    return TRUE;

  const double *list = hf_node_values (roi)->numbers;
  double x = list[0] + get_number (roi, HF_NAMES ("x_offset", "x"));
  double y = list[1] + get_number (roi, HF_NAMES ("y_offset", "y"));
  double width = list[2] + get_number (roi, HF_NAMES ("width", "w"));
  double height = list[3] + get_number (roi, HF_NAMES ("height", "h"));
  if (x == 0 && y == 0 && (width == 0 || width == lens->width) &&
      (height == 0 || height == lens->height))
    return TRUE;
  return HF_REFUSE (
      error,
      "has a %s of %gx%g at (%g, %g), which cannot be followed; remove it if the frames show the "
      "whole sensor, or calibrate the camera in the mode that it is used in",
      roi->key, width, height, x, y);
}

/* These are matrices from cv2.stereoRectify. A lone p1 or p2 is a coefficient. */
static gboolean
check_stereo (const HfNode *camera, GError **error)
{
  for (const char *const *name = HF_NAMES ("R1", "R2", "P1", "P2"); *name; name++) {
    const HfNode *node = hf_node_find (camera, HF_NAMES (*name));
    if (node && hf_node_values (node)->n_numbers >= 9)
      return HF_REFUSE (error,
                        "has %s, which rectifies one camera of a pair; name this camera's matrices "
                        "rectification_matrix and projection_matrix, and remove the others",
                        node->key);
  }
  return TRUE;
}

gboolean
hf_calibration_check_limits (const HfLens *lens, const HfNode *camera, GError **error)
{
  for (const HfNode *node = camera; node; node = node->parent) {
    if (!check_parameters (node, error))
      return FALSE;
  }
  return check_binning (lens, camera, error) && check_roi (lens, camera, error) &&
         check_stereo (camera, error);
}
