#include "gst/element/fixate.h"

#include "gst/element/video.h"

#include <math.h>

#define PAR "pixel-aspect-ratio"

typedef struct {
  int width, height;
} Size;

/* With GStreamer's defaults for what is missing and, unless `stated`, for the colours in any
 * case. */
static GstVideoInfo
read_info (const GstStructure *structure, bool stated)
{
  GstStructure *copy = gst_structure_copy (structure);
  if (!stated)
    gst_structure_remove_fields (copy, "colorimetry", "chroma-site", NULL);
  g_autoptr (GstCaps) caps = gst_caps_fixate (gst_caps_new_full (copy, NULL));
  HfVideo video;
  gst_video_info_init (&video.info);
  hf_video_from_caps (&video, caps, NULL);
  return video.info;
}

/* YUV that states a colorimetry without a matrix has the one that its height implies, and would
 * change colour with its size. This gives that colorimetry with the matrix in it; otherwise NULL.
 */
static char *
complete_colorimetry (const GstStructure *structure)
{
  const char *stated = gst_structure_get_string (structure, "colorimetry");
  GstVideoColorimetry colors = { 0 };
  if (!stated || !gst_video_colorimetry_from_string (&colors, stated) ||
      colors.matrix != GST_VIDEO_COLOR_MATRIX_UNKNOWN)
    return NULL;

  GstVideoInfo implied = read_info (structure, false);
  colors.matrix = implied.colorimetry.matrix;
  return GST_VIDEO_INFO_IS_YUV (&implied) ? gst_video_colorimetry_to_string (&colors) : NULL;
}

GstCaps *
hf_caps_with_any_size (const GstCaps *caps, GstPadDirection direction)
{
  GstCaps *result = gst_caps_copy (caps);
  g_autofree char *completed = direction == GST_PAD_SINK && gst_caps_is_fixed (caps)
                                   ? complete_colorimetry (gst_caps_get_structure (caps, 0))
                                   : NULL;
  if (completed) {
    GstStructure *structure = gst_caps_get_structure (result, 0);
    g_auto (GValue) other = G_VALUE_INIT;
    GValue either = G_VALUE_INIT;
    g_value_set_string (g_value_init (&other, G_TYPE_STRING), completed);
    gst_value_list_concat (&either, gst_structure_get_value (structure, "colorimetry"), &other);
    gst_structure_take_value (structure, "colorimetry", &either);
  }
  gst_caps_set_simple (result, "width", GST_TYPE_INT_RANGE, 1, HF_MAX_SIZE, "height",
                       GST_TYPE_INT_RANGE, 1, HF_MAX_SIZE, NULL);
  return result;
}

/* Each loss outweighs all those after it. */
static int
conversion_loss (const GstVideoFormatInfo *from, const GstVideoFormatInfo *to)
{
  const bool losses[] = {
    GST_VIDEO_FORMAT_INFO_IS_GRAY (to) && !GST_VIDEO_FORMAT_INFO_IS_GRAY (from),
    GST_VIDEO_FORMAT_INFO_HAS_ALPHA (from) && !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (to),
    (to->depth[0] < from->depth[0]),
    (to->depth[0] < MIN (from->depth[0], 12)),
    (to->depth[0] < MIN (from->depth[0], 10)),
    (to->w_sub[1] > from->w_sub[1]),
    to->h_sub[1] > from->h_sub[1],
    GST_VIDEO_FORMAT_INFO_IS_YUV (from) != GST_VIDEO_FORMAT_INFO_IS_YUV (to),
    /* The rest lose nothing, but cost time. */
    to->depth[0] != from->depth[0],
    to->w_sub[1] != from->w_sub[1],
    to->h_sub[1] != from->h_sub[1],
    GST_VIDEO_FORMAT_INFO_HAS_ALPHA (to) && GST_VIDEO_FORMAT_INFO_IS_YUV (to) &&
        !GST_VIDEO_FORMAT_INFO_HAS_ALPHA (from),
    from != to,
  };
  int loss = 0;
  for (gsize i = 0; i < G_N_ELEMENTS (losses); i++)
    loss = 2 * loss + losses[i];
  return loss;
}

static const GstVideoFormatInfo *
format_of (const GstStructure *structure)
{
  const char *name = gst_structure_get_string (structure, "format");
  return gst_video_format_get_info (gst_video_format_from_string (name));
}

