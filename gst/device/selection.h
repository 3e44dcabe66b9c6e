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
} HfWish;

typedef struct HfChooser HfChooser;

/* Borrows the element. */
HfChooser *hf_chooser_new (GstElement *element);
void hf_chooser_free (HfChooser *self);

/* Fails after posting an error. It may succeed with no GPU, after a warning. */
gboolean hf_chooser_start (HfChooser *self, const HfWish *wish);
void hf_chooser_stop (HfChooser *self);

/* Borrowed until the next call that moves; NULL is the CPU. */
GstHfGpu *hf_chooser_get_gpu (const HfChooser *self);
/* A reference, on any thread. */
GstHfGpu *hf_chooser_ref_gpu (HfChooser *self);
/* On any thread. */
gboolean hf_chooser_answer_query (HfChooser *self, GstQuery *query);

/* These two may move. `output` is the memory that the source pads promise. */
void hf_chooser_follow_output (HfChooser *self, HfFeature output);
void hf_chooser_follow_frame (HfChooser *self, GstMemory *frame);

/* Whether kernels on the current GPU can use this memory where it is. */
gboolean hf_chooser_reaches (HfChooser *self, GstMemory *memory);
/* A reference to the stock context in which to make output, or NULL if there can be none. */
GstObject *hf_chooser_find_stock_context (HfChooser *self, HfFeature feature);

G_END_DECLS
