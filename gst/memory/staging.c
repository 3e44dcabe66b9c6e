#include "gst/memory/staging.h"

#include "common/cpu/cpu.h"

enum {
  ROW_ALIGNMENT = 16,    /* what the kernels load at once */
  STRIP_BYTES = 1 << 20, /* enough to hide the cost of queueing its upload */
  SIZE_STEP = 1 << 16,
  N_FRAMES = 2, /* one is filled while the GPU reads the other */
};

/* Room for one picture. */
typedef struct {
  uint8_t *pinned, *device;
  gsize size;
} Slot;

/* Room for one frame's pictures. */
typedef struct {
  GArray *slots;
  HfEvent *done;
} FrameSlots;

struct HfStaging {
  GstHfContext *gpu;
  FrameSlots frames[N_FRAMES];
  guint current, n_slots_used;
};

typedef struct {
  HfStream *stream;
  const HfImage *host;
  HfImage pinned, device;
  int strips_per_plane;
  GError *error; /* atomic: the first */
} Upload;

HfStaging *
hf_staging_new (GstHfContext *gpu)
{
  HfStaging *self = g_new0 (HfStaging, 1);
  self->gpu = gpu;
  for (int i = 0; i < N_FRAMES; i++)
    self->frames[i].slots = g_array_new (FALSE, TRUE, sizeof (Slot));
  return self;
}

static void
empty_slot (HfStaging *self, Slot *slot)
{
  hf_device_free (self->gpu->device, HF_MEMORY_PINNED, slot->pinned);
  hf_device_free (self->gpu->device, HF_MEMORY_DEVICE, slot->device);
  *slot = (Slot) { 0 };
}

void
hf_staging_free (HfStaging *self)
{
  for (FrameSlots *frame = self->frames; frame < self->frames + N_FRAMES; frame++) {
    hf_event_wait (frame->done, NULL);
    g_clear_pointer (&frame->done, hf_event_unref);
    for (guint i = 0; i < frame->slots->len; i++)
      empty_slot (self, &g_array_index (frame->slots, Slot, i));
    g_array_unref (frame->slots);
  }
  g_free (self);
}

static Slot *
take_slot (HfStaging *self, gsize size, GError **error)
{
  FrameSlots *frame = &self->frames[self->current];
  HfDevice *device = self->gpu->device;

  if (!hf_event_wait (frame->done, error))
    return NULL;
  if (frame->slots->len == self->n_slots_used)
    g_array_set_size (frame->slots, self->n_slots_used + 1);

  Slot *slot = &g_array_index (frame->slots, Slot, self->n_slots_used);
  if (slot->size < size) {
    size = GST_ROUND_UP_N (size, (gsize) SIZE_STEP);
    empty_slot (self, slot);
    if (!(slot->pinned = hf_device_alloc (device, HF_MEMORY_PINNED, size, error)) ||
        !(slot->device = hf_device_alloc (device, HF_MEMORY_DEVICE, size, error)))
      return NULL;
    slot->size = size;
  }
  self->n_slots_used++;
  return slot;
}

static gsize
row_bytes (const HfImage *image, int plane)
{
  return hf_format_plane (&image->format, plane).stride;
}

static void
upload_strip (int index, gpointer data)
{
  Upload *upload = data;
  int plane = index / upload->strips_per_plane, strip = index % upload->strips_per_plane;
  const HfPlane *from = &upload->host->planes[plane], *to = &upload->pinned.planes[plane];
  gsize first = (gsize) to->height * strip / upload->strips_per_plane;
  gsize rows = (gsize) to->height * (strip + 1) / upload->strips_per_plane - first;
  gsize offset = first * to->stride, bytes = row_bytes (upload->host, plane);

  if (rows == 0)
    return;
  hf_copy_uncached (to->data + offset, to->stride, from->data + first * from->stride, from->stride,
                    bytes, rows);

  HfTransfer transfer = { HF_UPLOAD, to->data + offset, upload->device.planes[plane].data + offset,
                          .bytes = rows * to->stride };
  GError *error = NULL;
  if (!hf_stream_copy (upload->stream, &transfer, &error) &&
      !g_atomic_pointer_compare_and_exchange (&upload->error, NULL, error))
    g_error_free (error);
}

gboolean
hf_staging_add (HfStaging *self, const HfImage *host, GstMapFlags flags, int n_threads,
                HfImage *image, GError **error)
{
  gsize size = hf_image_size (&host->format, ROW_ALIGNMENT);
  Slot *slot = take_slot (self, size, error);
  if (!slot)
    return FALSE;
  *image = hf_image_lay_out (&host->format, ROW_ALIGNMENT, slot->device);
  if (!(flags & GST_MAP_READ))
    return TRUE;

  /* A small picture gains less from another stream or thread than handing it over costs. */
  gboolean is_small = size < STRIP_BYTES;
  int n_planes = host->format.n_planes;
  Upload upload = {
    .stream = is_small ? self->gpu->work : self->gpu->upload,
    .host = host,
    .pinned = hf_image_lay_out (&host->format, ROW_ALIGNMENT, slot->pinned),
    .device = *image,
    .strips_per_plane = (int) (size / n_planes / STRIP_BYTES) + 1,
  };
  hf_parallel_for (n_planes * upload.strips_per_plane, is_small ? 1 : n_threads, upload_strip,
                   &upload);

  if (!upload.error && !is_small) {
    g_autoptr (HfEvent) uploaded = hf_stream_record (upload.stream, &upload.error);
    if (uploaded)
      hf_stream_wait (self->gpu->work, uploaded, &upload.error);
  }
  if (!upload.error)
    return TRUE;
  hf_stream_finish (upload.stream, NULL);
  g_propagate_error (error, upload.error);
  return FALSE;
}

gboolean
hf_staging_fetch (HfStaging *self, const HfImage *image, const HfImage *host, GError **error)
{
  gboolean ok = TRUE;

  for (int i = 0; ok && i < host->format.n_planes; i++) {
    const HfPlane *from = &image->planes[i], *to = &host->planes[i];
    HfTransfer transfer = { HF_DOWNLOAD, from->data,   to->data,  row_bytes (host, i),
                            to->height,  from->stride, to->stride };
    ok = hf_stream_copy (self->gpu->work, &transfer, error);
  }
  return hf_stream_finish (self->gpu->work, ok ? error : NULL) && ok;
}

gboolean
hf_staging_is_in_use (const HfStaging *self)
{
  return self->n_slots_used > 0;
}

void
hf_staging_end_frame (HfStaging *self, HfEvent *done)
{
  FrameSlots *frame = &self->frames[self->current];

  g_clear_pointer (&frame->done, hf_event_unref);
  frame->done = done ? hf_event_ref (done) : NULL;
  self->current = (self->current + 1) % N_FRAMES;
  self->n_slots_used = 0;
}
