/* What a new frame takes over from the one that it was made from: timestamps, flags, and the metas
 * that still hold. Those that describe memory or its layout stay behind, and those that give places
 * move with the picture. For the streaming thread; warnings go to the executor's element. */
#pragma once

#include "common/geometry.h"
#include "gst/device/executor.h"

G_BEGIN_DECLS

/* For the same visible picture in other memory. */
void hf_metas_copy (GstBuffer *to, GstBuffer *from, const HfVideo *video, HfExecutor *executor);
/* For a picture made from it. `in` has the visible size; `geometry` is NULL if nothing moves. */
void hf_metas_transform (GstBuffer *to, GstBuffer *from, const HfVideo *in, const HfVideo *out,
                         const HfGeometry *geometry, HfExecutor *executor);

/* For a frame that shows it among others: only its regions and detections. */
void hf_metas_add_regions (GstBuffer *to, GstBuffer *from, const HfGeometry *geometry,
                           HfExecutor *executor);

G_END_DECLS
