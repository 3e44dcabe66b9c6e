#include "gst/composite/layer-properties.h"

#include "common/composite.h"
#include "common/geometry.h"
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
hf_placement_install (GObjectClass *klass, HfField field, int own_size)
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
                       g_param_spec_int ("width", "Width", "Width on the frame; by default its own",
                                         own_size, MAX_EXTENT, own_size, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfPlacement, rect.height)),
                       g_param_spec_int ("height", "Height",
                                         "Height on the frame; by default its own", own_size,
                                         MAX_EXTENT, own_size, HF_PARAM_CONTROLLABLE));
  hf_framing_install_sizing (klass, hf_field_within (field, HF_FIELD (HfPlacement, framing)),
                             HF_SIZING_NONE);
}

void
hf_placement_install_background (GObjectClass *klass, HfField field)
{
  hf_property_install (
      klass, hf_field_within (field, HF_FIELD (HfPlacement, is_background)),
      g_param_spec_boolean ("background", "Background",
                            "The layer fills the frame, cropped to fit, behind the frame's mask",
                            FALSE, HF_PARAM_MUTABLE));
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
  hf_property_install (
      klass, hf_field_within (field, HF_FIELD (HfBlending, premultiplied)),
      g_param_spec_boolean ("premultiplied", "Premultiplied",
                            "The layer's colours are already multiplied by its alpha", FALSE,
                            HF_PARAM_MUTABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfBlending, antialias)),
                       hf_param_spec_antialias ());
}

gboolean
hf_placement_apply (const HfPlacement *self, GstHfLayer *layer, GError **error)
{
  HfRect rect = self->rect;
  HfMatrix matrix;

  if (!hf_numbers_to_matrix (&self->matrix, "matrix", &matrix, error))
    return FALSE;
  gst_hf_layer_set_matrix (layer, matrix.m, G_N_ELEMENTS (matrix.m));
  layer->has_rect = self->matrix.count == 0;
  layer->rect = (GstVideoRectangle) { rect.x, rect.y, MAX (rect.width, 0), MAX (rect.height, 0) };
  layer->sizing_policy = self->framing.sizing_policy;
  layer->is_background = self->is_background;
  layer->crop_left = self->framing.crop_left;
  layer->crop_right = self->framing.crop_right;
  layer->crop_top = self->framing.crop_top;
  layer->crop_bottom = self->framing.crop_bottom;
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
  layer->premultiplied = self->premultiplied;
  layer->antialias = self->antialias;
  return TRUE;
}

G_DEFINE_QUARK (hipfilters-overlay-caps, hf_overlay_caps)

/* They stay with the pixels, since a layer cache knows a picture again by its caps' address. */
static GstCaps *
get_overlay_caps (GstBuffer *pixels)
{
  G_LOCK_DEFINE_STATIC (caps);
  GstMiniObject *owner = GST_MINI_OBJECT (pixels);

  G_LOCK (caps);
  GstCaps *caps = gst_mini_object_get_qdata (owner, hf_overlay_caps_quark ());
  if (!caps) {
    const GstVideoMeta *meta = gst_buffer_get_video_meta (pixels);
    GstVideoInfo info;
    gst_video_info_set_format (&info, meta->format, meta->width, meta->height);
    if (GST_VIDEO_INFO_IS_YUV (&info))
      gst_video_colorimetry_from_string (&info.colorimetry, GST_VIDEO_COLORIMETRY_BT709);
    caps = gst_video_info_to_caps (&info);
    gst_mini_object_set_qdata (owner, hf_overlay_caps_quark (), caps,
                               (GDestroyNotify) gst_mini_object_unref);
  }
  G_UNLOCK (caps);
  return caps;
}

GstHfLayer
hf_layer_from_overlay (GstVideoOverlayRectangle *rectangle)
{
  GstVideoOverlayFormatFlags flags = gst_video_overlay_rectangle_get_flags (rectangle);
  GstBuffer *pixels = gst_video_overlay_rectangle_get_pixels_unscaled_raw (rectangle, flags);
  int x, y;
  guint width, height;

  gst_video_overlay_rectangle_get_render_rectangle (rectangle, &x, &y, &width, &height);
  HfRect rect = hf_rect_within_reach (x, y, width, height);
  return (GstHfLayer) {
    .picture = { pixels, get_overlay_caps (pixels), .may_repeat = TRUE },
    .matrix_length = 9,
    .has_rect = TRUE,
    .rect = { rect.x, rect.y, rect.width, rect.height },
    .premultiplied = (flags & GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA) != 0,
    .alpha = gst_video_overlay_rectangle_get_global_alpha (rectangle),
  };
}
