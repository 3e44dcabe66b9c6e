/* One upload for all of our elements behind a tee. A tee hides their pools from upstream, so each
 * would otherwise copy the same frame to the device. The first to get a frame copies it into a
 * mirror, and the others read that. Any thread may call. */
#pragma once

#include "gst/memory/mirror.h"

G_BEGIN_DECLS

typedef struct HfBranches HfBranches;

/* Joins those behind the nearest tee upstream of the element; NULL if there is none. */
HfBranches *hf_branches_join (GstElement *element);
void hf_branches_leave (HfBranches *self);

/* A buffer with the frame's bytes and layout in our memory on `gpu`, or NULL where that would save
 * nothing. `allocator` is one of ours for that GPU. The caller owns the result. */
GstBuffer *hf_branches_get_copy (HfBranches *self, GstBuffer *frame, GstHfContext *gpu,
                                 GstAllocator *allocator);

G_END_DECLS
