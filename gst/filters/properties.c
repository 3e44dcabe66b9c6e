#include "gst/filters/properties.h"

void
hf_border_install (GObjectClass *klass, HfField field, HfBorder default_value, gboolean renormalize)
{
  static const GEnumValue values[] = {
    { HF_BORDER_RENORMALIZE, "Leave out what lies outside", "renormalize" },
    { HF_BORDER_REPLICATE, "The nearest edge pixel", "replicate" },
    { HF_BORDER_CONSTANT, "The colour border-color", "constant" },
    { HF_BORDER_REFLECT, "The mirror image, not repeating the edge", "reflect" },
    { HF_BORDER_WRAP, "The opposite side", "wrap" },
    { HF_BORDER_WRAP_X, "Wrap across and replicate down", "wrap-x" },
    { 0 },
  };
  GType type = renormalize ? hf_enum_type ("GstHfScaleBorder", values)
                           : hf_enum_type ("GstHfBorder", values + 1);
  hf_property_install (klass, field,
                       g_param_spec_enum ("border", "Border", "What is read outside the picture",
                                          type, default_value, HF_PARAM_MUTABLE));
}

void
hf_border_color_install (GObjectClass *klass, HfField field)
{
  hf_property_install (klass, field,
                       g_param_spec_uint ("border-color", "Border color",
                                          "The colour of borders and fills, as 0xAARRGGBB", 0,
                                          G_MAXUINT32, 0xff000000, HF_PARAM_CONTROLLABLE));
}

void
hf_alpha_mode_install (GObjectClass *klass, HfField field)
{
  static const GEnumValue values[] = {
    { FALSE, "Filter every channel by itself", "independent" },
    { TRUE, "Weight colour by alpha, so that transparent pixels leave no fringe", "weighted" },
    { 0 },
  };
  hf_property_install (
      klass, field,
      g_param_spec_enum ("alpha-mode", "Alpha mode", "How alpha takes part in filtering",
                         hf_enum_type ("GstHfAlphaMode", values), FALSE, HF_PARAM_MUTABLE));
}

void
hf_scale_method_install (GObjectClass *klass, HfField method, HfField antialias)
{
  static const GEnumValue methods[] = {
    { HF_SCALE_NEAREST, "Nearest neighbour", "nearest-neighbour" },
    { HF_SCALE_NEAREST, "Nearest neighbour", "nearest" },
    { HF_SCALE_BILINEAR, "Bilinear", "bilinear" },
    { HF_SCALE_AREA, "Mean of the area that a pixel covers", "area" },
    { HF_SCALE_BICUBIC, "Bicubic (Keys)", "bicubic" },
    { HF_SCALE_BICUBIC, "Bicubic (Keys)", "catrom" },
    { HF_SCALE_MITCHELL, "Mitchell-Netravali", "mitchell" },
    { HF_SCALE_LANCZOS, "Lanczos with three lobes", "lanczos" },
    { 0 },
  };

  hf_property_install (klass, method,
                       g_param_spec_enum ("method", "Method", "How pixels are interpolated",
                                          hf_enum_type ("GstHfScaleMethod", methods),
                                          HF_SCALE_BILINEAR, HF_PARAM_MUTABLE));
  hf_property_install (klass, antialias,
                       g_param_spec_boolean ("antialias", "Antialias",
                                             "Widen the filter by the ratio when shrinking", TRUE,
                                             HF_PARAM_MUTABLE));
}

void
hf_resample_install_properties (GObjectClass *klass, HfField params)
{
  static const GEnumValue methods[] = {
    { HF_RESAMPLE_NEAREST, "Nearest neighbour", "nearest-neighbour" },
    { HF_RESAMPLE_NEAREST, "Nearest neighbour", "nearest" },
    { HF_RESAMPLE_BILINEAR, "Bilinear", "bilinear" },
    { HF_RESAMPLE_BICUBIC, "Bicubic (Catmull-Rom)", "bicubic" },
    { HF_RESAMPLE_LANCZOS, "Lanczos with three lobes", "lanczos" },
    { 0 },
  };

  hf_property_install (klass, hf_field_within (params, HF_FIELD (HfResampleParams, method)),
                       g_param_spec_enum ("method", "Method", "How pixels are interpolated",
                                          hf_enum_type ("GstHfSampleMethod", methods),
                                          HF_RESAMPLE_BILINEAR, HF_PARAM_MUTABLE));
  hf_border_install (klass, hf_field_within (params, HF_FIELD (HfResampleParams, border)),
                     HF_BORDER_CONSTANT, FALSE);
  hf_border_color_install (klass,
                           hf_field_within (params, HF_FIELD (HfResampleParams, border_color)));
  hf_alpha_mode_install (klass,
                         hf_field_within (params, HF_FIELD (HfResampleParams, weight_by_alpha)));
  hf_property_install (klass, hf_field_within (params, HF_FIELD (HfResampleParams, antialias)),
                       hf_param_spec_antialias ());
}
