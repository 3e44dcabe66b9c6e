#include "gst/memory/src-allocation.h"

#include "gst/element/message.h"
#include "gst/element/metas.h"
#include "gst/interop/memory-types.h"
#include "gst/memory/allocation.h"
#include "gst/memory/layout.h"

#define GST_CAT_DEFAULT hf_debug

struct HfSrcAllocation {
  HfExecutor *executor;
  GstPad *pad;

  /* What downstream has said; `caps` is NULL until it is asked. */
  GstCaps *caps;
  HfVideo video;
  const HfMemoryType *memory;
  bool takes_video_meta, takes_crop_meta;
  GstBufferPool *offered_pool;
  GType proposed_pool_type; /* 0 until hf_src_allocation_should_upload asks */

  GstBufferPool *pool;
  bool is_own_pool;
  guint64 backend_id; /* for which the pool was made */
};

G_DEFINE_QUARK (hipfilters-padding-cleared, hf_padding_cleared)

HfSrcAllocation *
hf_src_allocation_new (HfExecutor *executor, GstPad *pad)
{
  HfSrcAllocation *self = g_new0 (HfSrcAllocation, 1);
  self->executor = executor;
  self->pad = pad;
  return self;
}

static void
drop_pool (HfSrcAllocation *self)
{
  if (self->pool)
    gst_buffer_pool_set_active (self->pool, FALSE);
  gst_clear_object (&self->pool);
}

void
hf_src_allocation_reset (HfSrcAllocation *self)
{
  drop_pool (self);
  gst_clear_object (&self->offered_pool);
  gst_clear_caps (&self->caps);
  self->proposed_pool_type = 0;
  self->executor->has_new_output = true;
}

void
hf_src_allocation_free (HfSrcAllocation *self)
{
  hf_src_allocation_reset (self);
  g_free (self);
}

static GstFlowReturn
ask_downstream (HfSrcAllocation *self, GError **error)
{
  if (self->caps)
    return GST_FLOW_OK;

  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (self->pad);
  if (!caps)
    return GST_PAD_IS_FLUSHING (self->pad) ? GST_FLOW_FLUSHING : GST_FLOW_NOT_NEGOTIATED;
  if (!hf_video_from_caps (&self->video, caps, error))
    return GST_FLOW_ERROR;
  self->memory = hf_memory_type_of_caps (caps, 0);

  /* Only the CPU writes into a pool of downstream's: the GPU's frames stay in ours. */
  gboolean wants_pool = !self->executor->gpu;
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, wants_pool);
  if (!gst_pad_peer_query (self->pad, query) && GST_PAD_IS_FLUSHING (self->pad))
    return GST_FLOW_FLUSHING;

  self->takes_video_meta = self->memory != &hf_host_memory ||
                           gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  self->takes_crop_meta =
      gst_query_find_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  if (wants_pool && self->takes_video_meta && gst_query_get_n_allocation_pools (query) > 0) {
    guint limit;
    gst_query_parse_nth_allocation_pool (query, 0, &self->offered_pool, NULL, NULL, &limit);
    /* An element may need any number of buffers before it pushes the first. */
    if (limit > 0)
      gst_clear_object (&self->offered_pool);
  }
  self->caps = g_steal_pointer (&caps);
  return GST_FLOW_OK;
}

static gboolean
start_pool (HfSrcAllocation *self, GError **error)
{
  g_autoptr (GstBufferPool) pool = g_steal_pointer (&self->offered_pool);

  self->is_own_pool =
      !pool || gst_buffer_pool_is_active (pool) ||
      !gst_buffer_pool_set_config (pool, hf_pool_config_new (pool, self->caps, &self->video));
  if (self->is_own_pool) {
    gst_clear_object (&pool);
    if (!(pool = hf_create_pool (self->executor, self->caps, &self->video, error)))
      return FALSE;
  }
  if (!gst_buffer_pool_set_active (pool, TRUE)) {
    g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY, "Cannot start the buffer pool %s.",
                 GST_OBJECT_NAME (pool));
    return FALSE;
  }
  self->pool = g_steal_pointer (&pool);
  self->backend_id = self->executor->backend->id;
  return TRUE;
}

/* No kernel writes between the rows, and a file sink would save whatever the memory held before. */
static gboolean
clear_padding (HfSrcAllocation *self, GstBuffer *buffer, GError **error)
{
  enum {
    ROW = 4096
  };
  gsize size = self->video.info.size;
  GstMiniObject *memory = GST_MINI_OBJECT (gst_buffer_peek_memory (buffer, 0));
  HfBufferLayout layout;
  HfImage image;

  if (size == hf_image_size (&self->video.format, 1) ||
      gst_mini_object_get_qdata (memory, hf_padding_cleared_quark ()))
    return TRUE;
  if (!hf_buffer_layout_read (&layout, buffer, &self->video, error))
    return FALSE;
  if (layout.needs_video_meta || gst_buffer_n_memory (buffer) > 1 ||
      !hf_executor_reaches (self->executor, buffer))
    return TRUE;
  if (!hf_executor_write (self->executor, buffer, &self->video, GST_MAP_WRITE, &image, error))
    return FALSE;

  HfPasses *passes = self->executor->passes;
  hf_passes_begin (passes, HF_PASS_COPY);
  for (gsize done = 0; done < size;) {
    int width = (int) MIN (size - done, ROW), rows = (int) ((size - done) / width);
    *hf_passes_new_job (passes, HfCopyJob) =
        (HfCopyJob) { .dst = { image.planes[0].data + done, ROW, width, rows, .channels = 1,
                               .depth = 8 } };
    done += (gsize) width * rows;
  }
  if (!hf_passes_run (passes, error))
    return FALSE;
  gst_mini_object_set_qdata (memory, hf_padding_cleared_quark (), GINT_TO_POINTER (TRUE), NULL);
  return TRUE;
}

