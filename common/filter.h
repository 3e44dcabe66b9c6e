/* A separable filter as two tables of integer weights. Scaling, blurring and pixelating are all
 * made of these, so a back end needs one fast routine for the three. pixel/filter.h has the
 * arithmetic. */
#pragma once

#include "common/backend.h"
#include "common/pixel/filter.h"

G_BEGIN_DECLS

/* Output i is the sum over t < taps of weights[i * taps + t] times position first[i] + t of the
 * source as its border extends it. Each output's weights add up to exactly one, and `first` never
 * decreases. There are no more taps than the source has samples, but for one that reads a constant
 * border. */
typedef struct {
  int size;
  int taps;
  int32_t *first;
  int32_t *weights; /* those of a narrow filter fit 16 bits */
  /* A plain convolution: first[i] is first[0] + i, and all outputs have the same weights. */
  bool uniform;
  bool has_negative_weights;
} HfAxis;

/* Whether each output has the weights of the one `period` before it, and reads a fixed multiple of
 * `unit` positions further on. The period must be less than the size. */
bool hf_axis_repeats (const HfAxis *self, int period, int unit);

/* Immutable but for `derived`, and for planes of one shape only. */
typedef struct {
  HfAxis x, y;
  HfPlane src; /* only its shape; the output has the same kind of pixel */
  HfBorder border;
  HfPixel border_color;
  int alpha; /* the channel of bytes that weights the others, or HF_NO_ALPHA */
  bool wide;
  HfDerived derived;
} HfFilter;

typedef struct {
  HfFilter *filter;
  HfPlane src, dst;
} HfFilterJob;

/* An axis in real numbers, as a plan describes it. Weights need not add up to one. */
typedef struct {
  int size;
  int taps;
  int32_t *first;
  double *weights;
  bool uniform; /* `first` and `weights` describe output 0 alone */
} HfRealAxis;

/* All weights start at zero. */
HfRealAxis *hf_real_axis_new (int size, int taps, bool uniform);
void hf_real_axis_free (HfRealAxis *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfRealAxis, hf_real_axis_free)

typedef struct {
  HfPlane src; /* only its shape is used */
  HfBorder border;
  HfPixel border_color;
  int alpha;
} HfFilterSource;

/* For one plane of a format. `border_color` is ARGB. */
HfFilterSource hf_filter_source (const HfFormat *format, int plane, HfBorder border,
                                 guint32 border_color, bool weight_by_alpha);

HfFilter *hf_filter_new (const HfFilterSource *source, const HfRealAxis *x, const HfRealAxis *y);
/* The same filter between the transposes of the source and of the output, so that it goes along `y`
 * first. */
HfFilter *hf_filter_new_transposed (const HfFilterSource *source, const HfRealAxis *x,
                                    const HfRealAxis *y);
void hf_filter_free (HfFilter *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfFilter, hf_filter_free)

/* Whether it has the usual arithmetic: narrow, on bytes, and not weighted by alpha. */
static inline bool
hf_filter_is_usual (const HfFilter *self)
{
  return !self->wide && self->src.type == HF_SAMPLE_UINT8 && self->alpha == HF_NO_ALPHA;
}

/* The output's size and channels, with no data and a stride that just holds a row. */
HfPlane hf_filter_get_output (const HfFilter *self);
/* Whether the output is the source, byte for byte. */
bool hf_filter_is_identity (const HfFilter *self);

G_END_DECLS
