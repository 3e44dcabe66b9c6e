/* Which buffer of a layer's or a mask's stream a frame gets: the latest that starts at or before
 * the frame's midpoint. A zeroed value is ready for use; calls need the gate's lock. */
#pragma once

#include "gst/mux/side-pad.h"

G_BEGIN_DECLS

typedef struct {
  HfItem *item;
  gint64 taken_at; /* on the monotonic clock */
  guint n_flushes; /* the pad's, when the item was taken */
} HfHold;

/* Takes from the pad all that has begun by the frame's midpoint. Returns the monotonic time until
 * which a better buffer is worth waiting for, which is 0 if none can come. */
gint64 hf_hold_advance (HfHold *self, GstHfSidePad *pad, HfInterval frame, gboolean live);
/* What that frame shows, borrowed; NULL for nothing. */
HfItem *hf_hold_get (const HfHold *self, GstHfSidePad *pad, HfInterval frame);
void hf_hold_clear (HfHold *self);

G_END_DECLS
