/* Each operation keeps the promises of the float64 model. The parity tests extend that to the other
 * back ends. The model is slow, so it is asked about some samples of each plane, with edges and
 * corners likelier than the rest. */
#include "tests/core/dice.h"
#include "tests/core/model/model.h"
#include "tests/core/target.h"

enum {
  CASES = 200,
  SITES_PER_PLANE = 120,
};

typedef struct {
  const Operation *operation;
  Promise (*model) (const Case *self, Site site);
  bool in_place; /* it writes its first picture; other operations write all the others */
} Subject;

typedef struct {
  const Subject *subject;
  Target target;
  int *n_promises;
} Check;

static int
draw_coordinate (GRand *dice, int size)
{
  int from_edge = roll (dice, 0, one_in (dice, 3) ? MIN (size - 1, 2) : size - 1);
  return one_in (dice, 2) ? from_edge : size - 1 - from_edge;
}

static char *
check_site (const Check *check, const Case *test_case, const HfImage *result, Site site)
{
  Promise promise = check->subject->model (test_case, site);
  Promise actual = read_sample (result, site.plane, site.x, site.y);
  const HfFormat *format = &result->format;
  /* Bounds count in levels of at most 10 bits. */
  double bound = ldexp (promise.levels, MAX (format->components[0].depth - 10, 0));

  for (int c = 0; c < count_channels (format, site.plane); c++) {
    bool is_alpha = c == alpha_channel (format, site.plane);
    double shows = is_alpha ? 1 : promise.opacity;
    /* Two bits of alpha read as four levels of ten. */
    double half_step = is_alpha && format->packing == HF_PACKING_10_10_10_2 ? 1023 / 6.0 : 0.5;
    /* A value that is a tie rounds either way. */
    double error = ceil (fabs (actual.value[c] - promise.value[c]) - half_step - 1e-6);
    *check->n_promises += !isnan (error);
    if (error * shows > bound)
      return g_strdup_printf ("in picture %d, the sample at x %d, y %d, channel %d of plane %d is "
                              "%g, not within %g of %.3f (opacity %.3f)",
                              site.picture, site.x, site.y, c, site.plane, actual.value[c], bound,
                              promise.value[c], shows);
  }
  return NULL;
}

static char *
check_picture (const Check *check, const Case *test_case, const Picture *result, int index)
{
  char *fault = NULL;
  const HfFormat *format = &result->image.format;
  for (int p = 0; p < count_planes (format); p++) {
    HfRect all = samples_touched (format, p, (HfRect) { 0, 0, format->width, format->height });
    int n_samples = all.width * all.height;
    for (int i = 0; i < MIN (n_samples, SITES_PER_PLANE) && !fault; i++) {
      Site site = { index, p, i % all.width, i / all.width };
      if (n_samples > SITES_PER_PLANE) {
        site.x = draw_coordinate (test_case->dice, all.width);
        site.y = draw_coordinate (test_case->dice, all.height);
      }
      fault = check_site (check, test_case, &result->image, site);
    }
  }
  return fault;
}

static char *
find_broken_promise (const Case *test_case, gconstpointer user_data)
{
  const Check *check = user_data;
  g_autoptr (GPtrArray) results = target_run (&check->target, test_case);
  char *fault = NULL;

  for (int i = 0; i < (int) results->len && !fault; i++) {
    bool is_written = (i == 0) == check->subject->in_place;
    fault = picture_compare (results->pdata[i], case_picture (test_case, i), is_written);
    if (is_written && !fault)
      fault = check_picture (check, test_case, results->pdata[i], i);
  }
  return fault;
}

static void
keeps_promises (gconstpointer data)
{
  const Subject *subject = data;
  int n_promises = 0;
  Check check = { subject, target_for_cpu (hf_cpu_best_level (), 0), &n_promises };
  case_check_all (subject->operation, CASES, 0, find_broken_promise, &check);
  if (case_rounds () > 1)
    case_check_all (subject->operation, 1, CASE_LARGE, find_broken_promise, &check);
  g_assert_cmpint (n_promises, >, 0);
  hf_backend_free (check.target.backend);
}

int
main (int argc, char **argv)
{
  static const Subject subjects[] = {
    { &scale_operation, model_scale, false },
    { &convert_operation, model_scale, false },
    { &framing_operation, model_scale, false },
    { &light_operation, model_scale, false },
    { &weighted_operation, model_scale, false },
    { &lopsided_operation, model_scale, false },
    { &blur_operation, model_blur, false },
    { &blur_inside_operation, model_blur_inside, true },
    { &warp_operation, model_warp, false },
    { &remap_operation, model_remap, false },
    { &composite_operation, model_composite, true },
    { &cut_operation, model_cut, false },
  };

  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (gsize i = 0; i < G_N_ELEMENTS (subjects); i++) {
    g_autofree char *path = g_strconcat ("/accuracy/", subjects[i].operation->name, NULL);
    g_test_add_data_func (path, &subjects[i], keeps_promises);
  }
  return g_test_run ();
}
