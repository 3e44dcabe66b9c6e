#include "gst/memory/mirror.h"

#include "gst/element/message.h"

#include <string.h>

#define GST_CAT_DEFAULT hf_debug

struct HfProducer {
  GWeakRef element;
  char *name;
  int is_mapped; /* atomic: the first use of its latest frame that has had one was a map */
};

typedef struct {
  gpointer stream; /* the handle, only to compare */
  HfEvent *done;
} Reader;

struct HfMirror {
  GstHfContext *gpu;
  gsize size;

  GMutex lock;
  HfProducer *producer;
  bool awaits_first_use; /* the producer wrote it, and nobody has mapped it yet */
  uint8_t *host, *device;
  bool host_is_current, device_is_current; /* once the events below are reached */
  bool is_spoiled; /* a writer could not map it, and may have passed it on regardless */
  int n_host_writers;
  HfEvent *transferred; /* the latest upload or download */
  HfEvent *written;     /* the latest write to the device copy */
  GArray *readers;      /* of the device copy since then; the latest of each stream */
};

HfProducer *
hf_producer_new (GstElement *element)
{
  HfProducer *self = g_atomic_rc_box_new0 (HfProducer);
  g_weak_ref_init (&self->element, element);
  self->name = gst_element_get_name (element);
  return self;
}

