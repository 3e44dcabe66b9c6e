#include "gst/library/metas.h"

const char *const gst_hf_library_version = VERSION;

G_DEFINE_BOXED_TYPE (GstHfLayer, gst_hf_layer, gst_hf_layer_copy, gst_hf_layer_free)

/* GStreamer pads rows of bytes to a multiple of four and array libraries do not, so a buffer of
 * just the unpadded size is given a video meta that says so. */
static GstBuffer *
describe_rows (GstBuffer *buffer, GstVideoFormat format, int width, int height)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format);
  gint64 row = info && info->n_planes == 1 ? (gint64) width * info->pixel_stride[0] : 0;
  if (row <= 0 || row > G_MAXINT || row % 4 == 0 || gst_buffer_get_video_meta (buffer) ||
      (gint64) gst_buffer_get_size (buffer) != row * height)
    return gst_buffer_ref (buffer);

  GstBuffer *described = gst_buffer_copy (buffer);
  gsize offset[GST_VIDEO_MAX_PLANES] = { 0 };
  int stride[GST_VIDEO_MAX_PLANES] = { (int) row };
  gst_buffer_add_video_meta_full (described, GST_VIDEO_FRAME_FLAG_NONE, format, width, height, 1,
                                  offset, stride);
  return described;
}

static GstHfPicture
picture_make (GstBuffer *buffer, GstVideoFormat format, GstHfSampleType type, int width, int height)
{
  const GstVideoFormatInfo *info = gst_video_format_get_info (format);
  return (GstHfPicture) {
    .buffer = type == GST_HF_SAMPLE_TYPE_UINT8 ? describe_rows (buffer, format, width, height)
                                               : gst_buffer_ref (buffer),
    .caps = gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, info ? info->name : "",
                                 "width", G_TYPE_INT, width, "height", G_TYPE_INT, height, NULL),
    .type = type,
  };
}

static void
picture_ref (const GstHfPicture *picture)
{
  if (picture->buffer) {
    gst_buffer_ref (picture->buffer);
    gst_caps_ref (picture->caps);
  }
}

static void
picture_clear (GstHfPicture *picture)
{
  gst_clear_buffer (&picture->buffer);
  gst_clear_caps (&picture->caps);
}

static void
layer_init_from (GstHfLayer *layer, const GstHfLayer *from)
{
  *layer = *from;
  picture_ref (&layer->picture);
  picture_ref (&layer->mask);
}

static void
layer_clear (GstHfLayer *layer)
{
  picture_clear (&layer->picture);
  picture_clear (&layer->mask);
}

/**
 * gst_hf_layer_new: (constructor)
 * @picture: the pixels, which the layer keeps a reference to
 * @format: a format that the elements take; floats must be grey or an order of RGB
 * @type: what each channel is stored as
 * @width: in pixels
 * @height: in pixels
 *
 * Rows of bytes follow the buffer's video meta; without one they are either packed or padded as
 * GStreamer pads them, whichever the buffer's size shows. Rows of floats are packed.
 *
 * Returns: (transfer full): a new layer
 */
GstHfLayer *
gst_hf_layer_new (GstBuffer *picture, GstVideoFormat format, GstHfSampleType type, int width,
                  int height)
{
  g_return_val_if_fail (GST_IS_BUFFER (picture), NULL);

  GstHfLayer layer = {
    .picture = picture_make (picture, format, type, width, height),
    .matrix = { 1, 0, 0, 0, 1, 0, 0, 0, 1 },
    .matrix_length = 9,
    .alpha = 1,
  };
  return g_memdup2 (&layer, sizeof layer);
}

/**
 * gst_hf_layer_copy:
 * @layer: a layer
 *
 * Returns: (transfer full): a layer with the same settings, which shares the pixels
 */
GstHfLayer *
gst_hf_layer_copy (const GstHfLayer *layer)
{
  g_return_val_if_fail (layer, NULL);

  GstHfLayer *copy = g_new (GstHfLayer, 1);
  layer_init_from (copy, layer);
  return copy;
}

/**
 * gst_hf_layer_free:
 * @layer: (transfer full): a layer
 *
 * Frees the layer. Frames that it was attached to keep their copies.
 */
void
gst_hf_layer_free (GstHfLayer *layer)
{
  g_return_if_fail (layer);

  layer_clear (layer);
  g_free (layer);
}

/**
 * gst_hf_layer_set_mask:
 * @layer: a layer
 * @mask: (nullable): one channel, laid out as for gst_hf_layer_new(); %NULL for none
 * @type: what it is stored as
 * @width: in pixels
 * @height: in pixels
 *
 * A mask of another size than the picture is stretched over it.
 */
