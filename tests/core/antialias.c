/* Antialiased warps, remaps, crops and layers, against a float64 model that averages many points of
 * each output pixel. The parity tests extend this to the other back ends. */
#include "common/composite.h"
#include "common/cpu/cpu.h"
#include "common/cut.h"
#include "common/remap.h"
#include "common/warp.h"
#include "tests/core/formats.h"
#include "tests/core/npy.h"

#include <math.h>

enum {
  IN = 1024,
  OUT = 96,
  SUPERSAMPLES = 24, /* along each side of a pixel */
};

/* A grey level for each pixel of the input. */
typedef double (*Scene) (int x, int y);
/* The matrix leads from `dst` to `src`. */
typedef void (*Way) (HfPasses *passes, const HfImage *src, const HfImage *dst, HfMatrix matrix,
                     bool antialias);

/* Its rings reach two pixels a period at the edges. */
static double
zone_plate (int x, int y)
{
  return 128 + 120 * cos (G_PI * (pow (x - IN / 2.0, 2) + pow (y - IN / 2.0, 2)) / IN);
}

static double
chequers (int x, int y)
{
  return (x / 3 + y / 3) % 2 ? 240 : 16;
}

static double
rows (int x, int y)
{
  return y % 2 ? 240 : 16;
}

static void
run (HfPasses *passes)
{
  g_autoptr (GError) error = NULL;
  hf_passes_run (passes, &error);
  g_assert_no_error (error);
}

static void
by_warp (HfPasses *passes, const HfImage *src, const HfImage *dst, HfMatrix matrix, bool antialias)
{
  HfWarpParams params = { { HF_RESAMPLE_BILINEAR, .antialias = antialias }, matrix, .zoom = 1 };
  g_autoptr (HfWarp) plan = hf_warp_new (&params, &src->format, &dst->format, NULL);
  hf_warp_add_passes (plan, passes, src, dst);
  run (passes);
}

static void
by_remap (HfPasses *passes, const HfImage *src, const HfImage *dst, HfMatrix matrix, bool antialias)
{
  float *next;
  g_autoptr (GBytes) file = npy_map_new (OUT, OUT, &next);
  for (int y = 0; y < OUT; y++) {
    for (int x = 0; x < OUT; x++) {
      HfPoint point = hf_matrix_apply (matrix, (HfPoint) { x, y });
      *next++ = (float) point.x;
      *next++ = (float) point.y;
    }
  }
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = file }, NULL);
  HfRemapParams params = { { HF_RESAMPLE_BILINEAR, .antialias = antialias }, map, .look.zoom = 1 };
  g_autoptr (HfRemap) plan = hf_remap_new (&params, &src->format, &dst->format, NULL);
  hf_remap_add_passes (plan, passes, src, dst);
  run (passes);
}

static void
by_cut (HfPasses *passes, const HfImage *src, const HfImage *dst, HfMatrix matrix, bool antialias)
{
  HfCrop crop = { *dst, .antialias = antialias };
  HfCut plan = { 0 };
  hf_matrix_invert (matrix, &crop.matrix);
  hf_cut_add_passes (&plan, passes, src, &crop, 1);
  run (passes);
  hf_cut_clear (&plan);
}

static void
by_layer (HfPasses *passes, const HfImage *src, const HfImage *dst, HfMatrix matrix, bool antialias)
{
  g_autoptr (HfComposite) plan = hf_composite_new ();
  hf_composite_add_passes (
      plan, passes, dst, &(HfLayer) { *src, .matrix = matrix, .alpha = 1, .antialias = antialias },
      1);
  run (passes);
}

static uint8_t *
draw (Scene scene)
{
  uint8_t *pixels = g_malloc (IN * IN);
  for (int i = 0; i < IN * IN; i++)
    pixels[i] = (uint8_t) lround (scene (i % IN, i / IN));
  return pixels;
}

static uint8_t *
render (Way way, uint8_t *source, HfMatrix matrix, bool antialias)
{
  HfFormat in = hf_format_make ("GRAY8", IN, IN), out = hf_format_make ("GRAY8", OUT, OUT);
  g_autoptr (HfBackend) backend = hf_cpu_backend_new (hf_cpu_best_level ());
  g_autoptr (HfPasses) passes = hf_passes_new (backend);
  uint8_t *result = g_malloc0 (OUT * OUT);
  HfImage src = hf_image_lay_out (&in, 1, source), dst = hf_image_lay_out (&out, 1, result);

  way (passes, &src, &dst, matrix, antialias);
  return result;
}

/* Between the centres of the two pictures. */
static HfMatrix
view (double shrink_x, double shrink_y, double degrees, double tilt)
{
  double c = cos (degrees * G_PI / 180), s = sin (degrees * G_PI / 180);
  HfMatrix turn = { { c * shrink_x, -s * shrink_y, 0, s * shrink_x, c * shrink_y, 0, 0, tilt / OUT,
                      1 } };
  return hf_matrix_chain (
      hf_matrix_chain (hf_matrix_scale_shift (1, 1, -OUT / 2., -OUT / 2.), turn),
      hf_matrix_scale_shift (1, 1, IN / 2., IN / 2.));
}

