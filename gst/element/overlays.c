#include "gst/element/overlays.h"

#include <math.h>

#define FEATURE GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION
#define META_API GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE

bool
hf_caps_have_overlays (const GstCaps *caps, guint index)
{
  const GstCapsFeatures *features = gst_caps_get_features (caps, index);
  return !gst_caps_features_is_any (features) && gst_caps_features_contains (features, FEATURE);
}

GstCaps *
hf_caps_require_overlays (GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  for (guint i = 0; i < gst_caps_get_size (caps); i++)
    gst_caps_features_add (gst_caps_get_features (caps, i), FEATURE);
  return caps;
}

GstCaps *
hf_caps_allow_overlays (GstCaps *caps)
{
  return gst_caps_merge (caps, hf_caps_require_overlays (gst_caps_copy (caps)));
}

static bool
peer_takes_overlays (GstPad *src)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (src);
  if (!caps || !hf_caps_have_overlays (caps, 0))
    return false;
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  return gst_pad_peer_query (src, query) && gst_query_find_allocation_meta (query, META_API, NULL);
}

void
hf_overlays_propose (HfOverlayUse use, GstPad *src, GstQuery *query)
{
  if (use == HF_OVERLAYS_DRAW || (use == HF_OVERLAYS_PASS_ON && peer_takes_overlays (src)))
    gst_query_add_allocation_meta (query, META_API, NULL);
}

/* NULL where nothing of it shows. */
static GstVideoOverlayRectangle *
move_rectangle (GstVideoOverlayRectangle *rectangle, const HfGeometry *geometry, bool *is_upright)
{
  int x, y;
  guint width, height;
  gst_video_overlay_rectangle_get_render_rectangle (rectangle, &x, &y, &width, &height);
  HfPoint first = { x - 0.5, y - 0.5 }, last = { first.x + width, first.y + height };
  HfPoint right = { last.x, first.y };

  if (!hf_geometry_to_output (geometry, &first) || !hf_geometry_to_output (geometry, &right) ||
      !hf_geometry_to_output (geometry, &last))
    return NULL;
  *is_upright &= right.x > first.x && last.y > right.y && fabs (right.y - first.y) < 0.5 &&
                 fabs (last.x - right.x) < 0.5;
  HfPoint size = { hypot (right.x - first.x, right.y - first.y),
                   hypot (last.x - right.x, last.y - right.y) };
  HfRect rect = hf_rect_within_reach (round ((first.x + last.x + 1 - size.x) / 2),
                                      round ((first.y + last.y + 1 - size.y) / 2),
                                      MAX (round (size.x), 1), MAX (round (size.y), 1));
  if (hf_rect_is_empty (hf_rect_intersect (rect, geometry->picture)))
    return NULL;

  GstVideoOverlayRectangle *moved = gst_video_overlay_rectangle_copy (rectangle);
  gst_video_overlay_rectangle_set_render_rectangle (moved, rect.x, rect.y, rect.width, rect.height);
  return moved;
}

bool
hf_overlays_move (GstVideoOverlayComposition *overlays, GstBuffer *to, const HfGeometry *geometry)
{
  g_autoptr (GstVideoOverlayComposition) all = gst_video_overlay_composition_new (NULL);
  bool is_upright = true;

  for (guint i = 0; i < gst_video_overlay_composition_n_rectangles (overlays); i++) {
    g_autoptr (GstVideoOverlayRectangle) moved = move_rectangle (
        gst_video_overlay_composition_get_rectangle (overlays, i), geometry, &is_upright);
    if (moved)
      gst_video_overlay_composition_add_rectangle (all, moved);
  }
  if (gst_video_overlay_composition_n_rectangles (all) > 0)
    gst_buffer_add_video_overlay_composition_meta (to, all);
  return is_upright;
}
