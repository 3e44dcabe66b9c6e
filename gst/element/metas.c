#include "gst/element/metas.h"

#include <math.h>

/* In pixels: more than rounding moves a point, and less than anything else does. */
#define TOLERANCE 1e-6

typedef enum {
  TIED_TO_MEMORY = 1 << 0,
  TIED_TO_GEOMETRY = 1 << 1,
  TIED_TO_COLORS = 1 << 2,
  TIED_TO_UNKNOWN = 1 << 3,
} Ties;

static Ties
ties_of (const GstMeta *meta)
{
  GType api = meta->info->api;
  Ties ties = api == GST_VIDEO_CROP_META_API_TYPE ? TIED_TO_MEMORY : 0;

  for (const char *const *tag = gst_meta_api_type_get_tags (api); tag && *tag; tag++) {
    if (g_str_equal (*tag, GST_META_TAG_MEMORY_STR) ||
        g_str_equal (*tag, GST_META_TAG_MEMORY_REFERENCE_STR))
      ties |= TIED_TO_MEMORY;
    else if (g_str_equal (*tag, GST_META_TAG_VIDEO_SIZE_STR) ||
             g_str_equal (*tag, GST_META_TAG_VIDEO_ORIENTATION_STR))
      ties |= TIED_TO_GEOMETRY;
    else if (g_str_equal (*tag, GST_META_TAG_VIDEO_COLORSPACE_STR))
      ties |= TIED_TO_COLORS;
    else if (!g_str_equal (*tag, GST_META_TAG_VIDEO_STR))
      ties |= TIED_TO_UNKNOWN;
  }
  return ties;
}

static void
copy_meta (GstBuffer *to, GstMeta *meta, GstBuffer *from)
{
  GstMetaTransformCopy whole = { .region = FALSE, .size = -1 };
  if (meta->info->transform_func)
    meta->info->transform_func (to, meta, from, _gst_meta_transform_copy, &whole);
}

static void
copy_timing (GstBuffer *to, GstBuffer *from)
{
  gst_buffer_copy_into (to, from, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
}

void
hf_metas_copy (GstBuffer *to, GstBuffer *from)
{
  gpointer state = NULL;

  copy_timing (to, from);
  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (from, &state));)
    if (!(ties_of (meta) & TIED_TO_MEMORY))
      copy_meta (to, meta, from);
}

/* Corner `index` of the rectangle's outline, which runs between pixels. */
static HfPoint
corner_of (HfRect rect, int index)
{
  return (HfPoint) { (double) rect.x + (index % 2 ? rect.width : 0) - 0.5,
                     (double) rect.y + (index / 2 ? rect.height : 0) - 0.5 };
}

static HfRect
whole (const HfVideo *video)
{
  return (HfRect) { 0, 0, video->format.width, video->format.height };
}

static HfRect
bound_corners (GstHfBaseTransform *base, HfRect rect, HfRect limit)
{
  HfPoint low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };

  for (int i = 0; i < 4; i++) {
    HfPoint corner = corner_of (rect, i);
    if (GST_HF_BASE_TRANSFORM_GET_CLASS (base)->to_output (base, &corner)) {
      low = (HfPoint) { fmin (low.x, corner.x + 0.5), fmin (low.y, corner.y + 0.5) };
      high = (HfPoint) { fmax (high.x, corner.x + 0.5), fmax (high.y, corner.y + 0.5) };
    }
  }
  int left = (int) floor (CLAMP (low.x + TOLERANCE, 0, limit.width));
  int top = (int) floor (CLAMP (low.y + TOLERANCE, 0, limit.height));
  int right = (int) ceil (CLAMP (high.x - TOLERANCE, 0, limit.width));
  int bottom = (int) ceil (CLAMP (high.y - TOLERANCE, 0, limit.height));
  return (HfRect) { left, top, right - left, bottom - top };
}

