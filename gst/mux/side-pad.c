#include "gst/mux/side-pad.h"

#include "common/cut.h"

enum {
  /* A layer's next buffer, and one more so that its source need not wait for each frame. */
  LAYER_QUEUE_LENGTH = 2,
  /* What a source's pool must spare: the queue, the current picture and hipcomposite's last. */
  HELD_BUFFERS = LAYER_QUEUE_LENGTH + 2,
  MAX_QUEUE_LENGTH = 4 * HF_MAX_CROPS,
  /* How often a full queue looks for dropped frames, of which nothing tells it. */
  POLL_INTERVAL = 10 * G_TIME_SPAN_MILLISECOND,
};

typedef GstHfSidePad GstHfCropsPad, GstHfLayerPad;
typedef GstHfSidePadClass GstHfCropsPadClass, GstHfLayerPadClass;

G_DEFINE_TYPE (GstHfSidePad, gst_hf_side_pad, GST_TYPE_AGGREGATOR_PAD)
G_DEFINE_TYPE (GstHfCropsPad, gst_hf_crops_pad, gst_hf_side_pad_get_type ())
G_DEFINE_TYPE (GstHfLayerPad, gst_hf_layer_pad, gst_hf_crops_pad_get_type ())

HfItem *
hf_item_ref (HfItem *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
item_clear (gpointer data)
{
  HfItem *self = data;
  gst_clear_buffer (&self->picture.buffer);
  gst_clear_caps (&self->picture.caps);
}

void
hf_item_unref (HfItem *self)
{
  g_atomic_rc_box_release_full (self, item_clear);
}

HfItem *
hf_side_pad_pop (GstHfSidePad *self)
{
  hf_mux_lock_wake (self->lock);
  return g_queue_pop_head (&self->queue);
}

void
hf_side_pad_drop_all (GstHfSidePad *self)
{
  g_queue_clear_full (&self->queue, (GDestroyNotify) hf_item_unref);
  hf_mux_lock_wake (self->lock);
}

void
hf_side_pad_set_history (GstHfSidePad *self, HfCutHistory *history)
{
  g_clear_pointer (&self->history, hf_cut_history_unref);
  self->history = hf_cut_history_ref (history);
}

static gboolean
is_full (GstHfSidePad *self)
{
  if (self->queue.length >= MAX_QUEUE_LENGTH)
    return TRUE;
  if (self->for_crops || self->queue.length < LAYER_QUEUE_LENGTH)
    return FALSE;
  const HfItem *oldest = self->queue.head->data, *newest = self->queue.tail->data;
  return ABS (newest->time.start - oldest->time.start) >= (GstClockTimeDiff) self->lock->lead;
}

/* True if it dropped any. */
static gboolean
drop_crops_of_dropped_frames (GstHfSidePad *self)
{
  guint length = self->queue.length;
  GstClockTime pts = GST_CLOCK_TIME_NONE;
  gboolean gone = FALSE;
  for (guint i = 0; i < length && self->history; i++) {
    HfItem *item = g_queue_pop_head (&self->queue);
    if (item->pts != pts)
      gone = hf_cut_history_frame_is_gone (self->history, item->pts);
    pts = item->pts;
    if (gone)
      hf_item_unref (item);
    else
      g_queue_push_tail (&self->queue, item);
  }
  return self->queue.length < length;
}

/* Crops whose frames were dropped on the way would fill the queue and block hipfacecrop, and with
 * it the frame that would clear them. So while the mux has no frame, those crops make room; and if
 * none is known to be one and no frame comes in time, the oldest do. */
static GstFlowReturn
wait_for_room (GstHfSidePad *self)
{
  HfMuxLock *lock = self->lock;
  while (!self->flushing && lock->flow == GST_FLOW_OK && is_full (self)) {
    gint64 now = g_get_monotonic_time ();
    if (!self->for_crops || lock->starved_at == HF_FOR_EVER)
      hf_mux_lock_wait (lock, HF_FOR_EVER);
    else if (drop_crops_of_dropped_frames (self))
      continue;
    else if (now >= lock->starved_at)
      hf_item_unref (hf_side_pad_pop (self));
    else
      hf_mux_lock_wait (lock, MIN (lock->starved_at, now + POLL_INTERVAL));
  }
  return self->flushing ? GST_FLOW_FLUSHING : lock->flow;
}

/* Takes the buffer, which is NULL for a gap. */
static GstFlowReturn
enqueue (GstHfSidePad *self, GstBuffer *buffer, GstClockTime pts, GstClockTime duration)
{
  gboolean still = self->timeline.period == 0 || !GST_CLOCK_TIME_IS_VALID (duration);
  HfItem *item = g_atomic_rc_box_new (HfItem);
  *item = (HfItem) {
    .picture = { .buffer = buffer,
                 .caps = buffer ? gst_caps_ref (self->caps) : NULL,
                 .may_repeat = self->is_mask || !self->for_crops },
    .pts = pts,
    .duration = duration,
    .time = still && buffer ? hf_timeline_place_still (&self->timeline, pts, duration)
                            : hf_timeline_place (&self->timeline, pts, duration),
    .still = still,
  };

  g_mutex_lock (&self->lock->mutex);
  GstFlowReturn flow = wait_for_room (self);
  if (flow == GST_FLOW_OK) {
    g_clear_pointer (&self->sole, hf_item_unref);
    if (self->n_received++ == 0 && item->still)
      self->sole = hf_item_ref (item);
    g_queue_push_tail (&self->queue, hf_item_ref (item));
    hf_mux_lock_wake (self->lock);
  }
  g_mutex_unlock (&self->lock->mutex);
  hf_item_unref (item);

  /* Crops never get EOS back, because an appsrc that did would not restart after a seek. */
  return self->for_crops && flow != GST_FLOW_FLUSHING ? GST_FLOW_OK : flow;
}

static GstFlowReturn
side_pad_chain (GstPad *pad, GstObject *mux, GstBuffer *buffer)
{
  GstHfSidePad *self = (GstHfSidePad *) pad;
  GstClockTime pts = GST_BUFFER_PTS (buffer), duration = GST_BUFFER_DURATION (buffer);
  if (!self->caps) {
    gst_buffer_unref (buffer);
    GST_ELEMENT_ERROR (mux, CORE, NEGOTIATION,
                       ("A buffer reached the pad %s before any caps; set caps on its source",
                        g_quark_to_string (self->name)),
                       (NULL));
    return GST_FLOW_NOT_NEGOTIATED;
  }
  if (hf_buffer_is_gap (buffer))
    gst_clear_buffer (&buffer);
  return enqueue (self, buffer, pts, duration);
}

static void
set_flushing (GstHfSidePad *self, gboolean flushing)
{
  g_mutex_lock (&self->lock->mutex);
  self->flushing = flushing || self->released;
  self->ended = self->released;
  self->n_received = 0;
  self->n_flushes++;
  hf_side_pad_drop_all (self);
  g_mutex_unlock (&self->lock->mutex);
}

static void
set_ended (GstHfSidePad *self, gboolean ended)
{
  g_mutex_lock (&self->lock->mutex);
  self->ended = ended || self->released;
  /* A seek past the start of a picture file gives nothing, so its still is queued again. */
  if (ended && self->n_received == 0 && self->sole && !self->for_crops)
    g_queue_push_tail (&self->queue, hf_item_ref (self->sole));
  hf_mux_lock_wake (self->lock);
  g_mutex_unlock (&self->lock->mutex);
}

void
hf_side_pad_release (GstHfSidePad *self)
{
  g_mutex_lock (&self->lock->mutex);
  self->released = TRUE;
  g_mutex_unlock (&self->lock->mutex);
  set_flushing (self, TRUE);
}

static GstFlowReturn
side_pad_event (GstPad *pad, GstObject *mux, GstEvent *event)
{
  GstHfSidePad *self = (GstHfSidePad *) pad;
  GstClockTime pts, duration;
  GstCaps *caps;

  hf_timeline_follow (&self->timeline, event);
  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_FLUSH_START:
      set_flushing (self, TRUE);
      break;
    case GST_EVENT_FLUSH_STOP:
      hf_timeline_rewind (&self->timeline);
      set_flushing (self, FALSE);
      break;
    case GST_EVENT_STREAM_START:
    case GST_EVENT_EOS:
      set_ended (self, GST_EVENT_TYPE (event) == GST_EVENT_EOS);
      break;
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      gst_caps_replace (&self->caps, caps);
      break;
    case GST_EVENT_GAP:
      gst_event_parse_gap (event, &pts, &duration);
      enqueue (self, NULL, pts, duration);
      break;
    default:
      break;
  }
  gst_event_unref (event);
  return GST_FLOW_OK;
}