GstCaps *
hf_fixate_format (const GstStructure *from, GstCaps *to)
{
  GstCaps *best = NULL;
  int least = G_MAXINT;

  for (guint i = 0; i < gst_caps_get_size (to); i++) {
    const GValue *formats = gst_structure_get_value (gst_caps_get_structure (to, i), "format");
    bool is_list = GST_VALUE_HOLDS_LIST (formats);
    for (guint j = 0; j < (is_list ? gst_value_list_get_size (formats) : 1); j++) {
      const GValue *format = is_list ? gst_value_list_get_value (formats, j) : formats;
      GstVideoFormat id = gst_video_format_from_string (g_value_get_string (format));
      int loss = conversion_loss (format_of (from), gst_video_format_get_info (id));
      if (loss < least) {
        least = loss;
        gst_caps_take (&best, gst_caps_copy_nth (to, i));
        gst_caps_set_value (best, "format", format);
      }
    }
  }
  gst_caps_unref (to);
  return best;
}

static int
nearest_allowed (const GstStructure *allowed, const char *field, double wanted)
{
  g_autoptr (GstStructure) copy = gst_structure_copy (allowed);
  int value = (int) CLAMP (wanted, 1, HF_MAX_SIZE);
  gst_structure_fixate_field_nearest_int (copy, field, value);
  /* That leaves a list of ranges, or the like, unfixed. */
  gst_structure_fixate_field (copy, field);
  gst_structure_get_int (copy, field, &value);
  return value;
}

static Size
nearest_size (const GstVideoInfo *from, const GstStructure *allowed)
{
  return (Size) { nearest_allowed (allowed, "width", from->width),
                  nearest_allowed (allowed, "height", from->height) };
}

static void
set_size (GstStructure *structure, Size size)
{
  gst_structure_set (structure, "width", G_TYPE_INT, size.width, "height", G_TYPE_INT, size.height,
                     NULL);
}

/* Returns whether a picture of this size then has exactly the shape of `from`. */
static bool
fixate_pixel_aspect (const GstVideoInfo *from, Size size, GstStructure *to, int *par_n, int *par_d)
{
  int n, d;
  if (!gst_util_fraction_multiply (from->par_n, from->par_d, from->width * size.height,
                                   from->height * size.width, &n, &d))
    gst_util_double_to_fraction ((double) from->par_n * from->width * size.height /
                                     ((double) from->par_d * from->height * size.width),
                                 &n, &d);

  *par_n = n;
  *par_d = d;
  if (gst_structure_has_field (to, PAR)) {
    gst_structure_fixate_field_nearest_fraction (to, PAR, n, d);
    gst_structure_fixate_field (to, PAR);
    gst_structure_get_fraction (to, PAR, par_n, par_d);
  } else if (n != d) {
    gst_structure_set (to, PAR, GST_TYPE_FRACTION, n, d, NULL);
  }
  return *par_n == n && *par_d == d;
}

/* In order of preference: keep the size and change the pixels' shape; keep the height and change
 * the width; keep the width and change the height. */
static Size
choose_size (const GstVideoInfo *from, GstStructure *to)
{
  bool par_was_fixed = gst_structure_has_field_typed (to, PAR, GST_TYPE_FRACTION);
  Size kept = nearest_size (from, to);
  int par_n, par_d;
  if (fixate_pixel_aspect (from, kept, to, &par_n, &par_d))
    return kept;

  double across = (double) from->width * from->par_n * par_d;
  double down = (double) from->height * from->par_d * par_n;
  double width = round (kept.height * across / down), height = round (kept.width * down / across);
  Size by_height = { nearest_allowed (to, "width", width), kept.height };
  Size by_width = { kept.width, nearest_allowed (to, "height", height) };

  if (gst_structure_has_field_typed (to, "width", G_TYPE_INT))
    return by_width;
  if (gst_structure_has_field_typed (to, "height", G_TYPE_INT) || by_height.width == width)
    return by_height;
  if (by_width.height == height)
    return by_width;
  if (!par_was_fixed)
    return kept;

  /* The shape must change: take the size that is fewer pixels away from having it. */
  return kept.width * fabs (by_width.height - height) < kept.height * fabs (by_height.width - width)
             ? by_width
             : by_height;
}

void
hf_fixate_size (const GstStructure *from, GstStructure *to)
{
  GstVideoInfo info = read_info (from, true);
  set_size (to, choose_size (&info, to));
}

/* Where both sides leave the field out and mean the same by that, it stays out, so that equal
 * pictures have equal caps. */
static void
prefer (const GstStructure *from, GstStructure *to, const char *field, const char *wanted,
        const char *implied)
{
  if (!wanted)
    return;
  if (gst_structure_has_field (to, field))
    gst_structure_fixate_field_string (to, field, wanted);
  else if (gst_structure_has_field (from, field) || g_strcmp0 (wanted, implied) != 0)
    gst_structure_set (to, field, G_TYPE_STRING, wanted, NULL);
}

/* What `to` would imply at the input's size, so that outputs of all sizes agree. RGB that was video
 * gets the matrix that goes with its primaries. */
