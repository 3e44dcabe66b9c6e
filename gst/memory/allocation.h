/* Which pool an element's frames come from, and the answer to upstream's allocation query. For the
 * streaming thread. */
#pragma once

#include "gst/device/executor.h"

G_BEGIN_DECLS

/* Answers the query on a sink pad with our pool, and the video and crop metas. */
gboolean hf_propose_allocation (HfExecutor *executor, GstPad *pad, GstQuery *query);

/* A configured pool of the memory that the caps promise. Under plain caps that is mirrored memory
 * on a GPU, and system memory on the CPU. */
GstBufferPool *hf_create_pool (HfExecutor *executor, GstCaps *caps, const HfVideo *video,
                               GError **error);
/* For any pool: its configuration with these caps, the video meta, and no limit on buffers. */
GstStructure *hf_pool_config_new (GstBufferPool *pool, GstCaps *caps, const HfVideo *video);

G_END_DECLS
