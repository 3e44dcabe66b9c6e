#include "gst/mux/layer-input.h"

/* Containers round timestamps, so a buffer may begin this long before the last one ends. */
#define ROUNDING ((GstClockTimeDiff) GST_MSECOND)

static GstClockTimeDiff
midpoint (HfInterval frame)
{
  return frame.start + (frame.end - frame.start) / 2;
}

void
hf_layer_input_clear (HfLayerInput *self)
{
  g_clear_pointer (&self->item, hf_item_unref);
}

gint64
hf_layer_input_advance (HfLayerInput *self, GstHfSidePad *pad, HfInterval frame, gboolean live)
{
  if (self->n_flushes != pad->n_flushes)
    hf_layer_input_clear (self);
  self->n_flushes = pad->n_flushes;

  const HfItem *next;
  while ((next = g_queue_peek_head (&pad->queue)) && next->time.start <= midpoint (frame)) {
    hf_layer_input_clear (self);
    self->item = hf_side_pad_pop (pad);
    self->taken_at = g_get_monotonic_time ();
  }

  const HfItem *item = self->item;
  if (next || pad->ended || (item && midpoint (frame) + ROUNDING < item->time.end))
    return 0;
  if (!item || !item->still)
    return HF_FOR_EVER;
  /* The next still is awaited briefly: a file has it at once, but an appsrc may never send one. */
  return live || item->time.start >= frame.start ? 0 : self->taken_at + HF_GRACE;
}

HfItem *
hf_layer_input_get (const HfLayerInput *self, GstHfSidePad *pad, HfInterval frame)
{
  HfItem *item = self->item;
  if (!item || !item->picture.buffer)
    return NULL;
  gboolean is_last = pad->ended && g_queue_is_empty (&pad->queue);
  return is_last && !item->still && item->time.end <= midpoint (frame) ? NULL : item;
}
