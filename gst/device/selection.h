/* Which GPU a hip element works on. It starts on a neighbour's, found through GstContext, or opens
 * one and offers it to the pipeline. Later it moves to where its frames are, or where its output
 * must be, as far as its properties allow. For the streaming thread unless a function says
 * otherwise. */
#pragma once

#include "gst/device/context.h"

G_BEGIN_DECLS

#define HF_CONTEXT_TYPE "gst.hipfilters.device"

/* The element's properties. */
typedef struct {
  HfVendor vendor;
  int device_id;
  bool require_gpu;
} HfDeviceRequest;

/* Starts zeroed but for `element`. */
typedef struct {
  GstElement *element;
  HfDeviceRequest request;
  GstHfContext *gpu;          /* NULL is the CPU; changed under the element's lock */
  const HfMemoryType *output; /* NULL for plain caps */
  bool has_seen_frame;

  /* The other library's context that was looked at last, and its device if it has one for us. */
  GstObject *seen_context;
  HfDevice *seen_device;
} HfSelection;

/* From NULL to READY, before decoders make contexts of their own: offers the pipeline the one that
 * other libraries in the process work in, unless it has a context or there is no GPU. */
void hf_selection_offer_common_context (HfSelection *self, const HfDeviceRequest *request);

/* Fails after posting an error. It may succeed with no GPU, after a warning. */
gboolean hf_selection_start (HfSelection *self, const HfDeviceRequest *request);
void hf_selection_stop (HfSelection *self);

/* A reference to `gpu`, on any thread. */
GstHfContext *hf_selection_ref_gpu (HfSelection *self);
/* On any thread. */
gboolean hf_selection_answer_query (HfSelection *self, GstQuery *query);

/* These two may move. `output` is the memory that the source pads promise. */
void hf_selection_follow_output (HfSelection *self, const HfMemoryType *output);
void hf_selection_follow_frame (HfSelection *self, GstBuffer *frame);

/* The buffer's type of memory if kernels on the current GPU can use it where it is, or else host
 * memory. */
const HfMemoryType *hf_selection_find_access (HfSelection *self, GstBuffer *buffer);
/* A reference to the context in which to make memory of a type that pipelines share contexts for,
 * or NULL if there can be none. */
GstObject *hf_selection_find_context (HfSelection *self, const HfMemoryType *type);

G_END_DECLS
