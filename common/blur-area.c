/* A narrow Gaussian is one filter. A wide one is three: a spline that reduces the picture by a
 * whole factor, a Gaussian of what variance remains, and an enlargement by the same spline, so that
 * its cost does not grow with sigma. Pixelating is two: the blocks' means, and their enlargement.
 */
#include "common/blur-area.h"

#include "common/filter.h"

#include <math.h>

enum {
  MAX_STAGES = 3,
  MAX_CUBIC_FACTOR = 8, /* up to which a cubic's weights are exact in a filter's narrow form */
};

/* A B-spline of `order` boxes, each `factor` samples wide: 2 for a tent, or 4 for a cubic. */
typedef struct {
  int factor, order;
} Spline;

/* What keeps a blur within its accuracy, which is four times as fine for words. */
typedef struct {
  /* The least sigma of a picture that a tent has reduced, below which enlarging it would show: as a
   * rule, and where `radius` cuts the Gaussian. */
  double reduced_sigma, cut_sigma;
  /* Radii in sigmas. The reduced picture is cheap, and its other errors leave less room. */
  double reach, reduced_reach;
} Limits;

static const Limits limits_by_type[] = {
  [HF_SAMPLE_UINT8] = { 4, 5, 3, 3.4 },
  [HF_SAMPLE_UINT16] = { 8, 10, 3.5, 4 },
};

/* The same least sigma for bytes that were only halved, and for words after a cubic. */
#define MIN_HALVED_SIGMA 3.75
#define MIN_CUBIC_SIGMA 2.5

/* A small, deep frame is not reduced below this sigma, which spares a GPU two launches. */
#define MAX_SMALL_SIGMA 13.5
#define SMALL_PIXELS (640 * 360)

#define FULL_REACH 5.0 /* leaves out a ten-thousandth of a level */
#define MIN_REDUCED_CUT \
  3.0 /* the shortest radius, in sigmas, whose edge a reduced picture can follow */
/* In levels of 8 or 10 bits, on the worst picture. Twice this is within a blur's accuracy. */
#define MAX_AXIS_ERROR 0.99

typedef struct {
  HfRect rect;
  HfFilter *stages[MAX_STAGES];
  int n_stages;
} PlaneBlur;

struct HfBlurArea {
  PlaneBlur planes[HF_MAX_PLANES];
  int n_planes;
};

/* The part of one axis of a plane that is to be written. */
typedef struct {
  int start, count;
  int plane_size;
  bool flat_outside; /* whether the border has one value all the way out from each edge sample */
  int step;          /* in the frame's pixels */
  int corner;        /* where the region begins in the frame, perhaps outside it */
  HfSampleType type;
} Span;

/* Each of these fills in one axis of every stage. */
typedef HfRealAxis *Stages[MAX_STAGES];

static double
gaussian (int distance, double sigma)
{
  return distance == 0 ? 1 : exp (-0.5 * (distance / sigma) * (distance / sigma));
}

static HfRealAxis *
gaussian_axis_new (int start, int count, double sigma, int radius)
{
  HfRealAxis *axis = hf_real_axis_new (count, 2 * radius + 1, true);
  axis->first[0] = start - radius;
  for (int t = -radius; t <= radius; t++)
    axis->weights[radius + t] = gaussian (t, sigma);
  return axis;
}

/* Rounds a Gaussian's weights as little as a filter's narrow form allows. For bytes they become
 * multiples of a power of two, the largest of them a byte, since a GPU multiplies by those in half
 * the time. It leaves them where the result could be too far from a Gaussian that reaches to
 * `reach`. */
