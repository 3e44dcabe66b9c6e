/* The pool of allocator.h. */
#include "gst/memory/allocator.h"

#define GST_TYPE_HF_POOL (gst_hf_pool_get_type ())
G_DECLARE_FINAL_TYPE (GstHfPool, gst_hf_pool, GST, HF_POOL, GstVideoBufferPool)

struct _GstHfPool {
  GstVideoBufferPool parent;
  GstAllocator *allocator;
};

G_DEFINE_FINAL_TYPE (GstHfPool, gst_hf_pool, GST_TYPE_VIDEO_BUFFER_POOL)

static gboolean
gst_hf_pool_set_config (GstBufferPool *pool, GstStructure *config)
{
  GstAllocationParams params;

  if (!gst_buffer_pool_config_get_allocator (config, NULL, &params) ||
      params.align >= HF_MIRROR_ALIGNMENT)
    return FALSE;
  gst_buffer_pool_config_set_allocator (config, GST_HF_POOL (pool)->allocator, &params);
  return GST_BUFFER_POOL_CLASS (gst_hf_pool_parent_class)->set_config (pool, config);
}

static void
gst_hf_pool_reset_buffer (GstBufferPool *pool, GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_n_memory (buffer) == 1 ? gst_buffer_peek_memory (buffer, 0) : NULL;
  HfMirror *mirror = memory ? hf_memory_get_mirror (memory) : NULL;

  /* Memory that was replaced or is shared lives on, and the pool drops the buffer. */
  if (mirror && !GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_TAG_MEMORY) &&
      gst_memory_is_writable (memory))
    hf_mirror_reset (mirror);
  GST_BUFFER_POOL_CLASS (gst_hf_pool_parent_class)->reset_buffer (pool, buffer);
}

static void
gst_hf_pool_finalize (GObject *object)
{
  gst_object_unref (GST_HF_POOL (object)->allocator);
  G_OBJECT_CLASS (gst_hf_pool_parent_class)->finalize (object);
}

static void
gst_hf_pool_class_init (GstHfPoolClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_hf_pool_finalize;
  GST_BUFFER_POOL_CLASS (klass)->set_config = gst_hf_pool_set_config;
  GST_BUFFER_POOL_CLASS (klass)->reset_buffer = gst_hf_pool_reset_buffer;
}

static void
gst_hf_pool_init (GstHfPool *self)
{
}

GstBufferPool *
hf_pool_new (GstHfContext *gpu, HfProducer *producer)
{
  GstHfPool *self = gst_object_ref_sink (g_object_new (GST_TYPE_HF_POOL, NULL));
  self->allocator = hf_allocator_new (gpu, producer);
  return GST_BUFFER_POOL (self);
}
