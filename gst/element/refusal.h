/* Tells the user why a sink pad refuses a stream. GStreamer itself says only "not negotiated". */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* From now on, a stream whose caps do not fit its template gives an error on its
 * element's bus, which names the field and the cure. Mere probing stays silent. */
void hf_pad_explain_refusals (GstPad *pad);

G_END_DECLS
