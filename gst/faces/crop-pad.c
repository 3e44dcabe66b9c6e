#include "gst/faces/crop-pad.h"

#include "common/error.h"

struct _GstHfCropPad {
  GstPad parent;

  GMutex push_lock;     /* held while emptying the backlog, so that its order is kept */
  GstClockTime latency; /* for the frames' thread */

  /* Under the object's lock. */
  GQueue backlog;      /* buffers and serialized events, not yet pushed */
  gint64 busy_since;   /* when the backlog was last empty, on the monotonic clock */
  gboolean has_helper; /* a thread of GStreamer's pool is emptying it, or is about to */
  GstFlowReturn flow;  /* the first failure that hf_crop_pad_push has not returned */
  GstClockTime last_pts;
};

G_DEFINE_TYPE (GstHfCropPad, gst_hf_crop_pad, GST_TYPE_PAD)

/* Takes the buffer or event. Needs the object's lock. */
static void
append (GstHfCropPad *self, gpointer item)
{
  if (self->backlog.length == 0)
    self->busy_since = g_get_monotonic_time ();
  g_queue_push_tail (&self->backlog, item);
}

static void
push_event (GstPad *pad, GstEvent *event)
{
  gboolean is_caps = GST_EVENT_TYPE (event) == GST_EVENT_CAPS;
  /* A pad at EOS drops the caps, which it will need if a seek restarts it. */
  if (!gst_pad_push_event (pad, event) && is_caps)
    gst_pad_mark_reconfigure (pad);
}

static GstFlowReturn
push_crop (GstPad *pad, GstBuffer *crop)
{
  GstFlowReturn flow = gst_pad_push (pad, crop);
  /* An element that returns EOS expects upstream to send the EOS event. */
  if (flow == GST_FLOW_EOS)
    gst_pad_push_event (pad, gst_event_new_eos ());
  return flow;
}

/* Returns once the backlog is empty, and so may block for as long as the branch does. */
static void
drain (GstHfCropPad *self, gboolean is_helper)
{
  g_mutex_lock (&self->push_lock);
  GST_OBJECT_LOCK (self);
  for (gpointer item; (item = g_queue_pop_head (&self->backlog));) {
    GstFlowReturn flow = GST_FLOW_OK;
    gboolean has_failed = self->flow != GST_FLOW_OK;
    GST_OBJECT_UNLOCK (self);
    if (GST_IS_EVENT (item))
      push_event (GST_PAD (self), item);
    else if (has_failed)
      gst_buffer_unref (item);
    else
      flow = push_crop (GST_PAD (self), item);
    GST_OBJECT_LOCK (self);
    if (flow != GST_FLOW_OK)
      self->flow = flow;
  }
  if (is_helper)
    self->has_helper = FALSE;
  GST_OBJECT_UNLOCK (self);
  g_mutex_unlock (&self->push_lock);
}

static void
drain_as_helper (GstElement *element, gpointer pad)
{
  drain (pad, TRUE);
}

static void
drain_soon (GstHfCropPad *self)
{
  GST_OBJECT_LOCK (self);
  gboolean had_helper = self->has_helper;
  self->has_helper = TRUE;
  GST_OBJECT_UNLOCK (self);
  if (!had_helper)
    gst_element_call_async (GST_PAD_PARENT (self), drain_as_helper, self, NULL);
}

static void
send_backlog (GstHfCropPad *self)
{
  if (GST_CLOCK_TIME_IS_VALID (self->latency))
    drain_soon (self);
  else
    drain (self, FALSE);
}

static GstFlowReturn
take_flow (GstHfCropPad *self)
{
  GST_OBJECT_LOCK (self);
  GstFlowReturn flow = self->flow;
  self->flow = GST_FLOW_OK;
  GST_OBJECT_UNLOCK (self);
  return flow;
}

void
hf_crop_pad_set_latency (GstHfCropPad *self, GstClockTime latency)
{
  self->latency = latency;
}