static void
round_gaussian (HfRealAxis *axis, HfSampleType type, double sigma, int reach)
{
  int radius = axis->taps / 2;
  double *half = axis->weights + radius, total = 1, tail = 0;
  if (radius < 1)
    return;
  for (int t = 1; t <= reach; t++) {
    total += 2 * (t > radius ? gaussian (t, sigma) : half[t]);
    tail += t > radius ? 2 * gaussian (t, sigma) : 0;
  }

  int sum = 1 << HF_WEIGHT_BITS;
  while (type == HF_SAMPLE_UINT8 && sum / total > G_MAXUINT8 - 1)
    sum /= 2;
  g_autofree double *rounded = g_new0 (double, radius + 1);
  double scale = sum / total;
  int missing = sum;
  for (int t = 0; t <= radius; t++) {
    rounded[t] = round (half[t] * scale);
    missing -= (t == 0 ? 1 : 2) * (int) rounded[t];
  }

  /* The middle weight makes the sum even. Then the pairs that were rounded furthest make it whole.
   */
  if (missing % 2 != 0) {
    int step = rounded[0] < scale ? 1 : -1;
    rounded[0] += step;
    missing -= step;
  }
  for (int step = missing > 0 ? 1 : -1; missing != 0; missing -= 2 * step) {
    int best = 1;
    for (int t = 2; t <= radius; t++)
      if (step * (half[t] * scale - rounded[t]) > step * (half[best] * scale - rounded[best]))
        best = t;
    rounded[best] += step;
  }

  double error = tail * scale, max_level = type == HF_SAMPLE_UINT8 ? 255 : 1023;
  for (int t = -radius; t <= radius; t++)
    error += fabs (rounded[abs (t)] - half[t] * scale);
  for (int t = -radius; t <= radius && error / sum * max_level / 2 <= MAX_AXIS_ERROR; t++)
    half[t] = rounded[abs (t)];
}

static double
cubic_ramp (int x)
{
  return x > 0 ? (x * x - 1) * x / 6.0 : 0;
}

static double
spline_at (Spline spline, int distance)
{
  int inside = spline.factor - abs (distance);
  return spline.order == 2 ? MAX (inside, 0)
                           : cubic_ramp (inside + spline.factor) - 4 * cubic_ramp (inside);
}

/* Sample j of the reduced picture lies on sample j * factor of the plane. `cut` is the radius, or
 * 0. */
static void
plan_reduced (Stages stages, Span span, double sigma, int cut, Spline spline)
{
  int factor = spline.factor, side = spline.order / 2, spline_radius = side * (factor - 1);

  /* The spline is applied twice, and each of its boxes has a variance of (factor^2 - 1) / 12. */
  double reduced_sigma = sqrt (sigma * sigma - side * (factor * factor - 1) / 3.0) / factor;
  double reach = cut > 0 ? MIN ((cut + 0.5) / sigma, FULL_REACH) * reduced_sigma - 0.5
                         : ceil (limits_by_type[span.type].reduced_reach * reduced_sigma);
  int radius = (int) ceil (reach);
  int low = span.start / factor + 1 - side;
  int high = hf_ceil_div (span.start + span.count - 1, factor) + side - 1;

  /* The margin comes from the extended plane. Where that is flat, one sample stands for it all. */
  int from = low - radius, to = high + radius;
  if (span.flat_outside) {
    from = MAX (from, -side);
    to = MIN (to, hf_ceil_div (span.plane_size - 1, factor) + side);
  }

  HfRealAxis *reduce = stages[0] = hf_real_axis_new (to - from + 1, 2 * spline_radius + 1, false);
  for (int i = 0; i < reduce->size; i++) {
    reduce->first[i] = (from + i) * factor - spline_radius;
    for (int t = 0; t < reduce->taps; t++)
      reduce->weights[i * reduce->taps + t] = spline_at (spline, t - spline_radius);
  }

  stages[1] = gaussian_axis_new (low - from, high - low + 1, reduced_sigma, radius);
  stages[1]->weights[0] = stages[1]->weights[2 * radius] *= reach + 1 - radius;
  if (span.type == HF_SAMPLE_UINT16)
    round_gaussian (stages[1], span.type, reduced_sigma, radius);

  HfRealAxis *enlarge = stages[2] = hf_real_axis_new (span.count, spline.order, false);
  for (int i = 0; i < span.count; i++) {
    int x = span.start + i, first = x / factor + 1 - side;
    enlarge->first[i] = first - low;
    for (int t = 0; t < spline.order; t++)
      enlarge->weights[i * spline.order + t] = spline_at (spline, x - (first + t) * factor);
  }
}

