/* hiplayermux: attaches streams of pictures, and the crops that come back from hipfacecrop's
 * branch, to frames as layers for hipcomposite. It touches no pixel.
 *
 * |[
 * gst-launch-1.0 hiplayermux name=m layer_0::xpos=40 layer_0::feather=0.3 ! hipcomposite ! \
 *   videoconvert ! autovideosink  filesrc location=in.mkv ! decodebin ! m.sink \
 *   videotestsrc pattern=ball ! video/x-raw,format=RGBA ! m.layer_0
 * ]|
 *
 * GstAggregator queues only the frames; side-pad.h says why the other pads have their own queues.
 */
#include "gst/element/pad-proxy.h"
#include "gst/element/refusal.h"
#include "gst/element/video.h"
#include "gst/elements.h"
#include "gst/interop/memory-types.h"
#include "gst/mux/collector.h"
#include "gst/mux/link-check.h"

#define DEFAULT_CROP_TIMEOUT (10 * GST_SECOND)

struct _GstHfLayerMux {
  GstAggregator parent;
  GstAggregatorPad *frames;
  HfMuxLock *lock;
  HfCollector *collector;
  GstClockTime crop_timeout; /* under the object's lock */
  GstClockID link_check;     /* from start to stop, if `frames` began unlinked */

  /* For the output thread. */
  HfTimeline timeline;
  gboolean segment_due;
};

G_DEFINE_ABSTRACT_TYPE_WITH_CODE (GstHfLayerMux, gst_hf_layer_mux, GST_TYPE_AGGREGATOR,
                                  G_IMPLEMENT_INTERFACE (GST_TYPE_CHILD_PROXY, hf_pad_proxy_init))

#define PARENT_CLASS GST_AGGREGATOR_CLASS (gst_hf_layer_mux_parent_class)

static GTimeSpan
get_crop_timeout (GstHfLayerMux *self)
{
  GST_OBJECT_LOCK (self);
  GTimeSpan timeout = GST_TIME_AS_USECONDS (self->crop_timeout);
  GST_OBJECT_UNLOCK (self);
  return timeout;
}

static HfFrameTiming
time_frame (GstHfLayerMux *self, GstBuffer *frame)
{
  GstClockTime pts = GST_BUFFER_PTS (frame);
  HfFrameTiming timing = {
    .time = hf_timeline_place (&self->timeline, pts, GST_BUFFER_DURATION (frame)),
    .stream_time = gst_segment_to_stream_time (&self->timeline.segment, GST_FORMAT_TIME, pts),
    .latency = gst_aggregator_get_latency (GST_AGGREGATOR (self)),
  };
  timing.is_clipped =
      GST_CLOCK_TIME_IS_VALID (pts) && !gst_segment_clip (&self->timeline.segment, GST_FORMAT_TIME,
                                                          pts, self->timeline.next, NULL, NULL);
  if (GST_CLOCK_TIME_IS_VALID (timing.stream_time))
    gst_object_sync_values (GST_OBJECT (self), timing.stream_time);
  timing.crop_timeout = get_crop_timeout (self);
  return timing;
}

/* Sends a pending segment first, since GstAggregator does so only ahead of a buffer. */
static void
push_event (GstHfLayerMux *self, GstEvent *event)
{
  GstPad *src = GST_AGGREGATOR_SRC_PAD (self);
  if (!gst_pad_has_current_caps (src)) {
    gst_event_unref (event);
    return;
  }
  if (self->segment_due)
    gst_pad_push_event (src, gst_event_new_segment (&self->timeline.segment));
  self->segment_due = FALSE;
  gst_pad_push_event (src, event);
}

