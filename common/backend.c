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
  g_free (self);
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
