/* The properties that say where an element works. Their values are in its executor. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* device-name and n-threads, for a class that has no other properties of its own. */
void hf_install_device_properties (GObjectClass *klass);
/* device-id, vendor and require-gpu, after those; and the instance_init that goes with them. */
void hf_install_gpu_properties (GObjectClass *klass);
void hf_init_gpu_properties (GTypeInstance *element, gpointer klass);

G_END_DECLS
