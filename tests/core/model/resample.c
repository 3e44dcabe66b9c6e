/* The model of hipwarp and hipremap. */
#include "tests/core/model/model.h"

/* Positions are kept to about a thousandth of a pixel, so nearest may go either way this close to
 * the middle between two. */
#define TIE 0.004
/* Towards a horizon float32 loses the position: from where neighbours sample this far apart. */
#define HORIZON 64
/* Neighbours in a map that lie further apart than this are on two sides of a seam. */
#define SEAM 31

static bool
is_near_tie (double position)
{
  return fabs (position - floor (position) - 0.5) < TIE;
}

static Promise
resample_at (const Case *self, int plane, HfPoint in_picture)
{
  static const Kernel kernels[] = {
    [HF_RESAMPLE_BILINEAR] = tent,
    [HF_RESAMPLE_BICUBIC] = keys_cubic,
    [HF_RESAMPLE_LANCZOS] = lanczos3,
  };
  const HfImage *source = &case_picture (self, 0)->image;
  const HfFormat *format = &source->format;
  const HfResampleParams *params = &self->warp.resample;
  HfPoint at = to_plane (format, plane, in_picture);

  if (!isfinite (at.x) || !isfinite (at.y))
    return fill_color (format, plane, params->border_color);
  if (params->method == HF_RESAMPLE_NEAREST && (is_near_tie (at.x) || is_near_tie (at.y)))
    return NO_PROMISE;

  Window window = window_open (source, plane, self->warp.source_rect, params->border,
                               params->border_color, params->weight_by_alpha);
  at = (HfPoint) { at.x - window.valid.x, at.y - window.valid.y };
  if (params->method == HF_RESAMPLE_NEAREST) {
    taps_add (&window.across, (int) floor (at.x + 0.5), 1);
    taps_add (&window.down, (int) floor (at.y + 0.5), 1);
  } else {
    taps_add_kernel (&window.across, kernels[params->method], -0.5, at.x, 1);
    taps_add_kernel (&window.down, kernels[params->method], -0.5, at.y, 1);
  }
  bool is_large = MAX (format->width, format->height) > 4096;
  int levels = params->method > HF_RESAMPLE_BILINEAR || is_large ? 2 : 1;
  return window_close (&window, levels + (format->type == HF_SAMPLE_UINT16));
}

/* The map that takes (1,0,0), (0,1,0), (0,0,1) and (1,1,1) to four points. */
static HfMatrix
from_basis (const HfPoint p[4])
{
  HfMatrix columns = { { p[0].x, p[1].x, p[2].x, p[0].y, p[1].y, p[2].y, 1, 1, 1 } };
  HfMatrix inverse = inverse_of (columns);
  for (int i = 0; i < 9; i++) {
    const double *row = &inverse.m[i % 3 * 3];
    columns.m[i] *= row[0] * p[3].x + row[1] * p[3].y + row[2];
  }
  return columns;
}

static HfPoint
through_corners (const HfWarpParams *params, const HfFormat *in, const HfFormat *out, HfPoint point)
{
  const HfFormat *whole = params->corners_are_output ? in : out;
  double right = whole->width - 1, bottom = whole->height - 1;
  const HfPoint frame[] = { { 0, 0 }, { right, 0 }, { right, bottom }, { 0, bottom } };
  HfMatrix to_basis =
      inverse_of (from_basis (params->corners_are_output ? params->corners : frame));
  HfMatrix to_source = from_basis (params->corners_are_output ? frame : params->corners),
           both = { 0 };

  for (int i = 0; i < 9; i++)
    for (int k = 0; k < 3; k++)
      both.m[i] += to_source.m[i / 3 * 3 + k] * to_basis.m[3 * k + i % 3];
  return project (both, point);
}

static HfPoint
warp_point (const Case *self, HfPoint at)
{
  const HfFormat *out = &case_picture (self, 1)->image.format;
  const HfWarpParams *params = &self->warp;

  /* With y pointing down, an angle grows clockwise. */
  HfPoint centre = { (out->width - 1) / 2., (out->height - 1) / 2. };
  double aspect = params->pixel_aspect > 0 ? params->pixel_aspect : 1;
  HfPoint shown = { (at.x - params->translation.x - centre.x) * aspect,
                    at.y - params->translation.y - centre.y };
  double distance = hypot (shown.x, shown.y) / params->zoom;
  double angle = atan2 (shown.y, shown.x) - params->rotation * G_PI / 180;
  at = (HfPoint) { centre.x + distance * cos (angle) / aspect, centre.y + distance * sin (angle) };

  if (params->has_corners)
    return through_corners (params, &case_picture (self, 0)->image.format, out, at);
  return project (params->input_to_output ? inverse_of (params->matrix) : params->matrix, at);
}

Promise
model_warp (const Case *self, Site site)
{
  const HfFormat *out = &case_picture (self, 1)->image.format;
  HfPoint pixel = to_picture (out, site.plane, (HfPoint) { site.x, site.y });
  HfPoint at = warp_point (self, pixel);
  HfPoint right = warp_point (self, (HfPoint) { pixel.x + 1, pixel.y });
  HfPoint below = warp_point (self, (HfPoint) { pixel.x, pixel.y + 1 });
  double step = hypot (right.x - at.x, right.y - at.y) + hypot (below.x - at.x, below.y - at.y);
  return step < HORIZON ? resample_at (self, site.plane, at) : NO_PROMISE;
}

/* A chroma site between pixels takes the mean of their positions, if they have one. */
Promise
model_remap (const Case *self, Site site)
{
  const HfFormat *out = &case_picture (self, 1)->image.format;
  HfPoint at = to_picture (out, site.plane, (HfPoint) { site.x, site.y }), mean = { 0, 0 };
  int columns[] = { (int) floor (at.x), (int) ceil (at.x) };
  int rows[] = { (int) floor (at.y), (int) ceil (at.y) };
  if (columns[1] == out->width || rows[1] == out->height)
    return NO_PROMISE;

  const float *first = self->positions + 2 * ((gsize) rows[0] * out->width + columns[0]);
  for (int i = 0; i < 4; i++) {
    const float *position =
        self->positions + 2 * ((gsize) rows[i / 2] * out->width + columns[i % 2]);
    if (position != first && !(hypotf (position[0] - first[0], position[1] - first[1]) < SEAM / 2.))
      return NO_PROMISE;
    mean.x += position[0] / 4.;
    mean.y += position[1] / 4.;
  }
  return resample_at (self, site.plane, mean);
}
