/* A lens that is given by properties alone. */
#include "common/maps/calibration.h"

#define REFUSE(error, ...) (g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, __VA_ARGS__), FALSE)

static int
count (const GArray *numbers)
{
  return numbers ? (int) numbers->len : 0;
}

static bool
are_finite (const GArray *numbers)
{
  bool finite = true;
  for (int i = 0; i < count (numbers); i++)
    finite &= isfinite (g_array_index (numbers, double, i)) != 0;
  return finite;
}

/* The first of the properties of a typed calibration that is set, or NULL. */
static const char *
find_typed (const HfMapSource *source)
{
  return count (source->intrinsics)   ? "intrinsics"
         : count (source->distortion) ? "distortion"
         : source->xi != 0            ? "xi"
                                      : NULL;
}

gboolean
hf_calibration_check_untyped (const HfMapSource *source, GError **error)
{
  const char *name = source->lens_model == HF_LENS_EQUIRECTANGULAR ? "lens-model=equirectangular"
                     : source->input_fov > 0                       ? "input-fov"
                                                                   : find_typed (source);
  return !name || REFUSE (error, "%s stands in for a file; unset it, or location and data", name);
}

static gboolean
read_typed (HfLens *lens, const HfMapSource *source, GError **error)
{
  int n_terms = count (source->distortion);

  if (count (source->intrinsics) != 4)
    return HF_REFUSE (error, "has %d numbers in intrinsics, which needs <fx,fy,cx,cy>",
                      count (source->intrinsics));
  if (!are_finite (source->intrinsics) || !are_finite (source->distortion))
    return HF_REFUSE (error, "has something in intrinsics or distortion that is no finite number");
  if (lens->xi != 0 && lens->model == HF_LENS_AUTO)
    lens->model = HF_LENS_OMNIDIRECTIONAL;
  if (lens->xi != 0 && lens->model != HF_LENS_OMNIDIRECTIONAL)
    return HF_REFUSE (error, "has an xi, which needs lens-model=omnidirectional");

  for (int i = 0; i < MIN (n_terms, HF_LENS_MAX_COEFFICIENTS); i++)
    lens->coefficients[i] = g_array_index (source->distortion, double, i);
  return hf_calibration_set_camera (lens, &g_array_index (source->intrinsics, double, 0),
                                    "intrinsics", error) &&
         hf_calibration_check_count (lens, n_terms ? n_terms : 5, "distortion", error) &&
         hf_calibration_read_size (lens, NULL, source->calibration_size, error);
}

gboolean
hf_calibration_from_properties (HfLens *lens, const HfMapSource *source, GError **error)
{
  *lens = (HfLens) { .model = source->lens_model,
                     .xi = source->xi,
                     .field = source->input_fov,
                     .unrectify = HF_MATRIX_IDENTITY };

  if (lens->field > 0 && lens->model == HF_LENS_AUTO)
    lens->model = HF_LENS_FISHEYE;
  if (lens->field > 0 && lens->model != HF_LENS_FISHEYE)
    return REFUSE (error, "input-fov needs lens-model=fisheye");
  if (hf_lens_is_ideal (lens))
    return !find_typed (source) ||
           REFUSE (error, "%s goes with neither input-fov nor lens-model=equirectangular",
                   find_typed (source));
  if (!find_typed (source))
    return REFUSE (error, "There is no map; set location to a map or calibration file, or else set "
                          "intrinsics, input-fov or lens-model=equirectangular");
  return read_typed (lens, source, error);
}
