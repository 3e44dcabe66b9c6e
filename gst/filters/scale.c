/* hipresize (also named hipscale) and cpuscale: crop, turn, scale, letterbox and convert in one
 * step.
 *
 * |[
 * gst-launch-1.0 filesrc location=in.mkv ! decodebin ! hipresize ! \
 *   video/x-raw,format=RGB,width=640,height=640,pixel-aspect-ratio=1/1 ! fakesink
 * ]| */
#include "gst/element/fixate.h"
#include "gst/elements.h"
#include "gst/filters/properties.h"
#include "gst/filters/scale-caps.h"

typedef struct {
  HfScaleParams params; /* but for what `framing` and the frame decide */
  HfFraming framing;
} Settings;

struct _GstHfScale {
  GstHfBaseTransform parent;
  Settings settings;

  /* What the output's caps were last chosen from. */
  GstCaps *from, *allowed;
  HfFraming negotiated;

  GstEvent *orientation;  /* the stream's last tag event that gave one */
  bool reset_orientation; /* in what downstream last saw of it */

  HfScale *plan; /* outlasts a change of settings */
  HfFormat in, out;
  HfScaleParams params;
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstHfScale, gst_hf_scale, GST_TYPE_HF_BASE_TRANSFORM,
                                  G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))

#define PARENT_CLASS GST_BASE_TRANSFORM_CLASS (gst_hf_scale_parent_class)

static HfFraming
get_framing (GstHfScale *self)
{
  GST_OBJECT_LOCK (self);
  HfFraming framing = self->settings.framing;
  GST_OBJECT_UNLOCK (self);
  return framing;
}

static GstCaps *
gst_hf_scale_transform_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                             GstCaps *filter)
{
  HfFraming framing = get_framing (GST_HF_SCALE (transform));
  return hf_scale_caps_transform (&framing, direction, caps);
}

static GstCaps *
gst_hf_scale_fixate_caps (GstBaseTransform *transform, GstPadDirection direction, GstCaps *caps,
                          GstCaps *allowed)
{
  GstHfScale *self = GST_HF_SCALE (transform);

  self->negotiated = get_framing (self);
  gst_caps_replace (&self->from, caps);
  gst_caps_take (&self->allowed, hf_fixate_format (gst_caps_get_structure (caps, 0), allowed));
  return hf_scale_caps_fixate (&self->negotiated, caps, gst_caps_copy (self->allowed));
}

/* Downstream is asked again only if its last answer would now give other caps. */
static bool
gst_hf_scale_needs_new_caps (GstHfBaseTransform *base)
{
  GstHfScale *self = GST_HF_SCALE (base);
  HfFraming before = self->negotiated, now = self->negotiated = get_framing (self);
  HfPoint old_size = hf_framing_get_size (&before, HF_MAX_SIZE, HF_MAX_SIZE);
  HfPoint size = hf_framing_get_size (&now, HF_MAX_SIZE, HF_MAX_SIZE);
  HfTurn old_turn = hf_framing_get_turn (&before), turn = hf_framing_get_turn (&now);

  if (turn.transposes != old_turn.transposes ||
      hf_turn_keeps_fields (turn) != hf_turn_keeps_fields (old_turn))
    return true;
  if (!self->from ||
      (size.x == old_size.x && size.y == old_size.y && now.sizing_policy == before.sizing_policy))
    return false;

  g_autoptr (GstCaps) wanted =
      hf_scale_caps_fixate (&now, self->from, gst_caps_copy (self->allowed));
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (GST_BASE_TRANSFORM_SRC_PAD (self));
  return !current || !gst_structure_can_intersect (gst_caps_get_structure (wanted, 0),
                                                   gst_caps_get_structure (current, 0));
}

static bool
obeys_orientation (GstHfScale *self)
{
  return get_framing (self).direction == GST_VIDEO_ORIENTATION_AUTO;
}

/* Downstream must turn the picture exactly when we do not. */
static gboolean
send_orientation (GstHfScale *self)
{
  GstBaseTransform *transform = GST_BASE_TRANSFORM (self);
  GstTagList *tags;

  self->reset_orientation = obeys_orientation (self);
  if (!self->reset_orientation)
    return PARENT_CLASS->sink_event (transform, gst_event_ref (self->orientation));
  gst_event_parse_tag (self->orientation, &tags);
  tags = gst_tag_list_copy (tags);
  gst_tag_list_add (tags, GST_TAG_MERGE_REPLACE, GST_TAG_IMAGE_ORIENTATION, "rotate-0", NULL);
  return PARENT_CLASS->sink_event (transform, gst_event_new_tag (tags));
}

static gboolean
gst_hf_scale_sink_event (GstBaseTransform *transform, GstEvent *event)
{
  GstHfScale *self = GST_HF_SCALE (transform);
  GstVideoOrientationMethod direction = GST_VIDEO_ORIENTATION_IDENTITY;
  GstTagList *tags = NULL;

  if (GST_EVENT_TYPE (event) == GST_EVENT_TAG)
    gst_event_parse_tag (event, &tags);
  if (tags ? !gst_video_orientation_from_tag (tags, &direction)
           : GST_EVENT_TYPE (event) != GST_EVENT_STREAM_START)
    return PARENT_CLASS->sink_event (transform, event);

  GST_OBJECT_LOCK (self);
  self->settings.framing.tagged_direction = direction;
  GST_OBJECT_UNLOCK (self);
  gst_event_take (&self->orientation, tags ? event : NULL);
  return tags ? send_orientation (self) : PARENT_CLASS->sink_event (transform, event);
}

