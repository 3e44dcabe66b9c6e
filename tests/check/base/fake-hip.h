/* A small likeness of GStreamer 1.28's libgsthip, which the plugin finds under the same name. Its
 * rows are padded, and it is as lazy as the real one may be: a host write is uploaded on the
 * device's stream with no wait, and a host read waits only for the event that the writer set. */
#pragma once

#include "hip/device.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

/* Each device object has a stream of its own. */
GstObject *gst_hip_device_new (HfVendor vendor, guint id);
guint gst_hip_device_get_device_id (GstObject *device);
GstContext *gst_context_new_hip_device (GstObject *device);

GstBuffer *hf_fake_hip_buffer_new (GstObject *device, const GstVideoInfo *info);
/* Borrowed; NULL for other memory. */
GstObject *hf_fake_hip_buffer_get_device (GstBuffer *buffer);

G_END_DECLS
