/* The filters that blur or pixelate one rectangle of a frame. */
#pragma once

#include "common/blur.h"

G_BEGIN_DECLS

typedef struct HfBlurArea HfBlurArea;

/* `region` meets the frame, and may reach past it; `sigma` replaces that of `params`. */
HfBlurArea *hf_blur_area_new (const HfBlurParams *params, const HfFormat *format, HfRect region,
                              double sigma);
void hf_blur_area_free (HfBlurArea *self);

/* Reads `src` in and around the region, and writes the region of `dst`. */
void hf_blur_area_add_passes (const HfBlurArea *self, HfPasses *passes, const HfImage *src,
                              const HfImage *dst);

G_END_DECLS
