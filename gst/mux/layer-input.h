/* Which buffer of a layer's or a mask's stream a frame gets: the latest that starts at or before
 * the frame's midpoint. A zeroed value is ready for use; calls need the mux's lock. */
#pragma once

#include "gst/mux/side-pad.h"

G_BEGIN_DECLS

typedef struct {
  HfItem *item;
  gint64 taken_at; /* on the monotonic clock */
  guint n_flushes; /* the pad's, when the item was taken */
} HfLayerInput;

/* Takes from the pad all that has begun by the frame's midpoint. Returns the monotonic time until
 * which a better buffer is worth waiting for, which is 0 if none can come. */
gint64 hf_layer_input_advance (HfLayerInput *self, GstHfSidePad *pad, HfInterval frame,
                               gboolean live);
/* What that frame shows, borrowed; NULL for nothing. */
HfItem *hf_layer_input_get (const HfLayerInput *self, GstHfSidePad *pad, HfInterval frame);
void hf_layer_input_clear (HfLayerInput *self);

G_END_DECLS
