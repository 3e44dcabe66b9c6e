#include "hip/launchers/launchers.h"

typedef struct {
  HfBackend parent;
  HfStream *stream;
  bool uses_mma;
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
gpu_allocate (HfBackend *backend, gsize size, HfDerived *owner, GError **error)
{
  return (uint8_t *) hf_gpu_keep_table (backend, owner, NULL, size, error);
}

/* Queues the jobs of a pass from number `first`, as many as its launcher takes in one call, and
 * returns how many that was, or 0 on an error. */
static int
launch_jobs (HfBackend *backend, const HfPass *pass, int first, GError **error)
{
  const void *jobs = (const char *) pass->jobs + first * pass->job_size;
  int left = pass->n_jobs - first, n_planes = MIN (left, HF_MAX_PLANES);

  switch (pass->kind) {
    case HF_PASS_COPY:
      return hf_gpu_copy (backend, jobs, left, error) ? left : 0;
    case HF_PASS_FILTER:
      return hf_gpu_filter (backend, jobs, n_planes, error) ? n_planes : 0;
    case HF_PASS_RESAMPLE:
      n_planes = hf_gpu_count_resample_planes (jobs, n_planes);
      return hf_gpu_resample (backend, jobs, n_planes, error) ? n_planes : 0;
    case HF_PASS_CONVERT:
      return hf_gpu_convert (backend, jobs, error) ? 1 : 0;
    case HF_PASS_RECOLOR:
      return hf_gpu_recolor (backend, jobs, error) ? 1 : 0;
    case HF_PASS_PACK:
      return hf_gpu_pack (backend, jobs, error) ? 1 : 0;
    case HF_PASS_PASTE:
      return hf_gpu_paste (backend, jobs, error) ? 1 : 0;
    case HF_PASS_CUT:
      return hf_gpu_cut (backend, jobs, error) ? 1 : 0;
    case HF_PASS_TENSOR:
      return hf_gpu_tensor (backend, jobs, error) ? 1 : 0;
    case HF_PASS_UNTENSOR:
      return hf_gpu_untensor (backend, jobs, error) ? 1 : 0;
    case HF_PASS_COVER:
      return hf_gpu_cover (backend, jobs, error) ? 1 : 0;
    case HF_PASS_VIEW:
      return hf_gpu_view (backend, jobs, left, error) ? left : 0;
    case HF_PASS_MASK:
      return hf_gpu_mask (backend, jobs, n_planes, error) ? n_planes : 0;
  }
  g_return_val_if_reached (0);
}

static gboolean
gpu_run (HfBackend *backend, const HfPass *passes, int n_passes, GError **error)
{
  for (int i = 0; i < n_passes; i++) {
    const HfPass *pass = &passes[i];
    bool fused;
    if (!hf_gpu_try_fusion (backend, pass, &fused, error))
      return FALSE;
    if (fused) {
      i++;
      continue;
    }
    for (int first = 0, count; first < pass->n_jobs; first += count)
      if (!(count = launch_jobs (backend, pass, first, error)))
        return FALSE;
  }
  return TRUE;
}

HfBackend *
hf_gpu_backend_new (HfStream *stream)
{
  static const HfBackendOps ops = { gpu_run, gpu_allocate, gpu_share };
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
