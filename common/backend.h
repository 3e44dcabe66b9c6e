/* The one table through which plans reach pixels. A plan breaks its operation into passes of the
 * few kinds here (passes.h). Each kind has one integer or float32 definition, in the header that
 * declares its job, and every back end gives exactly those bytes.
 *
 * A back end serves one thread at a time. Passes take effect in order, though a GPU's `run` may
 * return before they do; the jobs themselves may be freed on return. */
#pragma once

#include "common/error.h"
#include "common/image.h"

G_BEGIN_DECLS

typedef struct HfBackend HfBackend;

typedef enum {
  HF_PASS_COPY,     /* HfCopyJob */
  HF_PASS_FILTER,   /* HfFilterJob, in filter.h: planes of one sample type */
  HF_PASS_CONVERT,  /* HfConvertJob, in pixel/convert.h */
  HF_PASS_RECOLOR,  /* HfRecolorJob, in pixel/convert.h */
  HF_PASS_PACK,     /* one HfPackJob, in pixel/packing.h */
  HF_PASS_RESAMPLE, /* HfResampleJob, in resample.h: alike in method, border and antialias */
  HF_PASS_PASTE,    /* one HfPasteJob, in pixel/layer.h */
  HF_PASS_CUT,      /* one HfCutJob, in pixel/layer.h */
  HF_PASS_TENSOR,   /* one HfTensorJob, in pixel/tensor-jobs.h */
  HF_PASS_UNTENSOR, /* HfUntensorJob, likewise */
  HF_PASS_COVER,    /* one HfCoverJob, in pixel/mask-jobs.h */
  HF_PASS_MASK,     /* HfMaskJob, likewise */
  HF_PASS_VIEW,     /* one or two HfViewJob, in resample.h, through one lens */
} HfPassKind;

/* Independent jobs of one kind: none writes what another reads or writes. No plane is empty. */
typedef struct {
  HfPassKind kind;
  int n_jobs;
  const void *jobs;
  gsize job_size;
  /* The next pass reads all that this one writes, and no other does. So a back end may fuse the
   * two, and leave the planes between them unwritten. */
  bool feeds_next_only;
} HfPass;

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
  gboolean (*run) (HfBackend *self, const HfPass *passes, int n_passes, GError **error);
  /* Memory for planes, aligned to HF_SCRATCH_ALIGNMENT and valid until `owner` is cleared. */
  uint8_t *(*allocate) (HfBackend *self, gsize size, HfDerived *owner, GError **error);
  /* The address at which this back end reads a table. `table` must outlive `derived`. */
  const void *(*share) (HfBackend *self, const void *table, gsize size, HfDerived *derived,
                        GError **error);
} HfBackendOps;

enum {
  HF_SCRATCH_ALIGNMENT = 128
};

/* The first member of each back end's own structure, which comes from g_new and owns nothing. */
struct HfBackend {
  const HfBackendOps *ops;
  guint64 id;
};

void hf_backend_init (HfBackend *self, const HfBackendOps *ops);
void hf_backend_free (HfBackend *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfBackend, hf_backend_free)

/* NULL unless this back end stored something. */
gpointer hf_derived_get (const HfDerived *self, const HfBackend *backend);
void hf_derived_set (HfDerived *self, const HfBackend *backend, gpointer data,
                     GDestroyNotify destroy);
void hf_derived_clear (HfDerived *self);

G_END_DECLS
