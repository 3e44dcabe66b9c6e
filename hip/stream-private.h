/* The inside of a stream, for its events and its device buffers. */
#pragma once

#include "hip/device-private.h"
#include "hip/stream.h"

G_BEGIN_DECLS

typedef struct HfBufferStore HfBufferStore;

struct HfStream {
  HfDevice *device;
  HfStreamHandle handle;
  gsize serial; /* unlike the address, never that of an earlier stream */
  gboolean is_borrowed;
  gpointer owner;
  GDestroyNotify release; /* set when the handle was adopted */

  /* Set by the first device buffer. The stream frees its store at its end, when it is idle. */
  HfBufferStore *store;
  void (*free_store) (HfBufferStore *store, HfDevice *device);
};

G_END_DECLS