/* The mean of the input's pixels, as squares, over one of the output's. */
static double
supersample (const uint8_t *source, HfMatrix matrix, int x, int y)
{
  const double *m = matrix.m;
  double sum = 0;

  for (int j = 0; j < SUPERSAMPLES; j++) {
    for (int i = 0; i < SUPERSAMPLES; i++) {
      double u = x - 0.5 + (i + 0.5) / SUPERSAMPLES, v = y - 0.5 + (j + 0.5) / SUPERSAMPLES;
      double w = m[6] * u + m[7] * v + m[8];
      sum += source[lround ((m[3] * u + m[4] * v + m[5]) / w) * IN +
                    lround ((m[0] * u + m[1] * v + m[2]) / w)];
    }
  }
  return sum / (SUPERSAMPLES * SUPERSAMPLES);
}

static double
rms_error (const uint8_t *result, const uint8_t *source, HfMatrix matrix)
{
  double sum = 0;
  for (int i = 0; i < OUT * OUT; i++)
    sum += pow (result[i] - supersample (source, matrix, i % OUT, i / OUT), 2);
  return sqrt (sum / (OUT * OUT));
}

/* Moiré is as strong as the scene's own contrast. A sixth of it is left as the difference between
 * two filters' shapes. */
static void
follows_the_model (gconstpointer data)
{
  static const struct {
    Scene scene;
    double shrink_x, shrink_y, degrees, tilt;
  } cases[] = {
    { zone_plate, 6, 6, 0, 0 },   { zone_plate, 5, 5, 30, 0 }, { zone_plate, 8, 3, 20, 0 },
    { zone_plate, 4, 4, 0, 0.6 }, { chequers, 7, 7, 10, 0 },   { chequers, 5, 5, 5, 0.7 },
  };
  Way way = (Way) data;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    if (way == by_cut && cases[i].tilt > 0)
      continue;
    HfMatrix matrix = view (cases[i].shrink_x, cases[i].shrink_y, cases[i].degrees, cases[i].tilt);
    g_autofree uint8_t *source = draw (cases[i].scene);
    g_autofree uint8_t *plain = render (way, source, matrix, false),
                       *smooth = render (way, source, matrix, true);
    double before = rms_error (plain, source, matrix), after = rms_error (smooth, source, matrix);
    g_test_message ("case %zu: from %.1f to %.1f levels", i, before, after);
    g_assert_cmpfloat (after, <, before / 6);
  }
}

static void
changes_nothing_that_does_not_shrink (gconstpointer way)
{
  const HfMatrix matrices[] = { view (1, 1, 33, 0), view (0.4, 0.9, 10, 0),
                                view (0.5, 0.5, 0, way == by_cut ? 0 : 0.3) };
  g_autofree uint8_t *source = draw (chequers);

  for (gsize i = 0; i < G_N_ELEMENTS (matrices); i++) {
    g_autofree uint8_t *plain = render ((Way) way, source, matrices[i], false),
                       *smooth = render ((Way) way, source, matrices[i], true);
    g_assert_cmpmem (smooth, OUT * OUT, plain, OUT * OUT);
  }
}

static void
keeps_the_other_direction_sharp (gconstpointer way)
{
  g_autofree uint8_t *source = draw (rows),
                     *result = render ((Way) way, source, view (9, 1, 0, 0), true);

  for (int i = 0; i < OUT * OUT; i++)
    g_assert_cmpint (result[i], ==, rows (0, i / OUT));
}

/* Chequers fade as they shrink, and the number of samples goes up at each whole ratio. */
static void
fades_without_steps (gconstpointer way)
{
  g_autofree uint8_t *source = draw (chequers);
  double last = NAN;

  for (int percent = 100; percent <= 420; percent += 4) {
    g_autofree uint8_t *result =
        render ((Way) way, source, view (percent / 100., percent / 100., 17, 0), true);
    double sum = 0;
    for (int i = 0; i < OUT * OUT; i++)
      sum += pow (result[i] - 128, 2);
    double contrast = sqrt (sum / (OUT * OUT));
    g_assert_false (fabs (contrast - last) > 3);
    last = contrast;
  }
}

int
main (int argc, char **argv)
{
  static const struct {
    const char *name;
    Way way;
  } ways[] = {
    { "warp", by_warp }, { "remap", by_remap }, { "cut", by_cut }, { "layer", by_layer }
  };
  static const struct {
    const char *name;
    GTestDataFunc test;
  } tests[] = {
    { "follows-the-model", follows_the_model },
    { "changes-nothing-that-does-not-shrink", changes_nothing_that_does_not_shrink },
    { "keeps-the-other-direction-sharp", keeps_the_other_direction_sharp },
    { "fades-without-steps", fades_without_steps },
  };

  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();
  for (gsize i = 0; i < G_N_ELEMENTS (ways); i++) {
    for (gsize j = 0; j < G_N_ELEMENTS (tests); j++) {
      g_autofree char *path = g_strdup_printf ("/%s/%s", ways[i].name, tests[j].name);
      g_test_add_data_func (path, (gconstpointer) ways[i].way, tests[j].test);
    }
  }
  return g_test_run ();
}
