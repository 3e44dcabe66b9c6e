/* The model of hipcomposite and of hipfacecrop's cutting. */
#include "tests/core/model/model.h"

/* A sample this close to the outline of a layer is on it. */
#define EDGE 1e-6

static Promise
bilinear (const HfImage *image, int plane, HfPoint at, bool weight_by_alpha)
{
  Window window =
      window_open (image, plane, (HfRect) { 0 }, HF_BORDER_REPLICATE, 0, weight_by_alpha);
  taps_add_kernel (&window.across, tent, 0, CLAMP (at.x, -1, HF_MAX_SIZE), 1);
  taps_add_kernel (&window.down, tent, 0, CLAMP (at.y, -1, HF_MAX_SIZE), 1);
  return window_close (&window, 1);
}

/* All of the picture's planes at a position, as one plane of another format has them. */
static Promise
color_at (const HfImage *image, HfPoint at, bool weight_by_alpha, const HfFormat *to, int plane)
{
  Promise result = { .levels = 1, .opacity = 1 };
  double color[4] = { 0 };
  for (int p = 0; p < count_planes (&image->format); p++) {
    Promise sample = bilinear (image, p, to_plane (&image->format, p, at), weight_by_alpha);
    /* Beside an alpha plane, chroma is interpolated to whole pixels first. */
    if (image->format.has_alpha && component_in (&image->format, p)->step_x > 1)
      sample = NO_PROMISE;
    plane_to_color (&image->format, p, sample.value, color);
    result.opacity = fmin (result.opacity, sample.opacity);
  }
  convert_color (&image->format, to, color);
  color_to_plane (to, plane, color, result.value);
  return result;
}

Promise
model_cut (const Case *self, Site site)
{
  const HfFormat *crop = &case_picture (self, site.picture)->image.format;
  HfPoint at = to_picture (crop, site.plane, (HfPoint) { site.x, site.y });
  if (crop->has_alpha && component_in (crop, site.plane)->step_x > 1)
    return NO_PROMISE;
  at = project (inverse_of (self->to_crops[site.picture - 1]), at);
  return color_at (&case_picture (self, 0)->image, at, false, crop, site.plane);
}

/* The soft box is the product of one of these along each axis. */
static double
soft_box (int index, int size, int n)
{
  int margin = MAX (n / 2, 1);
  double sum = 0, total = 0;
  for (int i = -2 * n; i <= 2 * n; i++) {
    int reflected = size == 1 ? 0 : size - 1 - abs (abs (index + i) % (2 * size - 2) - (size - 1));
    double weight = i == 0 ? 1 : exp (-0.5 * pow (i / (n / 4.), 2));
    sum += reflected >= margin && reflected < size - margin ? weight : 0;
    total += weight;
  }
  return sum / total;
}

/* Samples ones, or the soft box where `n` is not negative, with zeros outside. */
static double
along_axis (double position, int size, int n)
{
  double sum = 0;
  for (int i = (int) floor (position); i <= floor (position) + 1; i++)
    if (i >= 0 && i < size)
      sum += tent (i - position, 0) * (n < 0 ? 1 : soft_box (i, size, n));
  return sum;
}

static double
read_mask (const HfImage *mask, HfPoint at)
{
  return bilinear (mask, 0, at, false).value[0] /
         (mask->format.type == HF_SAMPLE_FLOAT32 ? 1 : max_level (&mask->format));
}

/* np.minimum of the soft box and a mask of its size, warped with a border of 0. */
static double
lesser_at (const HfImage *mask, int n, HfPoint at)
{
  int width = mask->format.width, height = mask->format.height;
  double sum = 0;
  for (int y = (int) floor (at.y); y <= floor (at.y) + 1; y++)
    for (int x = (int) floor (at.x); x <= floor (at.x) + 1; x++)
      if (contains ((HfRect) { 0, 0, width, height }, x, y))
        sum += tent (x - at.x, 0) * tent (y - at.y, 0) *
               fmin (read_mask (mask, (HfPoint) { x, y }),
                     soft_box (x, width, n) * soft_box (y, height, n));
  return sum;
}

