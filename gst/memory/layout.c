#include "gst/memory/layout.h"

static gboolean
check_video_meta (const GstVideoMeta *meta, const GstVideoInfo *info, gboolean is_cropped,
                  GError **error)
{
  if (meta->format == GST_VIDEO_INFO_FORMAT (info) &&
      meta->n_planes == GST_VIDEO_INFO_N_PLANES (info) &&
      (is_cropped || (meta->width >= (guint) info->width && meta->height >= (guint) info->height)))
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
               "The buffer's video meta says %s %ux%u in %u planes, but its caps say %s %dx%d.",
               gst_video_format_to_string (meta->format), meta->width, meta->height, meta->n_planes,
               GST_VIDEO_INFO_NAME (info), info->width, info->height);
  return FALSE;
}

static gboolean
check_crop_meta (const GstVideoCropMeta *crop, guint width, guint height, GError **error)
{
  if (crop->width > 0 && crop->height > 0 && MAX (crop->width, crop->height) <= HF_MAX_SIZE &&
      (guint64) crop->x + crop->width <= width && (guint64) crop->y + crop->height <= height)
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
               "The buffer's crop meta, %ux%u at (%u, %u), is not a part of its %ux%u picture.",
               crop->width, crop->height, crop->x, crop->y, width, height);
  return FALSE;
}

static gboolean
check_packed_crop (const GstVideoCropMeta *crop, const HfVideo *video, GError **error)
{
  HfPacking packing = video->format.packing;
  if (packing == HF_PACKING_NONE || crop->x % hf_group_pixels (packing) == 0)
    return TRUE;
  g_set_error (
      error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "The buffer's crop meta begins in column %u, but %s packs %d pixels together. Crop a "
      "multiple of that, or use crop-left on hipresize.",
      crop->x, GST_VIDEO_INFO_NAME (&video->info), hf_group_pixels (packing));
  return FALSE;
}

/* `x` and `y` are those of the image's first pixel. */
static gboolean
place_plane (HfBufferLayout *self, int index, gsize offset, int stride, guint64 x, guint64 y,
             gsize buffer_size, GError **error)
{
  const HfFormat *format = &self->image.format;
  HfPlane plane = hf_format_plane (format, index);
  HfSiting siting = hf_format_siting (format, index);
  guint64 column = format->packing == HF_PACKING_NONE
                       ? x / siting.step_x
                       : x / hf_group_pixels (format->packing) * hf_group_words (format->packing);
  guint64 left = column * hf_plane_pixel_size (&plane), right = left + plane.stride;

  if (plane.type == HF_SAMPLE_UINT16 && (offset | stride) % 2 != 0) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                 "Plane %d of the buffer has the offset %" G_GSIZE_FORMAT
                 " and the stride %d; with samples of two bytes, both must be even.",
                 index, offset, stride);
    return FALSE;
  }
  if (stride < 0 || (guint64) stride < right || (gint64) stride * plane.height > G_MAXINT32) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                 "The buffer's stride is %d in plane %d; it must hold a row of %" G_GUINT64_FORMAT
                 " bytes, and keep the plane under 2 GiB.",
                 stride, index, right);
    return FALSE;
  }

  guint64 start = y / siting.step_y * stride + left;
  guint64 extent = (guint64) (plane.height - 1) * stride + plane.stride;
  if (offset > buffer_size || start + extent > buffer_size - offset) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                 "The buffer is too small: it has %" G_GSIZE_FORMAT " bytes, but plane %d of its "
                 "%dx%d picture needs %" G_GUINT64_FORMAT " from offset %" G_GSIZE_FORMAT
                 ". Check its caps and video meta.",
                 buffer_size, index, format->width, format->height, start + extent, offset);
    return FALSE;
  }

  plane.stride = stride;
  self->image.planes[index] = plane;
  self->offsets[index] = offset + start;
  self->extents[index] = extent;
  return TRUE;
}

gboolean
hf_buffer_layout_read (HfBufferLayout *self, GstBuffer *buffer, const HfVideo *video,
                       GError **error)
{
  const GstVideoInfo *info = &video->info;
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);
  const gsize *offsets = meta ? meta->offset : info->offset;
  const int *strides = meta ? meta->stride : info->stride;
  gsize size = gst_buffer_get_size (buffer);

  *self = (HfBufferLayout) { .image.format = video->format,
                             .visible = { 0, 0, video->format.width, video->format.height } };
  if (meta && !check_video_meta (meta, info, crop != NULL, error))
    return FALSE;
  if (crop) {
    if (!check_crop_meta (crop, meta ? meta->width : (guint) info->width,
                          meta ? meta->height : (guint) info->height, error) ||
        !check_packed_crop (crop, video, error))
      return FALSE;
    HfSiting chroma = hf_format_siting (&video->format, hf_format_coarsest_plane (&video->format));
    self->visible =
        (HfRect) { crop->x % chroma.step_x, crop->y % chroma.step_y, crop->width, crop->height };
    self->image.format.width = self->visible.x + self->visible.width;
    self->image.format.height = self->visible.y + self->visible.height;
    self->needs_crop_meta =
        crop->x || crop->y || !hf_format_equal (&self->image.format, &video->format);
  }

  for (int i = 0; i < video->format.n_planes; i++) {
    if (!place_plane (self, i, offsets[i], strides[i], crop ? crop->x - self->visible.x : 0,
                      crop ? crop->y - self->visible.y : 0, size, error))
      return FALSE;
    self->needs_video_meta |= offsets[i] != info->offset[i] || strides[i] != info->stride[i];
  }
  /* Those who know nothing of metas, such as file sinks, go by the buffer's size. */
  self->needs_video_meta |= meta && size != info->size;
  return TRUE;
}

gboolean
hf_buffer_layout_check_size (const HfBufferLayout *self, const HfVideo *video, GError **error)
{
  const HfRect *visible = &self->visible;

  if (visible->width == video->format.width && visible->height == video->format.height)
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
               "The buffer's crop meta leaves %dx%d, but its caps say %dx%d. Give the caps the "
               "cropped size, or put hipresize first.",
               visible->width, visible->height, video->format.width, video->format.height);
  return FALSE;
}