static GstFlowReturn
push_frame (GstHfLayerMux *self, GstBuffer *frame)
{
  GstClockTime pts = GST_BUFFER_PTS (frame), duration = GST_BUFFER_DURATION (frame);
  if (hf_buffer_is_gap (frame) && GST_CLOCK_TIME_IS_VALID (pts)) {
    gst_buffer_unref (frame);
    push_event (self, gst_event_new_gap (pts, duration));
    return GST_FLOW_OK;
  }
  self->segment_due = FALSE;
  gst_aggregator_selected_samples (GST_AGGREGATOR (self), pts, GST_BUFFER_DTS (frame), duration,
                                   NULL);
  return gst_aggregator_finish_buffer (GST_AGGREGATOR (self), frame);
}

static GstFlowReturn
gst_hf_layer_mux_aggregate (GstAggregator *aggregator, gboolean timeout)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (aggregator);
  GstBuffer *frame = gst_aggregator_pad_pop_buffer (self->frames);
  GstFlowReturn flow = GST_FLOW_OK;

  if (frame) {
    HfFrameTiming timing = time_frame (self, frame);
    hf_mux_lock_expect_frame (self->lock, HF_FOR_EVER);
    if (hf_collector_collect (self->collector, &frame, &timing))
      flow = push_frame (self, frame);
    else
      gst_buffer_unref (frame);
    hf_mux_lock_expect_frame (self->lock,
                              GST_CLOCK_TIME_IS_VALID (timing.latency)
                                  ? (GTimeSpan) GST_TIME_AS_USECONDS (timing.latency) + HF_GRACE
                                  : timing.crop_timeout);
  } else if (gst_aggregator_pad_is_eos (self->frames)) {
    flow = GST_FLOW_EOS;
  }

  if (flow != GST_FLOW_OK && flow != GST_FLOW_FLUSHING)
    HF_MUX_LOCK_SET (self->lock, flow, flow);
  return flow;
}

static void
resume_waiting (GstHfLayerMux *self)
{
  hf_timeline_rewind (&self->timeline);
  HF_MUX_LOCK_SET (self->lock, flow, GST_FLOW_OK);
  HF_MUX_LOCK_SET (self->lock, interrupted, FALSE);
  hf_mux_lock_expect_frame (self->lock, get_crop_timeout (self));
}

static gboolean
flush_pad (GstElement *element, GstPad *pad, gpointer event)
{
  PARENT_CLASS->sink_event (GST_AGGREGATOR (element), GST_AGGREGATOR_PAD (pad),
                            gst_event_ref (event));
  return TRUE;
}

static guint32
get_pads_cookie (GstElement *element)
{
  GST_OBJECT_LOCK (element);
  guint32 cookie = element->pads_cookie;
  GST_OBJECT_UNLOCK (element);
  return cookie;
}

/* The output flushes when the frames do. GstAggregator needs the event from every sink pad. */
static void
flush_output (GstHfLayerMux *self, GstEvent *event)
{
  GstElement *element = GST_ELEMENT (self);
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_START) {
    HF_MUX_LOCK_SET (self->lock, interrupted, TRUE);
  } else {
    hf_collector_flush (self->collector);
    resume_waiting (self);
  }

  guint32 cookie;
  do {
    cookie = get_pads_cookie (element);
    gst_element_foreach_sink_pad (element, flush_pad, event);
  } while (cookie != get_pads_cookie (element));
}

static void
set_caps (GstHfLayerMux *self, GstEvent *event)
{
  GstCaps *caps;
  gst_event_parse_caps (event, &caps);
  gst_aggregator_set_src_caps (GST_AGGREGATOR (self), caps);
  /* When live, a layer has until the frame's end to arrive. */
  gst_aggregator_set_latency (GST_AGGREGATOR (self), self->timeline.period, self->timeline.period);
}

static gboolean
set_segment (GstHfLayerMux *self, GstEvent *event)
{
  GstAggregator *aggregator = GST_AGGREGATOR (self);
  GstEvent *in_time = gst_event_new_segment (&self->timeline.segment);
  gst_event_set_seqnum (in_time, gst_event_get_seqnum (event));
  gst_aggregator_update_segment (aggregator, &self->timeline.segment);
  self->segment_due = TRUE;
  return PARENT_CLASS->sink_event (aggregator, self->frames, in_time);
}

