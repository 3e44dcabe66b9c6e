/* hipremap and cpuremap: move pixels by a map, or show a flat view through a lens.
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
#include "gst/element/numbers.h"
#include "gst/elements.h"
#include "gst/filters/properties.h"

enum {
  PROP_LOCATION = 1,
  PROP_LOCATION_Y,
  PROP_DATA,
  PROP_FRACTION_BITS,
  PROP_LENS_MODEL,
  PROP_CAMERA,
  PROP_INTRINSICS,
  PROP_DISTORTION,
  PROP_CALIBRATION_SIZE,
  PROP_XI,
  PROP_INPUT_FOV,
};

typedef struct {
  HfResampleParams resample;
  HfLook look;
  guint n_maps_adopted;
} Settings;

/* A plan, with what its positions were computed from. */
typedef struct {
  HfRemap *remap;
  double pixel_aspect;
  HfFormat in, out;
} Plan;

struct _GstHfRemap {
  GstHfBaseTransform parent;
  Settings settings;
  HfFileLoader *loader;

  HfMap *map;       /* changed by the streaming thread, under the object's lock */
  bool has_had_fov; /* likewise: the size stays free, so that a controller may take fov through 0 */
  Plan plan;        /* outlives `unplan`, since positions are costly to compute and to upload */
  Plan next;        /* for a map just adopted, until `plan` takes it */
};

G_DEFINE_ABSTRACT_TYPE (GstHfRemap, gst_hf_remap, GST_TYPE_HF_BASE_TRANSFORM)

