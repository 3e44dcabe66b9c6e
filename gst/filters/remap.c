/* hipremap and cpuremap: move pixels by a map, or undo a lens's distortion by its calibration.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! hipremap location=camera.yaml ! \
 *   videoconvert ! autovideosink
 * ]|
 *
 * While playing, a map is read by the thread that names it, and adopted by the streaming thread
 * before it negotiates for the next frame. So caps, plan and map always agree. */
#include "common/remap.h"
#include "gst/element/file-loader.h"
#include "gst/element/fixate.h"
#include "gst/element/message.h"
#include "gst/elements.h"
#include "gst/filters/properties.h"

enum {
  PROP_LOCATION = 1,
  PROP_LOCATION_Y,
  PROP_DATA,
  PROP_FRACTION_BITS,
  PROP_LENS_MODEL,
};

typedef struct {
  HfResampleParams resample;
  double zoom;
  guint n_maps_adopted;
} Settings;

/* A plan, with what its positions were computed from. */
typedef struct {
  HfRemap *remap;
  double zoom;
  HfFormat in, out;
} Plan;

struct _GstHfRemap {
  GstHfBaseTransform parent;
  Settings settings;
  HfFileLoader *loader;

  HfMap *map; /* changed by the streaming thread, under the object's lock */
  Plan plan;  /* outlives `unplan`, since positions are costly to compute and to upload */
  Plan next;  /* for a map just adopted, until `plan` takes it */
};

G_DEFINE_ABSTRACT_TYPE (GstHfRemap, gst_hf_remap, GST_TYPE_HF_BASE_TRANSFORM)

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

static void
clear_plan (Plan *plan)
{
  g_clear_pointer (&plan->remap, hf_remap_free);
}

static gboolean
make_plan (GstHfRemap *self, Plan *plan, const HfMap *map, const Settings *settings,
           const HfFormat *in, const HfFormat *out, GError **error)
{
  HfRemapParams params = { .resample = settings->resample, .map = map, .zoom = settings->zoom };
  g_object_get (self, "n-threads", &params.n_threads, NULL);
  HfRemap *remap = hf_remap_new (&params, in, out, error);
  if (!remap)
    return FALSE;
  clear_plan (plan);
  *plan = (Plan) { remap, settings->zoom, *in, *out };
  return TRUE;
}

/* Takes `map`, which may be NULL. */
static void
set_map (GstHfRemap *self, HfMap *map)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (HfMap) old = self->map;
  self->map = map;
  self->settings.n_maps_adopted++;
  GST_OBJECT_UNLOCK (self);
}

static GstCaps *
gst_hf_remap_transform_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                             GstCaps *filter)
{
  GstHfRemap *self = GST_HF_REMAP (transform);
  int width, height;

  GST_OBJECT_LOCK (self);
  bool has_map = self->map != NULL;
  bool has_size = has_map && hf_map_get_size (self->map, &width, &height);
  GST_OBJECT_UNLOCK (self);

  if (has_map && !has_size)
    return gst_caps_ref (caps);
  GstCaps *result = hf_caps_with_any_size (caps, direction);
  if (has_size && direction == GST_PAD_SINK)
    gst_caps_set_simple (result, "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL);
  return result;
}

static gboolean
check_size_downstream (GstHfRemap *self, int width, int height, GError **error)
{
  g_autoptr (GstCaps) size = gst_caps_new_simple ("video/x-raw", "width", G_TYPE_INT, width,
                                                  "height", G_TYPE_INT, height, NULL);
  gst_caps_set_features_simple (size, gst_caps_features_new_any ());
  g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (GST_BASE_TRANSFORM_SRC_PAD (self), NULL);
  /* A peer that takes nothing at all is not the map's fault. */
  if (gst_caps_is_empty (allowed) || gst_caps_can_intersect (allowed, size))
    return TRUE;

  g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
               "The map gives frames of %dx%d, which the next element does not take. Set location "
               "to a map of a size that it takes, or put hipresize between the two.",
               width, height);
  return FALSE;
}

/* Adopts the map if it works with the frames that are coming in. */
static gboolean
adopt_map (GstHfRemap *self, HfMap *map, GError **error)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_BASE_TRANSFORM_SINK_PAD (self));
  HfVideo in;
  if (caps) {
    if (!hf_video_from_caps (&in, caps, error))
      return FALSE;
    HfFormat out = in.format;
    hf_map_get_size (map, &out.width, &out.height);

    GST_OBJECT_LOCK (self);
    Settings settings = self->settings;
    GST_OBJECT_UNLOCK (self);
    if (!check_size_downstream (self, out.width, out.height, error) ||
        !make_plan (self, &self->next, map, &settings, &in.format, &out, error))
      return FALSE;
  }
  set_map (self, hf_map_ref (map));
  gst_base_transform_reconfigure_src (GST_BASE_TRANSFORM (self));
  return TRUE;
}