gboolean
hf_crop_pad_is_behind (GstHfCropPad *self)
{
  GST_OBJECT_LOCK (self);
  GTimeSpan busy = self->backlog.length > 0 ? g_get_monotonic_time () - self->busy_since : 0;
  GST_OBJECT_UNLOCK (self);
  return GST_CLOCK_TIME_IS_VALID (self->latency) &&
         (GstClockTime) busy * GST_USECOND > self->latency;
}

void
hf_crop_pad_reset (GstHfCropPad *self)
{
  GST_OBJECT_LOCK (self);
  self->last_pts = GST_CLOCK_TIME_NONE;
  GST_OBJECT_UNLOCK (self);
  drain (self, FALSE);
  take_flow (self);
}

static GstEvent *
stream_start_new (GstPad *pad, GstEvent *original)
{
  g_autofree char *id = gst_pad_create_stream_id (pad, GST_PAD_PARENT (pad), GST_PAD_NAME (pad));
  GstEvent *event = gst_event_new_stream_start (id);
  guint group;
  if (gst_event_parse_group_id (original, &group))
    gst_event_set_group_id (event, group);
  return event;
}

/* Crops always have timestamps, and gaps need a segment in time. */
static GstEvent *
segment_new (GstEvent *original)
{
  GstSegment segment;
  gst_event_copy_segment (original, &segment);
  if (segment.format == GST_FORMAT_TIME)
    return gst_event_ref (original);
  gst_segment_init (&segment, GST_FORMAT_TIME);
  return gst_event_new_segment (&segment);
}

void
hf_crop_pad_follow (GstHfCropPad *self, GstEvent *event)
{
  GstPad *pad = GST_PAD (self);
  if (!GST_EVENT_IS_SERIALIZED (event)) {
    gst_pad_push_event (pad, gst_event_ref (event));
    return;
  }

  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP) {
    hf_crop_pad_reset (self);
    gst_pad_push_event (pad, gst_event_ref (event));
    return;
  }

  gboolean is_start = GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START;
  GstEvent *own = is_start                                      ? stream_start_new (pad, event)
                  : GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT ? segment_new (event)
                                                                : gst_event_ref (event);
  GST_OBJECT_LOCK (self);
  if (is_start)
    self->last_pts = GST_CLOCK_TIME_NONE;
  append (self, own);
  GST_OBJECT_UNLOCK (self);
  send_backlog (self);
}

static GstCaps *
offer_new (GstPad *pad, const GstVideoInfo *frames, int size)
{
  GstCaps *caps = gst_caps_make_writable (gst_pad_get_pad_template_caps (pad));
  gst_caps_set_simple (caps, "width", G_TYPE_INT, size, "height", G_TYPE_INT, size, "framerate",
                       GST_TYPE_FRACTION, frames->fps_n, frames->fps_d, "pixel-aspect-ratio",
                       GST_TYPE_FRACTION, 1, 1, NULL);
  return caps;
}

/* Takes `caps`, and gives those of them that fit the text, or all if none does. */
static GstCaps *
prefer (GstCaps *caps, const char *text)
{
  g_autoptr (GstCaps) preferred = gst_caps_from_string (text);
  if (gst_caps_can_intersect (caps, preferred))
    gst_caps_take (&caps, gst_caps_intersect_full (caps, preferred, GST_CAPS_INTERSECT_FIRST));
  return caps;
}

/* Plain caps and RGB wherever they are allowed. Crops keep the frames' colours as far as they can.
 */
