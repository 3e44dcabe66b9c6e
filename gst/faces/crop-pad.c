#include "gst/faces/crop-pad.h"

#include "common/error.h"

struct _GstHfCropPad {
  GstPad parent;

  GMutex lock; /* held while pushing anything that is serialized */
  GstClockTime last_pts;
  gboolean is_closing; /* atomic: a thread is on its way to push a closing gap */
};

G_DEFINE_TYPE (GstHfCropPad, gst_hf_crop_pad, GST_TYPE_PAD)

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

  g_mutex_lock (&self->lock);
  if (GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP ||
      GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    self->last_pts = GST_CLOCK_TIME_NONE;

  if (GST_EVENT_TYPE (event) == GST_EVENT_STREAM_START)
    gst_pad_push_event (pad, stream_start_new (pad, event));
  else if (GST_EVENT_TYPE (event) == GST_EVENT_SEGMENT)
    gst_pad_push_event (pad, segment_new (event));
  else
    gst_pad_push_event (pad, gst_event_ref (event));
  g_mutex_unlock (&self->lock);
}

static GstCaps *
offer_new (const GstVideoInfo *frames, int size)
{
  GstCaps *caps = hf_video_caps_new (HF_VIDEO_FORMATS);
  gst_caps_set_simple (caps, "width", G_TYPE_INT, size, "height", G_TYPE_INT, size, "framerate",
                       GST_TYPE_FRACTION, frames->fps_n, frames->fps_d, "pixel-aspect-ratio",
                       GST_TYPE_FRACTION, 1, 1, NULL);
  return caps;
}

/* RGB wherever that is allowed; YUV crops of YUV frames keep the frames' colours. */
static GstCaps *
choose (const GstCaps *allowed, const GstVideoInfo *frames)
{
  g_autoptr (GstCaps) rgb = gst_caps_from_string ("video/x-raw,format=RGB");
  GstCaps *caps = gst_caps_can_intersect (allowed, rgb)
                      ? gst_caps_intersect ((GstCaps *) allowed, rgb)
                      : gst_caps_copy (allowed);
  caps = gst_caps_make_writable (gst_caps_fixate (caps));

  GstStructure *structure = gst_caps_get_structure (caps, 0);
  GstVideoFormat format =
      gst_video_format_from_string (gst_structure_get_string (structure, "format"));
  g_autofree char *colorimetry = gst_video_colorimetry_to_string (&frames->colorimetry);
  if (GST_VIDEO_FORMAT_INFO_IS_YUV (gst_video_format_get_info (format)) &&
      GST_VIDEO_INFO_IS_YUV (frames) && colorimetry &&
      !gst_structure_has_field (structure, "colorimetry"))
    gst_structure_set (structure, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  return caps;
}

gboolean
hf_crop_pad_negotiate (GstHfCropPad *self, const HfVideo *frames, int size, HfVideo *crops,
                       GError **error)
{
  GstPad *pad = GST_PAD (self);
  g_autoptr (GstCaps) offer = offer_new (&frames->info, size);
  g_autoptr (GstCaps) allowed = gst_pad_peer_query_caps (pad, offer);
  if (gst_caps_is_empty (allowed)) {
    g_set_error (error, GST_CORE_ERROR, GST_CORE_ERROR_NEGOTIATION,
                 "What follows the pad crops takes no format of %dx%d at %d/%d frames a second; "
                 "set size to what it takes, or put a scaler between",
                 size, size, frames->info.fps_n, frames->info.fps_d);
    return FALSE;
  }

  g_autoptr (GstCaps) caps = choose (allowed, &frames->info);
  g_autoptr (GstCaps) current = gst_pad_get_current_caps (pad);
  if (!hf_video_from_caps (crops, caps, error))
    return FALSE;
  if (!current || !gst_caps_is_equal (current, caps)) {
    g_mutex_lock (&self->lock);
    /* A pad at EOS drops the caps, which it will need if a seek restarts it. */
    if (!gst_pad_push_event (pad, gst_event_new_caps (caps)))
      gst_pad_mark_reconfigure (pad);
    g_mutex_unlock (&self->lock);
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
  GstPad *pad = GST_PAD (self);
  GstFlowReturn flow = GST_FLOW_OK;

  g_mutex_lock (&self->lock);
  self->last_pts = pts;
  if (n_crops == 0)
    gst_pad_push_event (pad, gst_event_new_gap (pts, duration));
  for (int i = 0; i < n_crops; i++) {
    GST_BUFFER_PTS (crops[i]) = pts;
    GST_BUFFER_DURATION (crops[i]) = duration;
    if (flow == GST_FLOW_OK)
      flow = gst_pad_push (pad, crops[i]);
    else
      gst_buffer_unref (crops[i]);
  }
  /* An element that returns EOS expects upstream to send the EOS event. */
  if (flow == GST_FLOW_EOS)
    gst_pad_push_event (pad, gst_event_new_eos ());
  g_mutex_unlock (&self->lock);
  return flow;
}

static void
push_closing_gap (GstElement *element, gpointer pad)
{
  GstHfCropPad *self = pad;
  g_mutex_lock (&self->lock);
  g_atomic_int_set (&self->is_closing, FALSE);
  if (GST_CLOCK_TIME_IS_VALID (self->last_pts))
    gst_pad_push_event (pad, gst_event_new_gap (self->last_pts, 0));
  g_mutex_unlock (&self->lock);
}

/* On a thread of its own, because the frames' thread may be held up by the very caller. */
void
hf_crop_pad_close_frame (GstHfCropPad *self)
{
  if (g_atomic_int_compare_and_exchange (&self->is_closing, FALSE, TRUE))
    gst_element_call_async (GST_PAD_PARENT (self), push_closing_gap, self, NULL);
}

static void
gst_hf_crop_pad_finalize (GObject *object)
{
  g_mutex_clear (&GST_HF_CROP_PAD (object)->lock);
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
  g_mutex_init (&self->lock);
  self->last_pts = GST_CLOCK_TIME_NONE;
}
