#include "gst/mux/collector.h"

#include "common/layer.h"
#include "gst/element/frame-mask.h"
#include "gst/mux/layer-input.h"
#include "gst/mux/pairing.h"
#include "gst/mux/picks.h"

#define LONG_WAIT (2 * G_TIME_SPAN_SECOND)
/* So long after its end, a mask no longer says where the subject is. */
#define MASK_LIFE ((GstClockTimeDiff) (100 * GST_MSECOND))

/* A side pad, and how far its stream has been taken. */
typedef struct {
  GstHfSidePad *pad;
  HfLayerInput layer; /* for layer_%u and mask_%u */
  HfPairing pairing;  /* for crops and crop_masks */
} Input;

struct HfCollector {
  GstElement *mux;
  HfMuxLock *lock;
  GPtrArray *inputs; /* under the mux's lock */

  /* For the output thread. */
  const HfFrameTiming *timing;
  const HfFacesMeta *cut; /* the frame's, or NULL */
  HfPicks *picks;
  GPtrArray *complaints; /* warnings to post once the mux's lock is released */
  HfWarnings warnings;
};

static void
input_free (gpointer data)
{
  Input *input = data;
  hf_layer_input_clear (&input->layer);
  hf_pairing_clear (&input->pairing);
  gst_object_unref (input->pad);
  g_free (input);
}

HfCollector *
hf_collector_new (GstElement *mux, HfMuxLock *lock)
{
  HfCollector *self = g_new0 (HfCollector, 1);
  self->mux = mux;
  self->lock = lock;
  self->inputs = g_ptr_array_new_with_free_func (input_free);
  self->picks = hf_picks_new ();
  self->complaints = g_ptr_array_new_with_free_func (g_free);
  return self;
}

void
hf_collector_free (HfCollector *self)
{
  g_ptr_array_unref (self->inputs);
  g_array_unref (self->picks);
  g_ptr_array_unref (self->complaints);
  hf_warnings_clear (&self->warnings);
  g_free (self);
}

static Input *
input_at (const HfCollector *self, guint index)
{
  return g_ptr_array_index (self->inputs, index);
}

void
hf_collector_add (HfCollector *self, GstHfSidePad *pad)
{
  Input *input = g_new0 (Input, 1);
  input->pad = gst_object_ref (pad);
  g_mutex_lock (&self->lock->mutex);
  g_ptr_array_add (self->inputs, input);
  g_mutex_unlock (&self->lock->mutex);
}

void
hf_collector_remove (HfCollector *self, GstHfSidePad *pad)
{
  g_mutex_lock (&self->lock->mutex);
  for (guint i = self->inputs->len; i-- > 0;)
    if (input_at (self, i)->pad == pad)
      g_ptr_array_remove_index (self->inputs, i);
  hf_mux_lock_wake (self->lock);
  g_mutex_unlock (&self->lock->mutex);
}

void
hf_collector_flush (HfCollector *self)
{
  g_mutex_lock (&self->lock->mutex);
  for (guint i = 0; i < self->inputs->len; i++)
    if (input_at (self, i)->pad->for_crops)
      hf_pairing_flush (&input_at (self, i)->pairing, input_at (self, i)->pad);
  g_mutex_unlock (&self->lock->mutex);
}

void
hf_collector_start_stream (HfCollector *self)
{
  g_mutex_lock (&self->lock->mutex);
  for (guint i = 0; i < self->inputs->len; i++)
    hf_pairing_start_stream (&input_at (self, i)->pairing);
  g_mutex_unlock (&self->lock->mutex);
}

void
hf_collector_stop (HfCollector *self)
{
  g_mutex_lock (&self->lock->mutex);
  for (guint i = 0; i < self->inputs->len; i++) {
    Input *input = input_at (self, i);
    hf_layer_input_clear (&input->layer);
    hf_pairing_stop (&input->pairing);
  }
  g_mutex_unlock (&self->lock->mutex);
  hf_warnings_clear (&self->warnings);
}

static const char *
name_of (const Input *input)
{
  return g_quark_to_string (input->pad->name);
}

