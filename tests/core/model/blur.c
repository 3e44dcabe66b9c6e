/* The model of hipblur. */
#include "tests/core/model/model.h"

/* What lies beyond this many sigmas weighs a ten-thousandth of a level. */
#define WHOLE_REACH 5

static void
add_gaussian (Taps *taps, int centre, double sigma, int radius, int step)
{
  int reach = radius > 0 ? (radius + step - 1) / step : (int) ceil (WHOLE_REACH * sigma / step);
  taps_add (taps, centre, 1);
  for (int i = 1; i <= reach && sigma > 0; i++) {
    double weight = exp (-0.5 * pow (i * step / sigma, 2));
    taps_add (taps, centre - i, weight);
    taps_add (taps, centre + i, weight);
  }
}

/* Of the `count` samples from `first`, those in the same block as `centre`. A chroma sample goes
 * with its first pixel in the region. */
static void
add_block (Taps *taps, int centre, double sigma, int corner, int first, int count, int step)
{
  int size = (int) ceil (2 * sigma), block = MAX (centre * step - corner, 0) / size;
  for (int i = first; i < first + count; i++)
    if (MAX (i * step - corner, 0) / size == block)
      taps_add (taps, i, 1);
}

static Promise
blur_sample (const Case *self, Site site, HfRect region, double sigma)
{
  const HfImage *source = &case_picture (self, 0)->image;
  const HfBlurParams *params = &self->blur;
  const HfComponent *steps = component_in (&source->format, site.plane);

  if (params->style == HF_BLUR_FILL)
    return fill_color (&source->format, site.plane, params->border_color);
  if (params->style == HF_BLUR_PIXELATE && ceil (2 * sigma) <= 1 && !params->weight_by_alpha)
    return read_sample (source, site.plane, site.x, site.y);
  /* In a field, blocks keep their place only to the nearest of its rows. */
  if (params->style == HF_BLUR_PIXELATE && (params->by_fields || ceil (2 * sigma) <= 1))
    return NO_PROMISE;

  Window window = window_open (source, site.plane, (HfRect) { 0 }, params->border,
                               params->border_color, params->weight_by_alpha);
  if (params->by_fields)
    window_enter_field (&window, site.y % 2,
                        (HfRect) { 0, 0, source->format.width, source->format.height });
  if (params->style == HF_BLUR_PIXELATE) {
    HfRect samples = samples_touched (&source->format, site.plane, region);
    add_block (&window.across, site.x, sigma, region.x, samples.x, samples.width, steps->step_x);
    add_block (&window.down, site.y, sigma, region.y, samples.y, samples.height, steps->step_y);
    return window_close (&window, 1);
  }
  add_gaussian (&window.across, site.x, sigma, params->radius, steps->step_x);
  add_gaussian (&window.down, site.y / window.row_step, sigma, params->radius,
                steps->step_y * window.row_step);
  return window_close (&window, 2);
}

/* In a field, chroma belongs to that field's rows alone. */
static bool
is_in_region (const Case *self, Site site, HfRect region)
{
  const HfFormat *format = &case_picture (self, 0)->image.format;
  HfRect samples = samples_touched (format, site.plane, region);
  if (!self->blur.by_fields || component_in (format, site.plane)->step_y == 1)
    return contains (samples, site.x, site.y);

  int first = site.y / 2 * 4 + site.y % 2;
  int end =
      site.y + 2 < (format->height + 1) / 2 ? MIN (first + 4, format->height) : format->height;
  bool has_row = false;
  for (int y = first; y < end; y += 2)
    has_row |= y >= region.y && y < region.y + region.height;
  return has_row && contains (samples, site.x, samples.y);
}

Promise
model_blur (const Case *self, Site site)
{
  const HfImage *source = &case_picture (self, 0)->image;
  const HfFormat *format = &source->format;
  for (int i = 0; i < self->n_parts; i++)
    if (is_in_region (self, site, self->shapes[i].box))
      return read_sample (source, site.plane, site.x, site.y);
  return blur_sample (self, site, (HfRect) { 0, 0, format->width, format->height },
                      self->blur.sigma);
}

Promise
model_blur_inside (const Case *self, Site site)
{
  const HfImage *frame = &case_picture (self, 0)->image;
  const HfRect *winner = NULL;
  double largest = 0;

  for (int i = 0; i < self->n_parts; i++) {
    const HfRect *region = &self->shapes[i].box;
    double sigma = self->blur.sigma;
    if (self->blur.region_sigma > 0)
      sigma = fmin (self->blur.region_sigma * MIN (region->width, region->height), 250);
    if (sigma >= largest && is_in_region (self, site, *region)) {
      winner = region;
      largest = sigma;
    }
  }
  return winner ? blur_sample (self, site, *winner, largest)
                : read_sample (frame, site.plane, site.x, site.y);
}
