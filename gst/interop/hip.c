/* memory:HIPMemory, through the libgsthip of GStreamer 1.28. A context is a GstHipDevice, and a
 * stream is a GstHipStream: each device has one, which all its memory uses. */
#include "gst/memory/frame-map.h"

/* How GstHipMemory begins. */
typedef struct {
  GstMemory memory;
  GstObject *device;
} HipMemory;

/* GstHipVendor has the values of HfVendor. */
static struct {
  GstObject *(*gst_hip_device_new) (HfVendor vendor, guint id);
  HfVendor (*gst_hip_device_get_vendor) (GstObject *device);
  guint (*gst_hip_device_get_device_id) (GstObject *device);
  GstMiniObject *(*gst_hip_device_get_stream) (GstObject *device);
  GstBufferPool *(*gst_hip_buffer_pool_new) (GstObject *device);
  GstMiniObject *(*gst_hip_memory_get_stream) (GstMemory *memory);
  void (*gst_hip_memory_set_event) (GstMemory *memory, GstMiniObject *event);
  gboolean (*gst_hip_stream_record_event) (GstMiniObject *stream, GstMiniObject **event);
} hip;

/* Some of the functions are methods as they stand. */
extern HfMemoryType hf_hip_memory;
static const HfSymbol symbols[] = {
  HF_SYMBOL (hip, gst_hip_device_new),
  HF_SYMBOL (hip, gst_hip_device_get_vendor),
  HF_SYMBOL (hip, gst_hip_device_get_device_id),
  HF_SYMBOL (hip, gst_hip_device_get_stream),
  { "gst_context_new_hip_device", &hf_hip_memory.wrap_context, false },
  HF_SYMBOL (hip, gst_hip_buffer_pool_new),
  HF_SYMBOL (hip, gst_hip_memory_get_stream),
  HF_SYMBOL (hip, gst_hip_memory_set_event),
  { "gst_hip_stream_get_handle", &hf_hip_memory.get_stream_handle, false },
  HF_SYMBOL (hip, gst_hip_stream_record_event),
  { 0 },
};

static HfLibrary library = { .files = { "libgsthip-1.0.so.0", "libgsthip.so.0" },
                             .symbols = symbols };

static gboolean
hip_accepts (GstBuffer *buffer)
{
  return hf_buffer_is_one_memory_of (buffer, "HIPMemory");
}

/* Elements on other streams learn of a write from the memory's event. */
static gboolean
hip_release (HfFrameMap *map, HfEvent *done, HfProducer *producer, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (map->buffer, 0);
  GstMiniObject *event = NULL;

  if (!hf_frame_map_release_on_stream (map, done, producer, error))
    return FALSE;
  if (!(map->flags & GST_MAP_WRITE))
    return TRUE;
  if (!hip.gst_hip_stream_record_event (hip.gst_hip_memory_get_stream (memory), &event)) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_DEVICE, "gst_hip_stream_record_event failed.");
    return FALSE;
  }
  hip.gst_hip_memory_set_event (memory, event);
  gst_mini_object_unref (event);
  return TRUE;
}

static GstBufferPool *
hip_create_pool (GstObject *context, HfProducer *producer)
{
  return hip.gst_hip_buffer_pool_new (context);
}

static HfPlace
hip_locate (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  return (HfPlace) { ((HipMemory *) memory)->device, hip.gst_hip_memory_get_stream (memory) };
}

static HfDevice *
hip_open_device (GstObject *context, GError **error)
{
  return hf_device_open (hip.gst_hip_device_get_vendor (context),
                         (int) hip.gst_hip_device_get_device_id (context), error);
}

static GstObject *
hip_create_context (const HfDevice *device)
{
  return hip.gst_hip_device_new (hf_device_get_vendor (device), hf_device_get_id (device));
}

static GstMiniObject *
hip_ref_stream (GstObject *context)
{
  return gst_mini_object_ref (hip.gst_hip_device_get_stream (context));
}

HfMemoryType hf_hip_memory = {
  .caps_feature = "memory:HIPMemory",
  .library = &library,
  .accepts = hip_accepts,
  .acquire = hf_frame_map_acquire_on_stream,
  .release = hip_release,
  .create_pool = hip_create_pool,
  .locate = hip_locate,
  .open_device = hip_open_device,
  .context_type = "gst.hip.device",
  .context_field = "device",
  .create_context = hip_create_context,
  .ref_stream = hip_ref_stream,
};
