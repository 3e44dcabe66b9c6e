#include "gst/element/video.h"

#include <string.h>

#define DEFAULT_PEAK_NITS 1000

static gboolean
is_listed (const char *list, const char *name)
{
  gsize length = strlen (name);
  for (const char *at = list; (at = strstr (at, name)); at++)
    if ((at == list || at[-1] == ' ') && (at[length] == ',' || at[length] == '\0'))
      return TRUE;
  return FALSE;
}

static gboolean
check_format (GstVideoFormat format, int width, int height, GError **error)
{
  if (format <= GST_VIDEO_FORMAT_ENCODED ||
      !is_listed (HF_SCALER_FORMATS, gst_video_format_to_string (format))) {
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

static HfPacking
packing_of (GstVideoFormat format)
{
  switch (format) {
    case GST_VIDEO_FORMAT_YUY2:
      return HF_PACKING_YUY2;
    case GST_VIDEO_FORMAT_UYVY:
      return HF_PACKING_UYVY;
    case GST_VIDEO_FORMAT_v210:
      return HF_PACKING_V210;
    case GST_VIDEO_FORMAT_RGB10A2_LE:
    case GST_VIDEO_FORMAT_BGR10A2_LE:
      return HF_PACKING_10_10_10_2;
    default:
      return HF_PACKING_NONE;
  }
}

static HfComponent
describe_component (const GstVideoFormatInfo *info, int c)
{
  HfComponent component = { .depth = info->depth[0],
                            .step_x = 1 << info->w_sub[c],
                            .step_y = 1 << info->h_sub[c] };
  HfPacking packing = packing_of (info->format);

  if (packing == HF_PACKING_NONE) {
    component.plane = info->plane[c];
    /* Rounded up, since GStreamer 1.22 counts the offset of P010's Cr in samples. */
    component.offset = hf_ceil_div ((int) info->poffset[c], info->depth[0] > 8 ? 2 : 1);
    component.shift = info->shift[c];
  } else if (packing == HF_PACKING_10_10_10_2) {
    component.offset =
        info->format == GST_VIDEO_FORMAT_BGR10A2_LE && c <= HF_BLUE ? HF_BLUE - c : c;
  } else {
    component.plane = c != HF_LUMA;
    component.offset = c == HF_CR;
  }
  return component;
}

HfFormat
hf_format_from_info (const GstVideoFormatInfo *info, int width, int height)
{
  HfFormat format = {
    .width = width,
    .height = height,
    .type = info->depth[0] > 8 ? HF_SAMPLE_UINT16 : HF_SAMPLE_UINT8,
    .n_planes = info->n_planes,
    .n_components = info->n_components,
    .has_alpha = GST_VIDEO_FORMAT_INFO_HAS_ALPHA (info),
    .packing = packing_of (info->format),
    .lighting = HF_LIGHTING_SRGB,
  };
  for (int c = 0; c < format.n_components; c++)
    format.components[c] = describe_component (info, c);

  if (GST_VIDEO_FORMAT_INFO_IS_YUV (info)) {
    format.model = HF_MODEL_YUV;
    format.limited_range = format.cosited_x = true;
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT709, &format.kr, &format.kb);
  } else if (GST_VIDEO_FORMAT_INFO_IS_GRAY (info)) {
    format.model = HF_MODEL_GRAY;
    gst_video_color_matrix_get_Kr_Kb (GST_VIDEO_COLOR_MATRIX_BT601, &format.kr, &format.kb);
  } else if (!format.has_alpha && info->pixel_stride[0] == 4) {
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
settle_colors (GstVideoInfo *info, const GstStructure *caps, const GstVideoColorimetry *stated,
               const GstVideoInfo *defaults)
{
  const char *site = gst_structure_get_string (caps, "chroma-site");

  if (stated->range != GST_VIDEO_COLOR_RANGE_UNKNOWN)
    info->colorimetry.range = stated->range;
  info->chroma_site = site ? gst_video_chroma_site_from_string (site) : defaults->chroma_site;
}

static float
read_peak (const GstCaps *caps)
{
  GstVideoContentLightLevel content;
  GstVideoMasteringDisplayInfo display;

  if (gst_video_content_light_level_from_caps (&content, caps) &&
      content.max_content_light_level > 0)
    return content.max_content_light_level;
  if (gst_video_mastering_display_info_from_caps (&display, caps) &&
      display.max_display_mastering_luminance > 0)
    return (float) display.max_display_mastering_luminance / 10000;
  return DEFAULT_PEAK_NITS;
}

/* Only what the caps state counts: some versions of GStreamer take all UHD video for BT.2020. */
static HfLighting
read_lighting (const GstCaps *caps, const GstVideoColorimetry *stated)
{
  HfLighting lighting = HF_LIGHTING_SRGB;

  if (stated->primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN) {
    const GstVideoColorPrimariesInfo *p = gst_video_color_primaries_get_info (stated->primaries);
    const float primaries[3][2] = { { p->Rx, p->Ry }, { p->Gx, p->Gy }, { p->Bx, p->By } };
    memcpy (lighting.primaries, primaries, sizeof primaries);
    lighting.is_wide = stated->primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020;
  }
  if (stated->transfer == GST_VIDEO_TRANSFER_SMPTE2084)
    lighting.transfer = HF_TRANSFER_PQ;
  else if (stated->transfer == GST_VIDEO_TRANSFER_ARIB_STD_B67)
    lighting.transfer = HF_TRANSFER_HLG;
  if (lighting.transfer != HF_TRANSFER_SDR)
    lighting.peak = read_peak (caps);
  return lighting;
}

gboolean
hf_video_from_caps (HfVideo *self, const GstCaps *caps, GError **error)
{
  GstVideoInfo info;

  if (!gst_caps_is_fixed (caps) || !gst_video_info_from_caps (&info, caps) ||
      !is_listed (HF_ANY_SCAN, gst_video_interlace_mode_to_string (info.interlace_mode))) {
    g_autofree char *text = gst_caps_to_string (caps);
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
                 "The caps must describe whole frames of raw video, but are %s.", text);
    return FALSE;
  }
  if (!set_format (self, GST_VIDEO_INFO_FORMAT (&info), info.width, info.height, error))
    return FALSE;

  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  GstVideoColorimetry stated = { 0 };
  if (!gst_video_colorimetry_from_string (&stated,
                                          gst_structure_get_string (structure, "colorimetry")))
    stated = (GstVideoColorimetry) { 0 };
  settle_colors (&info, structure, &stated, &self->info);
  /* Some sources say 0/1 for a pixel shape that they do not know. */
  if (info.par_n == 0)
    info.par_n = info.par_d = 1;
  *self = (HfVideo) { info, format_of (&info), HF_FIELD_BOTH };
  self->format.lighting = read_lighting (caps, &stated);
  /* RGB under a name for YUV, such as bt709, is mislabelled rather than limited. */
  if (self->format.model == HF_MODEL_RGB)
    self->format.limited_range =
        stated.range == GST_VIDEO_COLOR_RANGE_16_235 && stated.matrix <= GST_VIDEO_COLOR_MATRIX_RGB;
  return TRUE;
}

bool
hf_video_has_light_of (const HfVideo *self, const HfVideo *other)
{
  return self->info.colorimetry.primaries == other->info.colorimetry.primaries &&
         self->info.colorimetry.transfer == other->info.colorimetry.transfer &&
         self->format.lighting.transfer == other->format.lighting.transfer;
}

HfFieldRows
hf_video_first_field (const HfVideo *self, GstBuffer *frame, int height)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (&self->info);
  bool is_interlaced = self->info.interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED
                           ? GST_BUFFER_FLAG_IS_SET (frame, GST_VIDEO_BUFFER_FLAG_INTERLACED)
                           : GST_VIDEO_INFO_IS_INTERLACED (&self->info);

  if (!is_interlaced || height < 4)
    return HF_FIELD_BOTH;
  return order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST ||
                 GST_BUFFER_FLAG_IS_SET (frame, GST_VIDEO_BUFFER_FLAG_TFF)
             ? HF_FIELD_TOP
             : HF_FIELD_BOTTOM;
}

GstCaps *
hf_video_caps_new (const char *formats, const char *scans)
{
  g_autofree char *text = g_strdup_printf (
      "video/x-raw, format = (string) { %s }, width = (int) [ 1, %d ], height = (int) [ 1, %d ], "
      "framerate = " GST_VIDEO_FPS_RANGE ", interlace-mode = (string) %s%s%s",
      formats, HF_MAX_SIZE, HF_MAX_SIZE, strchr (scans, ',') ? "{" : "", scans,
      strchr (scans, ',') ? "}" : "");
  return gst_caps_from_string (text);
}

GstCaps *
hf_caps_prefer_common_formats (GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *structure = gst_caps_get_structure (caps, i);
    const GValue *formats = gst_structure_get_value (structure, "format");
    if (!formats || !GST_VALUE_HOLDS_LIST (formats))
      continue;

    guint count = gst_value_list_get_size (formats);
    GValue sorted = G_VALUE_INIT;
    gst_value_list_init (&sorted, count);
    for (guint j = 0; j < 2 * count; j++) {
      const GValue *format = gst_value_list_get_value (formats, j % count);
      if (is_listed (HF_COMMON_FORMATS, g_value_get_string (format)) == (j < count))
        gst_value_list_append_value (&sorted, format);
    }
    gst_structure_take_value (structure, "format", &sorted);
  }
  return caps;
}

bool
hf_caps_state_colors (const GstCaps *caps)
{
  return gst_structure_has_field (gst_caps_get_structure (caps, 0), "colorimetry");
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
  caps = hf_caps_prefer_common_formats (caps);
  gst_query_set_caps_result (query, caps);
  return TRUE;
}
