/* What blur.h does, for one unpacked picture: a frame or a field. The functions are as there. */
#pragma once

#include "common/blur-area.h"

G_BEGIN_DECLS

typedef struct HfBlurPicture HfBlurPicture;

HfBlurPicture *hf_blur_picture_new (const HfBlurParams *params, const HfFormat *format);
void hf_blur_picture_free (HfBlurPicture *self);

bool hf_blur_picture_is_identity (const HfBlurPicture *self);

/* For a field too, regions are given in the frame's rows. */
void hf_blur_picture_add_passes (HfBlurPicture *self, HfPasses *passes, const HfImage *src,
                                 const HfImage *dst, const HfRect *kept, int n_kept);
void hf_blur_picture_add_passes_inside (HfBlurPicture *self, HfPasses *passes, const HfImage *frame,
                                        const HfRect *regions, int n_regions);

G_END_DECLS
