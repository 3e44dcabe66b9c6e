/* Blurring, pixelating or filling a frame, or regions of it. */
#pragma once

#include "common/passes.h"

G_BEGIN_DECLS

#define HF_BLUR_MAX_SIGMA 250.0

enum {
  HF_BLUR_MAX_RADIUS = 64
};

typedef enum {
  HF_BLUR_GAUSSIAN,
  HF_BLUR_PIXELATE,
  HF_BLUR_FILL,
} HfBlurStyle;

typedef struct {
  double sigma;
  int radius;          /* 0 for the whole Gaussian */
  double region_sigma; /* inside regions, a share of the shorter side; 0 to use `sigma` */
  HfBlurStyle style;
  HfBorder border;
  guint32 border_color; /* ARGB */
  bool weight_by_alpha;
} HfBlurParams;

typedef struct HfBlur HfBlur;

HfBlur *hf_blur_new (const HfBlurParams *params, const HfFormat *format);
void hf_blur_free (HfBlur *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfBlur, hf_blur_free)

/* Whether hf_blur_add_passes would change nothing. */
bool hf_blur_is_identity (const HfBlur *self);

/* Writes all of `dst`: the `kept` regions as they are in `src`, the rest blurred. Regions may
 * overlap and may reach past the frame, here and below. */
void hf_blur_add_passes (HfBlur *self, HfPasses *passes, const HfImage *src, const HfImage *dst,
                         const HfRect *kept, int n_kept);

/* Blurs regions in place, each from the frame as it came, and touches nothing else. The list must
 * run before the next call, which drops this one's filters. */
void hf_blur_add_passes_inside (HfBlur *self, HfPasses *passes, const HfImage *frame,
                                const HfRect *regions, int n_regions);

G_END_DECLS
