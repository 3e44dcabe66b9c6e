#include "gst/mux/pairing.h"

/* Where an item belongs, from the current frame's point of view. */
typedef enum {
  EARLIER,
  SAME,
  LATER,
  STALE_OR_LATER,
  NOWHERE,
} Order;

static const GstHfCropInfo *
crop_info_of (const HfItem *item)
{
  return item->picture.buffer ? gst_hf_crop_meta_find (item->picture.buffer) : NULL;
}

static gboolean
may_be_stale (const HfPairing *self, HfCutMatch match)
{
  return self->doubt != HF_DOUBT_NONE && match.before > self->settled;
}

/* For STALE_OR_LATER, sets `later` to the serial of the later cut. */
static Order
compare (const HfPairing *self, const HfItem *item, const HfFacesMeta *cut, guint64 *later)
{
  const GstHfCropInfo *info = crop_info_of (item);
  if (info && info->serial == cut->serial)
    return SAME;
  if (info)
    return hf_faces_meta_precedes (cut, info->serial) ? LATER : EARLIER;
  if (item->pts == cut->pts)
    return SAME;
  if (!GST_CLOCK_TIME_IS_VALID (item->pts))
    return NOWHERE;

  HfCutMatch match = hf_faces_meta_look_up (cut, item->pts);
  gboolean needs_more =
      cut->n_faces > 0 && (self->n_arrived == 0 || self->doubt == HF_DOUBT_RESTART);
  *later = match.after;
  if (match.after)
    return needs_more && may_be_stale (self, match) ? STALE_OR_LATER : LATER;
  if (match.before)
    return EARLIER;
  if (item->picture.buffer && !match.is_partial)
    return NOWHERE;
  if (item->pts > cut->pts)
    return LATER;

  gboolean spanning_gap = !item->picture.buffer && GST_CLOCK_TIME_IS_VALID (item->duration) &&
                          item->pts + item->duration > cut->pts + GST_MSECOND;
  return spanning_gap ? LATER : EARLIER;
}

/* For when time has gone back, which shows that all results so far were stale. */
static void
drop_results (HfPairing *self)
{
  while (self->n_arrived > 0)
    hf_item_unref (self->arrived[--self->n_arrived]);
  g_queue_clear_full (&self->deferred, (GDestroyNotify) hf_item_unref);
  self->deferred_serial = 0;
}

void
hf_pairing_clear (HfPairing *self)
{
  drop_results (self);
  g_clear_pointer (&self->stray, hf_item_unref);
  self->n_gaps = 0;
  self->serial = 0;
}

/* Takes the item. Of more results than faces, the first are stale. */
static void
add (HfPairing *self, HfItem *item, int n_faces)
{
  if (!item->picture.buffer || n_faces == 0) {
    self->n_gaps++;
    hf_item_unref (item);
    return;
  }
  if (self->n_arrived == n_faces) {
    hf_item_unref (self->arrived[0]);
    memmove (self->arrived, self->arrived + 1, --self->n_arrived * sizeof (HfItem *));
  }
  self->arrived[self->n_arrived++] = item;
}

/* Deals with the pad's oldest item, which there must be. */
static void
take_next (HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut)
{
  guint64 serial = cut->serial;
  Order order = compare (self, g_queue_peek_head (&pad->queue), cut, &serial);
  /* A stray that follows a full set is left to explain the next frame's loss. */
  gboolean is_done = self->doubt == HF_DOUBT_NONE && self->n_arrived == MAX (cut->n_faces, 1);
  if (order == LATER || (order == NOWHERE && is_done)) {
    self->wait = HF_WAIT_ANSWERED;
    return;
  }

  HfItem *item = hf_side_pad_pop (pad);
  gboolean is_result = item->picture.buffer != NULL;
  if (order == SAME || order == STALE_OR_LATER) {
    if (serial < self->deferred_serial)
      drop_results (self);
    if (is_result)
      self->last_pts = item->pts;
  }

  if (order == SAME) {
    add (self, item, cut->n_faces);
  } else if (order == STALE_OR_LATER) {
    g_queue_push_tail (&self->deferred, item);
    self->deferred_serial = serial;
  } else if (order == NOWHERE && is_result) {
    g_clear_pointer (&self->stray, hf_item_unref);
    self->stray = item;
  } else {
    if (is_result && !crop_info_of (item))
      drop_results (self);
    hf_item_unref (item);
  }
}

