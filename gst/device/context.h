/* A device with the three streams that the elements of a pipeline share. Kernels in a chain follow
 * each other on one stream, with nothing to wait for, and transfers overlap them on the other two.
 * The fields never change, and any thread may read them. */
#pragma once

#include "gst/interop/interop.h"
#include "hip/stream.h"

G_BEGIN_DECLS

#define GST_TYPE_HF_CONTEXT (gst_hf_context_get_type ())
G_DECLARE_FINAL_TYPE (GstHfContext, gst_hf_context, GST, HF_CONTEXT, GstObject)

struct _GstHfContext {
  GstObject parent;
  HfDevice *device;
  HfStream *upload, *work, *download;

  /* Set if this is one of GStreamer's own contexts; `work` is then its stream, if there is one. */
  HfFeature feature;
  GstObject *stock_context;
  GstMiniObject *stock_stream;
};

GstHfContext *gst_hf_context_new (HfDevice *device, GError **error);
/* `device` is the context's. A `stream` of NULL leaves the choice to the context. */
GstHfContext *gst_hf_context_new_stock (HfDevice *device, HfFeature feature, GstObject *context,
                                        GstMiniObject *stream, GError **error);

/* hf_stream_record for work that uses memory. If it fails, the work has been waited for instead, so
 * that the memory is safe to reuse either way. */
HfEvent *hf_stream_record_or_finish (HfStream *stream, GError **error);

G_END_DECLS
