/* One round of filtering, turning and converting, from an unpacked image onto the whole of another.
 * scale.c chains these. */
#pragma once

#include "common/light.h"
#include "common/scale-axis.h"

G_BEGIN_DECLS

typedef struct HfScaleStep HfScaleStep;

/* Of `params` it ignores `picture` and `scan`, and the window may reach past the input. Only the
 * pixels of `source` are read. `light` is borrowed, or NULL to leave the light alone; with it,
 * `out` must not be subsampled. */
HfScaleStep *hf_scale_step_new (const HfScaleParams *params, HfRect source, HfLightPlan *light,
                                const HfFormat *in, const HfFormat *out);
void hf_scale_step_free (HfScaleStep *self);

/* Whether it mixes any samples, and so rounds them at the input's depth. */
bool hf_scale_step_mixes (const HfScaleStep *self);

/* A plane that would only be copied may be the same in both images. */
void hf_scale_step_add_passes (const HfScaleStep *self, HfPasses *passes, const HfImage *src,
                               const HfImage *dst);

G_END_DECLS