/* Whether some of what has arrived could be stale, in a way that matters: see the header. */
static gboolean
is_ambiguous (const HfPairing *self, const HfFacesMeta *cut)
{
  int harmless = self->doubt == HF_DOUBT_RESTART ? 0 : 1;
  return self->n_arrived > harmless && !crop_info_of (self->arrived[0]) &&
         may_be_stale (self, hf_faces_meta_look_up (cut, cut->pts));
}

gint64
hf_pairing_advance (HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut, GTimeSpan timeout,
                    gboolean paused)
{
  /* A frame that was duplicated on its way has the same cut, and gets the same crops. */
  if (self->serial != cut->serial) {
    hf_pairing_clear (self);
    self->serial = cut->serial;
    self->n_flushes = pad->n_flushes;
    hf_side_pad_set_history (pad, cut->history);
    self->wait = HF_WAIT_OPEN;
    /* Frames queued behind a dead branch have done their waiting together. */
    self->heard_at = self->silent ? cut->cut_at : g_get_monotonic_time ();
  }

  if (paused || pad->queue.length > 0) {
    self->heard_at = g_get_monotonic_time ();
    self->silent = FALSE;
  }

  while (self->wait == HF_WAIT_OPEN && pad->queue.length > 0)
    take_next (self, pad, cut);

  gboolean complete = self->n_arrived + self->n_gaps >= cut->n_faces;
  if (self->wait == HF_WAIT_OPEN && complete && !is_ambiguous (self, cut))
    self->wait = HF_WAIT_ANSWERED;
  if (self->wait == HF_WAIT_OPEN && pad->ended)
    self->wait = HF_WAIT_ENDED;
  if (self->wait != HF_WAIT_OPEN)
    return 0;

  gboolean caught_up = complete && self->doubt == HF_DOUBT_RESTART &&
                       self->last_pts == hf_faces_meta_get_latest_pts (cut);
  /* A gap from identity stands for one dropped crop, and one from an application for all. */
  return self->heard_at + (self->n_gaps > 0 || caught_up ? MIN (HF_GRACE, timeout) : timeout);
}

gboolean
hf_pairing_is_quiet (const HfPairing *self)
{
  return self->wait == HF_WAIT_OPEN && self->n_gaps == 0 &&
         g_get_monotonic_time () - self->heard_at >= HF_GRACE;
}

void
hf_pairing_close (HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut)
{
  if (self->wait == HF_WAIT_OPEN) {
    gboolean overdue = self->n_gaps == 0 && self->n_arrived < cut->n_faces;
    self->wait = overdue ? HF_WAIT_OVERDUE : HF_WAIT_ANSWERED;
    self->silent |= overdue;
  }
  if (self->n_arrived > 0)
    self->doubt = HF_DOUBT_NONE;
  if (self->n_arrived > 0 && self->n_arrived == cut->n_faces)
    self->settled = cut->serial;
  while (self->deferred.length > 0)
    g_queue_push_head (&pad->queue, g_queue_pop_tail (&self->deferred));
}

HfItem *
hf_pairing_get (const HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut, int face)
{
  if (pad->is_mask && pad->ended && pad->sole && pad->sole->picture.buffer &&
      !crop_info_of (pad->sole))
    return pad->sole;

  gboolean in_order = self->n_arrived == cut->n_faces;
  for (int i = 0; i < self->n_arrived; i++) {
    const GstHfCropInfo *info = crop_info_of (self->arrived[i]);
    if (info && info->index == face)
      return self->arrived[i];
    in_order &= !info || info->index == i;
  }
  return in_order ? self->arrived[face] : NULL;
}

void
hf_pairing_skip (GstHfSidePad *pad, GstClockTime pts)
{
  const HfItem *next;
  while ((next = g_queue_peek_head (&pad->queue)) && next->pts <= pts)
    hf_item_unref (hf_side_pad_pop (pad));
}

void
hf_pairing_flush (HfPairing *self, GstHfSidePad *pad)
{
  hf_pairing_clear (self);
  hf_side_pad_drop_all (pad);
  self->silent = FALSE;
  if (self->n_flushes == pad->n_flushes)
    self->doubt = MAX (self->doubt, HF_DOUBT_SEEK);
}

void
hf_pairing_start_stream (HfPairing *self)
{
  if (self->doubt == HF_DOUBT_SEEK)
    self->doubt = HF_DOUBT_RESTART;
}

void
hf_pairing_stop (HfPairing *self)
{
  hf_pairing_clear (self);
  self->silent = FALSE;
  self->doubt = HF_DOUBT_RESTART;
}
