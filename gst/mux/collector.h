/* Waits for what hiplayermux's side pads owe a frame, and attaches it as layers. */
#pragma once

#include "gst/mux/side-pad.h"

G_BEGIN_DECLS

typedef struct HfCollector HfCollector;

typedef struct {
  HfInterval time;
  GstClockTime stream_time; /* for controllers; may be none */
  GstClockTime latency;     /* none unless the pipeline is live */
  GTimeSpan crop_timeout;
  gboolean is_clipped; /* it lies outside the segment, so sinks drop it, and an appsink its crops */
} HfFrameTiming;

/* Borrows both; the mux owns the collector. */
HfCollector *hf_collector_new (GstElement *mux, HfMuxLock *lock);
void hf_collector_free (HfCollector *self);

/* Any thread may call these. The collector holds a reference to each pad. */
void hf_collector_add (HfCollector *self, GstHfSidePad *pad);
void hf_collector_remove (HfCollector *self, GstHfSidePad *pad);

/* For the output thread. The frame may be replaced by a writable copy. False if the wait was
 * interrupted, and the frame is to be dropped. */
gboolean hf_collector_collect (HfCollector *self, GstBuffer **frame, const HfFrameTiming *timing);

/* While the output thread stands still: after a flush of the frames, at the start of a stream of
 * them, and on stopping. */
void hf_collector_flush (HfCollector *self);
void hf_collector_start_stream (HfCollector *self);
void hf_collector_stop (HfCollector *self);

G_END_DECLS
