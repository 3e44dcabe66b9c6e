#include "gst/mux/picks.h"

#include "gst/faces/faces-meta.h"

/* What becomes one layer. It holds references to the pad, the picture and the mask. */
typedef struct {
  GstHfSidePad *pad;
  HfItem *picture, *mask;
  int face;
  guint zorder;
} Pick;

static void
pick_clear (gpointer data)
{
  Pick *pick = data;
  gst_object_unref (pick->pad);
  hf_item_unref (pick->picture);
  g_clear_pointer (&pick->mask, hf_item_unref);
}

HfPicks *
hf_picks_new (void)
{
  HfPicks *self = g_array_new (FALSE, FALSE, sizeof (Pick));
  g_array_set_clear_func (self, pick_clear);
  return self;
}

void
hf_picks_add (HfPicks *self, GstHfSidePad *pad, HfItem *picture, HfItem *mask, int face)
{
  Pick pick = { gst_object_ref (pad), hf_item_ref (picture), mask ? hf_item_ref (mask) : NULL, face,
                0 };
  g_array_append_val (self, pick);
}

/* Bottom first. Where zorders tie, faces lie below layers. */
static int
compare_picks (gconstpointer first, gconstpointer second)
{
  const Pick *a = first, *b = second;
  if (a->zorder != b->zorder)
    return a->zorder < b->zorder ? -1 : 1;
  if (a->pad->for_crops != b->pad->for_crops)
    return a->pad->for_crops ? -1 : 1;
  if (a->pad->number != b->pad->number)
    return a->pad->number < b->pad->number ? -1 : 1;
  return a->face - b->face;
}

static void
sort_picks (HfPicks *picks, GstClockTime stream_time)
{
  for (guint i = 0; i < picks->len; i++) {
    Pick *pick = &g_array_index (picks, Pick, i);
    if (i > 0 && pick[-1].pad == pick->pad) {
      pick->zorder = pick[-1].zorder;
      continue;
    }
    if (GST_CLOCK_TIME_IS_VALID (stream_time))
      gst_object_sync_values (GST_OBJECT (pick->pad), stream_time);
    GST_OBJECT_LOCK (pick->pad);
    pick->zorder = pick->pad->zorder;
    GST_OBJECT_UNLOCK (pick->pad);
  }
  g_array_sort (picks, compare_picks);
}

static gboolean
attach (const Pick *pick, GstBuffer *frame, const HfFacesMeta *cut, GError **error)
{
  GstHfSidePad *pad = pick->pad;
  GST_OBJECT_LOCK (pad);
  HfPlacement placement = pad->placement;
  HfBlending blending = pad->blending;
  GST_OBJECT_UNLOCK (pad);

  GstHfLayer layer = { .picture = pick->picture->picture, .pad = pad->name };
  if (pick->mask)
    layer.mask = pick->mask->picture;
  if (pad->for_crops) {
    hf_place_resized (&layer, cut->matrices[pick->face], cut->crop_size, cut->crop_size);
    layer.frame_width = cut->frame_width;
    layer.frame_height = cut->frame_height;
  }

  if ((!pad->for_crops && !hf_placement_apply (&placement, &layer, error)) ||
      !hf_blending_apply (&blending, &layer, error))
    return FALSE;
  gst_hf_layer_attach (&layer, frame);
  return TRUE;
}

void
hf_picks_attach (HfPicks *self, GstBuffer *frame, GstClockTime stream_time, GstElement *mux,
                 HfWarnings *warnings)
{
  const HfFacesMeta *cut = hf_faces_meta_find (frame);
  sort_picks (self, stream_time);
  for (guint i = 0; i < self->len; i++) {
    const Pick *pick = &g_array_index (self, Pick, i);
    g_autoptr (GError) fault = NULL;
    if (!attach (pick, frame, cut, &fault))
      hf_warn_once (warnings, mux, "Skipped the pad %s: %s", g_quark_to_string (pick->pad->name),
                    fault->message);
  }
  g_array_set_size (self, 0);
}
