/* Calls of the runtime that need a device to be current. Private to hip/; any thread may call. */
#pragma once

#include "hip/runtime.h"

G_BEGIN_DECLS

/* A device as its runtime knows it. */
typedef struct {
  const HfRuntime *runtime;
  int id;
  gpointer context; /* NULL on AMD */
  char name[256];
} HfDeviceHandle;

/* The time for which a device is current on the calling thread. */
typedef struct {
  const HfDeviceHandle *device; /* NULL when there is nothing to restore */
  int previous_id;
} HfScope;

gboolean hf_scope_enter (HfScope *scope, const HfDeviceHandle *device, GError **error);
void hf_scope_leave (HfScope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HfScope, hf_scope_leave)

/* Makes a call with `device` current; TRUE if it succeeded. */
#define HF_DEVICE_CALL(device, error, call, ...)                       \
  ({                                                                   \
    g_auto (HfScope) scope = { 0 };                                    \
    hf_scope_enter (&scope, device, error) &&                          \
        HF_RUNTIME_CALL ((device)->runtime, error, call, __VA_ARGS__); \
  })

/* Passes the time between two queries of a wait that began at `start`, in monotonic microseconds.
 */
void hf_pause_in_wait (gint64 start);

/* Blocks until a stream's or an event's work has run; TRUE if that succeeded. HIP's own waits spin
 * for as long as they last, so there `finish` is called only once `query` has seen the end. */
#define HF_DEVICE_FINISH(device, error, query, finish, handle)  \
  ({                                                            \
    g_auto (HfScope) scope = { 0 };                             \
    const HfRuntime *runtime = (device)->runtime;               \
    gboolean entered = hf_scope_enter (&scope, device, error);  \
    if (entered && runtime->vendor == HF_VENDOR_AMD)            \
      for (gint64 start = g_get_monotonic_time ();              \
           runtime->query (handle) == HF_RESULT_NOT_READY;)     \
        hf_pause_in_wait (start);                               \
    entered &&HF_RUNTIME_CALL (runtime, error, finish, handle); \
  })

/* Gives something back to the runtime. That fails only on a lost device, which the calls that do
 * work report. */
#define HF_DEVICE_RELEASE(device, call, handle) \
  G_STMT_START                                  \
  {                                             \
    g_auto (HfScope) scope = { 0 };             \
    hf_scope_enter (&scope, device, NULL);      \
    (device)->runtime->call (handle);           \
  }                                             \
  G_STMT_END

G_END_DECLS