static int
largest_power_of_two (double most)
{
  return (int) ldexp (1, ilogb (MAX (most, 1)));
}

/* How an axis is reduced, for a sigma and a radius in the frame's pixels. */
static Spline
choose_spline (Span span, double picture_sigma, int picture_radius)
{
  const Limits *limits = &limits_by_type[span.type];
  double sigma = picture_sigma / span.step;
  int radius = hf_ceil_div (picture_radius, span.step);
  if (radius > 0 && radius < MIN_REDUCED_CUT * sigma - 1e-9)
    return (Spline) { 1, 2 };

  double most = sigma / (radius > 0 ? limits->cut_sigma : limits->reduced_sigma);
  if (span.type == HF_SAMPLE_UINT8) {
    int least = radius == 0 && sigma >= 2 * MIN_HALVED_SIGMA ? 2 : 1;
    return (Spline) { largest_power_of_two (MAX (most, least)), 2 };
  }
  if (radius == 0 && most < MAX_CUBIC_FACTOR)
    return (Spline) { largest_power_of_two (MIN (sigma / MIN_CUBIC_SIGMA, MAX_CUBIC_FACTOR)), 4 };
  /* Between powers of two, what is left of a deep blur would be too long for narrow weights. */
  return (Spline) { MAX ((int) most, 1), 2 };
}

/* Both axes have the same stages, so with `reduces` an axis may have a factor of 1. */
static void
plan_gaussian (Stages stages, Span span, double picture_sigma, int picture_radius, bool reduces)
{
  double sigma = picture_sigma / span.step;
  int radius = hf_ceil_div (picture_radius, span.step);

  if (reduces) {
    plan_reduced (stages, span, sigma, radius, choose_spline (span, picture_sigma, picture_radius));
    return;
  }
  stages[0] = gaussian_axis_new (span.start, span.count, sigma,
                                 radius > 0 ? radius
                                            : (int) ceil (limits_by_type[span.type].reach * sigma));
  round_gaussian (stages[0], span.type, sigma,
                  radius > 0 ? radius : (int) ceil (FULL_REACH * sigma));
}

/* A sample belongs to the block that holds its first pixel inside the region. */
static gint64
block_of (Span span, int index, int block_size)
{
  return MAX ((gint64) (span.start + index) * span.step - span.corner, 0) / block_size;
}

static void
plan_pixelate (Stages stages, Span span, double sigma)
{
  int block_size = MAX ((int) ceil (2 * sigma), 1), n_blocks = 0;

  HfRealAxis *spread = stages[1] = hf_real_axis_new (span.count, 1, false);
  for (int i = 0; i < span.count; i++) {
    n_blocks += i == 0 || block_of (span, i, block_size) != block_of (span, i - 1, block_size);
    spread->first[i] = n_blocks - 1;
    spread->weights[i] = 1;
  }

  HfRealAxis *mean = stages[0] = hf_real_axis_new (n_blocks, block_size / span.step + 2, false);
  for (int i = 0, tap = 0; i < span.count; i++, tap++) {
    int block = spread->first[i];
    if (i == 0 || block != spread->first[i - 1]) {
      mean->first[block] = span.start + i;
      tap = 0;
    }
    mean->weights[block * mean->taps + tap] = 1;
  }
}

HfRect
hf_blur_area_samples (const HfFormat *format, int plane, HfRect region)
{
  if (format->field != HF_FIELD_BOTH) {
    int skipped = format->field == HF_FIELD_TOP ? 1 : 0;
    region = hf_rect_intersect (region, (HfRect) { 0, 0, format->width, 2 * format->height + 1 });
    int bottom = (region.y + region.height + skipped) / 2;
    region.y = (region.y + skipped) / 2;
    region.height = bottom - region.y;
  }
  return hf_format_plane_rect (format, plane, region);
}

