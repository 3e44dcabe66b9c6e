/* Reports a sink pad that nothing will ever feed. No thread runs in an element whose inputs are
 * unlinked, so a timer does the looking. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* Posts an error from the pad's element if the pad stays unlinked for two seconds in which no
 * element of the pipeline is still to add its source pads, as a decodebin is. The check holds a
 * reference to the pad until it is stopped. Any thread may call. */
GstClockID hf_link_check_start (GstPad *pad);
void hf_link_check_stop (GstClockID check);

G_END_DECLS
