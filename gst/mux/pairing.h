/* Which of the results (crops or masks) that come back belong to which face of a frame: by the crop
 * meta where the branch has kept it, else by timestamp and order. A zeroed value is ready for use;
 * calls need the mux's lock.
 *
 * Neither a flush nor a restart passes from an appsink to an appsrc. Stale results, of frames from
 * before one, may then come ahead of the fresh ones and with the same timestamps:
 *
 *   doubt     begins with              a frame whose timestamp a stale result may bear waits
 *   NONE      a frame's first result   -
 *   SEEK      a flush that missed      with several faces, for a later frame's result, since the
 *             the pad                  first of its own may be the end of a stale set
 *   RESTART   stopping, or a new       for a result that cannot be stale, or until the branch has
 *             stream after SEEK        caught up with hipfacecrop, since the video may be another
 *
 * A result that may be stale or a later frame's is deferred. If an earlier frame's result follows
 * it, it was stale; if none has by the end of the wait, it goes back to the pad's queue. */
#pragma once

#include "common/cut.h"
#include "gst/faces/faces-meta.h"
#include "gst/mux/side-pad.h"

G_BEGIN_DECLS

typedef enum {
  HF_DOUBT_NONE,
  HF_DOUBT_SEEK,
  HF_DOUBT_RESTART,
} HfDoubt;

/* How a frame's wait stands. */
typedef enum {
  HF_WAIT_OPEN,
  HF_WAIT_ANSWERED, /* by all its results, by gaps, or by a later frame's result */
  HF_WAIT_ENDED,    /* the pad's stream has */
  HF_WAIT_OVERDUE,
} HfWait;

/* Times are on the monotonic clock, unless they are timestamps. */
typedef struct {
  /* Of the current frame. */
  guint64 serial;
  HfWait wait;
  HfItem *arrived[HF_MAX_CROPS];
  int n_arrived, n_gaps;
  GQueue deferred;         /* of HfItem */
  guint64 deferred_serial; /* the cut that the last of those would belong to */
  GstClockTime last_pts;   /* of the last result that arrived or was deferred */
  HfItem *stray;           /* the last result with a timestamp that no crop had, or NULL */
  gint64 heard_at;         /* when the branch last gave anything, or the wait began */

  gboolean silent; /* the last wait ran out, and nothing has come since */
  guint64 settled; /* the last cut whose results all came back */
  HfDoubt doubt;
  guint n_flushes; /* the pad's, at the last frame */
} HfPairing;

/* Takes the frame's results from the pad and drops earlier ones. Returns the time until which the
 * rest are worth waiting for, which is 0 if none can come. A paused pipeline uses up no `timeout`.
 */
gint64 hf_pairing_advance (HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut,
                           GTimeSpan timeout, gboolean paused);
/* Whether results are due, and the branch has given no sign for a while. */
gboolean hf_pairing_is_quiet (const HfPairing *self);
/* Ends the wait. */
void hf_pairing_close (HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut);
/* What came back for a face, borrowed; NULL for nothing. */
HfItem *hf_pairing_get (const HfPairing *self, GstHfSidePad *pad, const HfFacesMeta *cut, int face);

/* For a frame without a faces meta: drops the pad's items up to its timestamp. */
void hf_pairing_skip (GstHfSidePad *pad, GstClockTime pts);

/* For a flush of the frames, the start of a stream of them, and the mux's stopping. */
void hf_pairing_flush (HfPairing *self, GstHfSidePad *pad);
void hf_pairing_start_stream (HfPairing *self);
void hf_pairing_stop (HfPairing *self);
void hf_pairing_clear (HfPairing *self);

G_END_DECLS