/* Ends the frame while the caller still holds the buffer that it has mapped. */
static GstFlowReturn
abandon_frame (HfSrcAllocation *self)
{
  hf_executor_finish (self->executor, NULL);
  return GST_FLOW_ERROR;
}

GstFlowReturn
hf_src_allocation_acquire (HfSrcAllocation *self, GstBuffer **buffer, GError **error)
{
  GstFlowReturn flow = ask_downstream (self, error);
  if (flow != GST_FLOW_OK)
    return flow;

  if (self->backend_id != self->executor->backend->id)
    drop_pool (self);
  if (!self->pool && !start_pool (self, error))
    return GST_FLOW_ERROR;

  g_autoptr (GstBuffer) fresh = NULL;
  flow = gst_buffer_pool_acquire_buffer (self->pool, &fresh, NULL);
  if (flow == GST_FLOW_ERROR)
    g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY,
                 "Cannot get a buffer of %" G_GSIZE_FORMAT " bytes of %s.", self->video.info.size,
                 hf_memory_type_get_name (self->memory));
  if (flow != GST_FLOW_OK)
    return flow;
  if (self->is_own_pool && !clear_padding (self, fresh, error))
    return abandon_frame (self);
  *buffer = g_steal_pointer (&fresh);
  return GST_FLOW_OK;
}

static GType
ask_for_pool_type (HfSrcAllocation *self)
{
  g_autoptr (GstQuery) query = gst_query_new_allocation (self->caps, TRUE);
  g_autoptr (GstBufferPool) pool = NULL;
  if (gst_pad_peer_query (self->pad, query) && gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, &pool, NULL, NULL, NULL);
  return pool ? G_OBJECT_TYPE (pool) : G_TYPE_NONE;
}

gboolean
hf_src_allocation_should_upload (HfSrcAllocation *self, GstBuffer *buffer)
{
  if (hf_executor_reaches (self->executor, buffer) || ask_downstream (self, NULL) != GST_FLOW_OK ||
      (!self->pool && !start_pool (self, NULL)))
    return FALSE;
  if (!self->proposed_pool_type)
    self->proposed_pool_type = ask_for_pool_type (self);
  /* Only our elements on a GPU propose the type of pool that we use there. */
  return self->proposed_pool_type == G_OBJECT_TYPE (self->pool);
}

/* Why the buffer must be copied, or NULL. */
static const char *
find_objection (HfSrcAllocation *self, GstBuffer *buffer, const HfBufferLayout *layout,
                GstMapFlags flags)
{
  if ((layout->needs_video_meta && !self->takes_video_meta) ||
      (layout->needs_crop_meta && !self->takes_crop_meta))
    return "downstream cannot take its layout";
  if (self->memory != &hf_host_memory && self->memory != hf_memory_type_of_buffer (buffer))
    return "downstream cannot take its memory";
  if (!(flags & GST_MAP_WRITE))
    return NULL;
  if (hf_buffer_layout_splits_chroma (layout))
    return "its crop meta begins between chroma samples";
  if (!gst_buffer_is_writable (buffer) || !gst_buffer_is_all_memory_writable (buffer))
    return "it is shared";
  for (guint i = 0; i < gst_buffer_n_memory (buffer); i++)
    if (GST_MEMORY_IS_READONLY (gst_buffer_peek_memory (buffer, i)))
      return "it is read-only";
  return hf_executor_reaches (self->executor, buffer) ? NULL : "it is not on the device";
}

GstFlowReturn
hf_src_allocation_adopt (HfSrcAllocation *self, GstBuffer **buffer, const HfVideo *video,
                         GstMapFlags flags, GError **error)
{
  HfBufferLayout layout;
  GstFlowReturn flow = ask_downstream (self, error);

  if (flow != GST_FLOW_OK)
    return flow;
  if (!hf_buffer_layout_read (&layout, *buffer, video, error))
    return GST_FLOW_ERROR;
  const char *objection = find_objection (self, *buffer, &layout, flags);
  if (!objection)
    return GST_FLOW_OK;

  GST_DEBUG_OBJECT (self->pad, "copy of a frame, since %s", objection);
  g_autoptr (GstBuffer) copy = NULL;
  HfImage src, dst;
  if (!hf_buffer_layout_check_size (&layout, &self->video, error))
    return GST_FLOW_ERROR;
  if ((flow = hf_src_allocation_acquire (self, &copy, error)) != GST_FLOW_OK)
    return flow;
  if (!hf_executor_read (self->executor, *buffer, video, &src, error) ||
      !hf_executor_write (self->executor, copy, &self->video, GST_MAP_WRITE, &dst, error))
    return abandon_frame (self);
  hf_passes_add_copy (self->executor->passes, &src, &dst);
  if (!hf_passes_run (self->executor->passes, error))
    return abandon_frame (self);

  hf_metas_copy (copy, *buffer, &self->video, self->executor);
  gst_buffer_replace (buffer, copy);
  return GST_FLOW_OK;
}
