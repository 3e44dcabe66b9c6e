#include "gst/mux/lock.h"

HfMuxLock *
hf_mux_lock_new (void)
{
  HfMuxLock *self = g_atomic_rc_box_new0 (HfMuxLock);
  g_mutex_init (&self->mutex);
  g_cond_init (&self->changed);
  self->starved_at = HF_FOR_EVER;
  return self;
}

HfMuxLock *
hf_mux_lock_ref (HfMuxLock *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
lock_clear (gpointer data)
{
  HfMuxLock *self = data;
  g_mutex_clear (&self->mutex);
  g_cond_clear (&self->changed);
}

void
hf_mux_lock_unref (HfMuxLock *self)
{
  g_atomic_rc_box_release_full (self, lock_clear);
}

void
hf_mux_lock_expect_frame (HfMuxLock *self, GTimeSpan within)
{
  HF_MUX_LOCK_SET (self, starved_at,
                   within == HF_FOR_EVER ? HF_FOR_EVER : g_get_monotonic_time () + within);
}

void
hf_mux_lock_wake (HfMuxLock *self)
{
  if (self->alarm)
    gst_clock_id_unschedule (self->alarm);
  if (self->n_waiting > 0)
    g_cond_broadcast (&self->changed);
}

void
hf_mux_lock_wait (HfMuxLock *self, gint64 until)
{
  self->n_waiting++;
  if (until == HF_FOR_EVER)
    g_cond_wait (&self->changed, &self->mutex);
  else
    g_cond_wait_until (&self->changed, &self->mutex, until);
  self->n_waiting--;
}

gboolean
hf_mux_lock_wait_on_clock (HfMuxLock *self, GstClock *clock, GstClockTime until)
{
  GstClockID alarm = self->alarm = gst_clock_new_single_shot_id (clock, until);
  g_mutex_unlock (&self->mutex);
  GstClockReturn result = gst_clock_id_wait (alarm, NULL);
  g_mutex_lock (&self->mutex);
  self->alarm = NULL;
  gst_clock_id_unref (alarm);
  return result != GST_CLOCK_UNSCHEDULED;
}
