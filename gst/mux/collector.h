/* Waits for what hiplayermux's side pads owe a frame, and attaches it as layers. */
#pragma once

#include "gst/mux/side-pad.h"

G_BEGIN_DECLS

typedef struct HfSelector HfSelector;

typedef struct {
  HfInterval time;
  GstClockTime stream_time; /* for controllers; may be none */
  GstClockTime latency;     /* none unless the pipeline is live */
  GTimeSpan crop_timeout;
} HfFrameTiming;

/* Borrows both; the mux owns the selector. */
HfSelector *hf_selector_new (GstElement *mux, HfGate *gate);
void hf_selector_free (HfSelector *self);

/* Any thread may call these. The selector holds a reference to each pad. */
void hf_selector_add (HfSelector *self, GstHfSidePad *pad);
void hf_selector_remove (HfSelector *self, GstHfSidePad *pad);

/* For the output thread. The frame may be replaced by a writable copy. False if the wait was
 * interrupted, and the frame is to be dropped. */
gboolean hf_selector_select (HfSelector *self, GstBuffer **frame, const HfFrameTiming *timing);

/* While the output thread stands still: after a flush of the frames, and on stopping. */
void hf_selector_flush (HfSelector *self);
void hf_selector_stop (HfSelector *self);

G_END_DECLS
