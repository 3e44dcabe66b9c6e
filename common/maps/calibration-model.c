/* A calibration's lens model and coefficients. */
#include "common/maps/calibration.h"

#define DISTORTION_NAMES                                                                      \
  HF_NAMES ("distortion_coefficients", "distortion_coeffs", "dist_coeffs", "dist_coeff", "D", \
            "dist")

/* Keys that some tools give the model under, and others a product's name. */
#define LOOSE_MODEL_NAMES                                                            \
  HF_NAMES ("distortion_model", "camera_model", "model_type", "model", "lens_model", \
            "distortion_type", "projection_model", "projection_type", "camera_type")
#define FISHEYE_FLAG_NAMES HF_NAMES ("fisheye_model", "fisheye", "is_fisheye", "use_fisheye")

#define PINHOLE_MODELS HF_NAMES ("plumb_bob", "rational_polynomial", "pinhole", "radtan")
#define FISHEYE_MODELS                                                            \
  HF_NAMES ("equidistant", "fisheye", "equi", "opencv_fisheye", "kannala_brandt", \
            "kannala_brandt8", "kb4")
/* Those of OpenCV's omnidir, Kalibr, Basalt, camodocal, COLMAP, RealSense and Gyroflow. */
#define LACKED_MODELS                                                                              \
  HF_NAMES ("omni", "omnidir", "omnidirectional", "mei", "ucm", "eucm", "ds", "double_sphere",     \
            "fov", "scaramuzza", "ocam", "division", "ftheta", "equirectangular",                  \
            "thin_prism_fisheye", "fisheye624", "inverse_brown_conrady", "modified_brown_conrady", \
            "poly3", "poly5", "ptlens", "insta360")

static bool
says (const HfNode *node, const char *const *words)
{
  for (; node && node->word && *words; words++) {
    if (hf_name_equal (node->word, *words))
      return true;
  }
  return false;
}

/* Reads what the keys of one node say of the model, as far as their words are known. */
static gboolean
read_model_hints (const HfNode *parent, HfLensModel *model, GError **error)
{
  for (const char *const *name = LOOSE_MODEL_NAMES; *name; name++) {
    const HfNode *node = hf_node_find (parent, HF_NAMES (*name));
    if (says (node, LACKED_MODELS))
      return HF_REFUSE (error,
                        "has the %s \"%s\", a model that cannot be read; calibrate the camera as a "
                        "pinhole or a fisheye, or make a map",
                        node->key, node->word);
    if (*model == HF_LENS_AUTO && says (node, FISHEYE_MODELS))
      *model = HF_LENS_FISHEYE;
  }
  return TRUE;
}

static void
read_fisheye_flag (const HfNode *parent, HfLensModel *model)
{
  const HfNode *flag = hf_node_find (parent, FISHEYE_FLAG_NAMES);
  if (flag && flag->n_numbers == 1)
    *model = flag->numbers[0] != 0 ? HF_LENS_FISHEYE : HF_LENS_PINHOLE;
  else if (says (flag, HF_NAMES ("true", "yes")))
    *model = HF_LENS_FISHEYE;
  else if (says (flag, HF_NAMES ("false", "no")))
    *model = HF_LENS_PINHOLE;
}

/* `model` comes in as the property, which wins. Next is distortion_model beside the camera matrix,
 * and then the nearest other key. A model that is known and lacking is an error even so. */
static gboolean
read_model (const HfNode *camera, HfLensModel *model, GError **error)
{
  const HfNode *named = hf_node_find (camera, HF_NAMES ("distortion_model"));
  bool must_know = *model == HF_LENS_AUTO && named && (named->word || named->n_numbers > 0);

  if (must_know && !hf_node_check_unique (named, error))
    return FALSE;
  if (must_know && says (named, PINHOLE_MODELS))
    *model = HF_LENS_PINHOLE;
  for (const HfNode *node = camera; node; node = node->parent) {
    if (*model == HF_LENS_AUTO && !must_know)
      read_fisheye_flag (node, model);
    if (!read_model_hints (node, model, error))
      return FALSE;
  }
  if (!must_know || says (named, PINHOLE_MODELS) || says (named, FISHEYE_MODELS))
    return TRUE;

  g_autofree char *number = g_strdup_printf ("%g", named->numbers[0]);
  return HF_REFUSE (error,
                    "has the %s \"%s\"; plumb_bob, rational_polynomial and equidistant can be "
                    "read, and lens-model overrides the name",
                    named->key, named->word ? named->word : number);
}

gboolean
hf_calibration_read_distortion (HfLens *lens, const HfNode *camera, HfLensModel model,
                                GError **error)
{
  G_STATIC_ASSERT ((int) HF_NODE_MAX_NUMBERS == (int) HF_LENS_MAX_COEFFICIENTS);

  const HfNode *node = hf_node_find (camera, DISTORTION_NAMES);
  if (!node)
    return HF_REFUSE (error, "has a camera matrix, but no distortion_coefficients, dist_coeffs "
                             "or D beside it");
  if (!hf_node_check_numbers (node, 0, error) || !read_model (camera, &model, error))
    return FALSE;

  int count = hf_node_values (node)->n_numbers;
  memcpy (lens->coefficients, hf_node_values (node)->numbers, sizeof lens->coefficients);
  lens->fisheye = model == HF_LENS_FISHEYE;

  if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
    return HF_REFUSE (error,
                      "has %d numbers in %s; a pinhole lens has 4, 5, 8, 12 or 14, a fisheye 4",
                      count, node->key);
  if (lens->fisheye && !hf_are_zero (lens->coefficients + 4, count - 4))
    return HF_REFUSE (error, "has %d numbers in %s, and a fisheye has 4; check lens-model", count,
                      node->key);
  if (count == 4 && model == HF_LENS_AUTO)
    return HF_REFUSE (error, "has four distortion coefficients and names no model, so they could "
                             "be either; set lens-model to pinhole or fisheye");
  return TRUE;
}
