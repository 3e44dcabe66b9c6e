#include "hip/launchers/launchers.h"

typedef struct {
  HfBackend parent;
  HfStream *stream;
  bool uses_mma;
  HfDeviceBuffer *scratch;
  gsize scratch_size;
} Gpu;

HfStream *
hf_gpu_get_stream (HfBackend *backend)
{
  return ((Gpu *) backend)->stream;
}

bool
hf_gpu_uses_mma (HfBackend *backend)
{
  return ((Gpu *) backend)->uses_mma;
}

const void *
hf_gpu_find_table (HfBackend *backend, const HfDerived *derived)
{
  HfDeviceBuffer *table = hf_derived_get (derived, backend);
  return table ? hf_device_buffer_get_address (table) : NULL;
}

const void *
hf_gpu_keep_table (HfBackend *backend, HfDerived *derived, const void *contents, gsize size,
                   GError **error)
{
  HfDeviceBuffer *table = hf_device_buffer_new (hf_gpu_get_stream (backend), contents, size, error);
  if (!table)
    return NULL;
  hf_derived_set (derived, backend, table, (GDestroyNotify) hf_device_buffer_free);
  return hf_device_buffer_get_address (table);
}

static const void *
gpu_share (HfBackend *backend, const void *table, gsize size, HfDerived *derived, GError **error)
{
  const void *address = hf_gpu_find_table (backend, derived);
  return address ? address : hf_gpu_keep_table (backend, derived, table, size, error);
}

static uint8_t *
gpu_scratch (HfBackend *backend, gsize size, GError **error)
{
  Gpu *self = (Gpu *) backend;

  if (!self->scratch || size > self->scratch_size) {
    g_clear_pointer (&self->scratch, hf_device_buffer_free);
    self->scratch = hf_device_buffer_new (self->stream, NULL, size, error);
    self->scratch_size = size;
  }
  return self->scratch ? hf_device_buffer_get_address (self->scratch) : NULL;
}

static void
gpu_free (HfBackend *backend)
{
  Gpu *self = (Gpu *) backend;
  g_clear_pointer (&self->scratch, hf_device_buffer_free);
  g_free (self);
}

HfBackend *
hf_gpu_backend_new (HfStream *stream)
{
  static const HfBackendOps ops = {
    .copy = hf_gpu_copy,
    .filter = hf_gpu_filter,
    .convert = hf_gpu_convert,
    .filter_and_convert = hf_gpu_filter_and_convert,
    .resample = hf_gpu_resample,
    .paste = hf_gpu_paste,
    .cut = hf_gpu_cut,
    .scratch = gpu_scratch,
    .share = gpu_share,
    .free = gpu_free,
  };
  Gpu *self = g_new0 (Gpu, 1);
  hf_backend_init (&self->parent, &ops);
  self->stream = stream;
  self->uses_mma = hf_stream_get_traits (stream)->has_mma;
  return &self->parent;
}

HfBackend *
hf_gpu_backend_new_portable (HfStream *stream)
{
  HfBackend *backend = hf_gpu_backend_new (stream);
  ((Gpu *) backend)->uses_mma = false;
  return backend;
}
