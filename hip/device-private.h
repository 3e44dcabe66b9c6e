/* The inside of a device, for the files of hip/ that build on it. */
#pragma once

#include "hip/device.h"
#include "hip/kernel-cache.h"
#include "hip/launch.h"

G_BEGIN_DECLS

struct HfDevice {
  int references;
  HfDeviceHandle handle;
  gpointer owner;
  GDestroyNotify release;
  HfGpuTraits traits;
  HfKernelCache *kernels;
  GAsyncQueue *spare_events; /* of HfEventHandle */
};

/* A spare event, or a new one. Recording an event again does not disturb the waits already queued
 * on it, so it may be recycled before it is reached. */
HfEventHandle hf_device_take_event (HfDevice *self, GError **error);
void hf_device_recycle_event (HfDevice *self, HfEventHandle event);

G_END_DECLS
