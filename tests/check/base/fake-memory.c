#include "tests/check/base/fake-memory.h"

#define MAP_DEVICE (GST_MAP_FLAG_LAST << 1)

G_DECLARE_FINAL_TYPE (FakeAllocator, fake_allocator, FAKE, ALLOCATOR, GstAllocator)
struct _FakeAllocator {
  GstAllocator parent;
};

G_DECLARE_FINAL_TYPE (FakePool, fake_pool, FAKE, POOL, GstBufferPool)
struct _FakePool {
  GstBufferPool parent;
  GstObject *context;
  GstMiniObject *stream;
  GstVideoInfo info;
};

G_DEFINE_FINAL_TYPE (FakeAllocator, fake_allocator, GST_TYPE_ALLOCATOR)
G_DEFINE_FINAL_TYPE (FakePool, fake_pool, GST_TYPE_BUFFER_POOL)
G_DEFINE_FINAL_TYPE (HfFakeContext, hf_fake_context, GST_TYPE_OBJECT)
GST_DEFINE_MINI_OBJECT_TYPE (HfFakeHandle, hf_fake_handle)

static void
handle_free (GstMiniObject *object)
{
  HfFakeHandle *self = (HfFakeHandle *) object;
  self->unref (self->inner);
  g_free (self);
}

static GstMiniObject *
handle_new (gpointer inner, GDestroyNotify unref)
{
  HfFakeHandle *self = g_memdup2 (&(HfFakeHandle) { .inner = inner, .unref = unref }, sizeof *self);
  gst_mini_object_init (&self->parent, 0, hf_fake_handle_get_type (), NULL, NULL, handle_free);
  return &self->parent;
}

static gpointer
inner_of (GstMiniObject *handle)
{
  return handle ? ((HfFakeHandle *) handle)->inner : NULL;
}

GstMiniObject *
hf_fake_stream_new (GstObject *context)
{
  return handle_new (hf_stream_new (HF_FAKE_CONTEXT (context)->device, NULL),
                     (GDestroyNotify) hf_stream_unref);
}

GstMiniObject *
hf_fake_stream_record (GstMiniObject *stream)
{
  return handle_new (hf_stream_record (inner_of (stream), NULL), (GDestroyNotify) hf_event_unref);
}

static void
hf_fake_context_finalize (GObject *object)
{
  gst_clear_mini_object (&HF_FAKE_CONTEXT (object)->stream);
  hf_device_unref (HF_FAKE_CONTEXT (object)->device);
  G_OBJECT_CLASS (hf_fake_context_parent_class)->finalize (object);
}

static void
hf_fake_context_class_init (HfFakeContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = hf_fake_context_finalize;
}

static void
hf_fake_context_init (HfFakeContext *self)
{
}

GstObject *
hf_fake_context_new (HfVendor vendor, guint id)
{
  HfDevice *device = hf_fake_library.open (vendor, id);
  if (!device)
    return NULL;

  GstObject *self = gst_object_ref_sink (g_object_new (hf_fake_context_get_type (), NULL));
  HF_FAKE_CONTEXT (self)->device = device;
  hf_fake_context_renew_stream (self);
  return self;
}

void
hf_fake_context_renew_stream (GstObject *context)
{
  if (hf_fake_library.has_streams)
    gst_mini_object_take (&HF_FAKE_CONTEXT (context)->stream, hf_fake_stream_new (context));
}

GstContext *
hf_fake_context_wrap (GstObject *context)
{
  GstContext *shared = gst_context_new (hf_fake_library.context_type, TRUE);
  gst_structure_set (gst_context_writable_structure (shared), hf_fake_library.context_field,
                     hf_fake_context_get_type (), context, NULL);
  return shared;
}

/* A reference to the memory's stream, or to the default one. */
static HfStream *
ref_stream (const HfFakeMemory *self)
{
  return self->stream ? hf_stream_ref (inner_of (self->stream))
                      : hf_stream_wrap (self->context->device, NULL);
}

static void
download (HfFakeMemory *self)
{
  HfTransfer transfer = { HF_DOWNLOAD, self->on_device, self->on_host,
                          .bytes = self->parent.maxsize };
  g_autoptr (HfStream) stream =
      hf_fake_library.has_events ? hf_stream_new (self->context->device, NULL) : ref_stream (self);

  hf_stream_wait (stream, inner_of (self->event), NULL);
  hf_stream_copy (stream, &transfer, NULL);
  hf_stream_finish (stream, NULL);
}

static void
upload (HfFakeMemory *self)
{
  HfTransfer transfer = { HF_UPLOAD, self->on_host, self->on_device,
                          .bytes = self->parent.maxsize };
  g_autoptr (HfStream) stream = ref_stream (self);

  hf_stream_copy (stream, &transfer, NULL);
  if (!self->stream)
    hf_stream_finish (stream, NULL);
  else if (hf_fake_library.has_events)
    gst_mini_object_take (&self->event, hf_fake_stream_record (self->stream));
}

