/* What warps and remaps share: their parameters, and the job of filling a plane with samples of
 * another. pixel/resample.h has the arithmetic. */
#pragma once

#include "common/passes.h"
#include "common/pixel/antialias.h"
#include "common/pixel/view-job.h"

G_BEGIN_DECLS

typedef struct {
  HfResampleMethod method;
  HfBorder border;
  guint32 border_color; /* ARGB */
  bool weight_by_alpha;
  bool antialias;
} HfResampleParams;

/* A position for every pixel of a plane, in host memory. Only a view's ever change. */
typedef struct {
  int width, height;
  HfPosition *positions;
  HfDerived derived;
  int n_threads;     /* to compute `derived` on; 0 is every core */
  guint64 filled_on; /* the back end that last filled it with a view, or 0 */
} HfPositions;

/* Fills the map for the back end that runs it: the CPU's writes `positions`, a GPU's `derived`. */
typedef struct {
  HfPositions *map;
  HfView view;
} HfViewJob;

typedef struct {
  HfSampler sampler;
  HfPlane dst;
  HfPositions *map; /* of dst's size; NULL to use `projection` */
  HfProjection projection;
  bool antialias;
} HfResampleJob;

/* That of every pixel of an affine job. */
HfSpread hf_projection_get_spread (const HfProjection *projection);

/* Output pixel (x, y) is the source's at origin + x * across + y * down, as column and row. */
typedef struct {
  int origin[2], across[2], down[2];
} HfPixelMove;

/* Whether the job is a shift, a flip or a quarter turn by whole pixels, within the source. */
bool hf_resample_job_moves_pixels (const HfResampleJob *self, HfPixelMove *move);

/* The format in which a frame of `format` is sampled. */
HfFormat hf_resample_format (const HfResampleParams *params, const HfFormat *format);

/* Adds the job for one plane to a pass of HF_PASS_RESAMPLE; the caller gives it its map or its
 * projection. `phases` keeps the weight table where the back end reads it, for one method. */
HfResampleJob *hf_resample_add_job (HfPasses *passes, const HfResampleParams *params,
                                    HfDerived *phases, const HfImage *src, const HfImage *dst,
                                    int plane);

/* Narrows an unpacked image to a rectangle whose corner is its first or second pixel each way.
 * Subsampled planes are interpolated at once, into memory that lasts until `owner` is cleared. */
gboolean hf_resample_crop (HfBackend *backend, HfImage *image, HfRect rect, HfDerived *owner,
                           GError **error);

G_END_DECLS
