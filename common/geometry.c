#include "common/geometry.h"

#include <math.h>

/* In pixels: more than rounding moves a point, and less than anything else does. */
#define TOLERANCE 1e-6

enum {
  REACH = HF_POSITION_LIMIT / HF_POSITION_ONE, /* no pixel is read from further out */
  RECT_REACH = 1 << 29,
};

/* Pixels `low` up to `high` of one axis. */
typedef struct {
  int low, high;
} Interval;

/* The places at which one axis of the extended source shows an interval: x is at x * sign + shift.
 * `count` may exceed what is kept. */
typedef struct {
  struct {
    Interval interval;
    int sign, shift;
  } at[HF_MAX_REGION_IMAGES];
  int count;
} Repeats;

static void
cut_to_reach (double start, double size, int32_t *cut_start, int32_t *cut_size)
{
  *cut_start = (int32_t) CLAMP (start, -RECT_REACH, RECT_REACH);
  double rest = MIN (start + size, RECT_REACH) - *cut_start;
  *cut_size = (int32_t) (size > 0 ? MAX (rest, 1) : MAX (size, -RECT_REACH));
}

HfRect
hf_rect_within_reach (double x, double y, double width, double height)
{
  HfRect rect;

  cut_to_reach (x, width, &rect.x, &rect.width);
  cut_to_reach (y, height, &rect.y, &rect.height);
  return rect;
}

HfRect
hf_rect_from_origin (HfRect rect, int origin_x, int origin_y)
{
  return hf_rect_within_reach ((double) rect.x - origin_x, (double) rect.y - origin_y, rect.width,
                               rect.height);
}

HfGeometry
hf_geometry_make (HfMatrix to_input, const HfFormat *in, const HfFormat *out)
{
  return (HfGeometry) {
    .to_input = to_input,
    .to_samples = to_input,
    .source = { 0, 0, in->width, in->height },
    .border = HF_BORDER_CONSTANT,
    .picture = { 0, 0, out->width, out->height },
  };
}

static bool
move_point (HfMatrix matrix, HfPoint *point)
{
  *point = hf_matrix_apply (matrix, *point);
  return isfinite (point->x) && isfinite (point->y);
}

bool
hf_geometry_to_input (const HfGeometry *self, HfPoint *point)
{
  return self->map ? hf_remap_point_to_input (self->map, point)
                   : move_point (self->to_input, point);
}

bool
hf_geometry_to_output (const HfGeometry *self, HfPoint *point)
{
  HfMatrix inverse;

  if (self->map)
    return hf_remap_point_to_output (self->map, point);
  return hf_matrix_invert (self->to_input, &inverse) && move_point (inverse, point);
}

/* Corner `index` of the rectangle's outline, which runs between pixels, moved inwards by `inset`.
 * Corner 0 is the top left, and 3 the bottom right. */
static HfPoint
corner_of (HfRect rect, int index, double inset)
{
  return (HfPoint) { rect.x - 0.5 + (index % 2 ? rect.width - inset : inset),
                     rect.y - 0.5 + (index / 2 ? rect.height - inset : inset) };
}

bool
hf_geometry_is_stretch (const HfGeometry *self)
{
  for (int i = 0; i < 4; i++) {
    HfPoint corner = corner_of (self->picture, i, 0), wanted = corner_of (self->source, i, 0);
    if (self->map || !move_point (self->to_input, &corner) ||
        hypot (corner.x - wanted.x, corner.y - wanted.y) > TOLERANCE)
      return false;
  }
  return true;
}

/* Adds each of `first`, `first` + period, ... and `first` - period, ... that meets `seen`. */
static void
add_periodic (Repeats *self, Interval first, int sign, int shift, int period, Interval seen)
{
  int lowest = (int) floor ((double) (seen.low - first.high) / period) + 1;

  for (int step = lowest * period; first.low + step < seen.high; step += period) {
    if (sign > 0 && step == 0)
      continue; /* the region itself, which is there already */
    if (self->count++ >= HF_MAX_REGION_IMAGES)
      return;
    self->at[self->count - 1].interval = (Interval) { first.low + step, first.high + step };
    self->at[self->count - 1].sign = sign;
    self->at[self->count - 1].shift = shift + step;
  }
}

