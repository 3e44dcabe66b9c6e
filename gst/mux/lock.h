/* Where hiplayermux's output thread and the threads that feed its side pads wait for each other.
 * The mux and each of those pads hold a reference. `mutex` guards the fields here and the pads'
 * queues; it may be held while taking an object's lock, never the other way round. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* Times on the monotonic clock, in microseconds. */
#define HF_FOR_EVER G_MAXINT64
/* How long to wait, when not live, for something that may well never come. */
#define HF_GRACE (250 * G_TIME_SPAN_MILLISECOND)

typedef struct {
  GMutex mutex;
  GCond changed;
  guint n_waiting;  /* threads that wait for `changed`; signalling none still costs a system call */
  GstClockID alarm; /* what the output thread is waiting for, when live */

  gboolean interrupted; /* frames are flushing, or the mux is stopping */
  gboolean playing;
  int seeks;          /* flushing seeks under way, during which the streams' positions differ */
  GstFlowReturn flow; /* what ended the output, if anything has */
  GstClockTime lead;  /* how far layers may run ahead: the latency, when live */
  gint64 starved_at;  /* when, unless a frame comes first, frames count as having stopped */
} HfMuxLock;

HfMuxLock *hf_mux_lock_new (void);
HfMuxLock *hf_mux_lock_ref (HfMuxLock *self);
void hf_mux_lock_unref (HfMuxLock *self);

/* Sets a field and wakes everyone; for a thread that does not hold the lock. */
#define HF_MUX_LOCK_SET(self, field, value) \
  G_STMT_START                              \
  {                                         \
    g_mutex_lock (&(self)->mutex);          \
    (self)->field = (value);                \
    hf_mux_lock_wake (self);                \
    g_mutex_unlock (&(self)->mutex);        \
  }                                         \
  G_STMT_END

/* Says how soon the next frame must come, or frames count as having stopped. Takes the lock. */
void hf_mux_lock_expect_frame (HfMuxLock *self, GTimeSpan within);

/* The rest need the lock. A wait lets go of it until a wake or the time given. */

void hf_mux_lock_wake (HfMuxLock *self);
void hf_mux_lock_wait (HfMuxLock *self, gint64 until);
/* For the output thread alone. True if the time has come. */
gboolean hf_mux_lock_wait_on_clock (HfMuxLock *self, GstClock *clock, GstClockTime until);

G_END_DECLS
