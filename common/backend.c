#include "common/backend.h"

#include <stdatomic.h>

void
hf_backend_init (HfBackend *self, const HfBackendOps *ops)
{
  static atomic_ullong last_id;
  *self = (HfBackend) { .ops = ops, .id = ++last_id };
}

void
hf_backend_free (HfBackend *self)
{
  self->ops->free (self);
}

gboolean
hf_backend_copy_image (HfBackend *self, const HfImage *src, const HfImage *dst, GError **error)
{
  HfCopyJob jobs[HF_MAX_PLANES];
  int n_planes = hf_format_n_planes (&dst->format);
  for (int i = 0; i < n_planes; i++)
    jobs[i] = (HfCopyJob) { .src = src->planes[i], .dst = dst->planes[i] };
  return self->ops->copy (self, jobs, n_planes, error);
}

gpointer
hf_derived_get (const HfDerived *self, const HfBackend *backend)
{
  return self->backend_id == backend->id ? self->data : NULL;
}

void
hf_derived_set (HfDerived *self, const HfBackend *backend, gpointer data, GDestroyNotify destroy)
{
  hf_derived_clear (self);
  *self = (HfDerived) { backend->id, data, destroy };
}

void
hf_derived_clear (HfDerived *self)
{
  if (self->destroy)
    self->destroy (self->data);
  *self = (HfDerived) { 0 };
}
