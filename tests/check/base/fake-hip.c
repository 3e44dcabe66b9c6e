#include "tests/check/base/fake-hip.h"

#include "hip/stream.h"

#define MAP_HIP (GST_MAP_FLAG_LAST << 1)

/* A stream or an event. */
typedef struct {
  GstMiniObject parent;
  gpointer inner;
  GDestroyNotify unref;
} Handle;

G_DECLARE_FINAL_TYPE (FakeDevice, fake_device, FAKE, DEVICE, GstObject)
struct _FakeDevice {
  GstObject parent;
  HfDevice *device;
  Handle *stream;
};
G_DEFINE_FINAL_TYPE (FakeDevice, fake_device, GST_TYPE_OBJECT)

G_DECLARE_FINAL_TYPE (FakeAllocator, fake_allocator, FAKE, ALLOCATOR, GstAllocator)
struct _FakeAllocator {
  GstAllocator parent;
};
G_DEFINE_FINAL_TYPE (FakeAllocator, fake_allocator, GST_TYPE_ALLOCATOR)

G_DECLARE_FINAL_TYPE (FakePool, fake_pool, FAKE, POOL, GstBufferPool)
struct _FakePool {
  GstBufferPool parent;
  GstObject *device;
  GstVideoInfo info;
};
G_DEFINE_FINAL_TYPE (FakePool, fake_pool, GST_TYPE_BUFFER_POOL)

typedef struct {
  GstMemory parent;
  FakeDevice *device;
  uint8_t *on_device, *on_host;
  GstMiniObject *event;
} Memory;

static void
handle_free (GstMiniObject *object)
{
  Handle *self = (Handle *) object;
  self->unref (self->inner);
  g_free (self);
}

static Handle *
handle_new (gpointer inner, GDestroyNotify unref)
{
  Handle *self = g_memdup2 (&(Handle) { .inner = inner, .unref = unref }, sizeof *self);
  gst_mini_object_init (&self->parent, 0, GST_TYPE_MINI_OBJECT, NULL, NULL, handle_free);
  return self;
}

gpointer
gst_hip_stream_get_handle (Handle *stream)
{
  return hf_stream_get_handle (stream->inner);
}

gboolean
gst_hip_stream_record_event (Handle *stream, Handle **event)
{
  *event = handle_new (hf_stream_record (stream->inner, NULL), (GDestroyNotify) hf_event_unref);
  return TRUE;
}

static void
fake_device_finalize (GObject *object)
{
  gst_mini_object_unref (&FAKE_DEVICE (object)->stream->parent);
  hf_device_unref (FAKE_DEVICE (object)->device);
  G_OBJECT_CLASS (fake_device_parent_class)->finalize (object);
}

static void
fake_device_class_init (FakeDeviceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fake_device_finalize;
}

static void
fake_device_init (FakeDevice *self)
{
}

GstObject *
gst_hip_device_new (HfVendor vendor, guint id)
{
  FakeDevice *self = gst_object_ref_sink (g_object_new (fake_device_get_type (), NULL));
  self->device = hf_device_open (vendor, (int) id, NULL);
  self->stream = handle_new (hf_stream_new (self->device, NULL), (GDestroyNotify) hf_stream_unref);
  return GST_OBJECT (self);
}

HfVendor
gst_hip_device_get_vendor (FakeDevice *self)
{
  return hf_device_get_vendor (self->device);
}

guint
gst_hip_device_get_device_id (GstObject *device)
{
  return hf_device_get_id (FAKE_DEVICE (device)->device);
}

Handle *
gst_hip_device_get_stream (FakeDevice *self)
{
  return self->stream;
}

GstContext *
gst_context_new_hip_device (GstObject *device)
{
  GstContext *context = gst_context_new ("gst.hip.device", TRUE);
  gst_structure_set (gst_context_writable_structure (context), "device", fake_device_get_type (),
                     device, NULL);
  return context;
}

Handle *
gst_hip_memory_get_stream (Memory *self)
{
  return self->device->stream;
}

void
gst_hip_memory_set_event (Memory *self, Handle *event)
{
  gst_mini_object_replace (&self->event, &event->parent);
}

static gpointer
memory_map (GstMemory *memory, GstMapInfo *info, gsize size)
{
  Memory *self = (Memory *) memory;

  if (info->flags & MAP_HIP)
    return self->on_device;
  if (info->flags & GST_MAP_WRITE) {
    hf_stream_finish (self->device->stream->inner, NULL);
  } else {
    g_autoptr (HfStream) other = hf_stream_new (self->device->device, NULL);
    hf_stream_wait (other, self->event ? ((Handle *) self->event)->inner : NULL, NULL);
    hf_stream_copy (
        other, &(HfTransfer) { HF_DOWNLOAD, self->on_device, self->on_host, .bytes = size }, NULL);
  }
  return self->on_host;
}