void
gst_hf_layer_set_mask (GstHfLayer *layer, GstBuffer *mask, GstHfSampleType type, int width,
                       int height)
{
  g_return_if_fail (layer && (!mask || GST_IS_BUFFER (mask)));

  picture_clear (&layer->mask);
  if (mask)
    layer->mask = picture_make (mask, GST_VIDEO_FORMAT_GRAY8, type, width, height);
}

/**
 * gst_hf_layer_set_matrix:
 * @layer: a layer
 * @values: (array length=n_values): a row-major matrix from the frame's pixels to the picture's
 * @n_values: 6, or 9 for a perspective
 *
 * Integers are pixel centres. To put the picture's top left at x, y, give 1, 0, -x, 0, 1, -y.
 */
void
gst_hf_layer_set_matrix (GstHfLayer *layer, const double *values, int n_values)
{
  g_return_if_fail (layer && (values || n_values == 0));

  layer->has_rect = FALSE;
  layer->matrix_length = n_values;
  for (int i = 0; i < 9; i++)
    layer->matrix[i] = i < n_values ? values[i] : i == 8;
}

/**
 * gst_hf_layer_set_alpha:
 * @layer: a layer
 * @alpha: the opacity, from 0 to 1
 */
void
gst_hf_layer_set_alpha (GstHfLayer *layer, double alpha)
{
  g_return_if_fail (layer);
  layer->alpha = alpha;
}

/**
 * gst_hf_layer_set_feather:
 * @layer: a layer
 * @feather: the share of the picture that fades towards its edges, from 0 to 1
 */
void
gst_hf_layer_set_feather (GstHfLayer *layer, double feather)
{
  g_return_if_fail (layer);
  layer->feather = feather;
}

/**
 * gst_hf_layer_set_region:
 * @layer: a layer
 * @x: the left column, in the frame's pixels
 * @y: the top row
 * @width: at least 1
 * @height: at least 1
 *
 * The layer changes nothing outside this rectangle.
 */
void
gst_hf_layer_set_region (GstHfLayer *layer, int x, int y, int width, int height)
{
  g_return_if_fail (layer);

  layer->has_region = TRUE;
  layer->region = (GstVideoRectangle) { x, y, width, height };
}

/**
 * gst_hf_layer_set_rounding:
 * @layer: a layer
 * @rounding: how the blend becomes a byte
 */
void
gst_hf_layer_set_rounding (GstHfLayer *layer, GstHfRounding rounding)
{
  g_return_if_fail (layer);
  layer->rounding = rounding;
}

/**
 * gst_hf_layer_set_premultiplied:
 * @layer: a layer
 * @premultiplied: whether its colours are already multiplied by its alpha, as Cairo's are
 *
 * A picture of floats cannot be premultiplied.
 */
void
gst_hf_layer_set_premultiplied (GstHfLayer *layer, gboolean premultiplied)
{
  g_return_if_fail (layer);
  layer->premultiplied = premultiplied;
}

/**
 * gst_hf_layer_set_antialias:
 * @layer: a layer
 * @antialias: whether each pixel of the frame averages all that it covers of the picture
 */
void
gst_hf_layer_set_antialias (GstHfLayer *layer, gboolean antialias)
{
  g_return_if_fail (layer);
  layer->antialias = antialias;
}

GType
gst_hf_layer_meta_api_get_type (void)
{
  static const char *tags[] = { NULL };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstHfLayerMetaAPI", tags));
  return type;
}

static gboolean
layer_meta_init (GstMeta *meta, gpointer layer, GstBuffer *buffer)
{
  layer_init_from (&((GstHfLayerMeta *) meta)->layer, layer);
  return TRUE;
}

static void
layer_meta_free (GstMeta *meta, GstBuffer *buffer)
{
  layer_clear (&((GstHfLayerMeta *) meta)->layer);
}

static gboolean
layer_meta_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return gst_hf_meta_is_copied (type, data) &&
         gst_buffer_add_meta (to, meta->info, &((GstHfLayerMeta *) meta)->layer);
}

/**
 * gst_hf_layer_attach:
 * @layer: a layer
 * @frame: a writable buffer
 *
 * Attaches a copy of the layer, which shares its pixels, above those that @frame already has. The
 * next hipcomposite or cpucomposite pastes and removes it.
 */
void
gst_hf_layer_attach (const GstHfLayer *layer, GstBuffer *frame)
{
  g_return_if_fail (layer && GST_IS_BUFFER (frame) && gst_buffer_is_writable (frame));

  static const GstMetaInfo *info;
  if (g_once_init_enter (&info))
    g_once_init_leave (&info,
                       gst_meta_register (gst_hf_layer_meta_api_get_type (), "GstHfLayerMeta",
                                          sizeof (GstHfLayerMeta), layer_meta_init, layer_meta_free,
                                          layer_meta_transform));
  gst_buffer_add_meta (frame, info, (gpointer) layer);
}
