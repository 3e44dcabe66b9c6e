#include "gst/mux/pairing.h"

typedef enum {
  EARLIER,
  SAME,
  LATER,
} Order;

static const GstHfCropInfo *
crop_info_of (const HfItem *item)
{
  return item->picture.buffer ? gst_hf_crop_meta_find (item->picture.buffer) : NULL;
}

/* Whether crops with that timestamp may still come from before the last flush. */
static gboolean
may_be_stale (const HfPairing *self, const HfFacesMeta *cut, GstClockTime pts)
{
  return self->in_doubt && hf_faces_meta_look_up (cut, pts, self->settled) & HF_CUT_BEFORE;
}

static Order
compare (const HfPairing *self, const HfItem *item, const HfFacesMeta *cut)
{
  const GstHfCropInfo *info = crop_info_of (item);
  if (info && info->serial == cut->serial)
    return SAME;
  if (info)
    return hf_faces_meta_precedes (cut, info->serial) ? LATER : EARLIER;
  if (item->pts == cut->pts)
    return SAME;
  if (!GST_CLOCK_TIME_IS_VALID (item->pts))
    return EARLIER;

  HfCutOrder order = hf_faces_meta_look_up (cut, item->pts, 0);
  /* Stale crops come ahead of this frame's own. */
  if (order == (HF_CUT_BEFORE | HF_CUT_AFTER))
    return cut->n_faces > 0 && self->n_arrived == 0 && may_be_stale (self, cut, item->pts) ? EARLIER
                                                                                           : LATER;
  if (order)
    return order == HF_CUT_AFTER ? LATER : EARLIER;
  if (item->pts > cut->pts)
    return LATER;

  gboolean spanning_gap = !item->picture.buffer && GST_CLOCK_TIME_IS_VALID (item->duration) &&
                          item->pts + item->duration > cut->pts + GST_MSECOND;
  return spanning_gap ? LATER : EARLIER;
}

static void
drop_arrived (HfPairing *self)
{
  while (self->n_arrived > 0)
    hf_item_unref (self->arrived[--self->n_arrived]);
}

void
hf_pairing_clear (HfPairing *self)
{
  drop_arrived (self);
  self->n_gaps = 0;
  self->serial = 0;
}

/* Takes the item. Of more crops than faces, the first are from before a flush. */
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

/* Whether what has arrived could be the tail of the same frame's crops from before a flush. */
static gboolean
is_ambiguous (const HfPairing *self, const HfFacesMeta *cut)
{
  return self->n_arrived > 1 && !crop_info_of (self->arrived[0]) &&
         may_be_stale (self, cut, cut->pts);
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
    self->closed = FALSE;
    /* Frames queued behind a dead branch have done their waiting together. */
    self->heard_at = self->silent ? cut->cut_at : g_get_monotonic_time ();
  }

  if (paused || pad->queue.length > 0) {
    self->heard_at = g_get_monotonic_time ();
    self->silent = FALSE;
  }

  const HfItem *next;
  while (!self->closed && (next = g_queue_peek_head (&pad->queue))) {
    Order order = compare (self, next, cut);
    if (order == SAME) {
      add (self, hf_side_pad_pop (pad), cut->n_faces);
    } else if (order == EARLIER) {
      /* Time has gone back, so what came before is from before a flush. */
      if (next->picture.buffer && !crop_info_of (next))
        drop_arrived (self);
      hf_item_unref (hf_side_pad_pop (pad));
    } else {
      self->closed = TRUE;
    }
  }

  gboolean complete = self->n_arrived + self->n_gaps >= cut->n_faces;
  self->closed |= pad->ended || (complete && !is_ambiguous (self, cut));
  if (self->closed)
    return 0;
  /* A gap from identity stands for one dropped crop, and one from an application for all. */
  return self->heard_at + (self->n_gaps > 0 ? MIN (HF_GRACE, timeout) : timeout);
}

gboolean
hf_pairing_is_quiet (const HfPairing *self)
{
  return !self->closed && self->n_gaps == 0 && g_get_monotonic_time () - self->heard_at >= HF_GRACE;
}

gboolean
hf_pairing_close (HfPairing *self, const HfFacesMeta *cut)
{
  gboolean ran_out = !self->closed && self->n_gaps == 0 && self->n_arrived < cut->n_faces;
  self->closed = TRUE;
  self->silent |= ran_out;
  if (cut->n_faces > 0 && self->n_arrived == cut->n_faces)
    self->settled = cut->serial;
  if (cut->n_faces > 0)
    self->in_doubt = FALSE;
  return ran_out;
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

gboolean
hf_pairing_skip (GstHfSidePad *pad, GstClockTime pts)
{
  gboolean any_crop = FALSE;
  const HfItem *next;
  while ((next = g_queue_peek_head (&pad->queue)) && next->pts <= pts) {
    any_crop |= next->picture.buffer != NULL;
    hf_item_unref (hf_side_pad_pop (pad));
  }
  return any_crop;
}

void
hf_pairing_flush (HfPairing *self, GstHfSidePad *pad)
{
  hf_pairing_clear (self);
  hf_side_pad_drop_all (pad);
  self->in_doubt = self->n_flushes == pad->n_flushes;
  self->silent = FALSE;
}
