/* Loads code into a device's context on first use, and remembers its kernels: on AMD a module at a
 * time, and on NVIDIA a kernel at a time. Private to hip/; any thread may call. */
#pragma once

#include "hip/device-call.h"
#include "hip/module.h"

G_BEGIN_DECLS

typedef struct HfKernelCache HfKernelCache;

/* `device` must outlive the cache. */
HfKernelCache *hf_kernel_cache_new (const HfDeviceHandle *device);
void hf_kernel_cache_free (HfKernelCache *self);

/* `name` is static. The kernel lasts as long as the cache. */
HfKernelHandle hf_kernel_cache_get (HfKernelCache *self, const HfModule *module, const char *name,
                                    GError **error);

G_END_DECLS
