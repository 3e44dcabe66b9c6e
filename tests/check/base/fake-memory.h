/* Small likenesses of GStreamer's libraries of device memory, which the plugin finds under the real
 * ones' names. A test links one of them: libgsthip (fake-hip.c), or libgstcuda as it is in 1.22 or
 * from 1.24 on (fake-cuda.c). Rows are padded, and each is as lazy as the real one may be:
 *
 *                      a host write is uploaded     a host read waits for
 *   HIP                on the stream, with no wait  the event that the writer set
 *   CUDA               on the stream, with no wait  the memory's stream
 *   CUDA, no stream    at once                      the default stream */
#pragma once

#include "hip/stream.h"

#include <gst/video/video.h>

G_BEGIN_DECLS

typedef struct {
  const char *feature, *memory_type, *context_type, *context_field;
  gboolean has_streams, has_events;
  /* A reference to the device on which a new context works. */
  HfDevice *(*open) (HfVendor vendor, guint id);
} HfFakeLibrary;

/* The one that was linked. */
extern const HfFakeLibrary hf_fake_library;

/* A GstHipDevice, or a GstCudaContext with a CUcontext of its own. NULL if there is no such GPU. */
GstObject *hf_fake_context_new (HfVendor vendor, guint id);
GstContext *hf_fake_context_wrap (GstObject *context);
/* Gives another stream to the buffers that hf_fake_buffer_new() makes from here on. */
void hf_fake_context_renew_stream (GstObject *context);

GstBuffer *hf_fake_buffer_new (GstObject *context, const GstVideoInfo *info);
/* Borrowed; NULL for other memory. */
GstObject *hf_fake_buffer_get_context (GstBuffer *buffer);

/* Its memory has the stream in its configuration's field HF_FAKE_POOL_STREAM, or else `stream`. */
GstBufferPool *hf_fake_pool_new (GstObject *context, GstMiniObject *stream);
#define HF_FAKE_POOL_STREAM "stream"

/* The rest is for the two files that give all this the libraries' names. */

/* A stream or an event. */
typedef struct {
  GstMiniObject parent;
  gpointer inner; /* an HfStream or an HfEvent */
  GDestroyNotify unref;
} HfFakeHandle;

GType hf_fake_handle_get_type (void);
GstMiniObject *hf_fake_stream_new (GstObject *context);
GstMiniObject *hf_fake_stream_record (GstMiniObject *stream);

G_DECLARE_FINAL_TYPE (HfFakeContext, hf_fake_context, HF, FAKE_CONTEXT, GstObject)
struct _HfFakeContext {
  GstObject parent;
  HfDevice *device;
  GstMiniObject *stream; /* NULL if the library has none */
};

typedef struct {
  GstMemory parent;
  HfFakeContext *context; /* where the real ones have it */
  GstMiniObject *stream, *event;
  uint8_t *on_device, *on_host;
  int needs_download;
} HfFakeMemory;

G_END_DECLS
