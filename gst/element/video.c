#include "gst/element/video.h"

static gboolean
is_ours (GstVideoFormat format)
{
  g_auto (GStrv) names = g_strsplit_set (HF_VIDEO_FORMATS, "{, }", -1);
  return format > GST_VIDEO_FORMAT_ENCODED &&
         g_strv_contains ((const char *const *) names, gst_video_format_to_string (format));
}

static gboolean
check_format (GstVideoFormat format, int width, int height, GError **error)
{
  if (!is_ours (format)) {
    const GstVideoFormatInfo *known = gst_video_format_get_info (format);
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                 "The video format is %s; convert it to one of " HF_VIDEO_FORMATS ".",
                 known ? known->name : "unknown");
    return FALSE;
  }
  if (width < 1 || height < 1 || width > HF_MAX_SIZE || height > HF_MAX_SIZE) {
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                 "The picture is %dx%d; each side must be from 1 to %d.", width, height,
                 HF_MAX_SIZE);
    return FALSE;
  }
  return TRUE;
}

HfFormat
hf_format_from_info (const GstVideoFormatInfo *info, int width, int height)
{
  HfFormat format = {
    .width = width,
    .height = height,
    .n_planes = info->n_planes,
    .n_components = info->n_components,
    .has_alpha = GST_VIDEO_FORMAT_INFO_HAS_ALPHA (info),
  };
  for (int c = 0; c < format.n_components; c++)
    format.components[c] =
        (HfComponent) { info->plane[c], info->poffset[c],    info->depth[c],
                        info->shift[c], 1 << info->w_sub[c], 1 << info->h_sub[c] };

  if (GST_VIDEO_FORMAT_INFO_IS_YUV (info)) {
    format.model = HF_MODEL_YUV;
    format.limited_range = format.cosited_x = true;
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &format.kr, &format.kb);
  } else if (GST_VIDEO_FORMAT_INFO_IS_GRAY (info)) {
    format.model = HF_MODEL_GRAY;
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &format.kr, &format.kb);
  } else if (info->pixel_stride[0] > format.n_components) {
    /* GStreamer lists no component for padding, which is a pixel's first byte or its last. */
    format.components[format.n_components++] = format.components[HF_GREEN];
    format.components[HF_ALPHA].offset = info->poffset[HF_GREEN] == 1 ? 3 : 0;
  }
  return format;
}

static HfFormat
format_of (const GstVideoInfo *info)
{
  HfFormat format = hf_format_from_info (info->finfo, info->width, info->height);
  double kr, kb;

  if (format.model == HF_MODEL_RGB)
    return format;
  if (gst_video_color_matrix_get_Kr_Kb (info->colorimetry.matrix, &kr, &kb)) {
    format.kr = kr;
    format.kb = kb;
  }
  if (info->colorimetry.range != GST_VIDEO_COLOR_RANGE_UNKNOWN)
    format.limited_range = info->colorimetry.range == GST_VIDEO_COLOR_RANGE_16_235;
  if (format.model == HF_MODEL_YUV) {
    format.cosited_x = info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED;
    format.cosited_y = info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED;
  }
  return format;
}

/* With GStreamer's default colours for that format and size. */
static gboolean
set_format (HfVideo *self, GstVideoFormat format, int width, int height, GError **error)
{
  if (!check_format (format, width, height, error))
    return FALSE;
  gst_video_info_set_format (&self->info, format, width, height);
  /* What GStreamer assumes of caps; on 1.28 that call leaves it unknown. */
  if (GST_VIDEO_INFO_IS_YUV (&self->info))
    self->info.chroma_site =
        height > 576 ? GST_VIDEO_CHROMA_SITE_MPEG2 : GST_VIDEO_CHROMA_SITE_JPEG;
  self->format = format_of (&self->info);
  return TRUE;
}

/* GstVideoInfo drops a stated range along with an unknown matrix, and on 1.22 a stated siting
 * unless there is a colorimetry too. Its versions differ on the siting of caps that state none. */
static void
settle_colors (GstVideoInfo *info, const GstStructure *caps, const GstVideoInfo *defaults)
{
  const char *text = gst_structure_get_string (caps, "colorimetry");
  const char *site = gst_structure_get_string (caps, "chroma-site");
  GstVideoColorimetry stated = { 0 };

  if (text && gst_video_colorimetry_from_string (&stated, text) &&
      stated.range != GST_VIDEO_COLOR_RANGE_UNKNOWN)
    info->colorimetry.range = stated.range;
  info->chroma_site = site ? gst_video_chroma_site_from_string (site) : defaults->chroma_site;
}

gboolean
hf_video_from_caps (HfVideo *self, const GstCaps *caps, GError **error)
{
  GstVideoInfo info;

  if (!gst_caps_is_fixed (caps) || !gst_video_info_from_caps (&info, caps) ||
      GST_VIDEO_INFO_IS_INTERLACED (&info)) {
    g_autofree char *text = gst_caps_to_string (caps);
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                 "The caps must describe progressive raw video, but are %s.", text);
    return FALSE;
  }
  if (!set_format (self, GST_VIDEO_INFO_FORMAT (&info), info.width, info.height, error))
    return FALSE;

  settle_colors (&info, gst_caps_get_structure (caps, 0), &self->info);
  /* Some sources say 0/1 for a pixel shape that they do not know. */
  if (info.par_n == 0)
    info.par_n = info.par_d = 1;
  self->info = info;
  self->format = format_of (&info);
  return TRUE;
}

GstCaps *
hf_video_caps_new (const char *formats)
{
  g_autofree char *text = g_strdup_printf (
      "video/x-raw, format = (string) %s, width = (int) [ 1, %d ], height = (int) [ 1, %d ], "
      "framerate = " GST_VIDEO_FPS_RANGE ", interlace-mode = (string) progressive",
      formats, HF_MAX_SIZE, HF_MAX_SIZE);
  return gst_caps_from_string (text);
}

void
hf_caps_get_size (const GstCaps *caps, int *width, int *height)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  *width = *height = 0;
  gst_structure_get_int (structure, "width", width);
  gst_structure_get_int (structure, "height", height);
}

gboolean
hf_answer_caps_from (GstPad *pad, GstPad *opposite, GstQuery *query)
{
  GstCaps *filter;
  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) ours = gst_pad_get_pad_template_caps (pad);
  g_autoptr (GstCaps) asked =
      gst_caps_intersect_full (filter ? filter : ours, ours, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (opposite, asked);
  gst_query_set_caps_result (query, caps);
  return TRUE;
}
