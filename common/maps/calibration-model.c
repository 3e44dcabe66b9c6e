/* Which model of lens a calibration is for. */
#include "common/maps/calibration.h"

/* HF_LENS_AUTO for a word that names none. */
static HfLensModel
model_said (const HfNode *node)
{
  return hf_node_says (node, HF_PINHOLE_MODELS)           ? HF_LENS_PINHOLE
         : hf_node_says (node, HF_FISHEYE_MODELS)         ? HF_LENS_FISHEYE
         : hf_node_says (node, HF_OMNIDIRECTIONAL_MODELS) ? HF_LENS_OMNIDIRECTIONAL
         : hf_node_says (node, HF_EQUIRECTANGULAR_MODELS) ? HF_LENS_EQUIRECTANGULAR
                                                          : HF_LENS_AUTO;
}

static bool
is_set (const HfNode *node)
{
  return node && (node->word ? !hf_node_says (node, HF_NAMES ("null")) : node->n_numbers > 0);
}

static gboolean
refuse_model (const HfNode *node, const char *advice, GError **error)
{
  g_autofree char *number = g_strdup_printf ("%g", node->numbers[0]);
  return HF_REFUSE (error, "has the %s \"%s\", a model that cannot be read; %s", node->key,
                    node->word ? node->word : number, advice);
}

/* Notes each model that the keys of one node name. With `strict`, they may name nothing else. */
static gboolean
read_names (const HfNode *parent, bool strict, bool named[], GError **error)
{
  for (const char *const *name = HF_MODEL_NAMES; *name; name++) {
    const HfNode *node = hf_node_find (parent, HF_NAMES (*name));
    if (hf_node_says (node, HF_LACKED_MODELS))
      return refuse_model (node, "calibrate the camera as a pinhole or a fisheye, or make a map",
                           error);
    if (strict && is_set (node) && !model_said (node))
      return refuse_model (node, "if it is one that lens-model has, set that", error);
    named[model_said (node)] = true;
  }
  return TRUE;
}

static HfLensModel
read_fisheye_flag (const HfNode *parent)
{
  const HfNode *flag = hf_node_find (parent, HF_FISHEYE_FLAG_NAMES);

  if (flag && flag->n_numbers == 1)
    return flag->numbers[0] != 0 ? HF_LENS_FISHEYE : HF_LENS_PINHOLE;
  if (hf_node_says (flag, HF_NAMES ("true", "yes")))
    return HF_LENS_FISHEYE;
  return hf_node_says (flag, HF_NAMES ("false", "no")) ? HF_LENS_PINHOLE : HF_LENS_AUTO;
}

static gboolean
read_xi (HfLens *lens, const HfNode *camera, GError **error)
{
  const HfNode *xi = NULL;

  for (; camera && !xi; camera = camera->parent)
    xi = hf_node_find (camera, HF_NAMES ("xi"));
  if (!xi || !is_set (hf_node_values (xi)))
    return TRUE;
  lens->xi = hf_node_values (xi)->numbers[0];
  return hf_node_check_numbers (xi, 1, error);
}

/* The property wins. Next is distortion_model beside the camera, and then the nearest other key. Of
 * those others, "pinhole" settles nothing: Kalibr says it of fisheyes too. A model that is known
 * and lacking is an error even so. */
gboolean
hf_calibration_read_model (HfLens *lens, const HfCamera *camera, GError **error)
{
  const HfNode *distortion = hf_node_find (camera->keys, HF_NAMES ("distortion_model"));
  bool is_open = lens->model == HF_LENS_AUTO, named[HF_LENS_EQUIRECTANGULAR + 1] = { 0 };
  HfLensModel found = model_said (distortion);

  for (const HfNode *node = camera->keys; node; node = node->parent) {
    if (!read_names (node, is_open && !camera->is_plain && node == camera->keys, named, error))
      return FALSE;
    found = found ? found : read_fisheye_flag (node);
    found = !found && named[HF_LENS_FISHEYE] ? HF_LENS_FISHEYE : found;
  }
  if (is_open && is_set (distortion) && !hf_node_check_unique (distortion, error))
    return FALSE;
  if (is_open && is_set (distortion) && !model_said (distortion))
    return refuse_model (distortion, "if it is one that lens-model has, set that", error);
  if (!read_xi (lens, camera->keys, error))
    return FALSE;

  if (lens->xi != 0 || named[HF_LENS_OMNIDIRECTIONAL]) {
    if (found == HF_LENS_FISHEYE || !(is_open || lens->model == HF_LENS_OMNIDIRECTIONAL))
      return HF_REFUSE (error,
                        "is omnidirectional, by its xi or its model's name, which goes with no "
                        "fisheye coefficients and no other lens-model");
    found = HF_LENS_OMNIDIRECTIONAL;
  }
  if (is_open)
    lens->model = named[HF_LENS_EQUIRECTANGULAR] ? HF_LENS_EQUIRECTANGULAR : found;
  return TRUE;
}
