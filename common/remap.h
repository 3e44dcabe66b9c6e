/* Sampling a picture at the positions that a map gives. A plan serves one thread at a time. */
#pragma once

#include "common/maps/map.h"
#include "common/matrix.h"
#include "common/resample.h"
#include "common/view.h"

G_BEGIN_DECLS

typedef struct {
  HfResampleParams resample;
  const HfMap *map; /* need not outlive the plan */
  HfLook look;
  double pixel_aspect; /* of the output; 0 is square */
  int n_threads;       /* to work out and pack the positions on; 0 is every core */
} HfRemapParams;

typedef struct HfRemap HfRemap;

/* The formats differ in size at most. It is an error for `out` to have another size than a table
 * gives. */
HfRemap *hf_remap_new (const HfRemapParams *params, const HfFormat *in, const HfFormat *out,
                       GError **error);
void hf_remap_free (HfRemap *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfRemap, hf_remap_free)

/* Unlike a new plan, this keeps the positions, and the back end's copy of them. */
void hf_remap_set_resample_params (HfRemap *self, const HfResampleParams *params);

/* Nor does this allocate: the back end works out the new positions. A table cannot be turned, which
 * is an error that changes nothing. */
gboolean hf_remap_set_look (HfRemap *self, const HfLook *look, GError **error);

/* The one in the parameters, unless the lens needs another. */
HfBorder hf_remap_get_border (const HfRemap *self);
/* Of each output pixel. For a lens this works them out on the host, once for each look. */
const HfPositions *hf_remap_get_positions (HfRemap *self);
bool hf_remap_is_identity (const HfRemap *self);
/* Moves a point of the output to the input; false where the map has no position for it. */
bool hf_remap_point_to_input (const HfRemap *self, HfPoint *point);
/* Moves a point of the input to the output; false where the output does not show it. */
bool hf_remap_point_to_output (HfRemap *self, HfPoint *point);
/* The box around all the positions. */
HfRect hf_remap_get_bounds (HfRemap *self);
/* The box around the output pixels that show a rectangle of the input; empty if none does. */
HfRect hf_remap_rect_to_output (HfRemap *self, HfRect rect);

void hf_remap_add_passes (HfRemap *self, HfPasses *passes, const HfImage *src, const HfImage *dst);

G_END_DECLS
