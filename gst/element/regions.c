#include "gst/element/regions.h"

#include "gst/interop/analytics.h"

#include <string.h>

typedef struct {
  GArray *regions;
  const HfRegionChoice *choice;
  char **types; /* NULL for any */
  HfExecutor *executor;
  int n_seen;
} Search;

void
hf_region_choice_install (GObjectClass *klass, HfField field, const char *default_types)
{
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfRegionChoice, types)),
                       g_param_spec_string ("roi-type", "Region types",
                                            "The types of the regions that count, as face,plate; "
                                            "unset is any",
                                            default_types, HF_PARAM_MUTABLE));
  hf_property_install (klass, hf_field_within (field, HF_FIELD (HfRegionChoice, min_confidence)),
                       g_param_spec_double ("min-confidence", "Minimum confidence",
                                            "Leave out regions whose detector was less sure", 0, 1,
                                            0, HF_PARAM_CONTROLLABLE));
}

void
hf_buffer_get_origin (GstBuffer *buffer, int *x, int *y)
{
  const GstVideoCropMeta *crop = gst_buffer_get_video_crop_meta (buffer);

  *x = crop ? (int) MIN (crop->x, G_MAXINT) : 0;
  *y = crop ? (int) MIN (crop->y, G_MAXINT) : 0;
}

HfRegion
hf_region_from_meta (GstVideoRegionOfInterestMeta *meta, int origin_x, int origin_y)
{
  /* The meta's fields are unsigned, but detectors store boxes that begin off the frame in them. */
  HfRect rect = { (gint32) meta->x, (gint32) meta->y, (gint32) meta->w, (gint32) meta->h };
  const GstStructure *landmarks = gst_video_region_of_interest_meta_get_param (meta, "landmarks");

  return (HfRegion) {
    .id = meta->id,
    .type = meta->roi_type,
    .rect = hf_rect_from_origin (rect, origin_x, origin_y),
    .has_landmarks = landmarks != NULL,
    .landmarks = landmarks ? gst_structure_get_value (landmarks, "points") : NULL,
    .origin_x = origin_x,
    .origin_y = origin_y,
  };
}

GArray *
hf_region_get_landmarks (const HfRegion *self)
{
  GArray *doubles = hf_doubles_from_value (self->landmarks);
  for (guint i = 0; i < doubles->len; i++)
    g_array_index (doubles, double, i) -= i % 2 ? self->origin_y : self->origin_x;
  return doubles;
}

GstHfRegion
hf_region_describe (const HfRegion *self)
{
  HfRect rect = self->rect;
  return (GstHfRegion) { self->index, self->id,   g_quark_to_string (self->type), rect.x, rect.y,
                         rect.width,  rect.height };
}

/* Detectors that attach region metas put it in the parameter "detection". */
static double
confidence_of (GstVideoRegionOfInterestMeta *meta)
{
  const GstStructure *detection = gst_video_region_of_interest_meta_get_param (meta, "detection");
  const GValue *value = detection ? gst_structure_get_value (detection, "confidence") : NULL;
  return value ? hf_number_from_value (value) : -1;
}

static bool
has_wanted_type (const Search *self, GQuark type)
{
  if (!self->types || type == self->choice->types)
    return true;

  g_autofree char *name = g_strstrip (g_strdup (type ? g_quark_to_string (type) : ""));
  if (g_strv_contains ((const char *const *) self->types, name))
    return true;
  for (char **wanted = self->types; *wanted; wanted++)
    if (g_ascii_strcasecmp (*wanted, name) == 0)
      hf_warn_once (&self->executor->warnings, self->executor->element,
                    "Regions of the type \"%s\" do not count, since roi-type has \"%s\" and letter "
                    "case matters.",
                    name, *wanted);
  return false;
}

/* A region whose confidence is not known counts. */
static void
consider (Search *self, HfRegion region, double confidence)
{
  region.index = self->n_seen++;
  if (has_wanted_type (self, region.type) &&
      !(confidence >= 0 && (float) confidence < (float) self->choice->min_confidence))
    g_array_append_val (self->regions, region);
}

/* Some detectors give each object in both ways. */
static bool
is_among (const GArray *regions, guint n_regions, const HfRegion *region)
{
  for (guint i = 0; i < n_regions; i++) {
    const HfRegion *other = &g_array_index (regions, HfRegion, i);
    if (other->type == region->type && memcmp (&other->rect, &region->rect, sizeof (HfRect)) == 0)
      return true;
  }
  return false;
}

void
hf_regions_find (GArray *regions, GstBuffer *frame, const HfRegionChoice *choice,
                 HfExecutor *executor)
{
  g_auto (GStrv) types =
      choice->types ? g_strsplit (g_quark_to_string (choice->types), ",", -1) : NULL;
  Search search = { regions, choice, types, executor, 0 };
  gpointer state = NULL;
  GstMeta *meta;
  int x, y;

  for (char **type = types; type && *type; type++)
    g_strstrip (*type);
  g_array_set_size (regions, 0);
  hf_buffer_get_origin (frame, &x, &y);

  while ((meta = gst_buffer_iterate_meta_filtered (frame, &state,
                                                   GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE))) {
    GstVideoRegionOfInterestMeta *region = (GstVideoRegionOfInterestMeta *) meta;
    consider (&search, hf_region_from_meta (region, x, y), confidence_of (region));
  }

  guint n_from_metas = regions->len;
  for (state = NULL; (meta = gst_buffer_iterate_meta (frame, &state));) {
    if (!hf_meta_is_analytics (meta))
      continue;
    if (!hf_analytics_is_installed ()) {
      hf_warn_once (&executor->warnings, executor->element,
                    "The frames' detections are ignored, since libgstanalytics-1.0 does not load.");
      return;
    }
    HfDetection detection;
    for (guint next = 0; hf_analytics_next_detection (meta, &next, &detection);) {
      HfRegion region = { .id = (int) next - 1,
                          .type = detection.type,
                          .rect = hf_rect_from_origin (detection.rect, x, y) };
      if (!is_among (regions, n_from_metas, &region))
        consider (&search, region, detection.confidence);
    }
  }
}