/* `video-direction` may have gone to or from `auto` since the tag passed. */
static GstFlowReturn
gst_hf_scale_submit_input_buffer (GstBaseTransform *transform, gboolean is_discont,
                                  GstBuffer *input)
{
  GstHfScale *self = GST_HF_SCALE (transform);
  GstFlowReturn flow = PARENT_CLASS->submit_input_buffer (transform, is_discont, input);

  if (self->orientation && obeys_orientation (self) != self->reset_orientation)
    send_orientation (self);
  return flow;
}

static HfScan
choose_scan (const HfVideo *in, const HfVideo *out, HfTurn turn)
{
  if (in->first_field == HF_FIELD_BOTH)
    return HF_SCAN_FRAME;
  if (GST_VIDEO_INFO_IS_INTERLACED (&out->info) && out->info.height >= 4 &&
      hf_turn_keeps_fields (turn))
    return HF_SCAN_FIELDS;
  return in->first_field == HF_FIELD_TOP ? HF_SCAN_TOP_FIELD : HF_SCAN_BOTTOM_FIELD;
}

static gboolean
gst_hf_scale_plan (GstHfBaseTransform *base, gconstpointer snapshot, const HfVideo *in,
                   const HfVideo *out, GError **error)
{
  GstHfScale *self = GST_HF_SCALE (base);
  const Settings *settings = snapshot;

  self->params = settings->params;
  self->params.scan = choose_scan (in, out, hf_framing_get_turn (&settings->framing));
  if (!hf_framing_apply (&settings->framing, in, out, &self->params, error))
    return FALSE;
  if (self->plan && hf_format_equal_in_light (&self->in, &in->format) &&
      hf_format_equal_in_light (&self->out, &out->format)) {
    hf_scale_set_params (self->plan, &self->params);
    return TRUE;
  }
  g_clear_pointer (&self->plan, hf_scale_free);
  self->in = in->format;
  self->out = out->format;
  self->plan = hf_scale_new (&self->params, &self->in, &self->out);
  return TRUE;
}

static gboolean
gst_hf_scale_stop (GstBaseTransform *transform)
{
  GstHfScale *self = GST_HF_SCALE (transform);

  g_clear_pointer (&self->plan, hf_scale_free);
  gst_clear_event (&self->orientation);
  gst_clear_caps (&self->from);
  gst_clear_caps (&self->allowed);
  return PARENT_CLASS->stop (transform);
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
  const HfScaleParams *params = &GST_HF_SCALE (base)->params;

  geometry->source = hf_window_get_pixels (params->window);
  geometry->picture = params->picture;
  geometry->border = params->border;
  geometry->to_input = hf_scale_get_matrix (params, HF_COORDINATES_HALF_PIXEL);
  geometry->to_samples = params->method == HF_SCALE_AREA
                             ? geometry->to_input
                             : hf_scale_get_matrix (params, params->coordinates);
}

static void
install_properties (GObjectClass *klass)
{
  static const GEnumValue dithers[] = {
    { FALSE, "To the nearest", "none" },
    { TRUE, "In an ordered pattern that hides banding", "bayer" },
    { 0 },
  };
  static const GEnumValue coordinates[] = {
    { HF_COORDINATES_HALF_PIXEL, "The pictures' edges meet", "half-pixel" },
    { HF_COORDINATES_ALIGN_CORNERS, "The corner pixels' centres meet", "align-corners" },
    { HF_COORDINATES_ASYMMETRIC, "The first pixels' centres meet", "asymmetric" },
    { 0 },
  };

  hf_scale_method_install (klass, HF_FIELD (GstHfScale, settings.params.method),
                           HF_FIELD (GstHfScale, settings.params.antialias));
  hf_property_install (klass, HF_FIELD (GstHfScale, settings.params.cubic_a),
                       g_param_spec_double ("cubic-a", "Cubic a",
                                            "Sharpness of bicubic; -0.75 is OpenCV's and PyTorch's",
                                            -1, 0, -0.5, HF_PARAM_CONTROLLABLE));
  hf_property_install (klass, HF_FIELD (GstHfScale, settings.params.coordinates),
                       g_param_spec_enum ("coordinates", "Coordinates",
                                          "How the output's pixels lie on the input's",
                                          g_enum_register_static ("GstHfCoordinates", coordinates),
                                          HF_COORDINATES_HALF_PIXEL, HF_PARAM_MUTABLE));
  hf_property_install (
      klass, HF_FIELD (GstHfScale, settings.params.dither),
      g_param_spec_enum ("dither", "Dither", "How levels are rounded when the depth falls",
                         g_enum_register_static ("GstHfDither", dithers), FALSE, HF_PARAM_MUTABLE));
  hf_framing_install (klass, HF_FIELD (GstHfScale, settings.framing));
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
      "Crops, turns, scales, letterboxes and converts video", "The gst-hipfilters authors");

  transform_class->transform_caps = gst_hf_scale_transform_caps;
  transform_class->fixate_caps = gst_hf_scale_fixate_caps;
  transform_class->sink_event = gst_hf_scale_sink_event;
  transform_class->submit_input_buffer = gst_hf_scale_submit_input_buffer;
  transform_class->stop = gst_hf_scale_stop;

  gst_hf_base_transform_class_set_video (base_class, HF_SCALER_FORMATS, HF_ANY_SCAN);
  base_class->settings = HF_FIELD (GstHfScale, settings);
  base_class->needs_new_caps = gst_hf_scale_needs_new_caps;
  base_class->overlays = HF_OVERLAYS_PASS_ON;
  base_class->plan = gst_hf_scale_plan;
  base_class->get_mode = gst_hf_scale_get_mode;
  base_class->process = gst_hf_scale_process;
  base_class->get_geometry = gst_hf_scale_get_geometry;
}

static void
gst_hf_scale_init (GstHfScale *self)
{
}
