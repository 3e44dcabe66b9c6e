/* The frame's mask: a meta with a grey picture that is white on the subject. hiptensor and
 * hiplayermux attach it, and hipblur and background layers read it. For the streaming thread. */
#pragma once

#include "common/coverage.h"
#include "common/geometry.h"
#include "gst/device/executor.h"

G_BEGIN_DECLS

typedef struct {
  GstBuffer *picture; /* NULL if the frame should have had a mask */
  HfVideo video;
  HfMatrix matrix; /* from the pixels of the frame's buffer to the picture's */
} HfFrameMask;

GType hf_frame_mask_api_get_type (void);

/* Replaces any that the writable frame has, and takes a reference to the picture. Here the matrix
 * counts from the first visible pixel. */
void hf_frame_mask_attach (const HfFrameMask *mask, GstBuffer *frame);

/* Gives `to` the meta's mask, where the picture has gone. If it cannot follow, it is attached as
 * missing and the result is false. */
bool hf_frame_mask_move (GstMeta *meta, GstBuffer *to, const HfGeometry *geometry, int origin_x,
                         int origin_y);

typedef enum {
  HF_MASK_NONE,
  HF_MASK_MISSING, /* this frame says so, or earlier ones had a mask */
  HF_MASK_PRESENT,
} HfMaskState;

/* Takes the state of the element's last frame, and gives this one's. For a missing mask it warns
 * once, with what the element does about that. */
HfMaskState hf_frame_mask_follow (HfMaskState last, GstBuffer *frame, HfExecutor *executor,
                                  const char *consequence);

/* For a frame whose mask is present. The shape is valid until hf_executor_finish. */
gboolean hf_frame_mask_read (GstBuffer *frame, const HfFormat *format, HfExecutor *executor,
                             HfShape *shape, GError **error);

G_END_DECLS
