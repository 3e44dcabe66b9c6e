/* Affine and perspective warps. */
#pragma once

#include "common/matrix.h"
#include "common/resample.h"

G_BEGIN_DECLS

typedef struct {
  HfResampleParams resample;
  HfMatrix matrix;
  bool input_to_output; /* the direction of `matrix` */
  /* These replace `matrix`: the input's points that land on the output's corner pixels, or with
   * `corners_are_output` the reverse. */
  bool has_corners, corners_are_output;
  HfPoint corners[4];
  double rotation; /* degrees, clockwise */
  double zoom;
  HfPoint translation;
  double pixel_aspect; /* of the output, for `rotation`; 0 counts as 1 */
  HfRect source_rect;  /* all zero for the whole frame; clipped to it */
} HfWarpParams;

typedef struct HfWarp HfWarp;

/* The formats differ in size at most. An error names the property that cannot be used. */
HfWarp *hf_warp_new (const HfWarpParams *params, const HfFormat *in, const HfFormat *out,
                     GError **error);
void hf_warp_free (HfWarp *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfWarp, hf_warp_free)

/* From output pixels to input pixels, with every parameter applied. It may be singular. */
HfMatrix hf_warp_get_matrix (const HfWarp *self);
bool hf_warp_is_identity (const HfWarp *self);
void hf_warp_add_passes (HfWarp *self, HfPasses *passes, const HfImage *src, const HfImage *dst);

G_END_DECLS
