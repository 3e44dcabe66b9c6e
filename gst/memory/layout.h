/* Where a buffer's picture lies in it, by its caps and its video and crop metas. A value, for any
 * thread. */
#pragma once

#include "gst/element/video.h"

G_BEGIN_DECLS

typedef struct {
  HfImage image; /* of the visible picture, with no data */
  /* From each plane's first visible byte in the buffer to its last. */
  gsize offsets[HF_MAX_PLANES], extents[HF_MAX_PLANES];
  /* Whether a reader that ignores the video meta, or the crop meta, would go wrong. */
  bool needs_video_meta, needs_crop_meta;
} HfBufferLayout;

/* Fails unless the whole picture lies inside the buffer. */
gboolean hf_buffer_layout_read (HfBufferLayout *self, GstBuffer *buffer, const HfVideo *video,
                                GError **error);
/* Fails if a crop meta has left the picture with another size than `video`'s. */
gboolean hf_buffer_layout_check_size (const HfBufferLayout *self, const HfVideo *video,
                                      GError **error);

G_END_DECLS
