/* GstChildProxy for an element whose children are its sink pads, so that a pipeline description can
 * set their properties, as in sink_0::xpos=10. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* For G_IMPLEMENT_INTERFACE. The element says when a pad is added or removed. */
void hf_pad_proxy_init (GstChildProxyInterface *iface);

G_END_DECLS
