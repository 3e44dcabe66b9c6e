/* The events of stream.h. */
#include "hip/stream-private.h"

struct HfEvent {
  int references;
  int reached; /* once seen, so that asking again is free */
  HfNativeStream *stream;
  HfEventHandle handle;
};

static const HfDeviceHandle *
device_of (const HfEvent *self)
{
  return &self->stream->device->handle;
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

  hf_device_recycle_event (self->stream->device, self->handle);
  hf_native_stream_unref (self->stream);
  g_free (self);
}

HfEvent *
hf_stream_record (HfStream *self, GError **error)
{
  HfEventHandle handle = hf_device_take_event (self->device, error);
  if (!handle)
    return NULL;

  g_autoptr (HfEvent) event = g_new (HfEvent, 1);
  *event = (HfEvent) { .references = 1,
                       .stream = hf_native_stream_ref (self->native),
                       .handle = handle };
  if (!HF_DEVICE_CALL (device_of (event), error, record_event, handle, self->native->handle))
    return NULL;
  return g_steal_pointer (&event);
}

gboolean
hf_stream_wait (HfStream *self, HfEvent *event, GError **error)
{
  if (!event || event->stream == self->native || g_atomic_int_get (&event->reached))
    return TRUE;
  if (event->stream->device != self->device)
    return hf_event_wait (event, error);
  return HF_DEVICE_CALL (device_of (event), error, stream_wait, self->native->handle, event->handle,
                         0);
}

gboolean
hf_event_wait (HfEvent *self, GError **error)
{
  if (!self || g_atomic_int_get (&self->reached))
    return TRUE;
  if (!HF_DEVICE_FINISH (device_of (self), error, query_event, finish_event, self->handle))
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
  if (!hf_scope_enter (&scope, device_of (self), NULL) ||
      device_of (self)->runtime->query_event (self->handle) != HF_RESULT_SUCCESS)
    return FALSE;
  g_atomic_int_set (&self->reached, TRUE);
  return TRUE;
}
