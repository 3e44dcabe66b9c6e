/* Cropping, turning, scaling, letterboxing and converting between formats, as one plan. */
#pragma once

#include "common/matrix.h"
#include "common/passes.h"
#include "common/scale-axis.h"

G_BEGIN_DECLS

typedef struct HfScale HfScale;

HfScale *hf_scale_new (const HfScaleParams *params, const HfFormat *in, const HfFormat *out);
void hf_scale_free (HfScale *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfScale, hf_scale_free)

/* Unlike a new plan, this keeps the tables that convert light, and the back end's copy of them. */
void hf_scale_set_params (HfScale *self, const HfScaleParams *given);

/* Whether the output would be the input, byte for byte. */
bool hf_scale_is_identity (const HfScale *self);
/* The images have the plan's formats. One thread at a time, as with every plan. */
void hf_scale_add_passes (const HfScale *self, HfPasses *passes, const HfImage *src,
                          const HfImage *dst);

/* The pixels that it touches. */
HfRect hf_window_get_pixels (HfWindow window);
/* From the output's pixels to the input's, for parameters that have a window and a picture. */
HfMatrix hf_scale_get_matrix (const HfScaleParams *params, HfCoordinates coordinates);

/* The largest rectangle of `out` whose width over its height is `aspect`, in pixels. Of the room
 * that is left, the shares `halign` and `valign` lie before it. */
HfRect hf_scale_letterbox (const HfFormat *out, HfScan scan, double aspect, double halign,
                           double valign);

G_END_DECLS