static gpointer
memory_map (GstMemory *memory, GstMapInfo *info, gsize size)
{
  HfFakeMemory *self = (HfFakeMemory *) memory;

  if (info->flags & MAP_DEVICE)
    return self->on_device;
  if (info->flags & GST_MAP_WRITE) {
    g_autoptr (HfStream) stream = ref_stream (self);
    hf_stream_finish (stream, NULL);
  }
  if ((info->flags & GST_MAP_READ) && g_atomic_int_exchange (&self->needs_download, FALSE))
    download (self);
  return self->on_host;
}

/* A host write is read back too, so that a test sees what became of it on the device. */
static void
memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  HfFakeMemory *self = (HfFakeMemory *) memory;

  if (!(info->flags & GST_MAP_WRITE))
    return;
  if (!(info->flags & MAP_DEVICE))
    upload (self);
  g_atomic_int_set (&self->needs_download, TRUE);
}

static void
fake_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  HfFakeMemory *self = (HfFakeMemory *) memory;

  hf_device_free (self->context->device, HF_MEMORY_DEVICE, self->on_device);
  hf_device_free (self->context->device, HF_MEMORY_PINNED, self->on_host);
  gst_clear_mini_object (&self->event);
  gst_clear_mini_object (&self->stream);
  gst_object_unref (self->context);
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
  self->parent.mem_type = hf_fake_library.memory_type;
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

static GstBuffer *
buffer_new (GstObject *context, GstMiniObject *stream, const GstVideoInfo *info)
{
  g_autoptr (GstAllocator) allocator =
      gst_object_ref_sink (g_object_new (fake_allocator_get_type (), NULL));
  GstVideoInfo padded = pad_rows (info);
  HfFakeMemory *self = g_new0 (HfFakeMemory, 1);

  gst_memory_init (&self->parent, 0, allocator, NULL, padded.size, 0, 0, padded.size);
  self->context = gst_object_ref (HF_FAKE_CONTEXT (context));
  gst_mini_object_replace (&self->stream, stream);
  self->on_device = hf_device_alloc (self->context->device, HF_MEMORY_DEVICE, padded.size, NULL);
  self->on_host = hf_device_alloc (self->context->device, HF_MEMORY_PINNED, padded.size, NULL);

  GstBuffer *buffer = gst_buffer_new ();
  gst_buffer_append_memory (buffer, &self->parent);
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_INFO_FORMAT (info), info->width,
                                  info->height, GST_VIDEO_INFO_N_PLANES (info), padded.offset,
                                  padded.stride);
  return buffer;
}

GstBuffer *
hf_fake_buffer_new (GstObject *context, const GstVideoInfo *info)
{
  return buffer_new (context, HF_FAKE_CONTEXT (context)->stream, info);
}

GstObject *
hf_fake_buffer_get_context (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  return FAKE_IS_ALLOCATOR (memory->allocator) ? GST_OBJECT (((HfFakeMemory *) memory)->context)
                                               : NULL;
}

static gboolean
fake_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  FakePool *self = FAKE_POOL (pool);
  const GValue *stream = gst_structure_get_value (config, HF_FAKE_POOL_STREAM);
  GstCaps *caps;
  guint least, most;

  if (stream)
    gst_mini_object_replace (&self->stream, g_value_get_boxed (stream));
  gst_buffer_pool_config_get_params (config, &caps, NULL, &least, &most);
  gst_video_info_from_caps (&self->info, caps);
  gst_buffer_pool_config_set_params (config, caps, pad_rows (&self->info).size, least, most);
  return GST_BUFFER_POOL_CLASS (fake_pool_parent_class)->set_config (pool, config);
}

static GstFlowReturn
fake_pool_alloc_buffer (GstBufferPool *pool, GstBuffer **buffer, GstBufferPoolAcquireParams *params)
{
  FakePool *self = FAKE_POOL (pool);
  *buffer = buffer_new (self->context, self->stream, &self->info);
  return GST_FLOW_OK;
}

static void
fake_pool_finalize (GObject *object)
{
  gst_clear_mini_object (&FAKE_POOL (object)->stream);
  gst_object_unref (FAKE_POOL (object)->context);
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
hf_fake_pool_new (GstObject *context, GstMiniObject *stream)
{
  FakePool *self = gst_object_ref_sink (g_object_new (fake_pool_get_type (), NULL));
  self->context = gst_object_ref (context);
  gst_mini_object_replace (&self->stream, stream);
  return GST_BUFFER_POOL (self);
}
