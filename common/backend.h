/* The one table through which plans reach pixels. A plan breaks its operation into the few
 * primitives here; each has one integer or float32 definition, in the header that declares its
 * job, and every back end gives exactly those bytes.
 *
 * A back end serves one thread at a time. Calls take effect in order, though a GPU's may return
 * before they do; the jobs themselves may be freed on return. The jobs of one call are
 * independent: none writes what another reads or writes. No plane is empty. */
#pragma once

#include "common/error.h"
#include "common/image.h"

G_BEGIN_DECLS

typedef struct HfBackend HfBackend;
typedef struct HfFilterJob HfFilterJob;     /* filter.h */
typedef struct HfConvertJob HfConvertJob;   /* pixel/convert.h */
typedef struct HfResampleJob HfResampleJob; /* sample.h */
typedef struct HfPasteJob HfPasteJob;       /* pixel/layer.h */
typedef struct HfCutJob HfCutJob;           /* pixel/layer.h */

/* Copies src to dst, or fills dst with `color` where src.data is NULL. */
typedef struct {
  HfPlane src, dst;
  HfPixel color;
} HfCopyJob;

/* What a back end has derived from a table that never changes, such as its copy on a device. It
 * lives as long as the table, and may outlive the back end. */
typedef struct {
  guint64 backend_id;
  gpointer data;
  GDestroyNotify destroy;
} HfDerived;

typedef struct {
  gboolean (*copy) (HfBackend *self, const HfCopyJob *jobs, int n_jobs, GError **error);
  /* At most HF_MAX_PLANES jobs. */
  gboolean (*filter) (HfBackend *self, const HfFilterJob *jobs, int n_jobs, GError **error);
  gboolean (*convert) (HfBackend *self, const HfConvertJob *job, GError **error);
  /* May be NULL. As `filter` and then `convert`, whose sources include every filter's output; those
   * may be left unwritten. */
  gboolean (*filter_and_convert) (HfBackend *self, const HfFilterJob *jobs, int n_jobs,
                                  const HfConvertJob *job, GError **error);
  /* The planes of one frame, alike in method and border and in having a map or not. */
  gboolean (*resample) (HfBackend *self, const HfResampleJob *jobs, int n_jobs, GError **error);
  gboolean (*paste) (HfBackend *self, const HfPasteJob *job, GError **error);
  gboolean (*cut) (HfBackend *self, const HfCutJob *job, GError **error);

  /* Working memory, aligned to HF_SCRATCH_ALIGNMENT and valid until the next request. */
  uint8_t *(*scratch) (HfBackend *self, gsize size, GError **error);
  /* The address at which this back end reads a table. `table` must outlive `derived`. */
  const void *(*share) (HfBackend *self, const void *table, gsize size, HfDerived *derived,
                        GError **error);
  void (*free) (HfBackend *self);
} HfBackendOps;

enum {
  HF_SCRATCH_ALIGNMENT = 128
};

/* The first member of each back end's own structure. */
struct HfBackend {
  const HfBackendOps *ops;
  guint64 id;
};

void hf_backend_init (HfBackend *self, const HfBackendOps *ops);
void hf_backend_free (HfBackend *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfBackend, hf_backend_free)

/* Copies between two images of one format. */
gboolean hf_backend_copy_image (HfBackend *self, const HfImage *src, const HfImage *dst,
                                GError **error);

/* NULL unless this back end stored something. */
gpointer hf_derived_get (const HfDerived *self, const HfBackend *backend);
void hf_derived_set (HfDerived *self, const HfBackend *backend, gpointer data,
                     GDestroyNotify destroy);
void hf_derived_clear (HfDerived *self);

G_END_DECLS
