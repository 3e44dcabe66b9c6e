/* A device with the three streams that the elements of a pipeline share. Kernels in a chain follow
 * each other on one stream, with nothing to wait for, and transfers overlap them on the other two.
 * The fields never change, and any thread may read them. */
#pragma once

#include "hip/stream.h"

#include <gst/gst.h>
#include <stdbool.h>

G_BEGIN_DECLS

typedef struct HfMemoryType HfMemoryType; /* gst/memory/frame-map.h */

/* Where memory lives, as the library that owns it knows that. Either may be NULL. */
typedef struct {
  GstObject *context;
  GstMiniObject *stream;
} HfPlace;

#define GST_TYPE_HF_CONTEXT (gst_hf_context_get_type ())
G_DECLARE_FINAL_TYPE (GstHfContext, gst_hf_context, GST, HF_CONTEXT, GstObject)

struct _GstHfContext {
  GstObject parent;
  HfDevice *device;
  HfStream *upload, *work, *download;

  /* Set if this stands for another library's context. It holds a reference to that context, and
   * `work` holds one to the stream. */
  const HfMemoryType *origin_type;
  HfPlace origin;
};

/* Takes `work`, which may be NULL for a stream of the context's own. */
GstHfContext *gst_hf_context_new (HfDevice *device, HfStream *work, GError **error);

/* hf_stream_record for work that uses memory. If it fails, the work has been waited for instead, so
 * that the memory is safe to reuse either way. */
HfEvent *hf_stream_record_or_finish (HfStream *stream, GError **error);

G_END_DECLS