static gboolean
propose_allocation (GstQuery *query)
{
  GstCaps *caps;
  GstVideoInfo info;
  gst_query_parse_allocation (query, &caps, NULL);
  if (!caps || !gst_video_info_from_caps (&info, caps))
    return FALSE;
  gst_query_add_allocation_pool (query, NULL, info.size, HELD_BUFFERS, 0);
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return TRUE;
}

static gboolean
side_pad_query (GstPad *pad, GstObject *mux, GstQuery *query)
{
  if (GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION)
    return propose_allocation (query);
  return !GST_QUERY_IS_SERIALIZED (query) && gst_pad_query_default (pad, mux, query);
}

/* GstAggregator counts the pipeline as not live if a latency query fails, or if one input's maximum
 * is below another's minimum, as a live appsrc's 0 is. A side pad queues for as long as the frames
 * need, so it has no maximum, and a source that does not answer adds no latency. */
static GstPadProbeReturn
answer_latency (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);
  if (GST_QUERY_TYPE (query) != GST_QUERY_LATENCY)
    return GST_PAD_PROBE_OK;

  g_autoptr (GstPad) peer = gst_pad_get_peer (pad);
  gboolean live = FALSE;
  GstClockTime min = 0;
  if (peer && gst_pad_query (peer, query))
    gst_query_parse_latency (query, &live, &min, NULL);
  gst_query_set_latency (query, live, min, GST_CLOCK_TIME_NONE);
  return GST_PAD_PROBE_HANDLED;
}