/* Leaves a malformed list for whoever uses it to report. False if a point lands nowhere. */
static gboolean
move_landmarks (GstStructure *landmarks, GstHfBaseTransform *base)
{
  const GValue *old = gst_structure_get_value (landmarks, "points");
  HfNumbers numbers = old ? hf_numbers_from_value (old) : (HfNumbers) { 0 };

  if (!hf_numbers_check (&numbers, "points", HF_MAX_NUMBERS, "x and y of five points", NULL))
    return TRUE;
  for (int i = 0; i < numbers.count; i += 2) {
    HfPoint point = { numbers.values[i], numbers.values[i + 1] };
    if (!GST_HF_BASE_TRANSFORM_GET_CLASS (base)->to_output (base, &point))
      return FALSE;
    numbers.values[i] = point.x;
    numbers.values[i + 1] = point.y;
  }

  GValue moved = G_VALUE_INIT;
  hf_numbers_to_value (&numbers, g_value_init (&moved, GST_TYPE_ARRAY));
  gst_structure_take_value (landmarks, "points", &moved);
  return TRUE;
}

static void
move_region (GstBuffer *to, const GstVideoRegionOfInterestMeta *region, GstHfBaseTransform *base,
             const HfVideo *in, const HfVideo *out)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (base);
  HfRect rect = hf_rect_intersect (hf_region_get_rect (region), whole (in));

  if (hf_rect_is_empty (rect))
    return;
  rect = klass->rect_to_output ? klass->rect_to_output (base, rect)
                               : bound_corners (base, rect, whole (out));
  if (hf_rect_is_empty (rect))
    return;

  GstVideoRegionOfInterestMeta *moved = gst_buffer_add_video_region_of_interest_meta_id (
      to, region->roi_type, rect.x, rect.y, rect.width, rect.height);
  moved->id = region->id;
  moved->parent_id = region->parent_id;
  for (const GList *link = region->params; link; link = link->next) {
    g_autoptr (GstStructure) param = gst_structure_copy (link->data);
    if (!gst_structure_has_name (param, "landmarks") || move_landmarks (param, base))
      gst_video_region_of_interest_meta_add_param (moved, g_steal_pointer (&param));
  }
}

/* Whether the input is just stretched over the output, which is all that other metas can follow. */
static gboolean
is_stretch (GstHfBaseTransform *base, const HfVideo *in, const HfVideo *out)
{
  GstHfBaseTransformClass *klass = GST_HF_BASE_TRANSFORM_GET_CLASS (base);

  for (int i = 0; i < 4; i++) {
    HfPoint corner = corner_of (whole (in), i), wanted = corner_of (whole (out), i);
    if (klass->rect_to_output || !klass->to_output (base, &corner) ||
        hypot (corner.x - wanted.x, corner.y - wanted.y) > TOLERANCE)
      return FALSE;
  }
  return TRUE;
}

void
hf_metas_transform (GstBuffer *to, GstBuffer *from, GstHfBaseTransform *base, const HfVideo *in,
                    const HfVideo *out)
{
  gpointer state = NULL;

  copy_timing (to, from);
  GST_BUFFER_FLAG_UNSET (to, GST_BUFFER_FLAG_GAP);

  for (GstMeta *meta; (meta = gst_buffer_iterate_meta (from, &state));) {
    Ties ties = ties_of (meta);
    if (ties & (TIED_TO_MEMORY | TIED_TO_UNKNOWN))
      continue;
    if ((ties & TIED_TO_COLORS) &&
        (in->info.finfo != out->info.finfo ||
         !gst_video_colorimetry_is_equal (&in->info.colorimetry, &out->info.colorimetry)))
      continue;

    if (!(ties & TIED_TO_GEOMETRY) || !GST_HF_BASE_TRANSFORM_GET_CLASS (base)->to_output) {
      copy_meta (to, meta, from);
    } else if (meta->info->api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
      move_region (to, (GstVideoRegionOfInterestMeta *) meta, base, in, out);
    } else if (meta->info->transform_func && is_stretch (base, in, out)) {
      GstVideoMetaTransform sizes = { (GstVideoInfo *) &in->info, (GstVideoInfo *) &out->info };
      meta->info->transform_func (to, meta, from, gst_video_meta_transform_scale_get_quark (),
                                  &sizes);
    }
  }
}
