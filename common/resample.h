/* What warps and remaps share: their parameters, and the job of filling a plane with samples of
 * another. pixel/resample.h has the arithmetic. */
#pragma once

#include "common/backend.h"
#include "common/pixel/resample.h"

G_BEGIN_DECLS

typedef struct {
  HfResampleMethod method;
  HfBorder border;
  guint32 border_color; /* ARGB */
  bool weight_by_alpha;
} HfResampleParams;

/* A position for every pixel of a plane, in host memory. Immutable but for `derived`. */
typedef struct {
  int width, height;
  HfPosition *positions;
  HfDerived derived;
  int n_threads; /* to compute `derived` on; 0 is every core */
} HfPositions;

struct HfResampleJob {
  HfSampler sampler;
  HfPlane dst;
  HfPositions *map; /* of dst's size; NULL to use `projection` */
  HfProjection projection;
};

/* Sets the sampler and destination of one job for each plane, and returns how many there are, or
 * 0 on an error. `phases` keeps the weight table where the back end reads it, for one method. */
int hf_resample_jobs_init (HfResampleJob jobs[HF_MAX_PLANES], const HfResampleParams *params,
                           HfDerived *phases, HfBackend *backend, const HfImage *src,
                           const HfImage *dst, GError **error);

G_END_DECLS
