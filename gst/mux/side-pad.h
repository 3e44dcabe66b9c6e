/* hiplayermux's request pads, which queue what arrives beside the frames.
 *
 * GstAggregator waits for a buffer on every pad that has not ended, which a frame without faces, a
 * still picture or an appsink never brings. So to the base class these pads have always ended, and
 * they keep their own queues, from which the mux takes just what each frame needs. */
#pragma once

#include "gst/composite/layer-properties.h"
#include "gst/faces/faces-meta.h"
#include "gst/mux/lock.h"
#include "gst/mux/timeline.h"

#include <gst/base/gstaggregator.h>

G_BEGIN_DECLS

/* A buffer or a gap. Reference counted, and never changed. */
typedef struct {
  GstHfPicture picture; /* empty for a gap */
  GstClockTime pts, duration;
  HfInterval time;
  gboolean still; /* its stream has no rate, or it has no duration */
} HfItem;

HfItem *hf_item_ref (HfItem *self);
void hf_item_unref (HfItem *self);

typedef struct {
  GstAggregatorPad parent;

  /* Set when the pad is made. */
  HfMuxLock *lock;
  GQuark name;
  gboolean for_crops; /* crops or crop_masks */
  gboolean is_mask, is_frame_mask;
  guint number;

  /* For the thread that feeds the pad. */
  HfTimeline timeline;
  GstCaps *caps;

  /* Under the mux's lock. */
  GQueue queue;       /* of HfItem */
  HfItem *sole;       /* the stream's only item so far, if that is a still; outlasts a flush */
  guint64 n_received; /* since the last flush */
  guint n_flushes;    /* counts up whenever what was received becomes void */
  gboolean flushing, ended, released;
  HfCutHistory *history; /* of the latest frame, for crops; may be NULL */

  /* Under the object's lock: the properties of those pads whose type has them. */
  HfPlacement placement;
  HfBlending blending;
  guint zorder;
} GstHfSidePad;

typedef GstAggregatorPadClass GstHfSidePadClass;

/* For masks; for crops, with zorder and blending; and for layers, with placement as well. */
GType gst_hf_side_pad_get_type (void);
GType gst_hf_crops_pad_get_type (void);
GType gst_hf_layer_pad_get_type (void);

/* `name` fits the template. The result is floating. */
GstHfSidePad *hf_side_pad_new (GstAggregator *mux, HfMuxLock *lock, GstPadTemplate *template,
                               const char *name, guint number);
/* Turns away all further data, and ends any wait for it. */
void hf_side_pad_release (GstHfSidePad *self);

/* These need the mux's lock. */

/* The oldest item, which there must be, now the caller's. */
HfItem *hf_side_pad_pop (GstHfSidePad *self);
void hf_side_pad_drop_all (GstHfSidePad *self);
/* Takes a reference. */
void hf_side_pad_set_history (GstHfSidePad *self, HfCutHistory *history);

G_END_DECLS
