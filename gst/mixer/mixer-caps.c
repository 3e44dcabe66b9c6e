#include "gst/mixer/mixer-caps.h"

#include "gst/composite/layer-geometry.h"
#include "gst/element/fixate.h"
#include "gst/element/negotiation.h"

/* For a live mixer that has no input yet. */
#define DEFAULT_CAPS "video/x-raw, format = RGBA, width = 320, height = 240"
#define DEFAULT_RATE 25

/* NULL until the pad has caps. */
static const GstVideoInfo *
info_of (const GPtrArray *pads, guint index)
{
  const GstVideoInfo *info = &GST_VIDEO_AGGREGATOR_PAD (pads->pdata[index])->info;
  return info->finfo && info->width > 0 ? info : NULL;
}

static gint64
count_pixels (const GPtrArray *pads, const GstVideoFormatInfo *format)
{
  gint64 pixels = 0;
  for (guint i = 0; i < pads->len; i++)
    if (info_of (pads, i) && info_of (pads, i)->finfo == format)
      pixels += (gint64) info_of (pads, i)->width * info_of (pads, i)->height;
  return pixels;
}

/* The caps of the input whose format and colours the output takes after. */
static GstCaps *
find_model (const GPtrArray *pads, bool prefers_alpha)
{
  GstCaps *model = NULL;
  gint64 best = 0;

  for (guint i = 0; i < pads->len; i++) {
    const GstVideoInfo *info = info_of (pads, i);
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pads->pdata[i]);
    if (!info || !caps)
      continue;
    gint64 score = count_pixels (pads, info->finfo) +
                   (prefers_alpha && GST_VIDEO_INFO_HAS_ALPHA (info) ? G_MAXINT64 / 2 : 0);
    if (score > best)
      gst_caps_replace (&model, caps);
    best = MAX (best, score);
  }
  return model ? model : gst_caps_from_string (DEFAULT_CAPS);
}

static bool
has_alpha (const GstCaps *caps)
{
  const char *name = gst_structure_get_string (gst_caps_get_structure (caps, 0), "format");
  return GST_VIDEO_FORMAT_INFO_HAS_ALPHA (
      gst_video_format_get_info (gst_video_format_from_string (name)));
}

static void
fixate_rate (GstStructure *to, const GPtrArray *pads)
{
  int n = 0, d = 1;

  for (guint i = 0; i < pads->len; i++) {
    const GstVideoInfo *info = info_of (pads, i);
    if (info && gst_util_fraction_compare (info->fps_n, info->fps_d, n, d) > 0) {
      n = info->fps_n;
      d = info->fps_d;
    }
  }
  gst_structure_fixate_field_nearest_fraction (to, "framerate", n > 0 ? n : DEFAULT_RATE, d);
}

static void
fixate_size (GstStructure *to, const GPtrArray *pads, const GstCaps *model,
             bool zero_size_is_unscaled)
{
  int par_n = 1, par_d = 1, width = 0, height = 0;

  if (gst_structure_has_field (to, "pixel-aspect-ratio"))
    gst_structure_fixate_field_nearest_fraction (to, "pixel-aspect-ratio", 1, 1);
  else
    gst_structure_set (to, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
  gst_structure_get_fraction (to, "pixel-aspect-ratio", &par_n, &par_d);
  for (guint i = 0; i < pads->len; i++) {
    GstHfLayer layer = { 0 };
    if (!info_of (pads, i) ||
        !hf_mixer_pad_get_layer (pads->pdata[i], zero_size_is_unscaled, &layer, NULL))
      continue;
    HfRect box = hf_layer_get_box (&layer, info_of (pads, i), (double) MAX (par_n, 1) / par_d);
    width = MAX (width, box.width + MAX (box.x, 0));
    height = MAX (height, box.height + MAX (box.y, 0));
  }
  if (width == 0)
    hf_caps_get_size (model, &width, &height);
  gst_structure_fixate_field_nearest_int (to, "width", width);
  gst_structure_fixate_field_nearest_int (to, "height", height);
}

GstCaps *
hf_mixer_fixate_caps (GstCaps *allowed, const GPtrArray *pads, GstPad *src,
                      bool zero_size_is_unscaled)
{
  g_autoptr (GstCaps) model = find_model (pads, true);
  GstCaps *caps =
      hf_fixate_format (gst_caps_get_structure (model, 0), hf_caps_copy_plain (allowed));

  if (has_alpha (model) && !has_alpha (caps)) {
    gst_caps_take (&model, find_model (pads, false));
    gst_caps_take (
        &caps, hf_fixate_format (gst_caps_get_structure (model, 0), hf_caps_copy_plain (allowed)));
  }

  GstStructure *to = gst_caps_get_structure (caps, 0);
  fixate_rate (to, pads);
  fixate_size (to, pads, model, zero_size_is_unscaled);
  hf_fixate_colors (gst_caps_get_structure (model, 0), to);
  caps = hf_fixate_memory (gst_caps_fixate (caps), model, src, allowed);
  gst_caps_unref (allowed);
  return caps;
}