static GstVideoInfo
imply_colors (const GstVideoInfo *in, const GstStructure *to)
{
  g_autoptr (GstStructure) same_size = gst_structure_copy (to);
  set_size (same_size, (Size) { in->width, in->height });
  GstVideoInfo info = read_info (same_size, false);

  if (!GST_VIDEO_INFO_IS_YUV (&info))
    return info;
  if (in->colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT2020)
    info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT2020;
  else if (in->colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_SMPTE170M ||
           in->colorimetry.primaries == GST_VIDEO_COLOR_PRIMARIES_BT470BG)
    info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT601;
  else if (in->colorimetry.transfer == GST_VIDEO_TRANSFER_BT709)
    info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_BT709;
  return info;
}

void
hf_fixate_colors (const GstStructure *from, GstStructure *to)
{
  GstVideoInfo in = read_info (from, true), out = read_info (to, false);
  bool same_model = GST_VIDEO_INFO_IS_YUV (&in) == GST_VIDEO_INFO_IS_YUV (&out) &&
                    GST_VIDEO_INFO_IS_RGB (&in) == GST_VIDEO_INFO_IS_RGB (&out);

  /* A conversion changes matrix and range, but neither primaries nor transfer function. */
  GstVideoInfo converted = same_model ? in : imply_colors (&in, to);
  GstVideoColorimetry colors = in.colorimetry;
  colors.matrix = converted.colorimetry.matrix;
  colors.range = converted.colorimetry.range;
  /* The caps' own words, since GstVideoInfo replaces a colorimetry that lacks a matrix. */
  const char *stated = same_model ? gst_structure_get_string (from, "colorimetry") : NULL;
  g_autofree char *wanted =
      same_model && colors.matrix != out.colorimetry.matrix ? complete_colorimetry (from) : NULL;
  if (!wanted)
    wanted = stated ? g_strdup (stated) : gst_video_colorimetry_to_string (&colors);
  g_autofree char *implied = gst_video_colorimetry_to_string (&out.colorimetry);
  prefer (from, to, "colorimetry", wanted, implied);

  if (GST_VIDEO_INFO_IS_YUV (&out)) {
    g_autofree char *site = gst_video_chroma_site_to_string (converted.chroma_site);
    g_autofree char *implied_site = gst_video_chroma_site_to_string (out.chroma_site);
    prefer (from, to, "chroma-site", site, implied_site);
  }
}

/* Takes `to`, and leaves those of its structures that allow the input's size, pixel shape and
 * colours, stated or implied. Their order tells only what would suit the peer, such as the size at
 * which a scaler would have nothing to do, and following it would crop or mislabel the picture. */
static GstCaps *
keep_what_fits (const GstVideoInfo *from, GstCaps *to)
{
  g_autofree char *colors = gst_video_colorimetry_to_string (&from->colorimetry);
  g_autofree char *site = gst_video_chroma_site_to_string (from->chroma_site);
  GstStructure *fields[] = {
    gst_structure_new ("video/x-raw", "width", G_TYPE_INT, from->width, "height", G_TYPE_INT,
                       from->height, NULL),
    gst_structure_new ("video/x-raw", PAR, GST_TYPE_FRACTION, from->par_n, from->par_d, NULL),
    gst_structure_new ("video/x-raw", colors ? "colorimetry" : NULL, G_TYPE_STRING, colors, NULL),
    gst_structure_new ("video/x-raw", site ? "chroma-site" : NULL, G_TYPE_STRING, site, NULL),
  };

  to = gst_caps_make_writable (to);
  for (gsize w = 0; w < G_N_ELEMENTS (fields); w++) {
    g_autoptr (GstCaps) wanted = gst_caps_new_full (fields[w], NULL);
    if (!gst_caps_can_intersect (to, wanted))
      continue;
    for (guint i = gst_caps_get_size (to); i-- > 0;)
      if (!gst_structure_can_intersect (gst_caps_get_structure (to, i), fields[w]))
        gst_caps_remove_structure (to, i);
  }
  return to;
}

GstCaps *
hf_fixate_same_size (const GstCaps *from, GstCaps *to)
{
  const GstStructure *from_structure = gst_caps_get_structure (from, 0);
  GstVideoInfo info = read_info (from_structure, true);

  to = gst_caps_truncate (keep_what_fits (&info, to));
  GstStructure *to_structure = gst_caps_get_structure (to, 0);
  set_size (to_structure, nearest_size (&info, to_structure));
  hf_fixate_colors (from_structure, to_structure);
  if (gst_structure_has_field (to_structure, PAR))
    gst_structure_fixate_field_nearest_fraction (to_structure, PAR, info.par_n, info.par_d);
  return gst_caps_fixate (to);
}