static gpointer
load_map (const GValue *values, GError **error)
{
  g_autoptr (GArray) intrinsics = hf_doubles_from_value (&values[PROP_INTRINSICS]),
                     distortion = hf_doubles_from_value (&values[PROP_DISTORTION]),
                     size = hf_doubles_from_value (&values[PROP_CALIBRATION_SIZE]);
  HfMapSource source = {
    .location = g_value_get_string (&values[PROP_LOCATION]),
    .data = g_value_get_boxed (&values[PROP_DATA]),
    .location_y = g_value_get_string (&values[PROP_LOCATION_Y]),
    .fraction_bits = g_value_get_int (&values[PROP_FRACTION_BITS]),
    .lens_model = g_value_get_enum (&values[PROP_LENS_MODEL]),
    .camera = g_value_get_string (&values[PROP_CAMERA]),
    .intrinsics = intrinsics,
    .distortion = distortion,
    .calibration_size = size,
    .xi = g_value_get_double (&values[PROP_XI]),
    .input_fov = g_value_get_double (&values[PROP_INPUT_FOV]),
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

static double
pixel_aspect_of (const HfVideo *video)
{
  return (double) video->info.par_n / video->info.par_d;
}

static gboolean
make_plan (GstHfRemap *self, Plan *plan, const HfMap *map, const Settings *settings,
           const HfFormat *in, const HfFormat *out, double pixel_aspect, GError **error)
{
  HfRemapParams params = { settings->resample, map, settings->look, .pixel_aspect = pixel_aspect };
  g_object_get (self, "n-threads", &params.n_threads, NULL);
  HfRemap *remap = hf_remap_new (&params, in, out, error);
  if (!remap)
    return FALSE;
  clear_plan (plan);
  *plan = (Plan) { remap, pixel_aspect, *in, *out };
  return TRUE;
}

/* Takes `map`, which may be NULL. */
static void
set_map (GstHfRemap *self, HfMap *map)
{
  GST_OBJECT_LOCK (self);
  g_autoptr (HfMap) old = self->map;
  self->map = map;
  self->has_had_fov &= map != NULL;
  self->settings.n_maps_adopted++;
  GST_OBJECT_UNLOCK (self);
}

/* Under the object's lock. */
static bool
is_size_free (const GstHfRemap *self, const HfMap *map)
{
  const HfLens *lens = hf_map_get_lens (map);
  return lens && (self->has_had_fov || hf_lens_is_ideal (lens));
}

static bool
gst_hf_remap_needs_new_caps (GstHfBaseTransform *base)
{
  GstHfRemap *self = GST_HF_REMAP (base);

  GST_OBJECT_LOCK (self);
  bool is_first_fov = self->settings.look.fov > 0 && !self->has_had_fov;
  self->has_had_fov |= is_first_fov;
  GST_OBJECT_UNLOCK (self);
  return is_first_fov;
}

static GstCaps *
gst_hf_remap_transform_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                             GstCaps *filter)
{
  GstHfRemap *self = GST_HF_REMAP (transform);
  int width, height;

  GST_OBJECT_LOCK (self);
  self->has_had_fov |= self->settings.look.fov > 0;
  bool has_size = self->map && hf_map_get_size (self->map, &width, &height);
  bool keeps_size = self->map && !has_size && !is_size_free (self, self->map);
  GST_OBJECT_UNLOCK (self);

  if (keeps_size)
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
    bool is_free = is_size_free (self, map);
    GST_OBJECT_UNLOCK (self);
    if ((!is_free && !check_size_downstream (self, out.width, out.height, error)) ||
        !make_plan (self, &self->next, map, &settings, &in.format, &out, pixel_aspect_of (&in),
                    error))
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
  if (!plan->remap || plan->pixel_aspect != pixel_aspect_of (out) ||
      !hf_format_equal (&plan->in, &in->format) || !hf_format_equal (&plan->out, &out->format))
    return make_plan (self, plan, self->map, settings, &in->format, &out->format,
                      pixel_aspect_of (out), error);

  hf_remap_set_resample_params (plan->remap, &settings->resample);
  return hf_remap_set_look (plan->remap, &settings->look, error);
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
  geometry->border = hf_remap_get_border (geometry->map);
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
    { HF_LENS_PINHOLE, "Pinhole, with 4 to 14 coefficients", "pinhole" },
    { HF_LENS_FISHEYE, "Fisheye (equidistant), with 4 coefficients", "fisheye" },
    { HF_LENS_OMNIDIRECTIONAL, "Mei's, with xi and a pinhole's coefficients", "omnidirectional" },
    { HF_LENS_EQUIRECTANGULAR, "A 360 degree panorama, which needs no file", "equirectangular" },
    { 0 },
  };

  hf_file_loader_install (
      klass, PROP_LOCATION,
      g_param_spec_string ("location", "Location",
                           "A map (.npy), the x half of a pair (.npy or PGM), or a camera "
                           "calibration; setting it unsets data",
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
install_lens_properties (GObjectClass *klass)
{
  hf_file_loader_install (
      klass, PROP_CAMERA,
      g_param_spec_string ("camera", "Camera",
                           "Which of a file's cameras, by name or by number from 0", NULL,
                           HF_PARAM_MUTABLE));
  hf_file_loader_install (
      klass, PROP_INTRINSICS,
      hf_param_spec_numbers ("intrinsics", "Intrinsics", "In place of a file: <fx,fy,cx,cy>"));
  hf_file_loader_install (
      klass, PROP_DISTORTION,
      hf_param_spec_numbers ("distortion", "Distortion",
                             "With intrinsics: the coefficients, in OpenCV's order"));
  hf_file_loader_install (
      klass, PROP_CALIBRATION_SIZE,
      hf_param_spec_numbers (
          "calibration-size", "Calibration size",
          "The <width,height> of the pictures that the calibration was made on"));
  hf_file_loader_install (
      klass, PROP_XI,
      g_param_spec_double ("xi", "Xi",
                           "With intrinsics: the mirror's parameter of an omnidirectional lens", 0,
                           100, 0, HF_PARAM_MUTABLE));
  hf_file_loader_install (
      klass, PROP_INPUT_FOV,
      g_param_spec_double (
          "input-fov", "Input field of view",
          "In place of a file: the degrees of a centred fisheye circle as wide as the shorter side",
          0, 360, 0, HF_PARAM_MUTABLE));
}

static GParamSpec *
angle_spec (const char *name, const char *nick, const char *blurb)
{
  return g_param_spec_double (name, nick, blurb, -G_MAXFLOAT, G_MAXFLOAT, 0, HF_PARAM_CONTROLLABLE);
}

static void
install_look_properties (GObjectClass *klass)
{
  hf_property_install (
      klass, HF_FIELD (GstHfRemap, settings.look.zoom),
      g_param_spec_double ("zoom", "Zoom",
                           "With a lens: less than 1 shows more of the field of view", 0.001, 1000,
                           1, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfRemap, settings.look.yaw),
                       angle_spec ("yaw", "Yaw", "Degrees that the view turns right"));
  hf_property_install (klass, HF_FIELD (GstHfRemap, settings.look.pitch),
                       angle_spec ("pitch", "Pitch", "Degrees that the view then turns up"));
  hf_property_install (klass, HF_FIELD (GstHfRemap, settings.look.roll),
                       angle_spec ("roll", "Roll", "Degrees that the view then turns clockwise"));
  hf_property_install (
      klass, HF_FIELD (GstHfRemap, settings.look.fov),
      g_param_spec_double ("fov", "Field of view",
                           "The view's degrees across; 0 keeps the calibration's, or else is 90", 0,
                           179, 0, HF_PARAM_CONTROLLABLE));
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
  install_lens_properties (object_class);
  install_look_properties (object_class);

  element_class->change_state = gst_hf_remap_change_state;
  gst_element_class_set_static_metadata (
      element_class, "Remap", "Filter/Effect/Video",
      "Moves pixels by a map, or shows a flat view through a lens", "The gst-hipfilters authors");

  transform_class->transform_caps = gst_hf_remap_transform_caps;
  transform_class->submit_input_buffer = gst_hf_remap_submit_input_buffer;

  base_class->settings = HF_FIELD (GstHfRemap, settings);
  base_class->fallible = HF_FIELD (GstHfRemap, settings.look);
  base_class->needs_new_caps = gst_hf_remap_needs_new_caps;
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
