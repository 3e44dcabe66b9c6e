/* A frame's regions: its region-of-interest metas and its GstAnalytics detections, as an element's
 * properties choose among them. For the streaming thread. */
#pragma once

#include "gst/device/executor.h"
#include "gst/element/property.h"
#include "gst/library/hipfilters.h"

G_BEGIN_DECLS

typedef struct {
  GQuark types; /* separated by commas; 0 for any */
  double min_confidence;
} HfRegionChoice;

/* Installs roi-type and min-confidence, for the HfRegionChoice at `field`. */
void hf_region_choice_install (GObjectClass *klass, HfField field, const char *default_types);

/* In the pixels of the visible picture, where a crop meta hides a part of the buffer. */
typedef struct {
  int index; /* among all the frame's regions, chosen or not */
  int id;    /* as its meta numbers it */
  GQuark type;
  HfRect rect; /* as given: it may be empty, or reach past the frame */
  bool has_landmarks;
  const GValue *landmarks; /* borrowed from the meta, right or wrong; it may be NULL */
  int origin_x, origin_y;  /* of the visible picture, among the landmarks' pixels */
} HfRegion;

/* An array of doubles, counted as `rect` is. What is no number is NaN. */
GArray *hf_region_get_landmarks (const HfRegion *self);
GstHfRegion hf_region_describe (const HfRegion *self);

/* Fills `regions`, an array of HfRegion. Any warning is posted on the executor's element. */
void hf_regions_find (GArray *regions, GstBuffer *frame, const HfRegionChoice *choice,
                      HfExecutor *executor);

/* The meta's box and landmarks, counted from a pixel of its buffer. */
HfRegion hf_region_from_meta (GstVideoRegionOfInterestMeta *meta, int origin_x, int origin_y);
/* The first visible pixel of a buffer, from which its picture's regions count. */
void hf_buffer_get_origin (GstBuffer *buffer, int *x, int *y);

G_END_DECLS
