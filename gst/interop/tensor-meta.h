/* GstTensorMeta, which GStreamer has from 1.26. Any thread may call. */
#pragma once

#include "gst/library/batch.h"

G_BEGIN_DECLS

/* Gives the writable frame the batch's input under the id "hiptensor-input", if there is such a
 * meta.
 */
void hf_tensor_meta_attach (const GstHfBatch *batch, GstBuffer *frame);

G_END_DECLS
