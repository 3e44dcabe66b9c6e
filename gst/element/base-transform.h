/* The base class of the filters. It owns the executor, negotiation, pools, mapping, QoS,
 * controllers, passthrough, metas and errors, and adds both pad templates; a subclass has
 * properties and a plan.
 *
 * To change size or format, a subclass sets GstBaseTransformClass's `transform_caps` and
 * `fixate_caps`. They see plain video/x-raw and no filter: memory features are dealt with here. */
#pragma once

#include "common/geometry.h"
#include "gst/device/executor.h"
#include "gst/element/overlays.h"
#include "gst/element/property.h"
#include "gst/memory/src-allocation.h"

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

#define GST_TYPE_HF_BASE_TRANSFORM (gst_hf_base_transform_get_type ())
G_DECLARE_DERIVABLE_TYPE (GstHfBaseTransform, gst_hf_base_transform, GST, HF_BASE_TRANSFORM,
                          GstBaseTransform)

typedef enum {
  HF_TRANSFORM_PASS,     /* the frame stays as it is; only where both formats are equal */
  HF_TRANSFORM_IN_PLACE, /* likewise */
  HF_TRANSFORM_TO_NEW,
} HfTransformMode;

/* One frame's work. In place, `dst` is `src`. */
typedef struct {
  HfExecutor *executor; /* to read further buffers with; the base class finishes */
  HfPasses *passes;     /* empty; `process` fills and runs it */
  HfTransformMode mode;
  GstBuffer *buffer; /* the output: writable, and already with the input's metas */
  HfImage src, dst;
} HfTransformFrame;

/* All run on the streaming thread. An error goes to the bus and stops the stream. */
struct _GstHfBaseTransformClass {
  GstBaseTransformClass parent_class;

  /* The member of the instance that holds the properties: plain data under the object's lock. It
   * is compared with the last snapshot once a frame, after the controllers have run. For a change
   * in something that it cannot hold, count up a number in it. */
  HfField settings;
  /* The part of that which can be wrong. Once there has been a plan, an HF_ERROR_SETTINGS is only a
   * warning if the plan succeeds with this part as it was. Optional. */
  HfField fallible;
  HfOverlayUse overlays;

  /* Asked before each frame, after the controllers have run: whether the output's caps must be
   * negotiated anew. Optional. */
  bool (*needs_new_caps) (GstHfBaseTransform *self);
  /* Runs before the first frame, and before any frame whose settings, formats or fields have
   * changed. `settings` stays valid and unchanged until `unplan`. */
  gboolean (*plan) (GstHfBaseTransform *self, gconstpointer settings, const HfVideo *in,
                    const HfVideo *out, GError **error);
  /* Frees what `plan` made: before the next one, and on stopping. Optional. */
  void (*unplan) (GstHfBaseTransform *self);
  /* Asked for every frame. Optional: HF_TRANSFORM_TO_NEW. */
  HfTransformMode (*get_mode) (GstHfBaseTransform *self, GstBuffer *input);
  gboolean (*process) (GstHfBaseTransform *self, const HfTransformFrame *frame, GError **error);
  /* In place of those two, for an element that learns what a frame needs only by working on it. It
   * begins and finishes the executor itself, and adopts the frame. */
  GstFlowReturn (*run) (GstHfBaseTransform *self, HfSrcAllocation *allocation, GstBuffer **frame,
                        GError **error);

  /* Where the plan just made moves the picture, for metas and pointer events. `geometry` comes set
   * to move nothing. Optional: nothing moves, and the output has the input's size. */
  void (*get_geometry) (GstHfBaseTransform *self, gconstpointer settings, HfGeometry *geometry);
};

/* Replaces the pad templates, which have HF_VIDEO_FORMATS and HF_PROGRESSIVE. */
void gst_hf_base_transform_class_set_video (GstHfBaseTransformClass *klass, const char *formats,
                                            const char *scans);

G_END_DECLS
