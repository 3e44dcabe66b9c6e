/* The buffers that leave by one source pad: asks downstream what it can take, and keeps the pool.
 * For the streaming thread. */
#pragma once

#include "gst/device/executor.h"

G_BEGIN_DECLS

typedef struct HfSrcAllocation HfSrcAllocation;

/* Borrows the executor and the pad, which belong to the same element. */
HfSrcAllocation *hf_src_allocation_new (HfExecutor *executor, GstPad *pad);
void hf_src_allocation_free (HfSrcAllocation *self);

/* To be called when the pad's caps change, when downstream asks to reconfigure, and on stopping.
 * The next buffer then follows the caps that the pad has at that time. */
void hf_src_allocation_reset (HfSrcAllocation *self);

/* These come between hf_executor_begin and hf_executor_finish. GST_FLOW_ERROR sets `error`. */

/* A new buffer, for hf_executor_write. */
GstFlowReturn hf_src_allocation_acquire (HfSrcAllocation *self, GstBuffer **buffer, GError **error);

/* Readies an incoming buffer, described by `video`, to be pushed as it is (GST_MAP_READ) or changed
 * in place first (GST_MAP_READWRITE). It is replaced by a copy with the same metas only if it must
 * be: when downstream cannot take its layout or memory, or it is to be written and is shared or
 * out of the back end's reach. On failure `*buffer` is left as it was. */
GstFlowReturn hf_src_allocation_adopt (HfSrcAllocation *self, GstBuffer **buffer,
                                       const HfVideo *video, GstMapFlags flags, GError **error);

/* Whether the buffer is out of the GPU's reach, and the next element to touch it works on a GPU
 * too. An element that reads it then saves an upload by adopting it with GST_MAP_READWRITE. */
gboolean hf_src_allocation_should_upload (HfSrcAllocation *self, GstBuffer *buffer);

G_END_DECLS
