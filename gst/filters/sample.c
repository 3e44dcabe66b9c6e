#include "gst/filters/sample.h"

static GType
method_get_type (void)
{
  static const GEnumValue methods[] = {
    { HF_SAMPLE_NEAREST, "Nearest neighbour", "nearest-neighbour" },
    { HF_SAMPLE_NEAREST, "Nearest neighbour", "nearest" },
    { HF_SAMPLE_BILINEAR, "Bilinear", "bilinear" },
    { HF_SAMPLE_BICUBIC, "Bicubic (Catmull-Rom)", "bicubic" },
    { HF_SAMPLE_LANCZOS, "Lanczos with three lobes", "lanczos" },
    { 0 },
  };
  static gsize type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GstHfSampleMethod", methods));
  return type;
}

void
hf_sample_install_properties (GObjectClass *klass, HfField params)
{
  hf_property_install (klass, hf_field_within (params, HF_FIELD (HfSampleParams, method)),
                       g_param_spec_enum ("method", "Method", "How pixels are interpolated",
                                          method_get_type (), HF_SAMPLE_BILINEAR,
                                          HF_PARAM_MUTABLE));
  hf_property_install (klass, hf_field_within (params, HF_FIELD (HfSampleParams, border)),
                       hf_param_spec_border (HF_BORDER_CONSTANT, FALSE));
  hf_property_install (klass, hf_field_within (params, HF_FIELD (HfSampleParams, border_color)),
                       hf_param_spec_border_color ());
  hf_property_install (klass, hf_field_within (params, HF_FIELD (HfSampleParams, weight_by_alpha)),
                       hf_param_spec_alpha_mode ());
}
