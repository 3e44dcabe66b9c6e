/* Small questions about caps. Any thread may call. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* The width and height that video caps give. */
void hf_caps_get_size (const GstCaps *caps, int *width, int *height);

/* Answers a caps query on `pad` with what the peer of `opposite` allows. GStreamer's own proxy
 * would ask the element's other pads too. */
gboolean hf_answer_caps_from (GstPad *pad, GstPad *opposite, GstQuery *query);

G_END_DECLS
