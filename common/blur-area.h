/* A blur's parameters, and the filters that blur or pixelate one rectangle of a frame. */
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
  bool by_fields; /* blurs each alone, in a frame of at least four rows */
} HfBlurParams;

typedef struct HfBlurArea HfBlurArea;

/* The samples of a plane that a region touches. In a field too, it is given in the frame's rows. */
HfRect hf_blur_area_samples (const HfFormat *format, int plane, HfRect region);

/* The format is one that hf_format_for_filters gives. `region` meets the frame, and may reach past
 * it; `sigma` replaces that of `params`. */
HfBlurArea *hf_blur_area_new (const HfBlurParams *params, const HfFormat *format, HfRect region,
                              double sigma);
void hf_blur_area_free (HfBlurArea *self);

/* Reads `src` in and around the region, and writes the region of `dst`. */
void hf_blur_area_add_passes (const HfBlurArea *self, HfPasses *passes, const HfImage *src,
                              const HfImage *dst);

G_END_DECLS
