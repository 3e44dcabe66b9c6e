/* Shapes on a frame, their coverage (pixel/mask-jobs.h), and blending two images by it. Everything
 * here is a value. */
#pragma once

#include "common/matrix.h"
#include "common/passes.h"
#include "common/pixel/mask-jobs.h"

G_BEGIN_DECLS

typedef struct {
  HfShapeKind kind;
  HfRect box;            /* around it, without margin and feather; it may reach past the frame */
  double margin;         /* pixels by which a polygon grows */
  double feather;        /* pixels, outside it; not for a mask */
  const HfPoint *points; /* borrowed: a polygon's, 3 to HF_MAX_POLYGON_POINTS */
  int n_points;
  HfPlane mask;        /* one channel of bytes or words */
  HfMatrix to_mask;    /* from the frame's pixels */
  bool covers_unknown; /* what lies beyond the mask counts as inside */
} HfShape;

/* Around all that it covers. */
HfRect hf_shape_get_bounds (const HfShape *self);
/* Whether it is just its box. */
bool hf_shape_is_plain (const HfShape *self);

/* A temporary for the coverage of such frames. */
HfImage hf_coverage_add_temporary (HfPasses *passes, const HfFormat *frame);
/* Writes a rectangle of it with the union of the shapes. */
void hf_coverage_add_passes (HfPasses *passes, const HfImage *coverage, HfRect area,
                             const HfShape *shapes, int n_shapes);

/* One pass on a rectangle that begins on a chroma sample, in unpacked images of one format. `dst`
 * may be either of the others. */
void hf_coverage_add_blend (HfPasses *passes, const HfImage *coverage, HfRect area,
                            const HfImage *outside, const HfImage *inside, const HfImage *dst);

G_END_DECLS
