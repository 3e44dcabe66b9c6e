#include "gst/memory/allocator.h"

#include "gst/library/device-abi.h"
#include "gst/memory/layout.h"

typedef struct {
  GstMemory memory;
  HfMirror *mirror; /* borrowed if the memory has a parent */
} Memory;

#define GST_TYPE_HF_ALLOCATOR (gst_hf_allocator_get_type ())
G_DECLARE_FINAL_TYPE (GstHfAllocator, gst_hf_allocator, GST, HF_ALLOCATOR, GstAllocator)

struct _GstHfAllocator {
  GstAllocator parent;
  GstHfContext *gpu;
  HfProducer *producer;
  GQueue spares;   /* of mirrors, under the object's lock */
  HfStream *relay; /* see record_on_relay; made under the object's lock */
};

G_DEFINE_FINAL_TYPE (GstHfAllocator, gst_hf_allocator, GST_TYPE_ALLOCATOR)

static HfMirror *
mirror_of (GstMemory *memory)
{
  return ((Memory *) memory)->mirror;
}

HfMirror *
hf_memory_get_mirror (GstMemory *memory)
{
  return GST_IS_HF_ALLOCATOR (memory->allocator) ? mirror_of (memory) : NULL;
}

static HfMirror *
take_mirror (GstHfAllocator *self, gsize size)
{
  for (;;) {
    GST_OBJECT_LOCK (self);
    HfMirror *spare = g_queue_pop_head (&self->spares);
    GST_OBJECT_UNLOCK (self);

    if (!spare)
      return hf_mirror_new (self->gpu, size, self->producer);
    if (hf_mirror_get_size (spare) == size)
      return spare;
    hf_mirror_free (spare);
  }
}

static GstMemory *
memory_new (GstAllocator *allocator, GstMemory *parent, HfMirror *mirror, gsize offset, gsize size)
{
  Memory *self = g_new (Memory, 1);
  gst_memory_init (&self->memory, parent ? GST_MEMORY_FLAG_READONLY : 0, allocator, parent,
                   hf_mirror_get_size (mirror), HF_MIRROR_ALIGNMENT - 1, offset, size);
  self->mirror = mirror;
  return &self->memory;
}

static GstMemory *
gst_hf_allocator_alloc (GstAllocator *allocator, gsize size, GstAllocationParams *params)
{
  HfMirror *mirror =
      take_mirror (GST_HF_ALLOCATOR (allocator), params->prefix + size + params->padding);
  return memory_new (allocator, NULL, mirror, params->prefix, size);
}

static void
gst_hf_allocator_free (GstAllocator *allocator, GstMemory *memory)
{
  GstHfAllocator *self = GST_HF_ALLOCATOR (allocator);

  if (!memory->parent) {
    hf_mirror_reset (mirror_of (memory));
    GST_OBJECT_LOCK (self);
    g_queue_push_tail (&self->spares, mirror_of (memory));
    GST_OBJECT_UNLOCK (self);
  }
  g_free (memory);
}

static gpointer
memory_map (GstMemory *memory, GstMapInfo *info, gsize maxsize)
{
  return hf_mirror_map (mirror_of (memory), info->flags);
}

static void
memory_unmap (GstMemory *memory, GstMapInfo *info)
{
  hf_mirror_unmap (mirror_of (memory), info->flags);
}

static GstMemory *
memory_share (GstMemory *memory, gssize offset, gssize size)
{
  return memory_new (memory->allocator, memory->parent ? memory->parent : memory,
                     mirror_of (memory), memory->offset + offset,
                     size < 0 ? memory->size - offset : (gsize) size);
}

static GstMemory *
memory_copy (GstMemory *memory, gssize offset, gssize size)
{
  HfMirror *mirror = take_mirror (GST_HF_ALLOCATOR (memory->allocator), memory->maxsize);
  g_autoptr (GstMemory) copy = memory_new (memory->allocator, NULL, mirror, memory->offset + offset,
                                           size < 0 ? memory->size - offset : (gsize) size);
  return hf_mirror_copy (mirror, mirror_of (memory)) ? g_steal_pointer (&copy) : NULL;
}

static HfDevice *
device_of (GstMemory *memory)
{
  return hf_mirror_get_gpu (mirror_of (memory))->device;
}

