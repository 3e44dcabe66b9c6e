/* The properties that say where an element works, which its twins add. A twin's instance is
 * its parent's, followed by an HfDeviceSettings. */
#pragma once

#include "gst/device/executor.h"

G_BEGIN_DECLS

/* For a twin's class_init, and as its instance_init. */
void hf_device_properties_install (GObjectClass *klass, gboolean is_hip);
void hf_device_properties_init (GTypeInstance *element, gpointer klass);

G_END_DECLS