static gboolean
gst_hf_layer_mux_sink_event (GstAggregator *aggregator, GstAggregatorPad *pad, GstEvent *given)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (aggregator);
  if (pad != self->frames)
    return PARENT_CLASS->sink_event (aggregator, pad, given);

  g_autoptr (GstEvent) event = given;
  hf_timeline_follow (&self->timeline, event);
  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
    case GST_EVENT_FLUSH_STOP:
      flush_output (self, event);
      return TRUE;
    case GST_EVENT_STREAM_START:
      hf_collector_start_stream (self->collector);
      return PARENT_CLASS->sink_event (aggregator, pad, g_steal_pointer (&event));
    case GST_EVENT_CAPS:
      set_caps (self, event);
      return TRUE;
    case GST_EVENT_SEGMENT:
      return set_segment (self, event);
    case GST_EVENT_TAG:
      return gst_pad_push_event (aggregator->srcpad, g_steal_pointer (&event));
    case GST_EVENT_SEGMENT_DONE:
      push_event (self, g_steal_pointer (&event));
      return TRUE;
    default:
      return PARENT_CLASS->sink_event (aggregator, pad, g_steal_pointer (&event));
  }
}

static gboolean
seek_layers (GstElement *element, GstPad *pad, gpointer event)
{
  if (pad != GST_PAD (GST_HF_LAYER_MUX (element)->frames) && !((GstHfSidePad *) pad)->for_crops)
    gst_pad_push_event (pad, gst_event_ref (event));
  return TRUE;
}

/* Seeks the frames, then the layers' sources. Crops follow through hipfacecrop. */
static gboolean
seek (GstHfLayerMux *self, GstEvent *event)
{
  GstSeekFlags flags;
  gst_event_parse_seek (event, NULL, NULL, &flags, NULL, NULL, NULL, NULL);
  int flushing = flags & GST_SEEK_FLAG_FLUSH ? 1 : 0;

  HF_MUX_LOCK_SET (self->lock, seeks, self->lock->seeks + flushing);
  gboolean done = gst_pad_push_event (GST_PAD (self->frames), gst_event_ref (event));
  if (done)
    gst_element_foreach_sink_pad (GST_ELEMENT (self), seek_layers, event);
  HF_MUX_LOCK_SET (self->lock, seeks, self->lock->seeks - flushing);
  return done;
}

static gboolean
gst_hf_layer_mux_src_event (GstAggregator *aggregator, GstEvent *given)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (aggregator);
  g_autoptr (GstEvent) event = given;

  if (GST_EVENT_TYPE (event) == GST_EVENT_SEEK)
    return seek (self, event);
  if (GST_EVENT_TYPE (event) == GST_EVENT_LATENCY)
    return PARENT_CLASS->src_event (aggregator, g_steal_pointer (&event));
  return gst_pad_push_event (GST_PAD (self->frames), g_steal_pointer (&event));
}

static gboolean
gst_hf_layer_mux_sink_query (GstAggregator *aggregator, GstAggregatorPad *pad, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS)
    return hf_answer_caps_from (GST_PAD (pad), aggregator->srcpad, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return gst_pad_peer_query (aggregator->srcpad, query);
  return PARENT_CLASS->sink_query (aggregator, pad, query);
}

static gboolean
gst_hf_layer_mux_src_query (GstAggregator *aggregator, GstQuery *query)
{
  GstPad *frames = GST_PAD (GST_HF_LAYER_MUX (aggregator)->frames);
  switch (GST_QUERY_TYPE (query)) {
    case GST_QUERY_CAPS:
      return hf_answer_caps_from (aggregator->srcpad, frames, query);
    case GST_QUERY_ACCEPT_CAPS:
    case GST_QUERY_CONTEXT:
    case GST_QUERY_LATENCY:
      return PARENT_CLASS->src_query (aggregator, query);
    default:
      return gst_pad_peer_query (frames, query);
  }
}

