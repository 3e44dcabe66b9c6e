/* The plugin's own memory, of gst/memory/allocator.h. Its context is a GstHfContext. */
#include "gst/memory/allocator.h"
#include "gst/memory/frame-map.h"

static HfMirror *
mirror_of (GstBuffer *buffer)
{
  return hf_memory_get_mirror (gst_buffer_peek_memory (buffer, 0));
}

static gboolean
mirrored_accepts (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 && mirror_of (buffer);
}

static gboolean
mirrored_acquire (HfFrameMap *map, const HfBufferLayout *layout, GError **error)
{
  uint8_t *data = hf_mirror_acquire (mirror_of (map->buffer), map->flags, map->gpu->work, error);

  map->needs_event = data != NULL;
  if (data)
    hf_frame_map_set_base (map, layout, data + gst_buffer_peek_memory (map->buffer, 0)->offset);
  return data != NULL;
}

static gboolean
mirrored_release (HfFrameMap *map, HfEvent *done, HfProducer *producer, GError **error)
{
  return !map->needs_event || hf_mirror_release (mirror_of (map->buffer), map->flags,
                                                 map->gpu->work, done, producer, error);
}

static GstBufferPool *
mirrored_create_pool (GstObject *context, HfProducer *producer)
{
  return hf_pool_new (GST_HF_CONTEXT (context), producer);
}

static HfPlace
mirrored_locate (GstBuffer *buffer)
{
  return (HfPlace) { .context = GST_OBJECT (hf_mirror_get_gpu (mirror_of (buffer))) };
}

const HfMemoryType hf_mirrored_memory = {
  .accepts = mirrored_accepts,
  .acquire = mirrored_acquire,
  .release = mirrored_release,
  .create_pool = mirrored_create_pool,
  .locate = mirrored_locate,
};
