/* How a plan works in another format than its frames have, such as an unpacked one:
 *
 *   HfImage in = hf_converter_read (&self->reader, passes, src, &format);
 *   HfImage out = hf_converter_stand_in (passes, dst, &format);
 *   ...passes from `in` to `out`...
 *   hf_converter_write (&self->writer, passes, &out, dst);
 *
 * An image that has the format already stands for itself, and adds no pass. The caller releases the
 * temporaries. A converter starts as zeros and keeps its last plan, so it serves one pair of
 * formats in each list of passes. */
#pragma once

#include "common/scale.h"

G_BEGIN_DECLS

typedef struct {
  HfScale *plan;
  HfFormat in, out;
  HfWindow window;
  HfRect source;
} HfConverter;

void hf_converter_clear (HfConverter *self);

/* The format has the image's size. */
HfImage hf_converter_stand_in (HfPasses *passes, const HfImage *image, const HfFormat *format);
HfImage hf_converter_read (HfConverter *self, HfPasses *passes, const HfImage *image,
                           const HfFormat *format);
void hf_converter_write (HfConverter *self, HfPasses *passes, const HfImage *stand_in,
                         const HfImage *image);

/* Scales a window of an image over another, as hipresize does by default but with colour weighted
 * by alpha. `source` is as in HfScaleParams. */
void hf_converter_scale (HfConverter *self, HfPasses *passes, const HfImage *src, HfWindow window,
                         HfRect source, const HfImage *dst);

G_END_DECLS