#define complain(self, ...) g_ptr_array_add ((self)->complaints, g_strdup_printf (__VA_ARGS__))

/* Needs the mux's lock to be released, since a bus handler may call back into the mux. */
static void
post_complaints (HfCollector *self)
{
  for (guint i = 0; i < self->complaints->len && !self->timing->is_clipped; i++)
    hf_warn_once (&self->warnings, self->mux, "%s", (char *) self->complaints->pdata[i]);
  g_ptr_array_set_size (self->complaints, 0);
}

static gboolean
is_live (const HfCollector *self)
{
  return GST_CLOCK_TIME_IS_VALID (self->timing->latency);
}

/* Takes what has arrived, and returns the monotonic time until which more is worth waiting for. */
static gint64
advance (HfCollector *self, gboolean paused)
{
  gint64 until = 0;
  for (guint i = 0; i < self->inputs->len; i++) {
    Input *input = input_at (self, i);
    gint64 wanted = 0;
    if (!input->pad->for_crops)
      wanted =
          hf_layer_input_advance (&input->layer, input->pad, self->timing->time, is_live (self));
    else if (self->cut)
      wanted = hf_pairing_advance (&input->pairing, input->pad, self->cut,
                                   self->timing->crop_timeout, paused);
    until = MAX (until, wanted);
  }
  return until;
}

/* Whether the pipeline rests in PAUSED, rather than waiting there for a frame of ours. */
static gboolean
is_paused (HfCollector *self)
{
  if (self->lock->playing)
    return FALSE;
  g_autoptr (GstObject) top = gst_object_ref (self->mux);
  for (GstObject *parent; (parent = gst_object_get_parent (top)); top = parent)
    gst_object_unref (top);

  GST_OBJECT_LOCK (top);
  gboolean paused = GST_STATE_PENDING (top) == GST_STATE_VOID_PENDING;
  GST_OBJECT_UNLOCK (top);
  return paused;
}

/* True once the frame's deadline has passed. */
static gboolean
wait_for_deadline (HfCollector *self)
{
  g_autoptr (GstClock) clock = gst_element_get_clock (self->mux);
  if (!self->lock->playing) {
    hf_mux_lock_wait (self->lock, HF_FOR_EVER);
    return FALSE;
  }
  GstClockTime deadline = gst_element_get_base_time (self->mux) +
                          MAX (self->timing->time.start, 0) + self->timing->latency;
  return !clock || hf_mux_lock_wait_on_clock (self->lock, clock, deadline);
}

/* A branch that has dropped the last crops, or has ended, says nothing until more are pushed into
 * it, and hipfacecrop may be unable to while its frames wait here. So ask it for a gap. */
static void
ask_after_crops (HfCollector *self)
{
  g_autoptr (GPtrArray) pads = g_ptr_array_new_with_free_func (gst_object_unref);
  for (guint i = 0; i < self->inputs->len && self->cut; i++)
    if (input_at (self, i)->pad->for_crops && hf_pairing_is_quiet (&input_at (self, i)->pairing))
      g_ptr_array_add (pads, gst_object_ref (input_at (self, i)->pad));

  g_mutex_unlock (&self->lock->mutex);
  for (guint i = 0; i < pads->len; i++)
    gst_pad_push_event (g_ptr_array_index (pads, i),
                        gst_event_new_custom (GST_EVENT_CUSTOM_UPSTREAM,
                                              gst_structure_new_empty (HF_CROPS_OVERDUE_EVENT)));
  g_mutex_lock (&self->lock->mutex);
}

/* A frame waits for a layer without limit, which for an unlinked pad may be for ever. */
static void
warn_of_unlinked_pads (HfCollector *self)
{
  for (guint i = 0; i < self->inputs->len; i++)
    if (!gst_pad_is_linked (GST_PAD (input_at (self, i)->pad)))
      complain (self,
                "A frame is waiting, and nothing is linked to the pad %s. Link it or release it",
                name_of (input_at (self, i)));
  g_mutex_unlock (&self->lock->mutex);
  post_complaints (self);
  g_mutex_lock (&self->lock->mutex);
}

