#include "hip/device-call.h"

enum {
  SPIN_MICROSECONDS = 100, /* about what the shortest sleep takes */
  /* A sleep is this fraction of the wait so far, which bounds how late the wait ends. */
  SLEEP_DIVISOR = 16,
  MAX_SLEEP_MICROSECONDS = 1000,
};

gboolean
hf_scope_enter (HfScope *scope, const HfDeviceHandle *device, GError **error)
{
  const HfRuntime *runtime = device->runtime;

  if (runtime->vendor == HF_VENDOR_NVIDIA) {
    if (!HF_RUNTIME_CALL (runtime, error, cuCtxPushCurrent_v2, device->context))
      return FALSE;
  } else {
    if (!HF_RUNTIME_CALL (runtime, error, hipGetDevice, &scope->previous_id))
      return FALSE;
    if (scope->previous_id == device->id)
      return TRUE;
    if (!HF_RUNTIME_CALL (runtime, error, hipSetDevice, device->id))
      return FALSE;
  }
  scope->device = device;
  return TRUE;
}

void
hf_scope_leave (HfScope *scope)
{
  if (!scope->device)
    return;

  const HfRuntime *runtime = scope->device->runtime;
  gpointer popped;
  if (runtime->vendor == HF_VENDOR_NVIDIA)
    runtime->cuCtxPopCurrent_v2 (&popped);
  else
    runtime->hipSetDevice (scope->previous_id);
}

void
hf_pause_in_wait (gint64 start)
{
  gint64 waited = g_get_monotonic_time () - start;

  if (waited > SPIN_MICROSECONDS)
    g_usleep (MIN (waited / SLEEP_DIVISOR, MAX_SLEEP_MICROSECONDS));
}
