#include "gst/memory/allocation.h"

#include "gst/interop/memory-types.h"

enum {
  /* Upstream fills one while the second is uploaded and the third is read. */
  PROPOSED_BUFFERS = 3,
};

GstStructure *
hf_pool_config_new (GstBufferPool *pool, GstCaps *caps, const HfVideo *video)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, caps, video->info.size, 0, 0);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  return config;
}

GstBufferPool *
hf_create_pool (HfExecutor *executor, GstCaps *caps, const HfVideo *video, GError **error)
{
  const HfMemoryType *type = hf_memory_type_of_caps (caps, 0);
  GstHfContext *gpu = executor->gpu;
  g_autoptr (GstObject) context = NULL;

  if (type == &hf_host_memory && gpu) {
    type = &hf_mirrored_memory;
    context = gst_object_ref (GST_OBJECT (gpu));
  } else if (type->context_type &&
             !(context = hf_selection_find_context (&executor->selection, type))) {
    g_set_error (error, HF_ERROR, HF_ERROR_NO_DEVICE,
                 "The caps ask for %s, which cannot be made on the %s. Use plain video/x-raw.",
                 type->caps_feature, g_quark_to_string (executor->settings->device_name));
    return NULL;
  }

  g_autoptr (GstBufferPool) pool = type->create_pool (context, executor->producer);
  GstStructure *config = hf_pool_config_new (pool, caps, video);
  if (type->set_pool_stream && gpu && gpu->origin_type == type && gpu->origin.stream)
    type->set_pool_stream (config, gpu->origin.stream);
  if (gst_buffer_pool_set_config (pool, config))
    return g_steal_pointer (&pool);
  g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY, "Cannot make a pool of %s for %s %dx%d.",
               hf_memory_type_get_name (type), GST_VIDEO_INFO_NAME (&video->info),
               video->info.width, video->info.height);
  return NULL;
}

gboolean
hf_propose_allocation (HfExecutor *executor, GstPad *pad, GstQuery *query)
{
  GstCaps *caps;
  gboolean needs_pool;
  HfVideo video;

  /* Unlike buffers, queries reach a pad that is shut. While it is open, the stream lock that the
   * query holds keeps the element from stopping. */
  if (!gst_pad_is_active (pad))
    return FALSE;

  gst_query_parse_allocation (query, &caps, &needs_pool);
  if (!caps || !hf_video_from_caps (&video, caps, NULL))
    return FALSE;

  /* Elements that give other memory make their own pools. */
  if (hf_memory_type_of_caps (caps, 0) == &hf_host_memory) {
    hf_executor_begin (executor, NULL);
    g_autoptr (GstBufferPool) pool =
        needs_pool ? hf_create_pool (executor, caps, &video, NULL) : NULL;
    gst_query_add_allocation_pool (query, pool, video.info.size,
                                   executor->gpu ? PROPOSED_BUFFERS : 0, 0);
  }
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  return TRUE;
}
