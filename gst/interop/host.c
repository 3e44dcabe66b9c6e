/* Any memory that can be mapped for the CPU. */
#include "gst/memory/frame-map.h"

static gboolean
host_accepts (GstBuffer *buffer)
{
  return TRUE;
}

static gboolean
host_acquire (HfFrameMap *map, const HfBufferLayout *layout, GError **error)
{
  /* Plane by plane, so that planes in memories of their own are not merged. */
  for (int i = 0; i < hf_format_n_planes (&map->image.format); i++) {
    guint first, count;
    gsize skip;
    if (!gst_buffer_find_memory (map->buffer, layout->offsets[i], layout->extents[i], &first,
                                 &count, &skip) ||
        !gst_buffer_map_range (map->buffer, first, count, &map->maps[i], map->flags))
      return hf_frame_map_fail (map, error);
    map->n_maps++;
    map->image.planes[i].data = map->maps[i].data + skip;
  }
  return TRUE;
}

static gboolean
host_release (HfFrameMap *map, HfEvent *done, HfProducer *producer, GError **error)
{
  for (int i = 0; i < map->n_maps; i++)
    gst_buffer_unmap (map->buffer, &map->maps[i]);
  return TRUE;
}

static GstBufferPool *
host_create_pool (GstObject *context, HfProducer *producer)
{
  return gst_video_buffer_pool_new ();
}

const HfMemoryType hf_host_memory = {
  .accepts = host_accepts,
  .acquire = host_acquire,
  .release = host_release,
  .create_pool = host_create_pool,
};
