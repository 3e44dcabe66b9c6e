#include "gst/composite/layer-properties.h"

#include "common/composite.h"
#include "gst/element/video.h"

/* The limit on positions and sizes, so that the sum of two fits an int. */
#define MAX_EXTENT (G_MAXINT / 2)

static GType
rounding_get_type (void)
{
  static const GEnumValue values[] = {
    { GST_HF_ROUNDING_NEAREST, "To the nearest level", "nearest" },
    { GST_HF_ROUNDING_TRUNCATE, "Down", "truncate" },
    { GST_HF_ROUNDING_STAGED, "Round the colour, blend and round down, mix by alpha", "staged" },
    { 0 },
  };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GstHfLayerRounding", values));
  return type;
}

void
hf_placement_install (GObjectClass *klass, HfField field)
{
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfPlacement, matrix)),
                       hf_param_spec_numbers ("matrix", "Matrix",
                                              "6 or 9 numbers that take the frame's pixels to the "
                                              "layer's; replaces position and size"));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfPlacement, rect.x)),
                       g_param_spec_int ("xpos", "X position", "The layer's left column",
                                         -MAX_EXTENT, MAX_EXTENT, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfPlacement, rect.y)),
                       g_param_spec_int ("ypos", "Y position", "The layer's top row", -MAX_EXTENT,
                                         MAX_EXTENT, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfPlacement, rect.width)),
                       g_param_spec_int ("width", "Width", "Width on the frame; 0 is its own", 0,
                                         MAX_EXTENT, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfPlacement, rect.height)),
                       g_param_spec_int ("height", "Height", "Height on the frame; 0 is its own", 0,
                                         MAX_EXTENT, 0, HF_PARAM_CONTROLLABLE));
}

void
hf_blending_install (GObjectClass *klass, HfField field)
{
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfBlending, alpha)),
                       g_param_spec_double ("alpha", "Alpha", "The layer's opacity", 0, 1, 1,
                                            HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfBlending, feather)),
                       g_param_spec_double ("feather", "Feather",
                                            "The share of the layer that fades towards its edges",
                                            0, 1, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfBlending, region)),
                       hf_param_spec_numbers ("region", "Region",
                                              "x, y, width, height outside which nothing changes"));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfBlending, rounding)),
                       g_param_spec_enum ("rounding", "Rounding", "How the blend becomes a byte",
                                          rounding_get_type (), GST_HF_ROUNDING_NEAREST,
                                          HF_PARAM_MUTABLE));
}

gboolean
hf_placement_apply (const HfPlacement *self, GstHfLayer *layer, GError **error)
{
  HfMatrix matrix;
  if (self->matrix.count == 0) {
    int width, height;
    hf_caps_get_size (layer->picture.caps, &width, &height);
    HfRect rect = self->rect;
    rect.width = rect.width ? rect.width : width;
    rect.height = rect.height ? rect.height : height;
    matrix = hf_layer_place (width, height, rect);
  } else if (!hf_numbers_to_matrix (&self->matrix, "matrix", &matrix, error)) {
    return FALSE;
  }
  gst_hf_layer_set_matrix (layer, matrix.m, G_N_ELEMENTS (matrix.m));
  return TRUE;
}

void
hf_place_resized (GstHfLayer *layer, HfMatrix matrix, int width, int height)
{
  int new_width, new_height;
  hf_caps_get_size (layer->picture.caps, &new_width, &new_height);
  HfMatrix resize = hf_layer_place (new_width, new_height, (HfRect) { 0, 0, width, height });
  HfMatrix chained = hf_matrix_chain (matrix, resize);
  gst_hf_layer_set_matrix (layer, chained.m, G_N_ELEMENTS (chained.m));
}

gboolean
hf_blending_apply (const HfBlending *self, GstHfLayer *layer, GError **error)
{
  HfRect region;
  if (!hf_numbers_to_rect (&self->region, "region", &region, error))
    return FALSE;
  layer->has_region = !hf_rect_is_empty (region);
  layer->region = (GstVideoRectangle) { region.x, region.y, region.width, region.height };
  layer->alpha = self->alpha;
  layer->feather = self->feather;
  layer->rounding = self->rounding;
  return TRUE;
}