static gboolean
wait_for_inputs (HfCollector *self)
{
  HfMuxLock *lock = self->lock;
  gint64 began = g_get_monotonic_time (), ask_at = began + HF_GRACE;
  gboolean past_deadline = FALSE;

  while (!lock->interrupted) {
    if (lock->seeks > 0) {
      hf_mux_lock_wait (lock, HF_FOR_EVER);
      continue;
    }
    gboolean paused = is_paused (self);
    gint64 until = advance (self, paused), now = g_get_monotonic_time ();
    if (until == 0 || (is_live (self) ? past_deadline : now >= until))
      return TRUE;

    if (is_live (self)) {
      past_deadline = wait_for_deadline (self);
    } else if (now < ask_at) {
      hf_mux_lock_wait (lock, MIN (until, ask_at));
    } else {
      ask_after_crops (self);
      if (now - began > LONG_WAIT)
        warn_of_unlinked_pads (self);
      ask_at = now + HF_GRACE;
    }
  }
  return FALSE;
}

/* The masks for a pad of pictures, or the pictures for a pad of masks; NULL if there is none. */
static Input *
find_partner (const HfCollector *self, const GstHfSidePad *pad)
{
  for (guint i = 0; i < self->inputs->len; i++) {
    const GstHfSidePad *other = input_at (self, i)->pad;
    if (!other->is_frame_mask && other->is_mask != pad->is_mask &&
        other->for_crops == pad->for_crops && other->number == pad->number)
      return input_at (self, i);
  }
  return NULL;
}

static bool
is_background (GstHfSidePad *pad)
{
  GST_OBJECT_LOCK (pad);
  bool result = pad->placement.is_background;
  GST_OBJECT_UNLOCK (pad);
  return result;
}

static void
pick_layer (HfCollector *self, Input *layers, Input *masks)
{
  HfInterval time = self->timing->time;
  HfItem *picture = hf_layer_input_get (&layers->layer, layers->pad, time);
  HfItem *mask = masks ? hf_layer_input_get (&masks->layer, masks->pad, time) : NULL;
  if (picture && masks && !mask)
    complain (self,
              "%s was left out of a frame for which %s has no mask. Masks must cover the "
              "layer's whole time, or be a still",
              name_of (layers), name_of (masks));
  else if (picture)
    hf_picks_add (self->picks, layers->pad, picture, mask, 0);
  else if (is_background (layers->pad))
    complain (self,
              "A frame keeps its own background, since %s has no picture for it. Make that a "
              "still, or have it last as long as the frames",
              name_of (layers));
}

/* A mask that is missing is attached too, so that those who read it hide more. */
static void
attach_frame_mask (HfCollector *self, Input *masks, GstBuffer *frame)
{
  HfInterval time = self->timing->time;
  const HfItem *item = hf_layer_input_get (&masks->layer, masks->pad, time);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (GST_AGGREGATOR_SRC_PAD (self->mux));
  HfRect whole = { 0 };
  HfFrameMask mask = { 0 };

  if (caps && item && (item->still || time.start - item->time.end < MASK_LIFE) &&
      hf_video_from_caps (&mask.video, item->picture.caps, NULL)) {
    hf_caps_get_size (caps, &whole.width, &whole.height);
    mask.picture = item->picture.buffer;
    mask.matrix = hf_layer_place (mask.video.format.width, mask.video.format.height, whole);
  }
  hf_frame_mask_attach (&mask, frame);
}

#define FACES_LEFT "Faces were left as they were. "

