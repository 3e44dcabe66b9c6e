/* The memory features in a filter's caps, and the filter argument of caps queries. */
#pragma once

#include <gst/base/gstbasetransform.h>

G_BEGIN_DECLS

/* For a twin's class: wraps the transform_caps and fixate_caps that it inherits, so that they see
 * plain caps and no filter. */
void hf_negotiation_wrap (GstBaseTransformClass *twin_class);

/* The rest is for other elements, which do the same for themselves. */

/* With no features. */
GstCaps *hf_caps_copy_plain (const GstCaps *caps);
/* Takes plain caps for `pad`, and gives them features that `allowed` has. */
GstCaps *hf_fixate_memory (GstCaps *fixed, const GstCaps *incoming, GstPad *pad,
                           const GstCaps *allowed);
/* Puts the answer to a sink pad's caps query in the order in which the element prefers them. */
void hf_sort_sink_caps (GstElement *element, GstQuery *query);

G_END_DECLS