/* `region` lies within `source`, and the output reads nothing outside `seen`. */
static void
find_repeats (Repeats *self, HfBorder border, Interval region, Interval source, Interval seen)
{
  int size = source.high - source.low;
  bool repeats = size > 1 && (border == HF_BORDER_WRAP || border == HF_BORDER_REFLECT);

  if (!repeats && border != HF_BORDER_CONSTANT) {
    if (region.low == source.low)
      region.low = MIN (region.low, seen.low);
    if (region.high == source.high)
      region.high = MAX (region.high, seen.high);
  }
  self->at[0].interval = region;
  self->at[0].sign = self->count = 1;
  self->at[0].shift = 0;
  if (!repeats)
    return;

  int period = border == HF_BORDER_WRAP ? size : 2 * (size - 1), axis = 2 * source.low;
  add_periodic (self, region, 1, 0, period, seen);
  if (border == HF_BORDER_REFLECT)
    add_periodic (self, (Interval) { axis + 1 - region.high, axis + 1 - region.low }, -1, axis,
                  period, seen);
}

/* The pixels of the picture that a rectangle of the extended input touches. */
static HfRect
bound (HfMatrix to_input, HfRect rect, HfRect picture, HfRect seen)
{
  HfMatrix inverse;

  if (!hf_matrix_invert (to_input, &inverse))
    return hf_rect_is_empty (hf_rect_intersect (rect, seen)) ? (HfRect) { 0 } : picture;

  /* This bounds the lines between the pixels, of which there is one more each way. */
  HfRect lines =
      hf_matrix_bound (hf_matrix_chain (inverse, hf_matrix_scale_shift (1, 1, 0.5, 0.5)),
                       corner_of (rect, 0, TOLERANCE), corner_of (rect, 3, TOLERANCE),
                       (HfRect) { picture.x, picture.y, picture.width + 1, picture.height + 1 });
  return (HfRect) { lines.x, lines.y, lines.width - 1, lines.height - 1 };
}

static Interval
columns_of (HfRect rect)
{
  return (Interval) { rect.x, rect.x + rect.width };
}

static Interval
rows_of (HfRect rect)
{
  return (Interval) { rect.y, rect.y + rect.height };
}

int
hf_geometry_find_images (const HfGeometry *self, HfRect region,
                         HfRegionImage images[HF_MAX_REGION_IMAGES])
{
  region = hf_rect_intersect (region, self->source);
  if (hf_rect_is_empty (region))
    return 0;

  HfRect seen = self->map
                    ? hf_remap_get_bounds (self->map)
                    : hf_matrix_bound (self->to_samples, corner_of (self->picture, 0, 0),
                                       corner_of (self->picture, 3, 0),
                                       (HfRect) { -REACH, -REACH, 2 * REACH + 1, 2 * REACH + 1 });
  bool wraps_x = self->border == HF_BORDER_WRAP_X;
  Repeats across, down;
  find_repeats (&across, wraps_x ? HF_BORDER_WRAP : self->border, columns_of (region),
                columns_of (self->source), columns_of (seen));
  find_repeats (&down, wraps_x ? HF_BORDER_REPLICATE : self->border, rows_of (region),
                rows_of (self->source), rows_of (seen));
  if (across.count * down.count > HF_MAX_REGION_IMAGES) {
    images[0] = (HfRegionImage) { self->picture, HF_MATRIX_IDENTITY };
    return 1;
  }

  int n_images = 0;
  for (int j = 0; j < down.count; j++) {
    for (int i = 0; i < across.count; i++) {
      Interval x = across.at[i].interval, y = down.at[j].interval;
      HfRect rect = { x.low, y.low, x.high - x.low, y.high - y.low };
      rect = self->map ? hf_remap_rect_to_output (self->map, rect)
                       : hf_rect_union (bound (self->to_input, rect, self->picture, seen),
                                        bound (self->to_samples, rect, self->picture, seen));
      if (!hf_rect_is_empty (rect))
        images[n_images++] =
            (HfRegionImage) { rect, hf_matrix_scale_shift (across.at[i].sign, down.at[j].sign,
                                                           across.at[i].shift, down.at[j].shift) };
    }
  }
  return n_images;
}
