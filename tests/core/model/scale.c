/* The model of hipscale: the source is scaled in its own format, and then converted. */
#include "tests/core/model/model.h"

static double
mitchell (double distance, double unused)
{
  double x = fabs (distance);
  if (x < 1)
    return (21 * x * x * x - 36 * x * x + 16) / 18;
  return x < 2 ? (-7 * x * x * x + 36 * x * x - 60 * x + 32) / 18 : 0;
}

static double
source_pixel (const HfScaleParams *params, double x, int in, int out)
{
  if (params->method == HF_SCALE_AREA || params->coordinates == HF_COORDINATES_HALF_PIXEL)
    return (x + 0.5) * in / out - 0.5;
  if (params->coordinates == HF_COORDINATES_ALIGN_CORNERS)
    return x * (in - 1) / MAX (out - 1, 1);
  return x * in / out;
}

/* `ratio` is the length of an output sample in source samples. */
static void
add_taps (Taps *taps, const HfScaleParams *params, double position, double ratio)
{
  static const Kernel kernels[] = {
    [HF_SCALE_BILINEAR] = tent,
    [HF_SCALE_BICUBIC] = keys_cubic,
    [HF_SCALE_MITCHELL] = mitchell,
    [HF_SCALE_LANCZOS] = lanczos3,
  };

  if (params->method == HF_SCALE_NEAREST) {
    double half = params->coordinates == HF_COORDINATES_ASYMMETRIC ? 0 : 0.5;
    taps_add (taps, CLAMP ((int) floor (position + half + 1e-9), 0, taps->size - 1), 1);
  } else if (params->method == HF_SCALE_AREA) {
    double from = position + 0.5 - ratio / 2, to = from + ratio;
    for (int i = (int) floor (from); i < to; i++)
      taps_add (taps, i, fmin (to, i + 1) - fmax (from, i));
  } else {
    taps_add_kernel (taps, kernels[params->method], params->cubic_a, position,
                     params->antialias ? fmax (ratio, 1) : 1);
  }
}

static bool
same_colors (const HfFormat *a, const HfFormat *b)
{
  if (a->model != b->model)
    return false;
  if (a->model == HF_MODEL_RGB)
    return true;
  return a->kr == b->kr && a->limited_range == b->limited_range;
}

Promise
model_scale (const Case *self, Site site)
{
  const HfImage *source = &case_picture (self, 0)->image;
  const HfFormat *in = &source->format, *out = &case_picture (self, 1)->image.format;
  HfScaleParams params = self->scale;
  HfRect picture =
      params.picture.width > 0 ? params.picture : (HfRect) { 0, 0, out->width, out->height };

  if (!contains (samples_touched (out, site.plane, picture), site.x, site.y))
    return fill_color (out, site.plane, params.border_color);
  if (picture.width == in->width && picture.height == in->height) {
    params.method = HF_SCALE_BILINEAR;
    params.coordinates = HF_COORDINATES_HALF_PIXEL;
    params.border = HF_BORDER_REPLICATE;
  }

  HfPoint at = to_picture (out, site.plane, (HfPoint) { site.x, site.y });
  at.x = source_pixel (&params, at.x - picture.x, in->width, picture.width);
  at.y = source_pixel (&params, at.y - picture.y, in->height, picture.height);

  Promise result = { .levels = same_colors (in, out) ? 0 : 2 };
  double color[4] = { 0 };
  for (int p = 0; p < case_picture (self, 0)->n_planes; p++) {
    HfPoint position = to_plane (in, p, at);
    const HfComponent *from = component_in (in, p), *to = component_in (out, site.plane);
    Window window = window_open (source, p, (HfRect) { 0 }, params.border, params.border_color,
                                 params.weight_by_alpha);
    add_taps (&window.across, &params, position.x,
              (double) to->step_x / from->step_x * in->width / picture.width);
    add_taps (&window.down, &params, position.y,
              (double) to->step_y / from->step_y * in->height / picture.height);
    Promise mean = window_close (&window, 1);

    plane_to_color (in, p, mean.value, color);
    if ((p == 0) == (site.plane == 0) || !same_colors (in, out))
      result.levels = fmax (result.levels, mean.levels);
    result.opacity = mean.opacity;
  }

  convert_color (in, out, color);
  color_to_plane (out, site.plane, color, result.value);
  return result;
}