static GstCaps *
choose (const GstCaps *allowed, const HfVideo *frames)
{
  GstCaps *caps = prefer (gst_caps_copy (allowed), "video/x-raw");
  caps = prefer (caps, "video/x-raw(ANY),format=RGB");
  caps = gst_caps_make_writable (gst_caps_fixate (hf_caps_prefer_common_formats (caps)));

  GstStructure *structure = gst_caps_get_structure (caps, 0);
  const GstVideoFormatInfo *format = gst_video_format_get_info (
      gst_video_format_from_string (gst_structure_get_string (structure, "format")));
  GstVideoColorimetry colors = frames->info.colorimetry;
  bool is_labelled = GST_VIDEO_FORMAT_INFO_IS_YUV (format) && GST_VIDEO_INFO_IS_YUV (&frames->info);
  if (GST_VIDEO_FORMAT_INFO_IS_RGB (format)) {
    colors.range = GST_VIDEO_COLOR_RANGE_0_255;
    colors.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
    is_labelled = hf_lighting_differs (&frames->format.lighting, &HF_LIGHTING_SRGB);
  }

  g_autofree char *colorimetry = gst_video_colorimetry_to_string (&colors);
  if (is_labelled && colorimetry && !gst_structure_has_field (structure, "colorimetry"))
    gst_structure_set (structure, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  return caps;
}

gboolean
hf_crop_pad_negotiate (GstHfCropPad *self, const HfVideo *frames, int size, HfVideo *crops,
                       GError **error)
{
  GstPad *pad = GST_PAD (self);
  g_autoptr (GstCaps) offer = offer_new (pad, &frames->info, size);
  g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (pad, offer);
  if (gst_caps_is_empty (allowed)) {
    g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
                 "What follows the pad crops takes no format of %dx%d at %d/%d frames a second; "
                 "set size to what it takes, or put a scaler between",
                 size, size, frames->info.fps_n, frames->info.fps_d);
    return FALSE;
  }

  g_autoptr (GstCaps) caps = choose (allowed, frames);
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (pad);
  if (!hf_video_from_caps (crops, caps, error))
    return FALSE;
  if (!hf_caps_state_colors (caps) || hf_video_has_light_of (crops, frames))
    crops->format.lighting = frames->format.lighting;
  if (!current || !gst_caps_is_equal (current, caps)) {
    GST_OBJECT_LOCK (self);
    append (self, gst_event_new_caps (caps));
    GST_OBJECT_UNLOCK (self);
    drain (self, FALSE); /* the pool is made for the pad's current caps */
  }
  return TRUE;
}

gboolean
hf_crop_pad_is_wanted (GstHfCropPad *self)
{
  GST_OBJECT_LOCK (self);
  gboolean wanted = GST_PAD_IS_LINKED (self) && !GST_PAD_IS_EOS (self);
  GST_OBJECT_UNLOCK (self);
  return wanted;
}

GstFlowReturn
hf_crop_pad_push (GstHfCropPad *self, GstBuffer **crops, int n_crops, GstClockTime pts,
                  GstClockTime duration)
{
  GST_OBJECT_LOCK (self);
  self->last_pts = pts;
  if (n_crops == 0)
    append (self, gst_event_new_gap (pts, duration));
  for (int i = 0; i < n_crops; i++) {
    GST_BUFFER_PTS (crops[i]) = pts;
    GST_BUFFER_DURATION (crops[i]) = duration;
    append (self, crops[i]);
  }
  GST_OBJECT_UNLOCK (self);
  send_backlog (self);
  return take_flow (self);
}

/* The gap is pushed by the helper, because the caller may be what blocks the frames' thread. */
void
hf_crop_pad_close_frame (GstHfCropPad *self)
{
  GST_OBJECT_LOCK (self);
  if (GST_CLOCK_TIME_IS_VALID (self->last_pts) &&
      !GST_IS_EVENT (g_queue_peek_tail (&self->backlog)))
    append (self, gst_event_new_gap (self->last_pts, 0));
  GST_OBJECT_UNLOCK (self);
  drain_soon (self);
}

static void
gst_hf_crop_pad_finalize (GObject *object)
{
  g_mutex_clear (&GST_HF_CROP_PAD (object)->push_lock);
  G_OBJECT_CLASS (gst_hf_crop_pad_parent_class)->finalize (object);
}

static void
gst_hf_crop_pad_class_init (GstHfCropPadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_hf_crop_pad_finalize;
}

static void
gst_hf_crop_pad_init (GstHfCropPad *self)
{
  g_mutex_init (&self->push_lock);
  self->last_pts = self->latency = GST_CLOCK_TIME_NONE;
}
