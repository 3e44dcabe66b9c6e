/* GStreamer 1.28's libgsthip. */
#include "tests/check/base/fake-memory.h"

static HfDevice *
open_device (HfVendor vendor, guint id)
{
  return hf_device_open (vendor, (int) id, NULL);
}

const HfFakeLibrary hf_fake_library = {
  .feature = "memory:HIPMemory",
  .memory_type = "HIPMemory",
  .context_type = "gst.hip.device",
  .context_field = "device",
  .has_streams = TRUE,
  .has_events = TRUE,
  .open = open_device,
};

GstObject *
gst_hip_device_new (HfVendor vendor, guint id)
{
  return hf_fake_context_new (vendor, id);
}

HfVendor
gst_hip_device_get_vendor (HfFakeContext *device)
{
  return hf_device_get_vendor (device->device);
}

guint
gst_hip_device_get_device_id (HfFakeContext *device)
{
  return hf_device_get_id (device->device);
}

GstMiniObject *
gst_hip_device_get_stream (HfFakeContext *device)
{
  return device->stream;
}

GstContext *
gst_context_new_hip_device (GstObject *device)
{
  return hf_fake_context_wrap (device);
}

gpointer
gst_hip_stream_get_handle (HfFakeHandle *stream)
{
  return hf_stream_get_handle (stream->inner);
}

gboolean
gst_hip_stream_record_event (GstMiniObject *stream, GstMiniObject **event)
{
  *event = hf_fake_stream_record (stream);
  return TRUE;
}

GstMiniObject *
gst_hip_memory_get_stream (HfFakeMemory *memory)
{
  return memory->stream;
}

void
gst_hip_memory_set_event (HfFakeMemory *memory, GstMiniObject *event)
{
  gst_mini_object_replace (&memory->event, event);
}

GstBufferPool *
gst_hip_buffer_pool_new (GstObject *device)
{
  return hf_fake_pool_new (device, HF_FAKE_CONTEXT (device)->stream);
}
