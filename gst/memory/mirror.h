/* The bytes of one frame, as a pinned host copy and a device copy. Each copy is made on first need,
 * and the mirror knows which are current and what work still uses them.
 *
 * Any thread may call. As with any GstMemory, a writer has the mirror to itself. */
#pragma once

#include "gst/device/context.h"

G_BEGIN_DECLS

/* What mirrors remember of the element that filled them, which they may outlive: where to post
 * errors, and whether its frames tend to be mapped, so that their download can start early. */
typedef struct HfProducer HfProducer;

HfProducer *hf_producer_new (GstElement *element);
HfProducer *hf_producer_ref (HfProducer *self);
void hf_producer_unref (HfProducer *self);

typedef struct HfMirror HfMirror;

enum {
  HF_MIRROR_ALIGNMENT = 256
};

HfMirror *hf_mirror_new (GstHfContext *gpu, gsize size, HfProducer *producer);
/* Waits for the work that uses it. */
void hf_mirror_free (HfMirror *self);

GstHfContext *hf_mirror_get_gpu (const HfMirror *self);
gsize hf_mirror_get_size (const HfMirror *self);

/* The host copy, brought up to date. Stock elements carry on after a map that fails, so a failure
 * is posted on the producer's bus, here and in hf_mirror_copy. */
uint8_t *hf_mirror_map (HfMirror *self, GstMapFlags flags);
void hf_mirror_unmap (HfMirror *self, GstMapFlags flags);

/* The device copy, for work queued on `stream` from now on. GST_MAP_WRITE alone drops the
 * contents. */
uint8_t *hf_mirror_acquire (HfMirror *self, GstMapFlags flags, HfStream *stream, GError **error);
/* `done` follows that work, or is NULL if it has been waited for. A writer may name itself as the
 * `producer`. */
gboolean hf_mirror_release (HfMirror *self, GstMapFlags flags, HfStream *stream, HfEvent *done,
                            HfProducer *producer, GError **error);

/* Between mirrors of one size and GPU; on the device if the source is current there. */
gboolean hf_mirror_copy (HfMirror *self, HfMirror *source);
/* The frame is over: nothing need be downloaded for the mirror's next user. */
void hf_mirror_reset (HfMirror *self);

G_END_DECLS
