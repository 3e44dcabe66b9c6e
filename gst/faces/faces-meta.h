/* What hipfacecrop tells hiplayermux: a meta on each frame that says where its faces were cut, and
 * a history of the order in which recent frames were cut. Timestamps alone do not give that order
 * after a seek, in a loop or in reverse. A "cut" is the cutting of one frame. Any thread may call.
 */
#pragma once

#include "common/matrix.h"

#include <gst/gst.h>

G_BEGIN_DECLS

/* The name of the upstream event by which hiplayermux asks for a gap behind the latest crops. */
#define HF_CROPS_OVERDUE_EVENT "GstHfCropsOverdue"

/* The timestamps of one hipfacecrop's recent cuts. Its metas hold references to it. */
typedef struct HfCutHistory HfCutHistory;

HfCutHistory *hf_cut_history_new (void);
HfCutHistory *hf_cut_history_ref (HfCutHistory *self);
void hf_cut_history_unref (HfCutHistory *self);
/* How long a live hiplayermux waits for crops; none until one says so. */
void hf_cut_history_set_latency (HfCutHistory *self, GstClockTime latency);
GstClockTime hf_cut_history_get_latency (HfCutHistory *self);
/* Whether crops with that timestamp were cut, and no buffer of their frame exists any more. */
gboolean hf_cut_history_frame_is_gone (HfCutHistory *self, GstClockTime pts);

/* The faces meta has no tags, so that stock filters copy it. It never changes. */
typedef struct {
  GstMeta meta;
  HfCutHistory *history;
  guint64 serial;
  GstClockTime pts; /* of the crops */
  gint64 cut_at;    /* on the monotonic clock */
  int frame_width, frame_height, crop_size;
  int n_faces;
  HfMatrix *matrices; /* from the frame's pixels to each crop's */
} HfFacesMeta;

/* Enters a cut in `cut->history`, and attaches a copy of `cut` with its serial and times set.
 * Crops get the frame's timestamp, unless it has none or repeats the last: then, to tell them
 * apart, one nanosecond after the last crops'. The result is borrowed from the writable frame. */
const HfFacesMeta *hf_faces_meta_attach (const HfFacesMeta *cut, GstBuffer *frame);
/* The latest faces meta on the frame, borrowed from it, or NULL. */
HfFacesMeta *hf_faces_meta_find (GstBuffer *frame);

/* Serials of other recent cuts with some timestamp; 0 for none. */
typedef struct {
  guint64 before, after; /* the nearest on each side of this cut */
  gboolean is_partial;   /* the history has lost cuts that came after this one */
} HfCutMatch;

HfCutMatch hf_faces_meta_look_up (const HfFacesMeta *self, GstClockTime pts);
/* The timestamp of the latest crops from the same element. */
GstClockTime hf_faces_meta_get_latest_pts (const HfFacesMeta *self);
/* Whether the cut with that serial came after this one, from the same element. */
gboolean hf_faces_meta_precedes (const HfFacesMeta *self, guint64 serial);

G_END_DECLS
