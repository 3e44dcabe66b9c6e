/* Queues of GPU work, and events that order one queue after another or the host after a queue.
 * Work on one stream runs in order; streams overlap, and none is tied to the default stream.
 * Streams and events keep their device alive. Kernels are queued through launch.h. */
#pragma once

#include "hip/device.h"

G_BEGIN_DECLS

typedef struct HfStream HfStream;

HfStream *hf_stream_new (HfDevice *device, GError **error);
/* Stands for someone else's hipStream_t or CUstream on `device`; NULL is the default stream. The
 * handle is borrowed, and must be valid during the calls on the stream and on its events. To keep
 * such an event longer, make a stream of ours wait for it and record there. */
HfStream *hf_stream_wrap (HfDevice *device, gpointer handle);
/* Makes someone else's stream serve like a new one. Takes over `owner`, which keeps the handle
 * alive, and passes it to `release` at the end. */
HfStream *hf_stream_adopt (HfDevice *device, gpointer handle, gpointer owner,
                           GDestroyNotify release);
HfStream *hf_stream_ref (HfStream *self);
/* The last reference to a stream that was made or adopted waits for its work. */
void hf_stream_unref (HfStream *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfStream, hf_stream_unref)

HfDevice *hf_stream_get_device (const HfStream *self);
gpointer hf_stream_get_handle (const HfStream *self);

/* Blocks until all that was queued has run. */
gboolean hf_stream_finish (HfStream *self, GError **error);

typedef enum {
  HF_UPLOAD,
  HF_DOWNLOAD,
  HF_ON_DEVICE,
} HfDirection;

/* With `rows` at 0 or 1 it is `bytes` in one run, and the strides are not read. */
typedef struct {
  HfDirection direction;
  const uint8_t *src;
  uint8_t *dst;
  gsize bytes; /* of each row */
  gsize rows;
  gsize src_stride, dst_stride;
} HfTransfer;

/* Queues a copy. Both ends stay in use until it has run, and the call itself may block unless the
 * host end is pinned. */
gboolean hf_stream_copy (HfStream *self, const HfTransfer *transfer, GError **error);

/* A point in a stream, which never moves. It may outlive the stream. */
typedef struct HfEvent HfEvent;

/* Returns a reference to the point after all that is queued so far. The runtime's events are
 * recycled, so this is cheap once warm; one may be shared by everything that the work touched. */
HfEvent *hf_stream_record (HfStream *self, GError **error);
/* Makes later work on this stream, but not the caller, wait until `event` is reached. It costs
 * nothing for NULL, for the stream's own events and for those known to be reached. An event of
 * another HfDevice is waited for on the host. */
gboolean hf_stream_wait (HfStream *self, HfEvent *event, GError **error);

HfEvent *hf_event_ref (HfEvent *self);
void hf_event_unref (HfEvent *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfEvent, hf_event_unref)

/* Blocks until the event is reached; NULL is. Work that failed on the GPU is reported here. */
gboolean hf_event_wait (HfEvent *self, GError **error);
/* Does not block. FALSE also after a failure, which hf_event_wait() then reports. */
gboolean hf_event_is_reached (HfEvent *self);

G_END_DECLS
