/* Scaling, letterboxing and converting between formats, as one plan. */
#pragma once

#include "common/passes.h"
#include "common/scale-axis.h"

G_BEGIN_DECLS

typedef struct HfScale HfScale;

HfScale *hf_scale_new (const HfScaleParams *params, const HfFormat *in, const HfFormat *out);
void hf_scale_free (HfScale *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfScale, hf_scale_free)

/* Whether the output would be the input, byte for byte. */
bool hf_scale_is_identity (const HfScale *self);
/* The images have the plan's formats. One thread at a time, as with every plan. */
void hf_scale_add_passes (const HfScale *self, HfPasses *passes, const HfImage *src,
                          const HfImage *dst);

/* The largest centred rectangle of `out` whose width over its height is `aspect`, in pixels. */
HfRect hf_scale_letterbox (const HfFormat *out, double aspect);

G_END_DECLS
