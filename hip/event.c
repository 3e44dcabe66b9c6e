/* The events of stream.h. */
#include "hip/stream-private.h"

struct HfEvent {
  int references;
  int reached; /* once seen, so that asking again is free */
  HfDevice *device;
  HfEventHandle handle;
  gsize stream_serial;
};

static HfEvent *
event_new (HfDevice *device, GError **error)
{
  HfEventHandle handle = hf_device_take_event (device, error);
  if (!handle)
    return NULL;

  HfEvent *self = g_new (HfEvent, 1);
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

  hf_device_recycle_event (self->device, self->handle);
  hf_device_unref (self->device);
  g_free (self);
}

HfEvent *
hf_stream_record (HfStream *self, GError **error)
{
  g_autoptr (HfEvent) event = event_new (self->device, error);

  if (!event ||
      !HF_DEVICE_CALL (&self->device->handle, error, record_event, event->handle, self->handle))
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
  return HF_DEVICE_CALL (&self->device->handle, error, stream_wait, self->handle, event->handle, 0);
}

gboolean
hf_event_wait (HfEvent *self, GError **error)
{
  if (!self || g_atomic_int_get (&self->reached))
    return TRUE;
  if (!HF_DEVICE_FINISH (&self->device->handle, error, query_event, finish_event, self->handle))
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
  if (!hf_scope_enter (&scope, &self->device->handle, NULL) ||
      self->device->handle.runtime->query_event (self->handle) != HF_RESULT_SUCCESS)
    return FALSE;
  g_atomic_int_set (&self->reached, TRUE);
  return TRUE;
}
