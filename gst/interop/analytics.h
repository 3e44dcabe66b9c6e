/* The object detections of GstAnalytics, which GStreamer has from 1.24. Any thread may call. */
#pragma once

#include "common/geometry.h"

#include <gst/gst.h>

G_BEGIN_DECLS

typedef struct {
  GQuark type;
  HfRect rect;      /* around the box, if that is turned */
  float confidence; /* negative if the detector gave none */
} HfDetection;

/* Whether it is a GstAnalyticsRelationMeta. */
gboolean hf_meta_is_analytics (const GstMeta *meta);
/* The rest may be called only if this is true. */
gboolean hf_analytics_is_installed (void);

/* Gives the meta's detections one by one. `*state` starts at 0. */
gboolean hf_analytics_next_detection (GstMeta *meta, guint *state, HfDetection *detection);

/* How the places in a meta go from one buffer to another. */
typedef struct {
  GstBuffer *from, *to;
  const HfGeometry *geometry;
  int origin_x, origin_y; /* where the geometry's input begins in `from` */
  /* The same as a transform that GStreamer's metas know, and its data; 0 if there is none. */
  GQuark transform;
  gpointer data;
} HfMetaMove;

/* Each detection becomes one for each of its images, with all its relations. Returns FALSE if other
 * results, such as segmentation masks, could not follow. */
gboolean hf_analytics_move (GstMeta *meta, const HfMetaMove *move);

G_END_DECLS
