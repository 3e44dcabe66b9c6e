/* As glib-order.c, for the order that GStreamer's reference counts give: whoever is left with the
 * only reference, or takes the buffer from its pool, comes after all who have let go. */
#include "tests/sanitizer/real.h"

#include <gst/gst.h>

void
gst_mini_object_unref (GstMiniObject *mini_object)
{
  for (int count; (count = g_atomic_int_get (&mini_object->refcount)) > 1;)
    if (g_atomic_int_compare_and_exchange (&mini_object->refcount, count, count - 1))
      return;
  __tsan_release (&mini_object->refcount);
  REAL (gst_mini_object_unref) (mini_object);
}

gboolean
gst_mini_object_is_writable (const GstMiniObject *mini_object)
{
  gboolean is_writable = REAL (gst_mini_object_is_writable) (mini_object);
  if (is_writable)
    __tsan_acquire ((void *) &mini_object->refcount);
  return is_writable;
}

GstMiniObject *
gst_mini_object_make_writable (GstMiniObject *mini_object)
{
  if (gst_mini_object_is_writable (mini_object))
    return mini_object;
  GstMiniObject *copy = gst_mini_object_copy (mini_object);
  gst_mini_object_unref (mini_object);
  return copy;
}

static GstBufferPoolClass *
base_pool_class (void)
{
  return g_type_class_peek (GST_TYPE_BUFFER_POOL);
}

/* A pool resets a buffer after its last reference has gone, and only then hands it on. */
static void
release_after_reset (GstBufferPool *pool, GstBuffer *buffer)
{
  __tsan_release (&GST_MINI_OBJECT_CAST (buffer)->refcount);
  base_pool_class ()->release_buffer (pool, buffer);
}

GstFlowReturn
gst_buffer_pool_acquire_buffer (GstBufferPool *pool, GstBuffer **buffer,
                                GstBufferPoolAcquireParams *params)
{
  GstBufferPoolClass *klass = GST_BUFFER_POOL_GET_CLASS (pool);
  __auto_type inherited = base_pool_class ()->release_buffer;
  if (klass != base_pool_class ())
    __atomic_compare_exchange_n (&klass->release_buffer, &inherited, release_after_reset, FALSE,
                                 __ATOMIC_RELAXED, __ATOMIC_RELAXED);

  GstFlowReturn flow = REAL (gst_buffer_pool_acquire_buffer) (pool, buffer, params);
  if (flow == GST_FLOW_OK)
    __tsan_acquire (&GST_MINI_OBJECT_CAST (*buffer)->refcount);
  return flow;
}
