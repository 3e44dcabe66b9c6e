/* GstMemory over mirrors (mirror.h), and the pool of frames in it. To other elements it is ordinary
 * memory that can be mapped; it outlives its pool and its element. Any thread may call. */
#pragma once

#include "gst/memory/mirror.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

/* A video buffer pool that is still to be configured. Whatever allocator the configuration names,
 * the memory is ours. */
GstBufferPool *hf_pool_new (GstHfContext *gpu, HfProducer *producer);

/* It recycles mirrors, since a pool drops every buffer whose memory was still shared when it came
 * back, as happens behind a tee. */
GstAllocator *hf_allocator_new (GstHfContext *gpu, HfProducer *producer);

/* Borrowed; NULL for memory that is not ours. The memory begins at its `offset` in the mirror. */
HfMirror *hf_memory_get_mirror (GstMemory *memory);

G_END_DECLS
