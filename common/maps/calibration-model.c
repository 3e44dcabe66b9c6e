/* A calibration's lens model and coefficients. */
#include "common/maps/calibration.h"

#define DISTORTION_NAMES                                                                      \
  HF_NAMES ("distortion_coefficients", "distortion_coeffs", "dist_coeffs", "dist_coeff", "D", \
            "dist")

static const struct {
  const char *name;
  HfLensModel model;
} named_models[] = {
  { "plumb_bob", HF_LENS_PINHOLE },   { "rational_polynomial", HF_LENS_PINHOLE },
  { "pinhole", HF_LENS_PINHOLE },     { "radtan", HF_LENS_PINHOLE },
  { "equidistant", HF_LENS_FISHEYE }, { "fisheye", HF_LENS_FISHEYE },
};

static gboolean
read_model (const HfNode *camera, HfLensModel *model, GError **error)
{
  const HfNode *named = hf_node_find (camera, HF_NAMES ("distortion_model"));
  const HfNode *flag =
      hf_node_find (camera, HF_NAMES ("fisheye_model")); /* OpenCV's calibration tutorial */

  if (flag && flag->n_numbers == 1)
    *model = flag->numbers[0] != 0 ? HF_LENS_FISHEYE : HF_LENS_PINHOLE;
  if (!named || !named->word)
    return TRUE;
  if (!hf_node_check_unique (named, error))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (named_models); i++) {
    if (hf_name_equal (named->word, named_models[i].name)) {
      *model = named_models[i].model;
      return TRUE;
    }
  }
  return HF_REFUSE (error,
                    "has the %s \"%s\"; plumb_bob, rational_polynomial and equidistant can be "
                    "read, and lens-model overrides the name",
                    named->key, named->word);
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
  if (!hf_node_check_numbers (node, 0, error) ||
      (model == HF_LENS_AUTO && !read_model (camera, &model, error)))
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
