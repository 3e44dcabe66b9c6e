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
mean (const HfPoint *points, int count)
{
  HfPoint sum = { 0, 0 };
  for (int i = 0; i < count; i++) {
    sum.x += points[i].x;
    sum.y += points[i].y;
  }
  return (HfPoint) { sum.x / count, sum.y / count };
}

static HfMatrix
fit_least_squares (const HfPoint *from, const HfPoint *to, int count)
{
  HfPoint from_mean = mean (from, count), to_mean = mean (to, count);
  double spread = 0, dot = 0, cross = 0;
  for (int i = 0; i < count; i++) {
    HfPoint p = { from[i].x - from_mean.x, from[i].y - from_mean.y };
    HfPoint q = { to[i].x - to_mean.x, to[i].y - to_mean.y };
    spread += p.x * p.x + p.y * p.y;
    dot += p.x * q.x + p.y * q.y;
    cross += p.x * q.y - p.y * q.x;
  }
  return similarity (dot / spread, cross / spread, from_mean, to_mean);
}

static gpointer
load_points (const GValue *values, GError **error)
{
  g_autoptr (GArray) points = hf_doubles_from_value (&values[1]);

  if (points->len == 0 ||
      !hf_doubles_check (points, "template-points", (int) MAX (points->len + 1, 4) / 2 * 2,
                         "x and y of two points or more, as shares of the size", error))
    return NULL;
  return g_steal_pointer (&points);
}

const HfFileLoaderFuncs hf_template_points_loader = { "template-points", load_points,
                                                      (GDestroyNotify) g_array_unref, NULL };

void
hf_alignment_install (GObjectClass *klass, HfField field, HfTemplate default_value)
{
  static const GEnumValue values[] = {
    { HF_TEMPLATE_NONE, "Go by the box alone", "none" },
    { HF_TEMPLATE_ARCFACE_112, "ArcFace, as recognisers take it", "arcface-112" },
    { HF_TEMPLATE_ARCFACE_128, "ArcFace with more room, as swappers take it", "arcface-128" },
    { HF_TEMPLATE_FFHQ, "FFHQ, as restorers take it", "ffhq" },
    { 0 },
  };
  GType type = default_value == HF_TEMPLATE_NONE ? hf_enum_type ("GstHfTemplate", values)
                                                 : hf_enum_type ("GstHfFaceTemplate", values + 1);

  hf_file_loader_install (
      klass, 1,
      hf_param_spec_numbers (
          "template-points", "Template points",
          "In place of the template: x and y of each landmark, as shares of the size"));
  hf_property_install (klass, field,
                       g_param_spec_enum ("template", "Template",
                                          "With landmarks: where they come to lie", type,
                                          default_value, HF_PARAM_MUTABLE));
}

gboolean
hf_align_landmarks (const HfAlignment *self, const HfRegion *region, HfMatrix *matrix,
                    GError **error)
{
  g_autoptr (GArray) landmarks = hf_region_get_landmarks (region);
  int count = self->points ? (int) self->points->len / 2 : N_LANDMARKS;

  if (!hf_doubles_check (landmarks, "landmarks' points", 2 * count,
                         self->points ? "one for each of template-points"
                                      : "x and y of the eyes, the nose and the mouth's corners",
                         error))
    return FALSE;

  const HfPoint *from = (const HfPoint *) landmarks->data,
                *shares =
                    self->points ? (const HfPoint *) self->points->data : templates[self->template];
  g_autofree HfPoint *to = g_new (HfPoint, count);
  for (int i = 0; i < count; i++)
    to[i] = (HfPoint) { shares[i].x * self->width, shares[i].y * self->height };
  *matrix = fit_least_squares (from, to, count);

  double side = self->width / hypot (matrix->m[0], matrix->m[1]);
  HfPoint center = mean (from, count);
  if (side >= 1 && side <= MAX_REACH && hypot (center.x, center.y) <= MAX_REACH)
    return TRUE;
  g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS,
               "its landmarks are degenerate: they must be distinct points, in pixels, and give a "
               "face from 1 to %d pixels wide",
               MAX_REACH);
  return FALSE;
}

gboolean
hf_align_check_box (HfRect box, GError **error)
{
  if (hf_rect_is_empty (box)) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "its box is %dx%d, and has no area", box.width,
                 box.height);
    return FALSE;
  }
  if (MAX (box.width, box.height) > MAX_REACH) {
    g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "its box has a side over %d", MAX_REACH);
    return FALSE;
  }
  return TRUE;
}

gboolean
hf_align_box (int size, double margin, HfRect box, HfMatrix *matrix, GError **error)
{
  if (!hf_align_check_box (box, error))
    return FALSE;
  HfPoint center = { box.x + (box.width - 1) / 2.0, box.y + (box.height - 1) / 2.0 };
  double middle = (size - 1) / 2.0;
  *matrix = similarity (size / (MAX (box.width, box.height) * (1 + 2 * margin)), 0, center,
                        (HfPoint) { middle, middle });
  return TRUE;
}
