/* A frame's work as a list of passes. Plans add to the list and a back end runs it, so one plan can
 * use another: it declares temporaries, and lets the other add its passes on them.
 *
 *   hf_scale_add_passes (scale, passes, &src, &small);     small is a temporary
 *   hf_warp_add_passes (warp, passes, &small, &dst);
 *   hf_passes_run (passes, &error);
 *
 * Until it has run, the list borrows its jobs' planes and the plans that added them. It keeps its
 * memory and that of its temporaries, so listing the same work again allocates nothing. Adding
 * never fails: hf_passes_run reports the first error. A list serves one thread at a time. */
#pragma once

#include "common/backend.h"

G_BEGIN_DECLS

typedef struct HfPasses HfPasses;

/* The back end must outlive the list. */
HfPasses *hf_passes_new (HfBackend *backend);
void hf_passes_free (HfPasses *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfPasses, hf_passes_free)

guint64 hf_passes_get_backend_id (const HfPasses *self);

/* Starts a pass, which is left out if it gets no job. The pointer is valid until the next one. */
HfPass *hf_passes_begin (HfPasses *self, HfPassKind kind);
/* Room for one more job of that pass, which the caller fills in before it asks for another. */
#define hf_passes_new_job(self, Type) ((Type *) hf_passes_grow (self, sizeof (Type)))
gpointer hf_passes_grow (HfPasses *self, gsize job_size);
/* A whole pass, which copies between two images of one format. */
void hf_passes_add_copy (HfPasses *self, const HfImage *src, const HfImage *dst);

/* Declares a temporary plane of the size and channels of `shape`. Temporaries are numbered from 0
 * in the order of these calls, and later ones reuse the memory of those that were released. */
HfPlane hf_passes_add_temporary (HfPasses *self, HfPlane shape);
/* One for each plane. */
HfImage hf_passes_add_temporary_image (HfPasses *self, const HfFormat *format);
int hf_passes_count_temporaries (const HfPasses *self);
/* Declares that no pass added from here on uses the temporaries from number `first`. */
void hf_passes_release_temporaries (HfPasses *self, int first);

/* The back end's `share`; NULL on an error. */
const void *hf_passes_share (HfPasses *self, const void *table, gsize size, HfDerived *derived);
/* Where a plan sets an error that keeps the list from running; NULL if there is one already. */
GError **hf_passes_get_error (HfPasses *self);

/* Runs the passes in order, and empties the list even if that fails. */
gboolean hf_passes_run (HfPasses *self, GError **error);

G_END_DECLS