static void
memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  Memory *self = (Memory *) memory;
  HfTransfer upload = { HF_UPLOAD, self->on_host, self->on_device, .bytes = memory->maxsize };
  Handle *event;

  if ((info->flags & MAP_HIP) || !(info->flags & GST_MAP_WRITE))
    return;
  hf_stream_copy (self->device->stream->inner, &upload, NULL);
  gst_hip_stream_record_event (self->device->stream, &event);
  gst_hip_memory_set_event (self, event);
  gst_mini_object_unref (&event->parent);
}

static void
fake_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  Memory *self = (Memory *) memory;

  hf_device_free (self->device->device, HF_MEMORY_DEVICE, self->on_device);
  hf_device_free (self->device->device, HF_MEMORY_PINNED, self->on_host);
  gst_clear_mini_object (&self->event);
  gst_object_unref (self->device);
  g_free (self);
}

static void
fake_allocator_class_init (FakeAllocatorClass *klass)
{
  GST_ALLOCATOR_CLASS (klass)->free = fake_allocator_free;
}

static void
fake_allocator_init (FakeAllocator *self)
{
  self->parent.mem_type = "HIPMemory";
  self->parent.mem_map_full = memory_map;
  self->parent.mem_unmap_full = memory_unmap;
}

static GstVideoInfo
pad_rows (const GstVideoInfo *info)
{
  GstVideoInfo padded = *info;
  gst_video_info_align (&padded, &(GstVideoAlignment) { .stride_align = { 63, 63, 63, 63 } });
  return padded;
}

GstBuffer *
hf_fake_hip_buffer_new (GstObject *device, const GstVideoInfo *info)
{
  g_autoptr (GstAllocator) allocator =
      gst_object_ref_sink (g_object_new (fake_allocator_get_type (), NULL));
  GstVideoInfo padded = pad_rows (info);
  Memory *self = g_new0 (Memory, 1);

  gst_memory_init (&self->parent, 0, allocator, NULL, padded.size, 0, 0, padded.size);
  self->device = gst_object_ref (FAKE_DEVICE (device));
  self->on_device = hf_device_alloc (self->device->device, HF_MEMORY_DEVICE, padded.size, NULL);
  self->on_host = hf_device_alloc (self->device->device, HF_MEMORY_PINNED, padded.size, NULL);

  GstBuffer *buffer = gst_buffer_new ();
  gst_buffer_append_memory (buffer, &self->parent);
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (info), info->width,
                                  info->height, GST_VIDEO_INFO_N_PLANES (info), padded.offset,
                                  padded.stride);
  return buffer;
}

GstObject *
hf_fake_hip_buffer_get_device (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  return FAKE_IS_ALLOCATOR (memory->allocator) ? GST_OBJECT (((Memory *) memory)->device) : NULL;
}

static gboolean
fake_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstVideoInfo *info = &FAKE_POOL (pool)->info;
  GstCaps *caps;

  gst_buffer_pool_config_get_params (config, &caps, NULL, NULL, NULL);
  gst_video_info_from_caps (info, caps);
  gst_buffer_pool_config_set_params (config, caps, pad_rows (info).size, 0, 0);
  return GST_BUFFER_POOL_CLASS (fake_pool_parent_class)->set_config (pool, config);
}

static GstFlowReturn
fake_pool_alloc_buffer (GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  *buffer = hf_fake_hip_buffer_new (FAKE_POOL (pool)->device, &FAKE_POOL (pool)->info);
  return GST_FLOW_OK;
}

static void
fake_pool_finalize (GObject *object)
{
  gst_object_unref (FAKE_POOL (object)->device);
  G_OBJECT_CLASS (fake_pool_parent_class)->finalize (object);
}

static void
fake_pool_class_init (FakePoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = fake_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = fake_pool_set_config;
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer = fake_pool_alloc_buffer;
}

static void
fake_pool_init (FakePool *self)
{
}

GstBufferPool *
gst_hip_buffer_pool_new (GstObject *device)
{
  FakePool *self = gst_object_ref_sink (g_object_new (fake_pool_get_type (), NULL));
  self->device = gst_object_ref (device);
  return GST_BUFFER_POOL (self);
}
