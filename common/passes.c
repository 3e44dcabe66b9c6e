#include "common/passes.h"

typedef struct {
  HfDerived owner; /* first, so that clearing it clears the temporary */
  uint8_t *data;
  gsize size;
} Temporary;

struct HfPasses {
  HfBackend *backend;
  GArray *passes;      /* HfPass */
  HfPass next;         /* the pass that takes new jobs */
  GByteArray *jobs;    /* of all the passes, in order */
  GArray *temporaries; /* Temporary, by number */
  int n_temporaries;   /* those in use */
  GArray *outgrown;    /* Temporary: too small, but listed passes may still use them */
  GError *error;
};

static GArray *
temporaries_new (void)
{
  GArray *array = g_array_new (FALSE, TRUE, sizeof (Temporary));
  g_array_set_clear_func (array, (GDestroyNotify) hf_derived_clear);
  return array;
}

HfPasses *
hf_passes_new (HfBackend *backend)
{
  HfPasses *self = g_new0 (HfPasses, 1);
  self->backend = backend;
  self->passes = g_array_new (FALSE, FALSE, sizeof (HfPass));
  self->jobs = g_byte_array_new ();
  self->temporaries = temporaries_new ();
  self->outgrown = temporaries_new ();
  return self;
}

void
hf_passes_free (HfPasses *self)
{
  g_array_unref (self->passes);
  g_byte_array_unref (self->jobs);
  g_array_unref (self->temporaries);
  g_array_unref (self->outgrown);
  g_clear_error (&self->error);
  g_free (self);
}

guint64
hf_passes_get_backend_id (const HfPasses *self)
{
  return self->backend->id;
}

HfPass *
hf_passes_begin (HfPasses *self, HfPassKind kind)
{
  if (self->next.n_jobs > 0)
    g_array_append_val (self->passes, self->next);
  self->next = (HfPass) { .kind = kind };
  return &self->next;
}

gpointer
hf_passes_grow (HfPasses *self, gsize job_size)
{
  guint offset = self->jobs->len;
  self->next.n_jobs++;
  self->next.job_size = job_size;
  return g_byte_array_set_size (self->jobs, offset + job_size)->data + offset;
}

void
hf_passes_add_copy (HfPasses *self, const HfImage *src, const HfImage *dst)
{
  hf_passes_begin (self, HF_PASS_COPY);
  for (int i = 0; i < dst->format.n_planes; i++)
    *hf_passes_new_job (self, HfCopyJob) = (HfCopyJob) { src->planes[i], .dst = dst->planes[i] };
}

HfPlane
hf_passes_add_temporary (HfPasses *self, HfPlane shape)
{
  gsize size = hf_plane_lay_out (&shape, HF_SCRATCH_ALIGNMENT, NULL, 0);
  guint number = self->n_temporaries++;

  if (number == self->temporaries->len)
    g_array_set_size (self->temporaries, number + 1);
  Temporary *temporary = &g_array_index (self->temporaries, Temporary, number);
  if (size > temporary->size && !self->error) {
    g_array_append_val (self->outgrown, *temporary);
    *temporary = (Temporary) { 0 };
    temporary->data =
        self->backend->ops->allocate (self->backend, size, &temporary->owner, &self->error);
    temporary->size = temporary->data ? size : 0;
  }
  /* After an error no pass runs, but plans still compute addresses, which C forbids on NULL. */
  shape.data = self->error ? (uint8_t *) self : temporary->data;
  return shape;
}

HfImage
hf_passes_add_temporary_image (HfPasses *self, const HfFormat *format)
{
  HfImage image = { .format = *format };
  for (int i = 0; i < format->n_planes; i++)
    image.planes[i] = hf_passes_add_temporary (self, hf_format_plane (format, i));
  return image;
}

int
hf_passes_count_temporaries (const HfPasses *self)
{
  return self->n_temporaries;
}

void
hf_passes_release_temporaries (HfPasses *self, int first)
{
  self->n_temporaries = first;
}

const void *
hf_passes_share (HfPasses *self, const void *table, gsize size, HfDerived *derived)
{
  HfBackend *backend = self->backend;
  return self->error ? NULL : backend->ops->share (backend, table, size, derived, &self->error);
}

GError **
hf_passes_get_error (HfPasses *self)
{
  return self->error ? NULL : &self->error;
}

gboolean
hf_passes_run (HfPasses *self, GError **error)
{
  hf_passes_begin (self, HF_PASS_COPY); /* ends the last pass */
  HfPass *passes = (HfPass *) self->passes->data;
  gsize offset = 0;
  for (guint i = 0; i < self->passes->len; i++) {
    passes[i].jobs = self->jobs->data + offset;
    offset += passes[i].n_jobs * passes[i].job_size;
  }

  gboolean done =
      !self->error && self->backend->ops->run (self->backend, passes, self->passes->len, error);
  if (self->error)
    g_propagate_error (error, g_steal_pointer (&self->error));
  g_array_set_size (self->passes, 0);
  g_byte_array_set_size (self->jobs, 0);
  if (self->outgrown->len > 0)
    g_array_set_size (self->outgrown, 0);
  self->n_temporaries = 0;
  return done;
}
