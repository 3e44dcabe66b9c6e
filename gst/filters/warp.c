/* hipwarp and cpuwarp: affine and perspective warps.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! hipwarp rotation=15 zoom=1.2 ! \
 *   videoconvert ! autovideosink
 * ]| */
#include "common/warp.h"
#include "gst/element/fixate.h"
#include "gst/elements.h"
#include "gst/filters/properties.h"

typedef struct {
  HfWarpParams params; /* but for what the lists hold */
  struct {
    HfNumbers matrix, corners, output_corners, source_rect;
  } lists;
} Settings;

struct _GstHfWarp {
  GstHfBaseTransform parent;
  Settings settings;

  HfWarp *plan;
  HfRect source_rect; /* empty for the whole frame */
};

G_DEFINE_ABSTRACT_TYPE (GstHfWarp, gst_hf_warp, GST_TYPE_HF_BASE_TRANSFORM)

static GstCaps *
gst_hf_warp_transform_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                            GstCaps *filter)
{
  return hf_caps_with_any_size (caps, direction);
}

static gboolean
read_geometry (const Settings *settings, HfWarpParams *params, GError **error)
{
  const HfNumbers *in = &settings->lists.corners, *out = &settings->lists.output_corners;
  const HfNumbers *corners = out->count > 0 ? out : in;

  if (in->count > 0 && out->count > 0) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_SETTINGS,
                         "corners and output-corners are both set. Unset one of them, as <>.");
    return FALSE;
  }
  params->has_corners = corners->count > 0;
  params->corners_are_output = corners == out;
  if (!params->has_corners)
    return hf_numbers_to_matrix (&settings->lists.matrix, "matrix", &params->matrix, error);

  if (!hf_numbers_check (corners, corners == out ? "output-corners" : "corners", 8,
                         "x and y of four points, clockwise from the top left", error))
    return FALSE;
  for (int i = 0; i < 4; i++)
    params->corners[i] = (HfPoint) { corners->values[2 * i], corners->values[2 * i + 1] };
  params->matrix = HF_MATRIX_IDENTITY;
  return TRUE;
}

static gboolean
gst_hf_warp_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                  const HfVideo *out, GError **error)
{
  GstHfWarp *self = GST_HF_WARP (base);
  const Settings *settings = snapshot;
  HfWarpParams params = settings->params;

  if (!read_geometry (settings, &params, error) ||
      !hf_numbers_to_rect (&settings->lists.source_rect, "source-rect", &params.source_rect, error))
    return FALSE;

  params.pixel_aspect = (double) out->info.par_n / out->info.par_d;
  self->source_rect = params.source_rect;
  self->plan = hf_warp_new (&params, &in->format, &out->format, error);
  return self->plan != NULL;
}

static void
gst_hf_warp_unplan (GstHfBaseTransform *base)
{
  g_clear_pointer (&GST_HF_WARP (base)->plan, hf_warp_free);
}

static HfTransformMode
gst_hf_warp_get_mode (GstHfBaseTransform *base, GstBuffer *input)
{
  return hf_warp_is_identity (GST_HF_WARP (base)->plan) ? HF_TRANSFORM_PASS : HF_TRANSFORM_TO_NEW;
}

static gboolean
gst_hf_warp_process (GstHfBaseTransform *base, const HfTransformFrame *frame, GError **error)
{
  hf_warp_add_passes (GST_HF_WARP (base)->plan, frame->passes, &frame->src, &frame->dst);
  return hf_passes_run (frame->passes, error);
}

static void
gst_hf_warp_get_geometry (GstHfBaseTransform *base, gconstpointer snapshot, HfGeometry *geometry)
{
  GstHfWarp *self = GST_HF_WARP (base);

  geometry->to_input = geometry->to_samples = hf_warp_get_matrix (self->plan);
  geometry->border = ((const Settings *) snapshot)->params.resample.border;
  if (!hf_rect_is_empty (self->source_rect))
    geometry->source = hf_rect_intersect (self->source_rect, geometry->source);
}

static GParamSpec *
translation_spec_new (const char *name, const char *nick)
{
  return g_param_spec_double (name, nick,
                              "Output pixels by which the result moves, after rotation and zoom",
                              -1e6, 1e6, 0, HF_PARAM_CONTROLLABLE);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue directions[] = {
    { FALSE, "From an output pixel to its place in the input", "output-to-input" },
    { TRUE, "From an input pixel to its place in the output", "input-to-output" },
    { 0 },
  };

  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.lists.matrix),
                       hf_param_spec_numbers ("matrix", "Matrix",
                                              "6 or 9 numbers, row by row, as <1,0,10.5,0,1,0>; "
                                              "unset is the identity"));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.params.input_to_output),
                       g_param_spec_enum ("direction", "Direction", "Which way the matrix maps",
                                          g_enum_register_static ("GstHfWarpDirection", directions),
                                          FALSE, HF_PARAM_MUTABLE));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.params.rotation),
                       g_param_spec_double ("rotation", "Rotation",
                                            "Degrees clockwise about the output's centre",
                                            -G_MAXDOUBLE, G_MAXDOUBLE, 0, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.params.zoom),
                       g_param_spec_double ("zoom", "Zoom", "Enlargement about the output's centre",
                                            0.001, 1000, 1, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.params.translation.x),
                       translation_spec_new ("translation-x", "Translation to the right"));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.params.translation.y),
                       translation_spec_new ("translation-y", "Translation downwards"));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.lists.corners),
                       hf_param_spec_numbers ("corners", "Corners",
                                              "In place of the matrix: x and y of the 4 input "
                                              "points that land on the output's corner pixels, "
                                              "clockwise from the top left"));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.lists.output_corners),
                       hf_param_spec_numbers ("output-corners", "Output corners",
                                              "In place of the matrix: x and y of the 4 output "
                                              "points that the input's corner pixels land on, "
                                              "clockwise from the top left"));
  hf_property_install (klass, HF_FIELD (GstHfWarp, settings.lists.source_rect),
                       hf_param_spec_numbers ("source-rect", "Source rectangle",
                                              "x, y, width and height of the input's valid part; "
                                              "unset is the whole frame"));
  hf_resample_install_properties (klass, HF_FIELD (GstHfWarp, settings.params.resample));
}

static void
gst_hf_warp_class_init (GstHfWarpClass *klass)
{
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstHfBaseTransformClass *base_class = GST_HF_BASE_TRANSFORM_CLASS (klass);

  install_properties (G_OBJECT_CLASS (klass));
  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass), "Warp", "Filter/Effect/Video",
                                         "Applies an affine or perspective transform to video",
                                         "The gst-hipfilters authors");

  transform_class->transform_caps = gst_hf_warp_transform_caps;

  base_class->settings = HF_FIELD (GstHfWarp, settings);
  base_class->fallible = HF_FIELD (GstHfWarp, settings.lists);
  base_class->plan = gst_hf_warp_plan;
  base_class->unplan = gst_hf_warp_unplan;
  base_class->get_mode = gst_hf_warp_get_mode;
  base_class->process = gst_hf_warp_process;
  base_class->get_geometry = gst_hf_warp_get_geometry;
}

static void
gst_hf_warp_init (GstHfWarp *self)
{
}