static GstFlowReturn
gst_hf_remap_submit_input_buffer (GstBaseTransform *transform, gboolean is_discont,
                                  GstBuffer *input)
{
  GstHfRemap *self = GST_HF_REMAP (transform);
  g_autoptr (HfMap) map = NULL;
  g_autoptr (GError) error = NULL;

  if (hf_file_loader_take (self->loader, (gpointer *) &map, NULL) &&
      !adopt_map (self, map, &error)) {
    g_prefix_error_literal (&error, "Keeping the old map: ");
    hf_post_warning (GST_ELEMENT (self), error);
  }
  return GST_BASE_TRANSFORM_CLASS (gst_hf_remap_parent_class)
      ->submit_input_buffer (transform, is_discont, input);
}

static gboolean
gst_hf_remap_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                   const HfVideo *out, GError **error)
{
  GstHfRemap *self = GST_HF_REMAP (base);
  const Settings *settings = snapshot;
  Plan *plan = &self->plan;

  if (self->next.remap) {
    clear_plan (plan);
    *plan = self->next;
    self->next.remap = NULL;
  }
  if (!plan->remap || plan->zoom != settings->zoom || !hf_format_equal (&plan->in, &in->format) ||
      !hf_format_equal (&plan->out, &out->format))
    return make_plan (self, plan, self->map, settings, &in->format, &out->format, error);

  hf_remap_set_resample_params (plan->remap, &settings->resample);
  return TRUE;
}

static HfTransformMode
gst_hf_remap_get_mode (GstHfBaseTransform *base, GstBuffer *input)
{
  return hf_remap_is_identity (GST_HF_REMAP (base)->plan.remap) ? HF_TRANSFORM_PASS
                                                                : HF_TRANSFORM_TO_NEW;
}

static gboolean
gst_hf_remap_process (GstHfBaseTransform *base, const HfTransformFrame *frame, GError **error)
{
  hf_remap_add_passes (GST_HF_REMAP (base)->plan.remap, frame->passes, &frame->src, &frame->dst);
  return hf_passes_run (frame->passes, error);
}

static void
gst_hf_remap_get_geometry (GstHfBaseTransform *base, gconstpointer snapshot, HfGeometry *geometry)
{
  geometry->map = GST_HF_REMAP (base)->plan.remap;
  geometry->border = ((const Settings *) snapshot)->resample.border;
}

/* The size is checked here because negotiation would fail without saying why. */
static gboolean
load_first_map (GstHfRemap *self)
{
  g_autoptr (GError) error = NULL;
  gpointer map;
  int width, height;

  hf_file_loader_start (self->loader);
  hf_file_loader_take (self->loader, &map, &error);
  set_map (self, map);
  if (map && hf_map_get_size (map, &width, &height))
    check_size_downstream (self, width, height, &error);
  if (error)
    hf_post_error (GST_ELEMENT (self), error);
  return error == NULL;
}

static GstStateChangeReturn
gst_hf_remap_change_state (GstElement *element, GstStateChange transition)
{
  GstHfRemap *self = GST_HF_REMAP (element);
  bool is_starting = transition == GST_STATE_CHANGE_READY_TO_PAUSED;
  GstStateChangeReturn result = GST_STATE_CHANGE_FAILURE;

  if (!is_starting || load_first_map (self))
    result = GST_ELEMENT_CLASS (gst_hf_remap_parent_class)->change_state (element, transition);

  if (transition == GST_STATE_CHANGE_PAUSED_TO_READY ||
      (is_starting && result == GST_STATE_CHANGE_FAILURE)) {
    hf_file_loader_stop (self->loader);
    set_map (self, NULL);
    clear_plan (&self->plan);
    clear_plan (&self->next);
  }
  return result;
}

static void
install_map_properties (GObjectClass *klass)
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

static void
gst_hf_remap_class_init (GstHfRemapClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstBaseTransformClass *transform_class = GST_BASE_TRANSFORM_CLASS (klass);
  GstHfBaseTransformClass *base_class = GST_HF_BASE_TRANSFORM_CLASS (klass);

  install_map_properties (object_class);
  hf_resample_install_properties (object_class, HF_FIELD (GstHfRemap, settings.resample));
  hf_property_install (object_class, HF_FIELD (GstHfRemap, settings.zoom),
                       g_param_spec_double ("zoom", "Zoom",
                                            "With a calibration: less than 1 shows more of the "
                                            "field of view",
                                            0.001, 1000, 1, HF_PARAM_CONTROLLABLE));

  element_class->change_state = gst_hf_remap_change_state;
  gst_element_class_set_static_metadata (element_class, "Remap", "Filter/Effect/Video",
                                         "Moves pixels by a map, or undistorts by a calibration",
                                         "The gst-hipfilters authors");

  transform_class->transform_caps = gst_hf_remap_transform_caps;
  transform_class->submit_input_buffer = gst_hf_remap_submit_input_buffer;

  base_class->settings = HF_FIELD (GstHfRemap, settings);
  base_class->plan = gst_hf_remap_plan;
  base_class->get_mode = gst_hf_remap_get_mode;
  base_class->process = gst_hf_remap_process;
  base_class->get_geometry = gst_hf_remap_get_geometry;
}

static void
gst_hf_remap_init (GstHfRemap *self)
{
  static const HfFileLoaderFuncs funcs = { "map", load_map, (GDestroyNotify) hf_map_unref,
                                           unset_other_source };
  self->loader = hf_file_loader_new (GST_ELEMENT (self), &funcs);
}