static void
complain_of_loss (HfCollector *self, const Input *input)
{
  const HfPairing *pairing = &input->pairing;
  const char *pad = name_of (input);
  if (pairing->stray)
    complain (self,
              FACES_LEFT "A result on the pad %s is stamped %" GST_TIME_FORMAT
                         ", as no crop was. Give each result its crop's timestamp",
              pad, GST_TIME_ARGS (pairing->stray->pts));
  else if (pairing->wait == HF_WAIT_ENDED)
    complain (self, FACES_LEFT "The stream on the pad %s ended before the frames did", pad);
  else if (pairing->wait == HF_WAIT_ANSWERED)
    complain (self,
              FACES_LEFT "For the frame at %" GST_TIME_FORMAT
                         ", the pad %s got %d of %d results. Return one for each crop, in order",
              GST_TIME_ARGS (self->cut->pts), pad, pairing->n_arrived, self->cut->n_faces);
  else if (is_live (self))
    complain (self,
              FACES_LEFT "Results did not reach the pad %s within the latency. Raise this "
                         "element's latency property, or make the branch faster",
              pad);
  else
    complain (
        self,
        FACES_LEFT
        "Results did not reach the pad %s within crop-timeout (%g s). They must keep their crops' "
        "timestamps, and with an appsink in their branch the last sink needs async=false",
        pad, (double) self->timing->crop_timeout / G_TIME_SPAN_SECOND);
}

/* Where there is a pad for masks, a crop without its mask is not pasted. */
static void
pick_faces (HfCollector *self, Input *crops, Input *masks)
{
  for (int face = 0; self->cut && face < self->cut->n_faces; face++) {
    HfItem *crop = hf_pairing_get (&crops->pairing, crops->pad, self->cut, face);
    HfItem *mask = masks ? hf_pairing_get (&masks->pairing, masks->pad, self->cut, face) : NULL;
    if (!crop)
      complain_of_loss (self, crops);
    else if (masks && !mask)
      complain_of_loss (self, masks);
    else
      hf_picks_add (self->picks, crops->pad, crop, mask, face);
  }
}

static void
close_pairing (HfCollector *self, Input *input, GstBuffer *frame)
{
  if (self->cut) {
    hf_pairing_close (&input->pairing, input->pad, self->cut);
    return;
  }
  hf_pairing_skip (input->pad, GST_BUFFER_PTS (frame));
  if (!hf_buffer_is_gap (frame))
    complain (self, "Frames do not say where crops belong, so none is pasted. Frames must come "
                    "from hipfacecrop's src pad, through elements that keep metas");
}

static void
pick_all (HfCollector *self, GstBuffer *frame)
{
  for (guint i = 0; i < self->inputs->len; i++)
    if (input_at (self, i)->pad->for_crops)
      close_pairing (self, input_at (self, i), frame);

  for (guint i = 0; i < self->inputs->len; i++) {
    Input *input = input_at (self, i), *partner = find_partner (self, input->pad);
    if (input->pad->is_frame_mask)
      attach_frame_mask (self, input, frame);
    else if (!input->pad->is_mask)
      (input->pad->for_crops ? pick_faces : pick_layer) (self, input, partner);
    else if (!partner && input->pad->n_received > 0)
      complain (
          self,
          "The masks on the pad %s are unused. mask_N needs layer_N, and crop_masks needs crops",
          name_of (input));
  }
}

static gboolean
takes_crops (const HfCollector *self)
{
  for (guint i = 0; i < self->inputs->len; i++)
    if (input_at (self, i)->pad->for_crops)
      return TRUE;
  return FALSE;
}

gboolean
hf_collector_collect (HfCollector *self, GstBuffer **frame, const HfFrameTiming *timing)
{
  HfMuxLock *lock = self->lock;
  *frame = gst_buffer_make_writable (*frame);
  HfFacesMeta *cut = hf_faces_meta_find (*frame);
  self->cut = cut;
  self->timing = timing;

  g_mutex_lock (&lock->mutex);
  lock->lead = is_live (self) ? timing->latency : 0;
  gboolean used_meta = cut && takes_crops (self);
  if (used_meta)
    hf_cut_history_set_latency (cut->history, timing->latency);
  gboolean collected = wait_for_inputs (self);
  if (collected)
    pick_all (self, *frame);
  g_mutex_unlock (&lock->mutex);

  post_complaints (self);
  hf_picks_attach (self->picks, *frame, timing->stream_time, self->mux, &self->warnings);
  if (used_meta)
    gst_buffer_remove_meta (*frame, &cut->meta);
  return collected;
}