HfProducer *
hf_producer_ref (HfProducer *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
producer_clear (gpointer data)
{
  HfProducer *self = data;
  g_weak_ref_clear (&self->element);
  g_free (self->name);
}

void
hf_producer_unref (HfProducer *self)
{
  g_atomic_rc_box_release_full (self, producer_clear);
}

static void
reader_clear (gpointer reader)
{
  hf_event_unref (((Reader *) reader)->done);
}

HfMirror *
hf_mirror_new (GstHfContext *gpu, gsize size, HfProducer *producer)
{
  HfMirror *self = g_new0 (HfMirror, 1);
  self->gpu = gst_object_ref (gpu);
  self->size = size;
  g_mutex_init (&self->lock);
  self->producer = hf_producer_ref (producer);
  self->readers = g_array_new (FALSE, FALSE, sizeof (Reader));
  g_array_set_clear_func (self->readers, reader_clear);
  return self;
}

void
hf_mirror_free (HfMirror *self)
{
  hf_event_wait (self->written, NULL);
  for (guint i = 0; i < self->readers->len; i++)
    hf_event_wait (g_array_index (self->readers, Reader, i).done, NULL);
  hf_device_free (self->gpu->device, HF_MEMORY_PINNED, self->host);
  hf_device_free (self->gpu->device, HF_MEMORY_DEVICE, self->device);

  g_array_unref (self->readers);
  g_clear_pointer (&self->written, hf_event_unref);
  g_clear_pointer (&self->transferred, hf_event_unref);
  hf_producer_unref (self->producer);
  g_mutex_clear (&self->lock);
  gst_object_unref (self->gpu);
  g_free (self);
}

GstHfContext *
hf_mirror_get_gpu (const HfMirror *self)
{
  return self->gpu;
}

gsize
hf_mirror_get_size (const HfMirror *self)
{
  return self->size;
}

static void
report (HfMirror *self, const GError *error)
{
  g_mutex_lock (&self->lock);
  g_autoptr (GstElement) element = g_weak_ref_get (&self->producer->element);
  g_mutex_unlock (&self->lock);

  if (element)
    hf_post_error (element, error);
  else
    GST_ERROR ("%s", error->message);
}

/* The functions from here to hf_mirror_map need the lock. */

static void
set_event (HfEvent **field, HfEvent *event)
{
  g_autoptr (HfEvent) old = *field;
  *field = event ? hf_event_ref (event) : NULL;
}

static void
note_first_use (HfMirror *self, gboolean is_mapped)
{
  if (self->awaits_first_use)
    g_atomic_int_set (&self->producer->is_mapped, is_mapped);
  self->awaits_first_use = false;
}

static gboolean
check_unspoiled (const HfMirror *self, GError **error)
{
  if (self->is_spoiled)
    g_set_error_literal (error, HF_ERROR, HF_ERROR_DEVICE,
                         "An earlier error kept an element from writing this frame.");
  return !self->is_spoiled;
}

static gboolean
allocate (HfMirror *self, HfMemoryKind kind, GError **error)
{
  uint8_t **copy = kind == HF_MEMORY_DEVICE ? &self->device : &self->host;
  if (!*copy)
    *copy = hf_device_alloc (self->gpu->device, kind, self->size, error);
  return *copy != NULL;
}

static void
add_reader (HfMirror *self, HfStream *stream, HfEvent *done)
{
  enum {
    USUAL_READERS = 4 /* more means a still picture, read by streams that come and go */
  };
  Reader reader = { hf_stream_get_handle (stream), hf_event_ref (done) };

  for (guint i = self->readers->len; i-- > 0;) {
    const Reader *old = &g_array_index (self->readers, Reader, i);
    if (old->stream == reader.stream ||
        (self->readers->len > USUAL_READERS && hf_event_is_reached (old->done)))
      g_array_remove_index_fast (self->readers, i);
  }
  g_array_append_val (self->readers, reader);
}

static gboolean
order_read (HfMirror *self, HfStream *stream, GError **error)
{
  return hf_stream_wait (stream, self->written, error);
}

static gboolean
order_write (HfMirror *self, HfStream *stream, GError **error)
{
  for (guint i = 0; i < self->readers->len; i++)
    if (!hf_stream_wait (stream, g_array_index (self->readers, Reader, i).done, error))
      return FALSE;
  return order_read (self, stream, error);
}

static gboolean
transfer (HfMirror *self, HfStream *stream, const HfTransfer *what, GError **error)
{
  GST_DEBUG ("%s: %s of %" G_GSIZE_FORMAT " bytes", self->producer->name,
             what->direction == HF_UPLOAD ? "upload" : "download", self->size);
  if (!hf_stream_copy (stream, what, error))
    return FALSE;

  g_autoptr (HfEvent) done = hf_stream_record_or_finish (stream, error);
  if (done)
    set_event (&self->transferred, done);
  return done != NULL;
}

static gboolean
upload (HfMirror *self, GError **error)
{
  HfStream *stream = self->gpu->upload;

  if (!order_write (self, stream, error) ||
      !transfer (self, stream,
                 &(HfTransfer) { HF_UPLOAD, self->host, self->device, .bytes = self->size }, error))
    return FALSE;
  set_event (&self->written, self->transferred);

  /* A decoder pushes frames that it keeps mapped, and nothing tells us when it writes again. */
  self->device_is_current = self->n_host_writers == 0;
  return self->device_is_current || hf_event_wait (self->transferred, error);
}

static gboolean
download (HfMirror *self, GError **error)
{
  HfStream *stream = self->gpu->download;

  if (!allocate (self, HF_MEMORY_PINNED, error) || !order_read (self, stream, error) ||
      !transfer (self, stream,
                 &(HfTransfer) { HF_DOWNLOAD, self->device, self->host, .bytes = self->size },
                 error))
    return FALSE;
  add_reader (self, stream, self->transferred);
  self->host_is_current = true;
  return TRUE;
}

/* Returns with the lock released, so that other readers are not held up by the wait. */
static gboolean
fetch_and_unlock (HfMirror *self, GError **error)
{
  g_autoptr (HfEvent) transferred = NULL;

  note_first_use (self, TRUE);
  gboolean ok = check_unspoiled (self, error) && (self->device_is_current && !self->host_is_current
                                                      ? download (self, error)
                                                      : allocate (self, HF_MEMORY_PINNED, error));
  set_event (&transferred, self->transferred);
  g_mutex_unlock (&self->lock);
  return ok && hf_event_wait (transferred, error);
}

uint8_t *
hf_mirror_map (HfMirror *self, GstMapFlags flags)
{
  g_autoptr (GError) error = NULL;

  /* Even for GST_MAP_WRITE alone, with which many elements change only a part. */
  g_mutex_lock (&self->lock);
  gboolean ok = fetch_and_unlock (self, &error);
  if (!ok) {
    g_prefix_error_literal (&error, "Cannot bring a frame to host memory: ");
    report (self, error);
  }

  if (flags & GST_MAP_WRITE) {
    G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
    self->is_spoiled = !ok;
    self->n_host_writers += ok;
    self->host_is_current = ok;
    self->device_is_current = false;
  }
  return ok ? self->host : NULL;
}

void
hf_mirror_unmap (HfMirror *self, GstMapFlags flags)
{
  if (flags & GST_MAP_WRITE) {
    g_mutex_lock (&self->lock);
    self->n_host_writers--;
    g_mutex_unlock (&self->lock);
  }
}

uint8_t *
hf_mirror_acquire (HfMirror *self, GstMapFlags flags, HfStream *stream, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!check_unspoiled (self, error) || !allocate (self, HF_MEMORY_DEVICE, error))
    return NULL;
  if ((flags & GST_MAP_READ) && self->host_is_current && !self->device_is_current &&
      !upload (self, error))
    return NULL;
  if (!(flags & GST_MAP_WRITE))
    return order_read (self, stream, error) ? self->device : NULL;

  if (!order_write (self, stream, error))
    return NULL;
  note_first_use (self, FALSE);
  self->host_is_current = false;
  self->device_is_current = true;
  return self->device;
}

