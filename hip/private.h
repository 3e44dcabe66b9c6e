/* The insides of devices and streams, for the files of hip/ that implement them. */
#pragma once

#include "hip/launch.h"
#include "hip/module.h"
#include "hip/runtime.h"
#include "hip/stream.h"

G_BEGIN_DECLS

typedef struct HfKernelCache HfKernelCache;
typedef struct HfBufferStore HfBufferStore;

struct HfDevice {
  int references;
  const HfRuntime *runtime;
  int id;
  gpointer context;
  gpointer owner;
  GDestroyNotify release;
  char name[256];
  HfGpuTraits traits;
  HfKernelCache *kernels;
  GMutex events_lock;
  HfEvent *spare_events;
};

struct HfStream {
  HfDevice *device;
  HfStreamHandle handle;
  gsize serial;          /* unlike the address, never that of an earlier stream */
  HfBufferStore *tables; /* NULL when the handle is borrowed */
  gpointer owner;
  GDestroyNotify release; /* set when the handle was adopted */
};

/* The time for which a device is current on the calling thread. */
typedef struct {
  const HfDevice *device; /* NULL when there is nothing to restore */
  int previous_id;
} HfScope;

gboolean hf_scope_enter (HfScope *scope, const HfDevice *device, GError **error);
void hf_scope_leave (HfScope *scope);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HfScope, hf_scope_leave)

/* Makes a call with `device` current; TRUE if it succeeded. */
#define HF_DEVICE_CALL(device, error, call, ...)                       \
  ({                                                                   \
    g_auto (HfScope) scope = { 0 };                                    \
    hf_scope_enter (&scope, device, error) &&                          \
        HF_RUNTIME_CALL ((device)->runtime, error, call, __VA_ARGS__); \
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

/* module.c */
HfKernelCache *hf_kernel_cache_new (HfDevice *device);
void hf_kernel_cache_free (HfKernelCache *self);
HfKernelHandle hf_kernel_cache_get (HfKernelCache *self, const HfModule *module, const char *name,
                                    GError **error);

/* event.c */
void hf_device_free_spare_events (HfDevice *device);

/* table.c. The stream must be idle when its store is freed. */
HfBufferStore *hf_buffer_store_new (void);
void hf_buffer_store_free (HfBufferStore *self, HfDevice *device);

G_END_DECLS
