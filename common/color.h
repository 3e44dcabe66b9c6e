/* Colour between formats, on a pixel's values as hf_format_first_value orders them. */
#pragma once

#include "common/image.h"

G_BEGIN_DECLS

typedef struct {
  double gain[HF_MAX_CHANNELS][HF_MAX_CHANNELS]; /* [output][input]; 0 beyond the channels */
  double offset[HF_MAX_CHANNELS];
} HfColorTransform;

/* Gains that should be whole numbers are exactly that. Alpha is opaque where `in` has none. */
HfColorTransform hf_color_transform (const HfFormat *in, const HfFormat *out);

/* An ARGB colour as one plane of a format holds it. */
HfPixel hf_color_pixel (const HfFormat *format, int plane, guint32 argb);

G_END_DECLS
