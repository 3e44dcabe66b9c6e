#include "gst/faces/align.h"

#include "common/error.h"

#include <math.h>

enum {
  N_LANDMARKS = 5,
  MAX_REACH = 1 << 20, /* pixels; beyond it float32 positions are too coarse */
};

/* Shares of the crop's side. */
static const HfPoint templates[][N_LANDMARKS] = {
  [HF_TEMPLATE_ARCFACE_112] = { { .34191607, .46157411 },
                                { .65653393, .45983393 },
                                { .500225, .64050536 },
                                { .37097589, .82469196 },
                                { .63151696, .82325089 } },
  [HF_TEMPLATE_ARCFACE_128] = { { .36167656, .40387734 },
                                { .63696719, .40235469 },
                                { .50019687, .56044219 },
                                { .38710391, .72160547 },
                                { .61507734, .72034453 } },
  [HF_TEMPLATE_FFHQ] = { { .37691676, .46864664 },
                         { .62285697, .46912813 },
                         { .50123859, .61331904 },
                         { .39308822, .725411 },
                         { .61150205, .72490465 } },
};

/* Multiplies by the complex number a + bi about `from`, which lands on `to`. */
static HfMatrix
similarity (double a, double b, HfPoint from, HfPoint to)
{
  return (HfMatrix) { { a, -b, to.x - a * from.x + b * from.y, b, a, to.y - b * from.x - a * from.y,
                        0, 0, 1 } };
}

static HfPoint
mean (const HfPoint points[N_LANDMARKS])
{
  HfPoint sum = { 0, 0 };
  for (int i = 0; i < N_LANDMARKS; i++) {
    sum.x += points[i].x;
    sum.y += points[i].y;
  }
  return (HfPoint) { sum.x / N_LANDMARKS, sum.y / N_LANDMARKS };
}

static HfMatrix
fit_least_squares (const HfPoint from[N_LANDMARKS], const HfPoint to[N_LANDMARKS])
{
  HfPoint from_mean = mean (from), to_mean = mean (to);
  double spread = 0, dot = 0, cross = 0;
  for (int i = 0; i < N_LANDMARKS; i++) {
    HfPoint p = { from[i].x - from_mean.x, from[i].y - from_mean.y };
    HfPoint q = { to[i].x - to_mean.x, to[i].y - to_mean.y };
    spread += p.x * p.x + p.y * p.y;
    dot += p.x * q.x + p.y * q.y;
    cross += p.x * q.y - p.y * q.x;
  }
  return similarity (dot / spread, cross / spread, from_mean, to_mean);
}

static gboolean
align_landmarks (const HfAlignment *self, const HfNumbers *numbers, HfMatrix *matrix,
                 GError **error)
{
  if (!hf_numbers_check (numbers, "landmarks' points", 2 * N_LANDMARKS,
                         "x and y of the eyes, the nose and the mouth's corners", error))
    return FALSE;

  HfPoint from[N_LANDMARKS], to[N_LANDMARKS];
  for (int i = 0; i < N_LANDMARKS; i++) {
    HfPoint share = templates[self->template][i];
    from[i] = (HfPoint) { numbers->values[2 * i], numbers->values[2 * i + 1] };
    to[i] = (HfPoint) { share.x * self->size, share.y * self->size };
  }
  *matrix = fit_least_squares (from, to);

  double side = self->size / hypot (matrix->m[0], matrix->m[1]);
  HfPoint center = mean (from);
  if (side >= 1 && side <= MAX_REACH && hypot (center.x, center.y) <= MAX_REACH)
    return TRUE;
  g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
               "its landmarks are degenerate: they must be distinct points, in pixels, and give a "
               "face from 1 to %d pixels wide",
               MAX_REACH);
  return FALSE;
}

static gboolean
align_box (const HfAlignment *self, HfRect box, HfMatrix *matrix, GError **error)
{
  int longer = MAX (box.width, box.height);
  if (hf_rect_is_empty (box)) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "its box is %dx%d, and has no area", box.width,
                 box.height);
    return FALSE;
  }
  if (longer > MAX_REACH) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "its box has a side over %d", MAX_REACH);
    return FALSE;
  }
  HfPoint center = { box.x + (box.width - 1) / 2.0, box.y + (box.height - 1) / 2.0 };
  double middle = (self->size - 1) / 2.0;
  *matrix = similarity (self->size / (longer * (1 + 2 * self->margin)), 0, center,
                        (HfPoint) { middle, middle });
  return TRUE;
}

gboolean
hf_align (const HfAlignment *self, const HfRegion *region, HfMatrix *matrix, GError **error)
{
  return region->has_landmarks ? align_landmarks (self, &region->landmarks, matrix, error)
                               : align_box (self, region->rect, matrix, error);
}