gboolean
hf_mirror_release (HfMirror *self, GstMapFlags flags, HfStream *stream, HfEvent *done,
                   HfProducer *producer, GError **error)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  if (!done)
    return TRUE;
  if (!(flags & GST_MAP_WRITE)) {
    add_reader (self, stream, done);
    return TRUE;
  }

  set_event (&self->written, done);
  g_array_set_size (self->readers, 0);
  if (!producer)
    return TRUE;
  if (producer != self->producer) {
    hf_producer_unref (self->producer);
    self->producer = hf_producer_ref (producer);
  }
  self->awaits_first_use = true;
  return !g_atomic_int_get (&producer->is_mapped) || download (self, error);
}

void
hf_mirror_reset (HfMirror *self)
{
  g_mutex_lock (&self->lock);
  note_first_use (self, FALSE);
  self->device_is_current = false;
  self->is_spoiled = false;
  g_mutex_unlock (&self->lock);
}

static gboolean
copy_on_device (HfMirror *self, HfMirror *source, GError **error)
{
  HfStream *stream = self->gpu->work;
  HfTransfer copy = { .direction = HF_ON_DEVICE, .bytes = self->size };

  GST_DEBUG ("%s: device copy of %" G_GSIZE_FORMAT " bytes", self->producer->name, self->size);
  if (!(copy.src = hf_mirror_acquire (source, GST_MAP_READ, stream, error)) ||
      !(copy.dst = hf_mirror_acquire (self, GST_MAP_WRITE, stream, error)) ||
      !hf_stream_copy (stream, &copy, error))
    return FALSE;

  g_autoptr (HfEvent) done = hf_stream_record_or_finish (stream, error);
  return done && hf_mirror_release (source, GST_MAP_READ, stream, done, NULL, error) &&
         hf_mirror_release (self, GST_MAP_WRITE, stream, done, NULL, error);
}

static gboolean
copy_on_host (HfMirror *self, HfMirror *source)
{
  const uint8_t *from = hf_mirror_map (source, GST_MAP_READ);
  uint8_t *to = from ? hf_mirror_map (self, GST_MAP_WRITE) : NULL;

  if (!to)
    return FALSE;
  memcpy (to, from, self->size);
  hf_mirror_unmap (self, GST_MAP_WRITE);
  return TRUE;
}

gboolean
hf_mirror_copy (HfMirror *self, HfMirror *source)
{
  g_autoptr (GError) error = NULL;

  /* A frame that the host wrote is likelier to be changed there again. */
  g_mutex_lock (&source->lock);
  bool is_on_device = source->device_is_current && source->written != source->transferred;
  g_mutex_unlock (&source->lock);

  if (!is_on_device)
    return copy_on_host (self, source);
  if (copy_on_device (self, source, &error))
    return TRUE;
  g_prefix_error_literal (&error, "Cannot copy a frame: ");
  report (source, error);
  return FALSE;
}
