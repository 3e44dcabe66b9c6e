/* Which of the crops, or masks, that come back belong to which face of a frame: by the crop meta
 * where the branch has kept it, else by timestamp and order. A zeroed value is ready for use; calls
 * need the mux's lock. */
#pragma once

#include "common/cut.h"
#include "gst/faces/faces-meta.h"
#include "gst/mux/side-pad.h"

G_BEGIN_DECLS

/* Times are on the monotonic clock. */
typedef struct {
  /* Of the current frame. */
  guint64 serial;
  HfItem *arrived[HF_MAX_CROPS];
  int n_arrived, n_gaps;
  gint64 heard_at; /* when the branch last gave anything, or the wait began */
  gboolean closed;

  gboolean silent;   /* the last wait ran out, and nothing has come since */
  guint64 settled;   /* the last cut whose crops all came back */
  gboolean in_doubt; /* crops from before a flush may still be on their way */
  guint n_flushes;   /* the pad's, at the last frame */
} HfPairing;

/* Takes the frame's crops from the pad and drops earlier ones. Returns the time until which the
 * rest are worth waiting for, which is 0 if none can come. A paused pipeline uses up no `timeout`.
 */
gint64 hf_pairing_advance (HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut,
                           GTimeSpan timeout, gboolean paused);
/* Whether crops are due, and the branch has given no sign for a while. */
gboolean hf_pairing_is_quiet (const HfPairing *self);
/* Ends the wait, and says whether it ran out with crops still due. */
gboolean hf_pairing_close (HfPairing *self, const HfFacesMeta *cut);
/* What came back for a face, borrowed; NULL for nothing. */
HfItem *hf_pairing_get (const HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut, int face);

/* For a frame without a faces meta: drops items up to its timestamp; true if any was a crop. */
gboolean hf_pairing_skip (GstHfSidePad *pad, GstClockTime pts);
/* For a flush of the frames, which does not pass through an appsink and appsrc. */
void hf_pairing_flush (HfPairing *self, GstHfSidePad *pad);
void hf_pairing_clear (HfPairing *self);

G_END_DECLS
