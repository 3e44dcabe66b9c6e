/* The picture times its weights is blurred, and divided by the blurred weights. All that is done on
 * squares of pixels, which leaves two cheap steps at full size:
 *
 *   src, coverage -weigh-> sums, weights -blur-> sums, weights -divide-> means -enlarge-> dst */
#include "common/blur-outside.h"

#include "common/filter.h"
#include "common/pixel/mask-jobs.h"

#include <math.h>

#define MIN_REDUCED_SIGMA 2.5 /* in the squares of any plane; below that, they would show */

enum {
  MAX_FACTOR = 8 /* a square is one thread's work */
};

struct HfBlurOutside {
  int factor;
  HfFormat means, sums;
  HfBlurArea *area;
  HfFilter *enlargers[HF_MAX_PLANES]; /* none for a factor of 1 */
};

static HfFormat
format_of_sums (const HfFormat *means)
{
  HfFormat format = *means;

  if (format.n_planes == 1 && format.n_components == 3) {
    format.components[format.n_components++] = format.components[0];
    format.components[HF_ALPHA].offset = HF_ALPHA;
  }
  format.type = HF_SAMPLE_UINT16;
  for (int c = 0; c < format.n_components; c++) {
    format.components[c].depth = 16;
    format.components[c].shift = 0;
  }
  return format;
}

static HfRealAxis *
enlarging_axis_new (int size, int factor)
{
  HfRealAxis *axis = hf_real_axis_new (size, 2, false);

  for (int i = 0; i < size; i++) {
    double position = (i + 0.5) / factor - 0.5;
    axis->first[i] = (int32_t) floor (position);
    axis->weights[2 * i + 1] = position - floor (position);
    axis->weights[2 * i] = 1 - axis->weights[2 * i + 1];
  }
  return axis;
}

HfBlurOutside *
hf_blur_outside_new (const HfBlurParams *params, const HfFormat *format)
{
  HfBlurOutside *self = g_new0 (HfBlurOutside, 1);
  int rows = format->field == HF_FIELD_BOTH ? 1 : 2;
  double reach = params->radius > 0 ? MIN (params->sigma, params->radius / 3.0) : params->sigma;
  int step = format->n_planes > 1 ? hf_format_siting (format, 1).step_x : 1;
  int factor = params->style == HF_BLUR_PIXELATE
                   ? 1
                   : hf_clamp ((int) (reach / rows / step / MIN_REDUCED_SIGMA), 1, MAX_FACTOR);
  HfBlurParams reduced = { .radius = hf_ceil_div (params->radius, factor),
                           .style = params->style,
                           .border = params->border == HF_BORDER_CONSTANT ? HF_BORDER_REPLICATE
                                                                          : params->border };

  self->factor = factor;
  self->means = *format;
  self->means.width = hf_ceil_div (format->width, factor);
  self->means.height = hf_ceil_div (format->height, factor);
  self->means.lacks_chroma_row &= factor == 1;
  self->sums = format_of_sums (&self->means);
  /* Squares and their enlargement have a variance of a quarter between them. */
  double sigma = factor > 1 ? sqrt (pow (params->sigma / factor, 2) - 0.25) : params->sigma;
  self->area = hf_blur_area_new (
      &reduced, &self->sums, (HfRect) { 0, 0, self->sums.width, rows * self->sums.height }, sigma);

  bool wraps = params->border == HF_BORDER_WRAP || params->border == HF_BORDER_WRAP_X;
  for (int p = 0; p < format->n_planes && factor > 1; p++) {
    HfFilterSource source =
        hf_filter_source (&self->means, p, wraps ? params->border : HF_BORDER_REPLICATE, 0, false);
    HfPlane plane = hf_format_plane (format, p);
    g_autoptr (HfRealAxis) across = enlarging_axis_new (plane.width, factor),
                           down = enlarging_axis_new (plane.height, factor);
    self->enlargers[p] = hf_filter_new (&source, across, down);
  }
  return self;
}

void
hf_blur_outside_free (HfBlurOutside *self)
{
  hf_blur_area_free (self->area);
  for (int p = 0; p < HF_MAX_PLANES; p++)
    g_clear_pointer (&self->enlargers[p], hf_filter_free);
  g_free (self);
}

static HfImage
add_blur (const HfBlurOutside *self, HfPasses *passes, const HfImage *image)
{
  HfImage blurred = hf_passes_add_temporary_image (passes, &self->sums);
  hf_blur_area_add_passes (self->area, passes, image, &blurred);
  return blurred;
}

void
hf_blur_outside_add_passes (const HfBlurOutside *self, HfPasses *passes, const HfImage *src,
                            const HfImage *coverage, const HfImage *dst)
{
  int first_temporary = hf_passes_count_temporaries (passes), n_planes = src->format.n_planes;
  HfImage sums = hf_passes_add_temporary_image (passes, &self->sums),
          weights = hf_passes_add_temporary_image (passes, &self->sums);
  HfImage means = self->factor > 1 ? hf_passes_add_temporary_image (passes, &self->means) : *dst;

  hf_passes_begin (passes, HF_PASS_MASK);
  for (int p = 0; p < n_planes; p++) {
    HfSiting siting = hf_format_siting (&src->format, p);
    *hf_passes_new_job (passes, HfMaskJob) =
        (HfMaskJob) { HF_MASK_WEIGH,       src->planes[p], weights.planes[p], sums.planes[p],
                      coverage->planes[0], siting.step_x,  siting.step_y,     self->factor };
  }
  sums = add_blur (self, passes, &sums);
  weights = add_blur (self, passes, &weights);

  hf_passes_begin (passes, HF_PASS_MASK);
  for (int p = 0; p < n_planes; p++)
    *hf_passes_new_job (passes, HfMaskJob) =
        (HfMaskJob) { HF_MASK_DIVIDE, sums.planes[p], weights.planes[p], .dst = means.planes[p] };
  hf_passes_begin (passes, HF_PASS_FILTER);
  for (int p = 0; p < n_planes && self->factor > 1; p++)
    *hf_passes_new_job (passes, HfFilterJob) =
        (HfFilterJob) { self->enlargers[p], means.planes[p], dst->planes[p] };
  hf_passes_release_temporaries (passes, first_temporary);
}