static double
mask_at (const HfLayer *layer, HfPoint at)
{
  const HfFormat *picture = &layer->picture.format, *stretched = &layer->mask.format;
  int n = (int) floor (MIN (picture->width, picture->height) * layer->feather / 2);
  if (layer->feather > 0 && stretched->width == picture->width &&
      stretched->height == picture->height)
    return lesser_at (&layer->mask, n, at);

  double mask = along_axis (at.x, picture->width, -1) * along_axis (at.y, picture->height, -1);
  if (layer->mask.planes[0].data)
    mask *= read_mask (&layer->mask,
                       (HfPoint) { (at.x + 0.5) * stretched->width / picture->width - 0.5,
                                   (at.y + 0.5) * stretched->height / picture->height - 0.5 });
  if (layer->feather > 0)
    mask =
        fmin (mask, along_axis (at.x, picture->width, n) * along_axis (at.y, picture->height, n));
  return mask;
}

/* Whether all of the sample's pixels lie in the layer's region. */
static bool
may_change (const HfLayer *layer, const HfFormat *frame, Site site)
{
  const HfComponent *steps = component_in (frame, site.plane);
  int x = site.x * steps->step_x, y = site.y * steps->step_y;
  return layer->region.width == 0 ||
         (contains (layer->region, x, y) &&
          contains (layer->region, MIN (x + steps->step_x, frame->width) - 1,
                    MIN (y + steps->step_y, frame->height) - 1));
}

static double
blend (const HfLayer *layer, double below, double color, double share)
{
  if (layer->rounding == HF_ROUNDING_NEAREST)
    return below + (color - below) * share;
  if (layer->rounding == HF_ROUNDING_TRUNCATE)
    return floor (below + (color - below) * share);
  double pasted = floor (below + (floor (color + 0.5) - below) * share / layer->alpha);
  return below + (pasted - below) * layer->alpha;
}

/* Each layer is an operation of its own, and may add a level of error. One that truncates does so
 * with the least share of a pixel. */
static void
paste (const HfLayer *layer, const HfFormat *frame, Site site, double below, Promise *sample)
{
  HfPoint at =
      project (layer->matrix, to_picture (frame, site.plane, (HfPoint) { site.x, site.y }));
  double width = layer->picture.format.width, height = layer->picture.format.height;
  if (!may_change (layer, frame, site) || layer->alpha == 0 ||
      !(MAX (at.x - width, -1 - at.x) < EDGE && MAX (at.y - height, -1 - at.y) < EDGE))
    return;

  Promise color = color_at (&layer->picture, at, true, frame, site.plane);
  double share = mask_at (layer, at) * color.opacity * layer->alpha;
  if (share == 0 && layer->rounding == HF_ROUNDING_NEAREST)
    return;

  int alpha = alpha_channel (frame, site.plane);
  int padding = frame->n_components == 4 && !frame->has_alpha ? frame->components[3].offset : -1;
  sample->opacity = share + below * (1 - share);
  sample->levels++;
  for (int c = 0; c < 4 && share > 0; c++) {
    if (c == alpha)
      sample->value[c] = max_level (frame) * sample->opacity;
    else if (c != padding)
      sample->value[c] = blend (layer, sample->value[c], color.value[c], share / sample->opacity);
    sample->value[c] = round (sample->value[c]);
  }
}

Promise
model_composite (const Case *self, Site site)
{
  const HfImage *frame = &case_picture (self, 0)->image;
  Promise sample = read_sample (frame, site.plane, site.x, site.y);
  const HfFormat *format = &frame->format;
  const HfComponent *alpha = &format->components[3], *steps = component_in (format, site.plane);
  /* Chroma goes by the alpha of its first pixel. */
  Site pixel = { 0, alpha->plane, site.x * steps->step_x, site.y * steps->step_y };
  Promise under = read_sample (frame, pixel.plane, pixel.x, pixel.y);

  for (int i = 0; i < self->n_parts; i++) {
    double below = format->has_alpha ? under.value[alpha->offset] / max_level (format) : 1;
    paste (&self->layers[i], format, site, below, &sample);
    if (format->has_alpha)
      paste (&self->layers[i], format, pixel, below, &under);
  }
  return sample;
}
