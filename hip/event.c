/* The events of stream.h. Recording an event again does not disturb the waits already queued on it,
 * so one goes back to its device's spares as soon as nobody holds it, reached or not. */
#include "hip/private.h"

struct HfEvent {
  int references;
  int reached; /* once seen, so that asking again is free */
  HfDevice *device;
  HfEventHandle handle;
  gsize stream_serial;
  HfEvent *next_spare;
};

static HfEvent *
take_event (HfDevice *device, GError **error)
{
  g_mutex_lock (&device->events_lock);
  HfEvent *self = device->spare_events;
  if (self)
    device->spare_events = self->next_spare;
  g_mutex_unlock (&device->events_lock);

  HfEventHandle handle = NULL;
  if (self)
    handle = self->handle;
  else if (HF_DEVICE_CALL (device, error, create_event, &handle, HF_EVENT_DISABLE_TIMING))
    self = g_new (HfEvent, 1);
  else
    return NULL;

  *self = (HfEvent) { .references = 1, .device = hf_device_ref (device), .handle = handle };
  return self;
}

HfEvent *
hf_event_ref (HfEvent *self)
{
  g_atomic_int_inc (&self->references);
  return self;
}

void
hf_event_unref (HfEvent *self)
{
  if (!g_atomic_int_dec_and_test (&self->references))
    return;

  HfDevice *device = self->device;
  g_mutex_lock (&device->events_lock);
  self->next_spare = device->spare_events;
  device->spare_events = self;
  g_mutex_unlock (&device->events_lock);
  hf_device_unref (device);
}

void
hf_device_free_spare_events (HfDevice *device)
{
  while (device->spare_events) {
    HfEvent *event = device->spare_events;
    device->spare_events = event->next_spare;
    HF_DEVICE_RELEASE (device, destroy_event, event->handle);
    g_free (event);
  }
}

HfEvent *
hf_stream_record (HfStream *self, GError **error)
{
  g_autoptr (HfEvent) event = take_event (self->device, error);

  if (!event || !HF_DEVICE_CALL (self->device, error, record_event, event->handle, self->handle))
    return NULL;
  event->stream_serial = self->serial;
  return g_steal_pointer (&event);
}

gboolean
hf_stream_wait (HfStream *self, HfEvent *event, GError **error)
{
  if (!event || event->stream_serial == self->serial || g_atomic_int_get (&event->reached))
    return TRUE;
  if (event->device != self->device)
    return hf_event_wait (event, error);
  return HF_DEVICE_CALL (self->device, error, hold_stream, self->handle, event->handle, 0);
}

gboolean
hf_event_wait (HfEvent *self, GError **error)
{
  if (!self || g_atomic_int_get (&self->reached))
    return TRUE;
  if (!HF_DEVICE_CALL (self->device, error, wait_event, self->handle))
    return FALSE;
  g_atomic_int_set (&self->reached, TRUE);
  return TRUE;
}

gboolean
hf_event_is_reached (HfEvent *self)
{
  if (!self || g_atomic_int_get (&self->reached))
    return TRUE;

  g_auto (HfScope) scope = { 0 };
  if (!hf_scope_enter (&scope, self->device, NULL) ||
      self->device->runtime->query_event (self->handle) != HF_RESULT_SUCCESS)
    return FALSE;
  g_atomic_int_set (&self->reached, TRUE);
  return TRUE;
}
