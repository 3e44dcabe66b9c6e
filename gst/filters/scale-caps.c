#include "gst/filters/scale-caps.h"

#include "gst/element/fixate.h"

#include <math.h>

#define PAR "pixel-aspect-ratio"
#define SCAN "interlace-mode"

static const char *const hdr_fields[] = { "content-light-level", "mastering-display-info" };

bool
hf_turn_keeps_fields (HfTurn turn)
{
  return !turn.transposes && !turn.mirrors_y;
}

static bool
allows_progressive (const GstStructure *structure)
{
  g_autoptr (GstStructure) progressive =
      gst_structure_new ("video/x-raw", SCAN, G_TYPE_STRING, HF_PROGRESSIVE, NULL);
  return gst_structure_can_intersect (structure, progressive);
}

/* Takes the caps. Any input can make progressive frames, but that comes last. */
static GstCaps *
add_other_scans (GstCaps *caps, GstPadDirection direction, bool keeps_fields)
{
  GstCaps *others = gst_caps_new_empty ();

  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    const GstStructure *structure = gst_caps_get_structure (caps, i);
    if (direction == GST_PAD_SRC && !allows_progressive (structure))
      continue;
    GstStructure *other = gst_structure_copy (structure);
    gst_structure_remove_fields (other, SCAN, "field-order", NULL);
    if (direction == GST_PAD_SINK)
      gst_structure_set (other, SCAN, G_TYPE_STRING, HF_PROGRESSIVE, NULL);
    others = gst_caps_merge_structure (others, other);
  }
  if (keeps_fields)
    return gst_caps_merge (caps, others);
  gst_caps_unref (caps);
  return others;
}

/* The same format comes first, so that a source which can give either gives the one wanted. */
GstCaps *
hf_scale_caps_transform (const HfFraming *framing, GstPadDirection direction, const GstCaps *caps)
{
  GstCaps *scaled = hf_caps_with_any_size (caps, direction);
  GstCaps *converted = gst_caps_copy (scaled);
  for (guint i = 0; i < gst_caps_get_size (scaled); i++) {
    gst_structure_remove_field (gst_caps_get_structure (scaled, i), PAR);
    gst_structure_remove_fields (gst_caps_get_structure (converted, i), PAR, "format",
                                 "colorimetry", "chroma-site", hdr_fields[0], hdr_fields[1], NULL);
  }
  return add_other_scans (gst_caps_merge (scaled, converted), direction,
                          hf_turn_keeps_fields (hf_framing_get_turn (framing)));
}

static void
prefer_pixel_shape (GstStructure *to, int par_n, int par_d)
{
  if (gst_structure_has_field (to, PAR))
    gst_structure_fixate_field_nearest_fraction (to, PAR, par_n, par_d);
  else
    gst_structure_set (to, PAR, GST_TYPE_FRACTION, par_n, par_d, NULL);
}

/* Whether the caps fix a size that has the window's shape, to within a pixel. */
static bool
has_shape_of (const GstStructure *to, HfPoint window)
{
  int width, height;
  return gst_structure_get_int (to, "width", &width) &&
         gst_structure_get_int (to, "height", &height) &&
         fabs (window.x * height - window.y * width) < MAX (window.x, window.y);
}

static void
fixate_size (const HfFraming *framing, const HfVideo *in, const GstStructure *from,
             GstStructure *to)
{
  g_autoptr (GstStructure) framed = gst_structure_copy (from);
  HfPoint size = hf_framing_get_size (framing, in->info.width, in->info.height);
  bool transposes = hf_framing_get_turn (framing).transposes;
  int par_n = transposes ? in->info.par_d : in->info.par_n;
  int par_d = transposes ? in->info.par_n : in->info.par_d;
  bool is_cropped = size.x * size.y < in->info.width * in->info.height;

  gst_structure_set (framed, "width", G_TYPE_INT, (int) lround (size.x), "height", G_TYPE_INT,
                     (int) lround (size.y), PAR, GST_TYPE_FRACTION, par_n, par_d, NULL);
  /* A zoom must not change the caps on every frame, for what its window's size rounds away. */
  if (framing->sizing_policy != HF_SIZING_NONE)
    prefer_pixel_shape (to, 1, 1);
  else if (is_cropped && has_shape_of (to, size))
    prefer_pixel_shape (to, par_n, par_d);
  hf_fixate_size (framed, to);
  if (gst_structure_has_field (from, PAR) && !gst_structure_has_field (to, PAR))
    prefer_pixel_shape (to, 1, 1);
}

GstCaps *
hf_scale_caps_fixate (const HfFraming *framing, const GstCaps *from, GstCaps *to)
{
  const GstStructure *given = gst_caps_get_structure (from, 0);
  GstStructure *made = gst_caps_get_structure (to, 0);
  HfVideo in, out;

  if (!hf_video_from_caps (&in, from, NULL))
    return gst_caps_fixate (to);
  fixate_size (framing, &in, given, made);
  hf_fixate_colors (given, made);
  to = gst_caps_fixate (to);

  bool keeps_light = hf_video_from_caps (&out, to, NULL) && hf_video_has_light_of (&out, &in);
  for (gsize i = 0; keeps_light && i < G_N_ELEMENTS (hdr_fields); i++)
    if (gst_structure_has_field (given, hdr_fields[i]) &&
        !gst_structure_has_field (made, hdr_fields[i]))
      gst_caps_set_value (to, hdr_fields[i], gst_structure_get_value (given, hdr_fields[i]));
  return to;
}
