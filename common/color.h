/* Colour between formats, on a pixel's values as hf_format_first_value orders them. */
#pragma once

#include "common/passes.h"
#include "common/pixel/convert.h"

G_BEGIN_DECLS

typedef struct {
  double gain[HF_MAX_CHANNELS][HF_MAX_CHANNELS]; /* [output][input]; 0 beyond the channels */
  double offset[HF_MAX_CHANNELS];
} HfColorTransform;

/* Between a format's levels and red, green, blue and alpha from 0 to 255. */
HfColorTransform hf_color_to_rgba (const HfFormat *format);
HfColorTransform hf_color_from_rgba (const HfFormat *format);
/* From levels to levels, with the light left alone. Gains that should be whole numbers are exactly
 * that. Alpha is opaque where `in` has none. */
HfColorTransform hf_color_transform (const HfFormat *in, const HfFormat *out);

/* In float32, and counted from those values. */
HfColorMap hf_color_map_from (const HfColorTransform *transform, int first_input, int first_output);

/* An sRGB colour as one plane of a format holds it, in that format's light. The format is not
 * packed. */
HfPixel hf_color_pixel (const HfFormat *format, int plane, guint32 argb);

/* A whole pass, which gives such a colour to the samples of an image that a rectangle touches. */
void hf_passes_add_fill (HfPasses *passes, const HfImage *image, HfRect rect, guint32 color);

G_END_DECLS