static gboolean
gst_hf_layer_mux_src_activate (GstAggregator *aggregator, GstPadMode mode, gboolean active)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (aggregator);
  if (active)
    resume_waiting (self);
  else
    HF_MUX_LOCK_SET (self->lock, interrupted, TRUE);
  return TRUE;
}

static gboolean
gst_hf_layer_mux_start (GstAggregator *aggregator)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (aggregator);
  if (!gst_pad_is_linked (GST_PAD (self->frames)))
    self->link_check = hf_link_check_start (GST_PAD (self->frames));
  return TRUE;
}

static gboolean
gst_hf_layer_mux_stop (GstAggregator *aggregator)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (aggregator);
  g_clear_pointer (&self->link_check, hf_link_check_stop);
  hf_collector_stop (self->collector);
  return TRUE;
}

static GstStateChangeReturn
gst_hf_layer_mux_change_state (GstElement *element, GstStateChange transition)
{
  HF_MUX_LOCK_SET (GST_HF_LAYER_MUX (element)->lock, playing,
                   GST_STATE_TRANSITION_NEXT (transition) == GST_STATE_PLAYING);
  return GST_ELEMENT_CLASS (PARENT_CLASS)->change_state (element, transition);
}

static gboolean
has_pad (GstElement *element, const char *name)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (element, name);
  return pad != NULL;
}

/* A numbered pad that is asked for without its number gets the lowest free one. */
static GstAggregatorPad *
gst_hf_layer_mux_create_new_pad (GstAggregator *aggregator, GstPadTemplate *template,
                                 const char *wanted, const GstCaps *caps)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (aggregator);
  const char *pattern = GST_PAD_TEMPLATE_NAME_TEMPLATE (template);
  int length = strcspn (pattern, "%");
  guint64 number = 0;
  gboolean chosen = !pattern[length] ||
                    (wanted && strncmp (wanted, pattern, length) == 0 &&
                     g_ascii_string_to_unsigned (wanted + length, 10, 0, G_MAXUINT, &number, NULL));

  for (;; number++) {
    g_autofree char *name = pattern[length]
                                ? g_strdup_printf ("%.*s%u", length, pattern, (guint) number)
                                : g_strdup (pattern);
    if (!has_pad (GST_ELEMENT (self), name))
      return GST_AGGREGATOR_PAD (hf_side_pad_new (aggregator, self->lock, template, name, number));
    if (chosen)
      return NULL;
  }
}

