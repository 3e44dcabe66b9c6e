/* hipscale, hipresize and cpuscale: scale, letterbox and convert in one step.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! hipresize ! \
 *   video/x-raw,format=RGB,width=640,height=640,pixel-aspect-ratio=1/1 ! fakesink
 * ]| */
#include "common/scale.h"
#include "gst/element/fixate.h"
#include "gst/elements.h"
#include "gst/filters/properties.h"

typedef struct {
  HfScaleParams params; /* but for `picture` */
  bool add_borders;
} Settings;

struct _GstHfScale {
  GstHfBaseTransform parent;
  Settings settings;

  HfScale *plan;
  HfRect picture;
};

G_DEFINE_ABSTRACT_TYPE (GstHfScale, gst_hf_scale, GST_TYPE_HF_BASE_TRANSFORM)

/* The same format comes first, so that a source which can give either gives the one wanted. */
static GstCaps *
gst_hf_scale_transform_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                             GstCaps *filter)
{
  GstCaps *scaled = hf_caps_with_any_size (caps, direction);
  GstCaps *converted = gst_caps_copy (scaled);
  for (guint i = 0; i < gst_caps_get_size (scaled); i++) {
    gst_structure_remove_field (gst_caps_get_structure (scaled, i), "pixel-aspect-ratio");
    gst_structure_remove_fields (gst_caps_get_structure (converted, i), "pixel-aspect-ratio",
                                 "format", "colorimetry", "chroma-site", NULL);
  }
  return gst_caps_merge (scaled, converted);
}

static GstCaps *
gst_hf_scale_fixate_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                          GstCaps *allowed)
{
  const GstStructure *from = gst_caps_get_structure (caps, 0);
  GstCaps *result = hf_fixate_format (from, allowed);
  GstStructure *to = gst_caps_get_structure (result, 0);

  hf_fixate_size (from, to);
  hf_fixate_colors (from, to);
  if (gst_structure_has_field (from, "pixel-aspect-ratio") &&
      !gst_structure_has_field (to, "pixel-aspect-ratio"))
    gst_structure_set (to, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
  return gst_caps_fixate (result);
}

static HfRect
place_picture (const Settings *settings, const HfVideo *in, const HfVideo *out)
{
  if (!settings->add_borders)
    return (HfRect) { 0, 0, out->format.width, out->format.height };

  double across = (double) in->format.width * in->info.par_n * out->info.par_d;
  double down = (double) in->format.height * in->info.par_d * out->info.par_n;
  return hf_scale_letterbox (&out->format, across / down);
}

static gboolean
gst_hf_scale_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                   const HfVideo *out, GError **error)
{
  GstHfScale *self = GST_HF_SCALE (base);
  const Settings *settings = snapshot;
  HfScaleParams params = settings->params;
  self->picture = params.picture = place_picture (settings, in, out);
  self->plan = hf_scale_new (&params, &in->format, &out->format);
  return TRUE;
}

static void
gst_hf_scale_unplan (GstHfBaseTransform *base)
{
  g_clear_pointer (&GST_HF_SCALE (base)->plan, hf_scale_free);
}

static HfTransformMode
gst_hf_scale_get_mode (GstHfBaseTransform *base, GstBuffer *input)
{
  return hf_scale_is_identity (GST_HF_SCALE (base)->plan) ? HF_TRANSFORM_PASS : HF_TRANSFORM_TO_NEW;
}

static gboolean
gst_hf_scale_process (GstHfBaseTransform *base, const HfTransformFrame *frame, GError **error)
{
  hf_scale_add_passes (GST_HF_SCALE (base)->plan, frame->passes, &frame->src, &frame->dst);
  return hf_passes_run (frame->passes, error);
}

/* Points go from edge to edge whatever `coordinates` says, so that a box at the frame's edge stays
 * there. */
