/* The inside of a stream, for its events and its device buffers. */
#pragma once

#include "hip/device-private.h"
#include "hip/stream.h"

G_BEGIN_DECLS

typedef struct HfBufferStore HfBufferStore;

/* The runtime's stream. HIP reads an event's stream whenever the event is waited for, so each event
 * holds this, and it may outlast the HfStream. */
typedef struct {
  HfDevice *device;
  HfStreamHandle handle;
  gboolean is_borrowed;
  gpointer owner;
  GDestroyNotify release; /* set when the handle was adopted */
} HfNativeStream;

HfNativeStream *hf_native_stream_ref (HfNativeStream *self);
void hf_native_stream_unref (HfNativeStream *self);

struct HfStream {
  HfNativeStream *native;
  HfDevice *device; /* that of `native` */

  /* Set by the first device buffer. The stream frees its store at its end, when it is idle. */
  HfBufferStore *store;
  void (*free_store) (HfBufferStore *store, HfDevice *device);
};

G_END_DECLS
