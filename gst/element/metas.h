/* What a new frame takes over from the one that it was made from: timestamps, flags, and the metas
 * that still hold. Those that describe memory or its layout stay behind. */
#pragma once

#include "gst/element/base-transform.h"

G_BEGIN_DECLS

/* For the same picture in other memory. */
void hf_metas_copy (GstBuffer *to, GstBuffer *from);
/* For the output of `base`, through whose geometry regions and their landmarks are moved. */
void hf_metas_transform (GstBuffer *to, GstBuffer *from, GstHfBaseTransform *base,
                         const HfVideo *in, const HfVideo *out);

G_END_DECLS
