/* One buffer in use for one frame: on the host, or on the device in our memory or in a stock
 * library's. A lease starts zeroed, and is ended even if taking it failed. For one thread. */
#pragma once

#include "gst/memory/layout.h"
#include "gst/memory/mirror.h"

G_BEGIN_DECLS

typedef struct {
  /* A reader holds the buffer, or its pool would hand it to a writer. A writer only points to it,
   * so that it stays writable. */
  GstBuffer *buffer;
  GstMapFlags flags;
  HfImage image;

  GstMapInfo maps[HF_MAX_PLANES];
  int n_maps;
  GstMemory *own;         /* a reference to memory of ours whose mirror is borrowed */
  HfFeature feature;      /* of stock memory that is mapped on the device */
  HfStream *other_stream; /* that memory's, if it is not the one that we work on */
  bool must_finish;       /* that memory has no stream */
} HfFrameMap;

gboolean hf_frame_map_on_host (HfFrameMap *self, GstBuffer *buffer, const HfBufferLayout *layout,
                               GstMapFlags flags, GError **error);
/* For the GPU's work stream. The buffer has one memory, which that GPU reaches. */
gboolean hf_frame_map_on_device (HfFrameMap *self, GstBuffer *buffer, const HfBufferLayout *layout,
                                 GstMapFlags flags, GstHfContext *gpu, GError **error);

/* Whether ending it needs an event, since others will use the memory from other streams. */
gboolean hf_frame_map_needs_event (const HfFrameMap *self);
/* `done` follows the frame's work; it is NULL if that has been waited for or none is needed. */
gboolean hf_frame_map_release (HfFrameMap *self, GstHfContext *gpu, HfEvent *done,
                               HfProducer *producer, GError **error);

G_END_DECLS