static void
gst_hf_scale_get_geometry (GstHfBaseTransform *base, gconstpointer snapshot, HfGeometry *geometry)
{
  const HfScaleParams *params = &((const Settings *) snapshot)->params;
  HfRect in = geometry->source, out = geometry->picture = GST_HF_SCALE (base)->picture;
  double x = (double) in.width / out.width, y = (double) in.height / out.height;

  geometry->border = params->border;
  geometry->to_input = geometry->to_samples =
      hf_matrix_scale_shift (x, y, (0.5 - out.x) * x - 0.5, (0.5 - out.y) * y - 0.5);
  if (params->coordinates == HF_COORDINATES_HALF_PIXEL || params->method == HF_SCALE_AREA)
    return;
  if (params->coordinates == HF_COORDINATES_ALIGN_CORNERS) {
    x = (in.width - 1.0) / MAX (out.width - 1, 1);
    y = (in.height - 1.0) / MAX (out.height - 1, 1);
  }
  geometry->to_samples = hf_matrix_scale_shift (x, y, -out.x * x, -out.y * y);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue methods[] = {
    { HF_SCALE_NEAREST, "Nearest neighbour", "nearest-neighbour" },
    { HF_SCALE_NEAREST, "Nearest neighbour", "nearest" },
    { HF_SCALE_BILINEAR, "Bilinear", "bilinear" },
    { HF_SCALE_AREA, "Mean of the area that a pixel covers", "area" },
    { HF_SCALE_BICUBIC, "Bicubic, shaped by cubic-a", "bicubic" },
    { HF_SCALE_BICUBIC, "Bicubic, shaped by cubic-a", "catrom" },
    { HF_SCALE_MITCHELL, "Mitchell-Netravali", "mitchell" },
    { HF_SCALE_LANCZOS, "Lanczos with three lobes", "lanczos" },
    { 0 },
  };
  static const GEnumValue coordinates[] = {
    { HF_COORDINATES_HALF_PIXEL, "The pictures' edges meet", "half-pixel" },
    { HF_COORDINATES_ALIGN_CORNERS, "The corner pixels' centres meet", "align-corners" },
    { HF_COORDINATES_ASYMMETRIC, "The first pixels' centres meet", "asymmetric" },
    { 0 },
  };

  hf_property_install (klass, HF_FIELD (GstHfScale, settings.params.method),
                       g_param_spec_enum ("method", "Method", "How pixels are interpolated",
                                          g_enum_register_static ("GstHfScaleMethod", methods),
                                          HF_SCALE_BILINEAR, HF_PARAM_MUTABLE));
  hf_property_install (klass, HF_FIELD (GstHfScale, settings.params.antialias),
                       g_param_spec_boolean ("antialias", "Antialias",
                                             "Widen the filter by the ratio when shrinking", TRUE,
                                             HF_PARAM_MUTABLE));
  hf_property_install (klass, HF_FIELD (GstHfScale, settings.params.cubic_a),
                       g_param_spec_double ("cubic-a", "Cubic a",
                                            "Sharpness of bicubic; -0.75 is OpenCV's and PyTorch's",
                                            -1, 0, -0.5, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfScale, settings.params.coordinates),
                       g_param_spec_enum ("coordinates", "Coordinates",
                                          "How the output's pixels lie on the input's",
                                          g_enum_register_static ("GstHfCoordinates", coordinates),
                                          HF_COORDINATES_HALF_PIXEL, HF_PARAM_MUTABLE));
  hf_property_install (klass, HF_FIELD (GstHfScale, settings.add_borders),
                       g_param_spec_boolean ("add-borders", "Add borders",
                                             "Letterbox where the display aspect would change",
                                             TRUE, HF_PARAM_MUTABLE));
  hf_border_install (klass, HF_FIELD (GstHfScale, settings.params.border), HF_BORDER_REPLICATE,
                     TRUE);
  hf_border_color_install (klass, HF_FIELD (GstHfScale, settings.params.border_color));
  hf_alpha_mode_install (klass, HF_FIELD (GstHfScale, settings.params.weight_by_alpha));
}

static void
gst_hf_scale_class_init (GstHfScaleClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstHfBaseTransformClass *base_class = GST_HF_BASE_TRANSFORM_CLASS (klass);

  install_properties (G_OBJECT_CLASS (klass));
  gst_element_class_set_static_metadata (
      GST_ELEMENT_CLASS (klass), "Scale", "Filter/Converter/Video/Scaler/Colorspace",
      "Scales, letterboxes and converts video", "The gst-hipfilters authors");

  transform_class->transform_caps = gst_hf_scale_transform_caps;
  transform_class->fixate_caps = gst_hf_scale_fixate_caps;

  base_class->settings = HF_FIELD (GstHfScale, settings);
  base_class->plan = gst_hf_scale_plan;
  base_class->unplan = gst_hf_scale_unplan;
  base_class->get_mode = gst_hf_scale_get_mode;
  base_class->process = gst_hf_scale_process;
  base_class->get_geometry = gst_hf_scale_get_geometry;
}

static void
gst_hf_scale_init (GstHfScale *self)
{
}
