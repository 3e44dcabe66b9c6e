#include "gst/memory/frame-map.h"

#define MAP_DEVICE ((GstMapFlags) (GST_MAP_FLAG_LAST << 1))

gboolean
hf_frame_map_acquire (HfFrameMap *self, const HfBufferLayout *layout, GError **error)
{
  if (!(self->flags & GST_MAP_WRITE))
    gst_buffer_ref (self->buffer);
  self->image = layout->image;
  return self->type->acquire (self, layout, error);
}

gboolean
hf_frame_map_release (HfFrameMap *self, HfEvent *done, HfProducer *producer, GError **error)
{
  gboolean ok = self->type->release (self, done, producer, error);

  if (!(self->flags & GST_MAP_WRITE))
    gst_buffer_unref (self->buffer);
  return ok;
}

gboolean
hf_buffer_is_one_memory_of (GstBuffer *buffer, const char *memory_type)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1 ? gst_buffer_peek_memory (buffer, 0) : NULL;
  return memory && memory->allocator && gst_memory_is_type (memory, memory_type);
}

void
hf_frame_map_set_base (HfFrameMap *self, const HfBufferLayout *layout, uint8_t *data)
{
  for (int i = 0; i < self->image.format.n_planes; i++)
    self->image.planes[i].data = data + layout->offsets[i];
}

gboolean
hf_frame_map_fail (const HfFrameMap *self, GError **error)
{
  const GstAllocator *allocator = gst_buffer_peek_memory (self->buffer, 0)->allocator;
  gboolean writes = self->flags & GST_MAP_WRITE;

  g_set_error (error, GST_RESOURCE_ERROR,
               writes ? GST_RESOURCE_ERROR_WRITE : GST_RESOURCE_ERROR_READ,
               "Cannot map a buffer of %s for %s.", allocator ? allocator->mem_type : "memory",
               writes ? "writing" : "reading");
  return FALSE;
}

gboolean
hf_frame_map_acquire_on_stream (HfFrameMap *self, const HfBufferLayout *layout, GError **error)
{
  if (!gst_buffer_map (self->buffer, &self->maps[0], self->flags | MAP_DEVICE))
    return hf_frame_map_fail (self, error);
  self->n_maps = 1;
  hf_frame_map_set_base (self, layout, self->maps[0].data);

  GstMiniObject *stream = self->type->locate (self->buffer).stream;
  self->needs_event = !stream || stream != self->gpu->origin.stream;
  if (!stream || !self->needs_event)
    return TRUE;
  self->stream = hf_stream_wrap (self->gpu->device, self->type->get_stream_handle (stream));
  g_autoptr (HfEvent) ready = hf_stream_record (self->stream, error);
  return ready && hf_stream_wait (self->gpu->work, ready, error);
}

gboolean
hf_frame_map_release_on_stream (HfFrameMap *self, HfEvent *done, HfProducer *producer,
                                GError **error)
{
  g_autoptr (HfStream) stream = g_steal_pointer (&self->stream);
  gboolean ok = !self->needs_event ||
                (stream ? hf_stream_wait (stream, done, error) : hf_event_wait (done, error));

  if (self->n_maps > 0)
    gst_buffer_unmap (self->buffer, &self->maps[0]);
  return ok;
}
