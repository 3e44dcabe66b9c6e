/* The model of hipresize: the source is scaled in its own format, and then converted. */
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
source_pixel (const HfScaleParams *params, double x, double in, int out)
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
  if (a->model != b->model || a->limited_range != b->limited_range ||
      a->components[0].depth != b->components[0].depth ||
      changes_light (&a->lighting, &b->lighting))
    return false;
  if (a->model == HF_MODEL_RGB)
    return true;
  return a->kr == b->kr;
}

/* Whether the two planes have a component in common. */
static bool
feeds (const HfFormat *in, int in_plane, const HfFormat *out, int out_plane)
{
  for (int c = 0; c < MIN (in->n_components, out->n_components); c++)
    if (in->components[c].plane == in_plane && out->components[c].plane == out_plane)
      return true;
  return false;
}

static HfPoint
swap_if (bool transposes, HfPoint point)
{
  return transposes ? (HfPoint) { point.y, point.x } : point;
}

/* The case's parameters, with a picture and a window. Where pixels only move, so does chroma. */
static HfScaleParams
complete_params (const Case *self, const HfFormat *in, const HfFormat *out, bool *keeps_pixels)
{
  HfScaleParams params = self->scale;
  HfWindow *window = &params.window;
  if (params.picture.width == 0)
    params.picture = (HfRect) { 0, 0, out->width, out->height };
  if (window->width == 0)
    *window = (HfWindow) { 0, 0, in->width, in->height };

  HfPoint size =
      swap_if (params.turn.transposes, (HfPoint) { params.picture.width, params.picture.height });
  bool keeps_rows = params.scan == HF_SCAN_FRAME
                        ? window->y == floor (window->y)
                        : params.scan == HF_SCAN_FIELDS && fmod (window->y, 2) == 0;
  *keeps_pixels = keeps_rows && window->x == floor (window->x) && size.x == window->width &&
                  size.y == window->height;
  if (*keeps_pixels) {
    params.method = HF_SCALE_BILINEAR;
    params.coordinates = HF_COORDINATES_HALF_PIXEL;
    params.border = HF_BORDER_REPLICATE;
  }
  params.weight_by_alpha &= !*keeps_pixels || (in->n_planes == 1 && in->type == HF_SAMPLE_UINT8);
  return params;
}

/* One of the source's planes, filtered for a sample of the output. */
static Promise
filter_plane (const HfScaleParams *params, const HfImage *source, int plane, const HfFormat *out,
              Site site)
{
  HfWindow shown = params->window;
  HfRect picture = params->picture,
         valid = { .x = (int) floor (shown.x), .y = (int) floor (shown.y) };
  valid.width = (int) ceil (shown.x + shown.width - 1e-9) - valid.x;
  valid.height = (int) ceil (shown.y + shown.height - 1e-9) - valid.y;

  const HfComponent *from = component_in (&source->format, plane),
                    *to = component_in (out, site.plane);
  HfTurn turn = params->turn;
  HfPoint at = to_picture (out, site.plane, (HfPoint) { site.x, site.y });
  HfPoint size = swap_if (turn.transposes, (HfPoint) { picture.width, picture.height });
  HfPoint step = swap_if (turn.transposes, (HfPoint) { to->step_x, to->step_y });
  at = swap_if (turn.transposes, (HfPoint) { at.x - picture.x, at.y - picture.y });
  at.x = shown.x + source_pixel (params, turn.mirrors_x ? size.x - 1 - at.x : at.x, shown.width,
                                 (int) size.x);
  at.y = shown.y + source_pixel (params, turn.mirrors_y ? size.y - 1 - at.y : at.y, shown.height,
                                 (int) size.y);
  at = to_plane (&source->format, plane, at);

  Window window = window_open (source, plane, valid, params->border, params->border_color,
                               params->weight_by_alpha);
  /* Bytes are filtered in 16 bits for a deeper output. */
  if (source->format.type == HF_SAMPLE_UINT8 && out->type == HF_SAMPLE_UINT16)
    window.ceiling = 65535 / 256.0;
  if (params->scan != HF_SCAN_FRAME)
    window_enter_field (
        &window, params->scan == HF_SCAN_FIELDS ? site.y % 2 : params->scan == HF_SCAN_BOTTOM_FIELD,
        valid);
  if (params->scan == HF_SCAN_TOP_FIELD || params->scan == HF_SCAN_BOTTOM_FIELD)
    step.y /= 2;
  add_taps (&window.across, params, at.x - window.valid.x,
            step.x / from->step_x * shown.width / size.x);
  add_taps (&window.down, params, (at.y - window.valid.y) / window.row_step,
            step.y / from->step_y * shown.height / size.y);
  return window_close (&window, 1);
}

Promise
model_scale (const Case *self, Site site)
{
  const HfImage *source = &case_picture (self, 0)->image;
  const HfFormat *in = &source->format, *out = &case_picture (self, 1)->image.format;
  bool keeps_pixels, converts = !same_colors (in, out);
  HfScaleParams params = complete_params (self, in, out, &keeps_pixels);

  if (!contains (samples_touched (out, site.plane, params.picture), site.x, site.y))
    return fill_color (out, site.plane, params.border_color);
  /* The curves magnify the rounding of whatever is filtered before them. */
  if (changes_light (&in->lighting, &out->lighting) &&
      (!keeps_pixels || hf_format_is_subsampled (in) || component_in (out, site.plane)->step_x > 1))
    return NO_PROMISE;

  Promise result = { .levels = converts ? 2 : 0, .opacity = 1 };
  double color[4] = { 0 };
  for (int p = 0; p < count_planes (in); p++) {
    Promise mean = filter_plane (&params, source, p, out, site);
    plane_to_color (in, p, mean.value, color);
    result.levels =
        fmax (result.levels, converts || feeds (in, p, out, site.plane) ? mean.levels : 0);
    result.opacity = fmin (result.opacity, mean.opacity);
  }

  result.levels += convert_color (in, out, color);
  color_to_plane (out, site.plane, color, result.value);
  return result;
}