static gboolean
side_pad_activate (GstPad *pad, GstObject *mux, GstPadMode mode, gboolean active)
{
  GstHfSidePad *self = (GstHfSidePad *) pad;
  if (active)
    hf_timeline_rewind (&self->timeline);
  set_flushing (self, !active);
  g_mutex_lock (&self->lock->mutex);
  g_clear_pointer (&self->sole, hf_item_unref);
  g_mutex_unlock (&self->lock->mutex);
  return mode == GST_PAD_MODE_PUSH;
}

/* Makes GstAggregator count the pad as ended. A flush undoes that, so this is the flush method. */
static GstFlowReturn
feign_end (GstAggregatorPad *pad, GstAggregator *mux)
{
  GST_AGGREGATOR_GET_CLASS (mux)->sink_event (mux, pad, gst_event_new_eos ());
  return GST_FLOW_OK;
}

GstHfSidePad *
hf_side_pad_new (GstAggregator *mux, HfMuxLock *lock, GstPadTemplate *template, const char *name,
                 guint number)
{
  GType type = GST_PAD_TEMPLATE_GTYPE (template);
  GstHfSidePad *self =
      g_object_new (type, "name", name, "direction", GST_PAD_SINK, "template", template, NULL);
  self->lock = hf_mux_lock_ref (lock);
  self->name = g_quark_from_string (name);
  self->for_crops = g_str_has_prefix (name, "crop");
  self->is_mask = type == gst_hf_side_pad_get_type ();
  self->is_frame_mask = g_str_equal (name, "frame_mask");
  self->number = self->zorder = number;

  GstPad *pad = GST_PAD (self);
  GST_PAD_SET_ACCEPT_INTERSECT (pad);
  gst_pad_set_chain_function (pad, side_pad_chain);
  gst_pad_set_event_full_function (pad, side_pad_event);
  gst_pad_set_query_function (pad, side_pad_query);
  gst_pad_set_activatemode_function (pad, side_pad_activate);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_QUERY_UPSTREAM | GST_PAD_PROBE_TYPE_PUSH,
                     answer_latency, NULL, NULL);
  feign_end (GST_AGGREGATOR_PAD (self), mux);
  return self;
}

static void
side_pad_finalize (GObject *object)
{
  GstHfSidePad *self = (GstHfSidePad *) object;
  g_queue_clear_full (&self->queue, (GDestroyNotify) hf_item_unref);
  g_clear_pointer (&self->sole, hf_item_unref);
  g_clear_pointer (&self->history, hf_cut_history_unref);
  g_clear_pointer (&self->lock, hf_mux_lock_unref);
  gst_clear_caps (&self->caps);
  G_OBJECT_CLASS (gst_hf_side_pad_parent_class)->finalize (object);
}

static void
gst_hf_side_pad_class_init (GstHfSidePadClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = side_pad_finalize;
  klass->flush = feign_end;
}

static void
gst_hf_crops_pad_class_init (GstHfCropsPadClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  hf_blending_install (object_class, HF_FIELD (GstHfSidePad, blending));
  hf_property_install (
      object_class, HF_FIELD (GstHfSidePad, zorder),
      g_param_spec_uint ("zorder", "Z order",
                         "Higher lies on top; a layer starts with its pad's number", 0, G_MAXUINT,
                         0, HF_PARAM_CONTROLLABLE));
}

static void
gst_hf_layer_pad_class_init (GstHfLayerPadClass *klass)
{
  hf_placement_install (G_OBJECT_CLASS (klass), HF_FIELD (GstHfSidePad, placement), 0);
  hf_placement_install_background (G_OBJECT_CLASS (klass), HF_FIELD (GstHfSidePad, placement));
}

static void
gst_hf_side_pad_init (GstHfSidePad *self)
{
}

static void
gst_hf_crops_pad_init (GstHfCropsPad *self)
{
}

static void
gst_hf_layer_pad_init (GstHfLayerPad *self)
{
}
