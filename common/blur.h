/* Blurring, pixelating or filling a frame, or regions of it. */
#pragma once

#include "common/blur-area.h"
#include "common/coverage.h"

G_BEGIN_DECLS

typedef struct HfBlur HfBlur;

HfBlur *hf_blur_new (const HfBlurParams *params, const HfFormat *format);
void hf_blur_free (HfBlur *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfBlur, hf_blur_free)

/* Whether hf_blur_add_passes would change nothing. */
bool hf_blur_is_identity (const HfBlur *self);

/* Writes all of `dst`: the `kept` shapes as they are in `src`, the rest blurred. Unless all of them
 * are plain, nothing inside them is averaged into the rest. Shapes may overlap, here and below. */
void hf_blur_add_passes (HfBlur *self, HfPasses *passes, const HfImage *src, const HfImage *dst,
                         const HfShape *kept, int n_kept);
/* Blurs shapes in place, each from the frame as it came, and touches nothing else. The list must
 * run before the next call, which drops this one's filters. */
void hf_blur_add_passes_inside (HfBlur *self, HfPasses *passes, const HfImage *frame,
                                const HfShape *shapes, int n_shapes);

G_END_DECLS
