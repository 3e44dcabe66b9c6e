/* The device buffers of launch.h. Small ones come in powers of two, and each stream keeps its own
 * for reuse: the stream's order puts a new buffer's upload behind the old one's readers. Their
 * contents travel through pinned blocks, which are reused once their upload has run.
 *
 * A large buffer, such as a map or a temporary frame, is made rarely, and a pinned copy or a spare
 * would waste much memory. So it is filled straight from the caller's memory and freed at once.
 * Both steps wait for the stream. */
#include "hip/stream-private.h"

#include <string.h>

enum {
  SMALLEST_SHIFT = 12,
  N_CLASSES = 11, /* up to 4 MiB */
};

typedef struct {
  GList link;
  uint8_t *address;
  HfEvent *uploaded;
} Staging;

struct HfDeviceBuffer {
  GList link;
  HfStream *stream; /* not held while the buffer is spare */
  uint8_t *address;
  guint size_class;
};

struct HfBufferStore {
  GMutex lock;
  GQueue spares[N_CLASSES];
  GQueue staging[N_CLASSES]; /* the oldest upload first */
};

static guint
size_class_of (gsize size)
{
  return MAX (g_bit_storage (MAX (size, 1) - 1), SMALLEST_SHIFT) - SMALLEST_SHIFT;
}

static gsize
capacity_of (guint size_class)
{
  return (gsize) 1 << (size_class + SMALLEST_SHIFT);
}

static void
store_free (HfBufferStore *self, HfDevice *device)
{
  for (int i = 0; i < N_CLASSES; i++) {
    GList *link;
    while ((link = g_queue_pop_head_link (&self->spares[i]))) {
      g_autofree HfDeviceBuffer *buffer = link->data;
      hf_device_free (device, HF_MEMORY_DEVICE, buffer->address);
    }
    while ((link = g_queue_pop_head_link (&self->staging[i]))) {
      g_autofree Staging *staging = link->data;
      g_clear_pointer (&staging->uploaded, hf_event_unref);
      hf_device_free (device, HF_MEMORY_PINNED, staging->address);
    }
  }
  g_mutex_clear (&self->lock);
  g_free (self);
}

static void
attach_store (HfStream *stream)
{
  if (!g_once_init_enter (&stream->store))
    return;

  HfBufferStore *store = g_new0 (HfBufferStore, 1);
  g_mutex_init (&store->lock);
  stream->free_store = store_free;
  g_once_init_leave (&stream->store, store);
}

static void
put_back (HfBufferStore *store, GQueue *queue, GList *link)
{
  g_mutex_lock (&store->lock);
  g_queue_push_tail_link (queue, link);
  g_mutex_unlock (&store->lock);
}

static Staging *
take_staging (HfStream *stream, guint size_class, GError **error)
{
  GQueue *queue = &stream->store->staging[size_class];

  g_mutex_lock (&stream->store->lock);
  Staging *staging = g_queue_peek_head (queue);
  gboolean idle = staging && hf_event_is_reached (staging->uploaded);
  if (idle)
    g_queue_pop_head_link (queue);
  g_mutex_unlock (&stream->store->lock);

  if (idle) {
    g_clear_pointer (&staging->uploaded, hf_event_unref);
    return staging;
  }

  uint8_t *address =
      hf_device_alloc (stream->device, HF_MEMORY_PINNED, capacity_of (size_class), error);
  if (!address)
    return NULL;
  staging = g_new (Staging, 1);
  *staging = (Staging) { .link.data = staging, .address = address };
  return staging;
}

static gboolean
upload (HfDeviceBuffer *self, const void *contents, gsize size, GError **error)
{
  HfTransfer transfer = { HF_UPLOAD, contents, self->address, .bytes = size };
  return hf_stream_copy (self->stream, &transfer, error);
}

static gboolean
fill (HfDeviceBuffer *self, const void *contents, gsize size, GError **error)
{
  HfStream *stream = self->stream;

  if (self->size_class >= N_CLASSES)
    return upload (self, contents, size, error) && hf_stream_finish (stream, error);

  Staging *staging = take_staging (stream, self->size_class, error);
  if (!staging)
    return FALSE;
  memcpy (staging->address, contents, size);
  if (upload (self, staging->address, size, error))
    staging->uploaded = hf_stream_record (stream, error);

  gboolean queued = staging->uploaded != NULL;
  if (!queued)
    hf_stream_finish (stream, NULL); /* no event says when the block is free */
  put_back (stream->store, &stream->store->staging[self->size_class], &staging->link);
  return queued;
}

static HfDeviceBuffer *
take_buffer (HfStream *stream, gsize size, GError **error)
{
  guint size_class = size_class_of (size);

  if (size_class < N_CLASSES) {
    g_mutex_lock (&stream->store->lock);
    GList *spare = g_queue_pop_tail_link (&stream->store->spares[size_class]);
    g_mutex_unlock (&stream->store->lock);
    if (spare)
      return spare->data;
    size = capacity_of (size_class);
  }

  uint8_t *address = hf_device_alloc (stream->device, HF_MEMORY_DEVICE, size, error);
  if (!address)
    return NULL;
  HfDeviceBuffer *self = g_new (HfDeviceBuffer, 1);
  *self = (HfDeviceBuffer) { .link.data = self, .address = address, .size_class = size_class };
  return self;
}

HfDeviceBuffer *
hf_device_buffer_new (HfStream *stream, const void *contents, gsize size, GError **error)
{
  g_return_val_if_fail (!stream->native->is_borrowed, NULL);

  attach_store (stream);
  g_autoptr (HfDeviceBuffer) self = take_buffer (stream, size, error);
  if (!self)
    return NULL;
  self->stream = hf_stream_ref (stream);
  if (contents && size > 0 && !fill (self, contents, size, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
hf_device_buffer_free (HfDeviceBuffer *self)
{
  HfStream *stream = g_steal_pointer (&self->stream);

  if (self->size_class < N_CLASSES) {
    put_back (stream->store, &stream->store->spares[self->size_class], &self->link);
  } else {
    hf_stream_finish (stream, NULL);
    hf_device_free (stream->device, HF_MEMORY_DEVICE, self->address);
    g_free (self);
  }
  hf_stream_unref (stream);
}

uint8_t *
hf_device_buffer_get_address (const HfDeviceBuffer *self)
{
  return self->address;
}