static GstPad *
gst_hf_layer_mux_request_new_pad (GstElement *element, GstPadTemplate *template, const char *name,
                                  const GstCaps *caps)
{
  GstPad *pad = GST_ELEMENT_CLASS (PARENT_CLASS)->request_new_pad (element, template, name, caps);
  if (pad) {
    hf_pad_explain_refusals (pad);
    hf_collector_add (GST_HF_LAYER_MUX (element)->collector, (GstHfSidePad *) pad);
    gst_child_proxy_child_added (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  }
  return pad;
}

static void
gst_hf_layer_mux_release_pad (GstElement *element, GstPad *pad)
{
  gst_child_proxy_child_removed (GST_CHILD_PROXY (element), G_OBJECT (pad), GST_PAD_NAME (pad));
  hf_collector_remove (GST_HF_LAYER_MUX (element)->collector, (GstHfSidePad *) pad);
  hf_side_pad_release ((GstHfSidePad *) pad);
  GST_ELEMENT_CLASS (PARENT_CLASS)->release_pad (element, pad);
}

static void
gst_hf_layer_mux_finalize (GObject *object)
{
  GstHfLayerMux *self = GST_HF_LAYER_MUX (object);
  hf_collector_free (self->collector);
  hf_mux_lock_unref (self->lock);
  G_OBJECT_CLASS (PARENT_CLASS)->finalize (object);
}

static void
add_template (GstElementClass *klass, const char *name, GstPadPresence presence, GstCaps *caps,
              GType type)
{
  GstPadDirection direction = g_str_equal (name, "src") ? GST_PAD_SRC : GST_PAD_SINK;
  gst_element_class_add_pad_template (
      klass, gst_pad_template_new_with_gtype (name, direction, presence, caps, type));
}

static void
add_templates (GstElementClass *klass)
{
  g_autoptr (GstCaps) frames = gst_caps_from_string ("video/x-raw(ANY)");
  g_autoptr (GstCaps) pictures =
      hf_caps_add_memory_types (hf_video_caps_new (HF_VIDEO_FORMATS, HF_ANY_SCAN));
  g_autoptr (GstCaps) masks =
      hf_caps_add_memory_types (hf_video_caps_new (HF_MASK_FORMATS, HF_ANY_SCAN));

  add_template (klass, "sink", GST_PAD_ALWAYS, frames, GST_TYPE_AGGREGATOR_PAD);
  add_template (klass, "src", GST_PAD_ALWAYS, frames, GST_TYPE_AGGREGATOR_PAD);
  add_template (klass, "layer_%u", GST_PAD_REQUEST, pictures, gst_hf_layer_pad_get_type ());
  add_template (klass, "mask_%u", GST_PAD_REQUEST, masks, gst_hf_side_pad_get_type ());
  add_template (klass, "frame_mask", GST_PAD_REQUEST, masks, gst_hf_side_pad_get_type ());
  add_template (klass, "crops", GST_PAD_REQUEST, pictures, gst_hf_crops_pad_get_type ());
  add_template (klass, "crop_masks", GST_PAD_REQUEST, masks, gst_hf_side_pad_get_type ());
}

static void
gst_hf_layer_mux_class_init (GstHfLayerMuxClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);
  GstAggregatorClass *aggregator_class = GST_AGGREGATOR_CLASS (klass);

  object_class->finalize = gst_hf_layer_mux_finalize;
  hf_property_install (
      object_class, HF_FIELD (GstHfLayerMux, crop_timeout),
      g_param_spec_uint64 ("crop-timeout", "Crop timeout",
                           "How long a frame waits for its next crop when not live, in nanoseconds",
                           0, G_MAXUINT64, DEFAULT_CROP_TIMEOUT, HF_PARAM_CONTROLLABLE));

  element_class->change_state = gst_hf_layer_mux_change_state;
  element_class->request_new_pad = gst_hf_layer_mux_request_new_pad;
  element_class->release_pad = gst_hf_layer_mux_release_pad;
  add_templates (element_class);
  gst_element_class_set_static_metadata (
      element_class, "Layer muxer", "Filter/Editor/Video",
      "Attaches pictures, masks and face crops to frames, for hipcomposite to paste",
      "The gst-hipfilters authors");

  aggregator_class->aggregate = gst_hf_layer_mux_aggregate;
  aggregator_class->create_new_pad = gst_hf_layer_mux_create_new_pad;
  aggregator_class->negotiate = NULL; /* the frames' caps pass through */
  aggregator_class->sink_event = gst_hf_layer_mux_sink_event;
  aggregator_class->sink_query = gst_hf_layer_mux_sink_query;
  aggregator_class->src_activate = gst_hf_layer_mux_src_activate;
  aggregator_class->src_event = gst_hf_layer_mux_src_event;
  aggregator_class->src_query = gst_hf_layer_mux_src_query;
  aggregator_class->start = gst_hf_layer_mux_start;
  aggregator_class->stop = gst_hf_layer_mux_stop;
}

static void
gst_hf_layer_mux_init (GstHfLayerMux *self)
{
  GstElement *element = GST_ELEMENT (self);
  self->lock = hf_mux_lock_new ();
  self->collector = hf_collector_new (element, self->lock);
  self->frames = g_object_new (GST_TYPE_AGGREGATOR_PAD, "name", "sink", "direction", GST_PAD_SINK,
                               "template", gst_element_get_pad_template (element, "sink"), NULL);
  GST_PAD_SET_ACCEPT_INTERSECT (self->frames);
  gst_element_add_pad (element, GST_PAD (self->frames));
}
