#include "gst/filters/map-properties.h"

enum {
  PROP_LOCATION = 1,
  PROP_LOCATION_Y,
  PROP_DATA,
  PROP_FRACTION_BITS,
  PROP_LENS_MODEL,
};

void
hf_map_properties_install (GObjectClass *klass)
{
  static const GEnumValue models[] = {
    { HF_LENS_AUTO, "As the calibration says", "auto" },
    { HF_LENS_PINHOLE, "Pinhole, with 4, 5 or 8 coefficients", "pinhole" },
    { HF_LENS_FISHEYE, "Fisheye (equidistant), with 4 coefficients", "fisheye" },
    { 0 },
  };

  hf_file_loader_install (
      klass, PROP_LOCATION,
      g_param_spec_string ("location", "Location",
                           "A map (.npy), the x half of a pair (.npy or PGM), or a camera "
                           "calibration (OpenCV or ROS); setting it unsets data",
                           NULL, HF_PARAM_MUTABLE));
  hf_file_loader_install (klass, PROP_LOCATION_Y,
                          g_param_spec_string ("location-y", "Location of y",
                                               "The y half of a pair of maps", NULL,
                                               HF_PARAM_MUTABLE));
  hf_file_loader_install (
      klass, PROP_DATA,
      g_param_spec_boxed ("data", "Data",
                          "The contents of a file such as location names; setting it unsets "
                          "location",
                          G_TYPE_BYTES, HF_PARAM_MUTABLE));
  hf_file_loader_install (
      klass, PROP_FRACTION_BITS,
      g_param_spec_int ("fraction-bits", "Fraction bits",
                        "How many low bits of an integer map's values are a fraction", 0,
                        HF_MAP_MAX_FRACTION_BITS, 0, HF_PARAM_MUTABLE));
  hf_file_loader_install (klass, PROP_LENS_MODEL,
                          g_param_spec_enum ("lens-model", "Lens model",
                                             "What a calibration's coefficients mean",
                                             g_enum_register_static ("GstHfLensModel", models),
                                             HF_LENS_AUTO, HF_PARAM_MUTABLE));
}

static gpointer
load_map (const GValue *values, GError **error)
{
  HfMapSource source = {
    .location = g_value_get_string (&values[PROP_LOCATION]),
    .data = g_value_get_boxed (&values[PROP_DATA]),
    .location_y = g_value_get_string (&values[PROP_LOCATION_Y]),
    .fraction_bits = g_value_get_int (&values[PROP_FRACTION_BITS]),
    .lens_model = g_value_get_enum (&values[PROP_LENS_MODEL]),
  };
  return hf_map_load (&source, error);
}

static void
unset_other_source (GValue *values, guint id)
{
  if ((id == PROP_LOCATION || id == PROP_DATA) && g_value_peek_pointer (&values[id]))
    g_value_reset (&values[id == PROP_DATA ? PROP_LOCATION : PROP_DATA]);
}

const HfFileLoaderFuncs hf_map_loader_funcs = { "map", load_map, (GDestroyNotify) hf_map_unref,
                                                unset_other_source };
