#include "gst/element/frame-mask.h"

#include "common/layer.h"
#include "gst/element/regions.h"
#include "gst/library/metas.h"

typedef struct {
  GstMeta meta;
  HfFrameMask mask;
} MaskMeta;

/* With these tags, stock elements that move the picture drop the meta or tell it of a scale. */
GType
hf_frame_mask_api_get_type (void)
{
  static const char *tags[] = { GST_META_TAG_VIDEO_STR, GST_META_TAG_VIDEO_SIZE_STR,
                                GST_META_TAG_VIDEO_ORIENTATION_STR, NULL };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstHfMaskMetaAPI", tags));
  return type;
}

static gboolean
mask_meta_init (GstMeta *meta, gpointer data, GstBuffer *buffer)
{
  const HfFrameMask *mask = data;

  ((MaskMeta *) meta)->mask = *mask;
  if (mask->picture)
    gst_buffer_ref (mask->picture);
  return TRUE;
}

static void
mask_meta_free (GstMeta *meta, GstBuffer *buffer)
{
  gst_clear_buffer (&((MaskMeta *) meta)->mask.picture);
}

static gboolean
mask_meta_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  HfFrameMask mask = ((MaskMeta *) meta)->mask;

  if (GST_VIDEO_META_TRANSFORM_IS_SCALE (type)) {
    const GstVideoInfo *in = ((GstVideoMetaTransform *) data)->in_info,
                       *out = ((GstVideoMetaTransform *) data)->out_info;
    mask.matrix = hf_matrix_chain (
        hf_layer_place (in->width, in->height, (HfRect) { 0, 0, out->width, out->height }),
        mask.matrix);
  } else if (!gst_hf_meta_is_copied (type, data)) {
    return FALSE;
  }
  return gst_buffer_add_meta (to, meta->info, &mask) != NULL;
}

static MaskMeta *
find (GstBuffer *frame)
{
  return (MaskMeta *) gst_buffer_get_meta (frame, hf_frame_mask_api_get_type ());
}

void
hf_frame_mask_attach (const HfFrameMask *mask, GstBuffer *frame)
{
  static const GstMetaInfo *info;
  HfFrameMask placed = *mask;
  int x, y;

  if (g_once_init_enter (&info))
    g_once_init_leave (&info, gst_meta_register (hf_frame_mask_api_get_type (), "GstHfMaskMeta",
                                                 sizeof (MaskMeta), mask_meta_init, mask_meta_free,
                                                 mask_meta_transform));
  if (find (frame))
    gst_buffer_remove_meta (frame, &find (frame)->meta);
  hf_buffer_get_origin (frame, &x, &y);
  placed.matrix = hf_matrix_chain (hf_matrix_scale_shift (1, 1, -x, -y), mask->matrix);
  gst_buffer_add_meta (frame, info, &placed);
}

/* Whether the output shows more than a pixel's width of what lies beyond the source. */
static bool
shows_border (const HfGeometry *geometry)
{
  HfRect picture = geometry->picture, source = geometry->source;

  for (int i = 0; i < 4; i++) {
    HfPoint at = hf_matrix_apply (geometry->to_input,
                                  (HfPoint) { picture.x + i % 2 * (picture.width - 1),
                                              picture.y + (i < 2 ? 0 : picture.height - 1) });
    if (!(at.x > source.x - 1 && at.y > source.y - 1 && at.x < source.x + source.width &&
          at.y < source.y + source.height))
      return true;
  }
  return false;
}

bool
hf_frame_mask_move (GstMeta *meta, GstBuffer *to, const HfGeometry *geometry, int origin_x,
                    int origin_y)
{
  HfFrameMask mask = ((MaskMeta *) meta)->mask;
  bool follows =
      !mask.picture ||
      (!geometry->map && (geometry->border == HF_BORDER_CONSTANT || !shows_border (geometry)));

  mask.matrix = hf_matrix_chain (
      hf_matrix_chain (geometry->to_input, hf_matrix_scale_shift (1, 1, origin_x, origin_y)),
      mask.matrix);
  if (!follows)
    mask.picture = NULL;
  hf_frame_mask_attach (&mask, to);
  return follows;
}

HfMaskState
hf_frame_mask_follow (HfMaskState last, GstBuffer *frame, HfExecutor *executor,
                      const char *consequence)
{
  const MaskMeta *meta = find (frame);

  if (meta && meta->mask.picture)
    return HF_MASK_PRESENT;
  if (!meta && last == HF_MASK_NONE)
    return HF_MASK_NONE;
  hf_warn_once (&executor->warnings, executor->element,
                "A frame's mask is missing or stale. Whenever that is so, %s.", consequence);
  return HF_MASK_MISSING;
}

gboolean
hf_frame_mask_read (GstBuffer *frame, const HfFormat *format, HfExecutor *executor, HfShape *shape,
                    GError **error)
{
  const HfFrameMask *mask = &find (frame)->mask;
  HfImage image;
  int x, y;

  if (!hf_executor_read (executor, mask->picture, &mask->video, &image, error)) {
    g_prefix_error_literal (error, "The frame's mask: ");
    return FALSE;
  }
  hf_buffer_get_origin (frame, &x, &y);
  *shape =
      (HfShape) { HF_SHAPE_MASK,
                  { 0, 0, format->width, format->height },
                  .mask = image.planes[0],
                  .to_mask = hf_matrix_chain (hf_matrix_scale_shift (1, 1, x, y), mask->matrix) };
  return TRUE;
}
