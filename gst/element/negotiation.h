/* The memory features in a filter's caps, and the filter argument of caps queries. */
#pragma once

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

/* For a twin's class: wraps the transform_caps and fixate_caps that it inherits, so that they see
 * plain caps and no filter. */
void hf_negotiation_wrap (GstBaseTransformClass *twin_class);

G_END_DECLS
