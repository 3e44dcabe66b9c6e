/* The test that a GPU must pass before it is used: it takes our code, and each primitive that
 * vendors spell differently gives the host's answer there. Private to hip/; any thread may call. */
#pragma once

#include "hip/device-call.h"
#include "hip/module.h"

G_BEGIN_DECLS

/* Has code for a vendor exactly if the build has. */
extern const HfModule hf_module_probe;

/* Runs a tiny kernel or two, and leaves nothing on the device. */
gboolean hf_probe_device (const HfDeviceHandle *device, gboolean is_ampere, GError **error);

G_END_DECLS