static gboolean
abi_borrow (GstBuffer *buffer, const GstCaps *caps, GstMapFlags flags, gpointer handle,
            HfDevicePlanes *planes, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  HfVideo video;
  HfBufferLayout layout;

  if (!hf_video_from_caps (&video, caps, error) ||
      !hf_buffer_layout_read (&layout, buffer, &video, error))
    return FALSE;
  if (hf_buffer_layout_splits_chroma (&layout)) {
    g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                         "The buffer's crop meta begins between chroma samples, so its planes do "
                         "not line up. Crop at even positions.");
    return FALSE;
  }
  g_autoptr (HfStream) stream = hf_stream_wrap (device_of (memory), handle);
  uint8_t *data = hf_mirror_acquire (mirror_of (memory), flags | GST_MAP_READ, stream, error);

  planes->n_planes = data ? video.format.n_planes : 0;
  for (int i = 0; i < planes->n_planes; i++) {
    planes->data[i] = data + memory->offset + layout.offsets[i];
    planes->strides[i] = layout.image.planes[i].stride;
  }
  return data != NULL;
}

static guint8 *
abi_borrow_bytes (GstMemory *memory, gpointer handle, GError **error)
{
  g_autoptr (HfStream) stream = hf_stream_wrap (device_of (memory), handle);
  uint8_t *data = hf_mirror_acquire (mirror_of (memory), GST_MAP_READ, stream, error);
  return data ? data + memory->offset : NULL;
}

/* An event for all that `stream` holds. The application may destroy its stream, and HIP would then
 * read freed memory in each wait for an event of it, so the event is of a stream of ours. */
static HfEvent *
record_on_relay (GstHfAllocator *self, HfStream *stream, GError **error)
{
  GST_OBJECT_LOCK (self);
  if (!self->relay)
    self->relay = hf_stream_new (self->gpu->device, error);
  HfStream *relay = self->relay;
  GST_OBJECT_UNLOCK (self);

  g_autoptr (HfEvent) theirs = relay ? hf_stream_record (stream, error) : NULL;
  return theirs && hf_stream_wait (relay, theirs, error) ? hf_stream_record (relay, error) : NULL;
}

static gboolean
abi_give_back (GstMemory *memory, GstMapFlags flags, gpointer handle, GError **error)
{
  g_autoptr (HfStream) stream = hf_stream_wrap (device_of (memory), handle);
  g_autoptr (HfEvent) done = record_on_relay (GST_HF_ALLOCATOR (memory->allocator), stream, error);

  if (done)
    return hf_mirror_release (mirror_of (memory), flags, stream, done, NULL, error);
  hf_stream_finish (stream, NULL); /* no event says when the frame is free */
  return FALSE;
}

static void
abi_locate (GstMemory *memory, int *device_id, gpointer *cuda_context)
{
  *device_id = hf_device_get_id (device_of (memory));
  *cuda_context = hf_device_get_context (device_of (memory));
}

static void
gst_hf_allocator_finalize (GObject *object)
{
  GstHfAllocator *self = GST_HF_ALLOCATOR (object);

  g_queue_clear_full (&self->spares, (GDestroyNotify) hf_mirror_free);
  g_clear_pointer (&self->relay, hf_stream_unref);
  hf_producer_unref (self->producer);
  gst_object_unref (self->gpu);
  G_OBJECT_CLASS (gst_hf_allocator_parent_class)->finalize (object);
}

static void
gst_hf_allocator_class_init (GstHfAllocatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_hf_allocator_finalize;
  GST_ALLOCATOR_CLASS (klass)->alloc = gst_hf_allocator_alloc;
  GST_ALLOCATOR_CLASS (klass)->free = gst_hf_allocator_free;
}

static void
gst_hf_allocator_init (GstHfAllocator *self)
{
  static const HfDeviceAbi abi = { abi_borrow, abi_borrow_bytes, abi_give_back, abi_locate };
  GstAllocator *allocator = GST_ALLOCATOR (self);

  allocator->mem_type = "HfMemory";
  allocator->mem_map_full = memory_map;
  allocator->mem_unmap_full = memory_unmap;
  allocator->mem_share = memory_share;
  allocator->mem_copy = memory_copy;
  /* This keeps GStreamer from asking this allocator for memory of other sizes, as it would when
   * merging or copying a buffer. */
  GST_OBJECT_FLAG_SET (self, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC);
  g_object_set_data (G_OBJECT (self), HF_DEVICE_ABI_KEY, (gpointer) &abi);
}

GstAllocator *
hf_allocator_new (GstHfContext *gpu, HfProducer *producer)
{
  GstHfAllocator *self = gst_object_ref_sink (g_object_new (GST_TYPE_HF_ALLOCATOR, NULL));
  self->gpu = gst_object_ref (gpu);
  self->producer = hf_producer_ref (producer);
  return GST_ALLOCATOR (self);
}
