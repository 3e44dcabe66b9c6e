/* Any memory that can be mapped for the CPU. */
#include "gst/memory/frame-map.h"

/* Whether each plane lies in the memory that it begins in, which is all that its meta would map. */
static gboolean
planes_are_whole (GstBuffer *buffer, const GstVideoMeta *meta, const HfBufferLayout *layout)
{
  for (guint i = 0; i < meta->n_planes; i++) {
    guint first, count;
    gsize skip, end = layout->offsets[i] + layout->extents[i];
    if (!gst_buffer_find_memory (buffer, meta->offset[i], end - meta->offset[i], &first, &count,
                                 &skip) ||
        count > 1)
      return FALSE;
  }
  return TRUE;
}

/* Some pools' memory can be reached only by the meta's function, which has strides of its own. */
static gboolean
map_planes (HfFrameMap *map, const HfBufferLayout *layout, GError **error)
{
  for (guint i = 0; i < map->meta->n_planes; i++) {
    HfPlane *plane = &map->image.planes[i];
    gsize cropped = layout->offsets[i] - map->meta->offset[i];
    gsize rows = cropped / plane->stride, bytes = cropped % plane->stride;
    gpointer data;
    if (!gst_video_meta_map (map->meta, i, &map->maps[i], &data, &plane->stride, map->flags))
      return hf_frame_map_fail (map, error);
    map->n_maps++;
    plane->data = (uint8_t *) data + rows * plane->stride + bytes;
  }
  return TRUE;
}

/* Mapping several memories merges them, and for a writer replaces them, so that is done just once.
 */
static gboolean
host_acquire (HfFrameMap *map, const HfBufferLayout *layout, GError **error)
{
  GstVideoMeta *meta = gst_buffer_get_video_meta (map->buffer);

  if (meta && planes_are_whole (map->buffer, meta, layout)) {
    map->meta = meta;
    return map_planes (map, layout, error);
  }
  if (!gst_buffer_map (map->buffer, &map->maps[0], map->flags))
    return hf_frame_map_fail (map, error);
  map->n_maps = 1;
  hf_frame_map_set_base (map, layout, map->maps[0].data);
  return TRUE;
}

static gboolean
host_release (HfFrameMap *map, HfEvent *done, HfProducer *producer, GError **error)
{
  for (int i = 0; i < map->n_maps; i++) {
    if (map->meta)
      gst_video_meta_unmap (map->meta, i, &map->maps[i]);
    else
      gst_buffer_unmap (map->buffer, &map->maps[i]);
  }
  return TRUE;
}

static GstBufferPool *
host_create_pool (GstObject *context, HfProducer *producer)
{
  return gst_video_buffer_pool_new ();
}

const HfMemoryType hf_host_memory = {
  .acquire = host_acquire,
  .release = host_release,
  .create_pool = host_create_pool,
};