static void
plane_blur_init (PlaneBlur *self, const HfBlurParams *params, const HfFormat *format, int plane,
                 HfRect region, double sigma)
{
  HfFilterSource source = hf_filter_source (format, plane, params->border, params->border_color,
                                            params->weight_by_alpha);
  HfRect rect = self->rect = hf_blur_area_samples (format, plane, region);
  HfSiting siting = hf_format_siting (format, plane);
  bool flat_x = params->border == HF_BORDER_REPLICATE || params->border == HF_BORDER_CONSTANT;
  bool flat_y = flat_x || params->border == HF_BORDER_WRAP_X;
  Span across = { rect.x,        rect.width, source.src.width, flat_x,
                  siting.step_x, region.x,   format->type };
  Span down = { rect.y,        rect.height, source.src.height, flat_y,
                siting.step_y, region.y,    format->type };
  if (format->field != HF_FIELD_BOTH) {
    down.step *= 2;
    down.corner -= format->field == HF_FIELD_BOTTOM;
  }
  Stages x = { NULL }, y = { NULL };

  if (params->style == HF_BLUR_PIXELATE) {
    plan_pixelate (x, across, sigma);
    plan_pixelate (y, down, sigma);
  } else {
    bool is_brief = format->type == HF_SAMPLE_UINT16 && sigma < MAX_SMALL_SIGMA &&
                    format->width * format->height <= SMALL_PIXELS;
    bool reduces = !is_brief && (choose_spline (across, sigma, params->radius).factor > 1 ||
                                 choose_spline (down, sigma, params->radius).factor > 1);
    plan_gaussian (x, across, sigma, params->radius, reduces);
    plan_gaussian (y, down, sigma, params->radius, reduces);
  }

  for (int i = 0; i < MAX_STAGES && x[i]; i++) {
    self->stages[self->n_stages++] = hf_filter_new (&source, x[i], y[i]);
    source.src = hf_filter_get_output (self->stages[i]);
    source.border = HF_BORDER_REPLICATE;
    hf_real_axis_free (x[i]);
    hf_real_axis_free (y[i]);
  }
}

HfBlurArea *
hf_blur_area_new (const HfBlurParams *params, const HfFormat *format, HfRect region, double sigma)
{
  HfBlurArea *self = g_new0 (HfBlurArea, 1);
  self->n_planes = format->n_planes;
  for (int i = 0; i < self->n_planes; i++)
    plane_blur_init (&self->planes[i], params, format, i, region, sigma);
  return self;
}

void
hf_blur_area_free (HfBlurArea *self)
{
  for (int i = 0; i < self->n_planes; i++)
    for (int stage = 0; stage < self->planes[i].n_stages; stage++)
      hf_filter_free (self->planes[i].stages[stage]);
  g_free (self);
}

void
hf_blur_area_add_passes (const HfBlurArea *self, HfPasses *passes, const HfImage *src,
                         const HfImage *dst)
{
  int first_temporary = hf_passes_count_temporaries (passes);
  HfImage input = *src;

  for (int stage = 0; stage < MAX_STAGES; stage++) {
    hf_passes_begin (passes, HF_PASS_FILTER);
    for (int i = 0; i < self->n_planes; i++) {
      const PlaneBlur *plane = &self->planes[i];
      if (stage >= plane->n_stages)
        continue;
      HfFilter *filter = plane->stages[stage];
      HfPlane output = stage + 1 < plane->n_stages
                           ? hf_passes_add_temporary (passes, hf_filter_get_output (filter))
                           : hf_plane_crop (&dst->planes[i], plane->rect);
      *hf_passes_new_job (passes, HfFilterJob) = (HfFilterJob) { filter, input.planes[i], output };
      input.planes[i] = output;
    }
  }
  hf_passes_release_temporaries (passes, first_temporary);
}
