/* Where a buffer's picture lies in it, by its caps and its video and crop metas. A value, for any
 * thread. */
#pragma once

#include "gst/element/video.h"

G_BEGIN_DECLS

typedef struct {
  /* With no data. It is the visible picture, but for one more column or row where a crop meta
   * begins between chroma samples. */
  HfImage image;
  HfRect visible; /* in `image` */
  /* From each of its planes' first byte in the buffer to the last. */
  gsize offsets[HF_MAX_PLANES], extents[HF_MAX_PLANES];
  /* Whether a reader that ignores the video meta, or the crop meta, would go wrong. */
  bool needs_video_meta, needs_crop_meta;
} HfBufferLayout;

/* Fails unless the whole picture lies inside the buffer. */
gboolean hf_buffer_layout_read (HfBufferLayout *self, GstBuffer *buffer, const HfVideo *video,
                                GError **error);

static inline bool
hf_buffer_layout_splits_chroma (const HfBufferLayout *self)
{
  return self->visible.x > 0 || self->visible.y > 0;
}

/* Fails if a crop meta has left the picture with another size than `video`'s. */
gboolean hf_buffer_layout_check_size (const HfBufferLayout *self, const HfVideo *video,
                                      GError **error);

G_END_DECLS
