#include "gst/mux/lock.h"

HfGate *
hf_gate_new (void)
{
  HfGate *self = g_atomic_rc_box_new0 (HfGate);
  g_mutex_init (&self->lock);
  g_cond_init (&self->changed);
  self->starved_at = HF_FOR_EVER;
  return self;
}

HfGate *
hf_gate_ref (HfGate *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
gate_clear (gpointer data)
{
  HfGate *self = data;
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
}

void
hf_gate_unref (HfGate *self)
{
  g_atomic_rc_box_release_full (self, gate_clear);
}

void
hf_gate_expect_frame (HfGate *self, GTimeSpan within)
{
  HF_GATE_SET (self, starved_at,
               within == HF_FOR_EVER ? HF_FOR_EVER : g_get_monotonic_time () + within);
}

void
hf_gate_wake (HfGate *self)
{
  if (self->alarm)
    gst_clock_id_unschedule (self->alarm);
  if (self->n_waiting > 0)
    g_cond_broadcast (&self->changed);
}

void
hf_gate_wait (HfGate *self, gint64 until)
{
  self->n_waiting++;
  if (until == HF_FOR_EVER)
    g_cond_wait (&self->changed, &self->lock);
  else
    g_cond_wait_until (&self->changed, &self->lock, until);
  self->n_waiting--;
}

gboolean
hf_gate_wait_on_clock (HfGate *self, GstClock *clock, GstClockTime until)
{
  GstClockID alarm = self->alarm = gst_clock_new_single_shot_id (clock, until);
  g_mutex_unlock (&self->lock);
  GstClockReturn result = gst_clock_id_wait (alarm, NULL);
  g_mutex_lock (&self->lock);
  self->alarm = NULL;
  gst_clock_id_unref (alarm);
  return result != GST_CLOCK_UNSCHEDULED;
}
