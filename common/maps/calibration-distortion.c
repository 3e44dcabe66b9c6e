/* A calibration's coefficients, as a list or with a key each. */
#include "common/maps/calibration.h"

G_STATIC_ASSERT ((int) HF_NODE_MAX_NUMBERS == (int) HF_LENS_MAX_COEFFICIENTS);

gboolean
hf_calibration_check_count (HfLens *lens, int count, const char *name, GError **error)
{
  if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
    return HF_REFUSE (error,
                      "has %d numbers in %s; a pinhole lens has 4, 5, 8, 12 or 14, a fisheye 4",
                      count, name);
  if (lens->model == HF_LENS_FISHEYE && !hf_are_zero (lens->coefficients + 4, count - 4))
    return HF_REFUSE (error, "has %d numbers in %s, and a fisheye has 4; check lens-model", count,
                      name);
  if (count == 4 && lens->model == HF_LENS_AUTO)
    return HF_REFUSE (error, "has four distortion coefficients and names no model, so they could "
                             "be either; set lens-model to pinhole or fisheye");
  if (lens->model == HF_LENS_OMNIDIRECTIONAL && !(lens->xi > 0))
    return HF_REFUSE (error, "is omnidirectional, and so needs an xi above 0");
  if (lens->model == HF_LENS_AUTO)
    lens->model = HF_LENS_PINHOLE;
  return TRUE;
}

static bool
has (const HfNode *camera, const char *name)
{
  return hf_node_find (camera, HF_NAMES (name)) != NULL;
}

/* Fails on any of `names` that is not 0, and not among `used`. */
static gboolean
check_unused (const HfNode *camera, const char *const *names, const char *const *used,
              GError **error)
{
  for (; *names; names++) {
    const HfNode *node = hf_node_find (camera, HF_NAMES (*names));
    if (node && node->numbers[0] != 0 && !g_strv_contains (used, *names))
      return HF_REFUSE (error, "has the coefficient %s, which its model of lens does not have here",
                        node->key);
  }
  return TRUE;
}

static gboolean
read_terms (HfLens *lens, const HfNode *camera, GError **error)
{
  const char *terms[HF_LENS_MAX_COEFFICIENTS + 1] = { 0 };
  bool is_fisheye = lens->model == HF_LENS_FISHEYE;
  /* With no k5, a k4 is a fisheye's or, in nerfstudio, a fourth term above the line. */
  bool is_rational = has (camera, "k5");
  bool is_clear = has (camera, "p1") || !has (camera, "k4");

  for (int i = 0; i < (is_fisheye ? 4 : is_rational ? HF_LENS_MAX_COEFFICIENTS : 5); i++) {
    terms[i] = is_fisheye ? HF_FISHEYE_TERMS[i + !has (camera, "k1")] : HF_PINHOLE_TERMS[i];
    const HfNode *node = hf_node_find (camera, HF_NAMES (terms[i]));
    if (node && !hf_node_check_numbers (node, 1, error))
      return FALSE;
    lens->coefficients[i] = node ? hf_node_values (node)->numbers[0] : 0;
  }
  return hf_calibration_check_count (lens, is_clear ? 5 : 4, "its coefficients", error) &&
         check_unused (camera, HF_PINHOLE_TERMS, terms, error) &&
         check_unused (camera, HF_LACKED_TERMS, terms, error);
}

gboolean
hf_calibration_read_distortion (HfLens *lens, const HfCamera *camera, GError **error)
{
  const HfNode *node = hf_node_find (camera->keys, HF_DISTORTION_NAMES);
  const HfNode *model = hf_node_find (camera->keys, HF_MODEL_NAMES);
  bool has_none = hf_node_says (model, HF_NAMES ("none", "rectified"));

  if (!node && (has (camera->keys, "k1") || has (camera->keys, "k2")))
    return read_terms (lens, camera->keys, error);
  if (!node && !has_none)
    return HF_REFUSE (error, "has a camera, but no distortion_coefficients, dist_coeffs, D or k1 "
                             "beside it");
  if (node && !hf_node_check_numbers (node, 0, error))
    return FALSE;

  int count = node ? hf_node_values (node)->n_numbers : 0;
  if (count == 4 && !lens->model && hf_name_is_among (camera->keys->key, HF_FISHEYE_HOLDER_NAMES))
    lens->model = HF_LENS_FISHEYE;
  if (count > 0)
    memcpy (lens->coefficients, hf_node_values (node)->numbers, sizeof lens->coefficients);
  return hf_calibration_check_count (lens, count == 0 && has_none ? 5 : count,
                                     node ? node->key : "", error);
}
