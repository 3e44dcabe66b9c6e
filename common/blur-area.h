/* The filters that blur or pixelate one rectangle of a frame. */
#pragma once

#include "common/blur.h"

G_BEGIN_DECLS

typedef struct HfBlurArea HfBlurArea;

/* `region` meets the frame, and may reach past it; `sigma` replaces that of `params`. */
HfBlurArea *hf_blur_area_new (const HfBlurParams *params, const HfFormat *format, HfRect region,
                              double sigma);
void hf_blur_area_free (HfBlurArea *self);

gsize hf_blur_area_get_scratch_size (const HfBlurArea *self);
/* Reads `src` in and around the region, and writes the region of `dst`. */
gboolean hf_blur_area_run (HfBlurArea *self, HfBackend *backend, const HfImage *src,
                           const HfImage *dst, uint8_t *scratch, GError **error);

G_END_DECLS
