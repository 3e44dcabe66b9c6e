/* A blur of what lies outside a coverage, into which nothing inside it leaks. For one unpacked
 * picture: a frame or a field. */
#pragma once

#include "common/blur-area.h"

G_BEGIN_DECLS

typedef struct HfBlurOutside HfBlurOutside;

/* The style is not HF_BLUR_FILL. A constant border is replicated, and alpha weights nothing. */
HfBlurOutside *hf_blur_outside_new (const HfBlurParams *params, const HfFormat *format);
void hf_blur_outside_free (HfBlurOutside *self);

/* Writes all of `dst`, though deep inside the coverage it means nothing. */
void hf_blur_outside_add_passes (const HfBlurOutside *self, HfPasses *passes, const HfImage *src,
                                 const HfImage *coverage, const HfImage *dst);

G_END_DECLS
