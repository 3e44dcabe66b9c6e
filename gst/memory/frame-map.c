#include "gst/memory/frame-map.h"

#include "gst/memory/allocator.h"

static void
begin (HfFrameMap *self, GstBuffer *buffer, const HfBufferLayout *layout, GstMapFlags flags)
{
  self->buffer = flags & GST_MAP_WRITE ? buffer : gst_buffer_ref (buffer);
  self->flags = flags;
  self->image = layout->image;
}

static gboolean
fail_to_map (GstBuffer *buffer, GstMapFlags flags, GError **error)
{
  const GstAllocator *allocator = gst_buffer_peek_memory (buffer, 0)->allocator;
  gboolean writes = flags & GST_MAP_WRITE;

  g_set_error (error, GST_RESOURCE_ERROR,
               writes ? GST_RESOURCE_ERROR_WRITE : GST_RESOURCE_ERROR_READ,
               "Cannot map a buffer of %s for %s.", allocator ? allocator->mem_type : "memory",
               writes ? "writing" : "reading");
  return FALSE;
}

gboolean
hf_frame_map_on_host (HfFrameMap *self, GstBuffer *buffer, const HfBufferLayout *layout,
                      GstMapFlags flags, GError **error)
{
  begin (self, buffer, layout, flags);

  /* Plane by plane, so that planes in memories of their own are not merged. */
  for (int i = 0; i < hf_format_n_planes (&layout->image.format); i++) {
    guint first, count;
    gsize skip;
    if (!gst_buffer_find_memory (buffer, layout->offsets[i], layout->extents[i], &first, &count,
                                 &skip) ||
        !gst_buffer_map_range (buffer, first, count, &self->maps[i], flags))
      return fail_to_map (buffer, flags, error);
    self->n_maps++;
    self->image.planes[i].data = self->maps[i].data + skip;
  }
  return TRUE;
}

static uint8_t *
borrow_own (HfFrameMap *self, GstMemory *memory, GstHfContext *gpu, GError **error)
{
  uint8_t *data = hf_mirror_acquire (hf_memory_get_mirror (memory), self->flags, gpu->work, error);
  if (!data)
    return NULL;
  self->own = gst_memory_ref (memory);
  return data + memory->offset;
}

static uint8_t *
borrow_stock (HfFrameMap *self, GstHfContext *gpu, GError **error)
{
  if (!gst_buffer_map (self->buffer, &self->maps[0], self->flags | HF_MAP_STOCK_DEVICE)) {
    fail_to_map (self->buffer, self->flags, error);
    return NULL;
  }
  self->n_maps = 1;
  self->feature = hf_feature_of_memory (self->maps[0].memory);

  GstMiniObject *stream = hf_stock_memory_get_stream (self->feature, self->maps[0].memory);
  self->must_finish = !stream;
  if (stream && stream != gpu->stock_stream) {
    self->other_stream =
        hf_stream_wrap (gpu->device, hf_stock_stream_get_handle (self->feature, stream));
    g_autoptr (HfEvent) ready = hf_stream_record (self->other_stream, error);
    if (!ready || !hf_stream_wait (gpu->work, ready, error))
      return NULL;
  }
  return self->maps[0].data;
}

gboolean
hf_frame_map_on_device (HfFrameMap *self, GstBuffer *buffer, const HfBufferLayout *layout,
                        GstMapFlags flags, GstHfContext *gpu, GError **error)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);

  begin (self, buffer, layout, flags);
  uint8_t *data = hf_memory_get_mirror (memory) ? borrow_own (self, memory, gpu, error)
                                                : borrow_stock (self, gpu, error);
  if (!data)
    return FALSE;
  for (int i = 0; i < hf_format_n_planes (&layout->image.format); i++)
    self->image.planes[i].data = data + layout->offsets[i];
  return TRUE;
}

gboolean
hf_frame_map_needs_event (const HfFrameMap *self)
{
  return self->own || self->other_stream || self->must_finish;
}

static gboolean
give_back_stock (HfFrameMap *self, HfEvent *done, GError **error)
{
  if (self->must_finish)
    return hf_event_wait (done, error);
  if (self->other_stream && !hf_stream_wait (self->other_stream, done, error))
    return FALSE;
  return !(self->flags & GST_MAP_WRITE) ||
         hf_stock_memory_note_write (self->feature, self->maps[0].memory, error);
}

gboolean
hf_frame_map_release (HfFrameMap *self, GstHfContext *gpu, HfEvent *done, HfProducer *producer,
                      GError **error)
{
  gboolean ok = TRUE;

  if (self->own)
    ok = hf_mirror_release (hf_memory_get_mirror (self->own), self->flags, gpu->work, done,
                            producer, error);
  else if (self->feature != HF_FEATURE_NONE)
    ok = give_back_stock (self, done, error);

  /* Not gst_buffer_unmap: a written buffer may be gone after a failure. */
  for (int i = 0; i < self->n_maps; i++) {
    gst_memory_unmap (self->maps[i].memory, &self->maps[i]);
    gst_memory_unref (self->maps[i].memory);
  }
  g_clear_pointer (&self->other_stream, hf_stream_unref);
  g_clear_pointer (&self->own, gst_memory_unref);
  if (!(self->flags & GST_MAP_WRITE))
    gst_buffer_unref (self->buffer);
  return ok;
}
