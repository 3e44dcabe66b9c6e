/* The remap plan on the CPU back end, against a float64 model that shares nothing with it. */
#include "common/remap.h"
#include "common/cpu/cpu.h"
#include "tests/core/formats.h"
#include "tests/maps/samples.h"

#include <math.h>

enum {
  SEED = 2,
  ROUNDS = 60,
  FILL = 0x80, /* in every channel of the border colour, which is grey */
};

typedef struct {
  HfImage image;
  uint8_t *bytes;
} Picture;

static void
picture_clear (Picture *self)
{
  g_free (self->bytes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Picture, picture_clear)

static Picture
noise (GRand *random, HfFormat format)
{
  gsize size = hf_image_size (&format, 4);
  uint8_t *bytes = g_malloc (size);
  for (gsize i = 0; i < size; i++)
    bytes[i] = g_rand_int (random);
  return (Picture) { hf_image_lay_out (&format, 4, bytes), bytes };
}

typedef HfPoint (*MapFunc) (double x, double y, const double *k);

static HfRemap *
plan (MapFunc func, const double *k, HfResampleParams resample, HfFormat in, HfFormat out)
{
  g_autofree HfPoint *points = g_new (HfPoint, out.width * out.height);
  for (int i = 0; i < out.width * out.height; i++) {
    int row = i / out.width;
    points[i] = func (i % out.width, row, k);
  }

  g_autoptr (GBytes) file = npy_from_points (&points->x, out.width, out.height);
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = file }, NULL);
  HfRemap *remap =
      hf_remap_new (&(HfRemapParams) { resample, map, .look.zoom = 1 }, &in, &out, NULL);
  g_assert_nonnull (remap);
  return remap;
}

static void
run (HfRemap *remap, const Picture *src, const Picture *dst)
{
  g_autoptr (HfBackend) backend = hf_cpu_backend_new (hf_cpu_best_level ());
  g_autoptr (HfPasses) passes = hf_passes_new (backend);
  hf_remap_add_passes (remap, passes, &src->image, &dst->image);
  g_assert_true (hf_passes_run (passes, NULL));
}

/* Linear along each axis, so that it has one right value between pixels too. */
static HfPoint
twisted (double x, double y, const double *k)
{
  return (HfPoint) { k[0] * x + k[1] * y + k[2] + k[6] * x * y, k[3] * x + k[4] * y + k[5] };
}

static double
kernel (HfResampleMethod method, double offset)
{
  double t = fabs (offset), turn = G_PI * t;
  switch (method) {
    case HF_RESAMPLE_NEAREST:
      return offset > -0.5 && offset <= 0.5;
    case HF_RESAMPLE_BILINEAR:
      return MAX (1 - t, 0);
    case HF_RESAMPLE_BICUBIC:
      return t < 1 ? (1.5 * t - 2.5) * t * t + 1 : t < 2 ? ((2.5 - 0.5 * t) * t - 4) * t + 2 : 0;
    default:
      return t == 0 ? 1 : t < 3 ? 3 * sin (turn) * sin (turn / 3) / (turn * turn) : 0;
  }
}

static double
model_resample (const HfPlane *src, int channel, HfPoint at, HfResampleParams params)
{
  double sum = 0, total = 0;
  for (int y = (int) floor (at.y) - 2; y <= floor (at.y) + 3; y++) {
    for (int x = (int) floor (at.x) - 2; x <= floor (at.x) + 3; x++) {
      int column = CLAMP (x, 0, src->width - 1), row = CLAMP (y, 0, src->height - 1);
      bool filled = params.border == HF_BORDER_CONSTANT && (column != x || row != y);
      double weight = kernel (params.method, x - at.x) * kernel (params.method, y - at.y);
      sum += weight * (filled ? FILL : hf_plane_at (src, column, row)[channel]);
      total += weight;
    }
  }
  return CLAMP (round (sum / total), 0, 255);
}

static void
assert_modelled (const HfImage *src, const HfImage *dst, const double *k, HfResampleParams params)
{
  static const int tolerances[] = { 0, 1, 2, 2 };

  for (int p = 0; p < dst->format.n_planes; p++) {
    const HfPlane *plane = &dst->planes[p];
    int step = p ? 2 : 1;
    double left = p && !dst->format.cosited_x ? 0.5 : 0,
           top = p && !dst->format.cosited_y ? 0.5 : 0;

    for (int y = 0; y < plane->height; y++) {
      for (int i = 0; i < plane->width * plane->channels; i++) {
        int x = i / plane->channels;
        HfPoint at = twisted (x * step + left, y * step + top, k);
        at = (HfPoint) { (at.x - left) / step, (at.y - top) / step };
        double expected = model_resample (&src->planes[p], i % plane->channels, at, params);
        g_assert_cmpfloat (fabs (hf_plane_at (plane, 0, y)[i] - expected), <=,
                           tolerances[params.method]);
      }
    }
  }
}

static HfFormat
draw_size (GRand *random, HfFormat format, int least)
{
  format.width = g_rand_int_range (random, least, 40);
  format.height = g_rand_int_range (random, least, 30);
  return format;
}

static const struct {
  const char *name;
} formats[] = { { "RGBA" }, { "ARGB" }, { "RGB" }, { "BGR" }, { "GRAY8" }, { "NV12" }, { "I420" } };

static void
test_model (gconstpointer row)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);

  for (int round = 0; round < ROUNDS; round++) {
    HfFormat format = hf_format_make (*(const char *const *) row, 1, 1);
    format.limited_range = false;
    format.cosited_x = g_rand_boolean (random);
    format.cosited_y = g_rand_boolean (random);
    g_auto (Picture) src = noise (random, draw_size (random, format, 1));
    g_auto (Picture) dst = noise (random, draw_size (random, format, 2));
    HfResampleParams params = {
      .method = round % 4,
      .border = g_rand_boolean (random) ? HF_BORDER_CONSTANT : HF_BORDER_REPLICATE,
      .border_color = 0x01010101u * FILL,
    };

    /* Nearest is exact only if no rounding moves a position, so its numbers are short. */
    static const double spreads[] = { 1.5, 1, 9, 1, 1.5, 9, 0.03 };
    double k[G_N_ELEMENTS (spreads)];
    for (gsize i = 0; i < G_N_ELEMENTS (k); i++) {
      k[i] = g_rand_double_range (random, -spreads[i] / 3, spreads[i]);
      k[i] = params.method == HF_RESAMPLE_NEAREST ? floor (k[i] * 64) / 64 : k[i];
    }

    /* The plan first runs with another method, of which nothing may remain. */
    HfResampleParams before = { .method = g_rand_int_range (random, 0, 4) };
    g_autoptr (HfRemap) remap = plan (twisted, k, before, src.image.format, dst.image.format);
    run (remap, &src, &dst);
    hf_remap_set_resample_params (remap, &params);
    run (remap, &src, &dst);
    assert_modelled (&src.image, &dst.image, k, params);
  }
}

static const HfResampleParams bilinear = { .method = HF_RESAMPLE_BILINEAR };

static void
test_identity (void)
{
  static const double same[7] = { 1, 0, 0, 0, 1 }, shifted[7] = { 1, 0, 0.01, 0, 1 };
  HfFormat format = hf_format_make ("RGB", 5, 3), smaller = hf_format_make ("RGB", 4, 3);
  g_autoptr (HfRemap) identity = plan (twisted, same, bilinear, format, format);
  g_autoptr (HfRemap) shift = plan (twisted, shifted, bilinear, format, format);
  g_autoptr (HfRemap) crop = plan (twisted, same, bilinear, format, smaller);

  g_assert_true (hf_remap_is_identity (identity));
  g_assert_false (hf_remap_is_identity (shift));
  g_assert_false (hf_remap_is_identity (crop));
}

/* Column 0 shows the left edge, and column 1 the right; column 2 shows nothing. */
static HfPoint
seamed (double x, double y, const double *k)
{
  return (HfPoint) { x == 2 ? NAN : x * 99, y };
}

static void
test_seam (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  HfFormat in = hf_format_make ("I420", 100, 2);
  in.cosited_x = false;
  HfFormat out = in;
  out.width = 3;
  g_auto (Picture) src = noise (random, in), dst = noise (random, out);
  g_autoptr (HfRemap) remap = plan (seamed, NULL, bilinear, in, out);

  run (remap, &src, &dst);
  g_assert_cmpint (dst.image.planes[1].data[0], ==, src.image.planes[1].data[0]);
  g_assert_cmpint (dst.image.planes[0].data[2], ==, 16);
  g_assert_cmpint (dst.image.planes[1].data[1], ==, 128);
  g_assert_false (hf_remap_point_to_input (remap, &(HfPoint) { 2, 0 }));
}

static void
test_geometry (void)
{
  static const double mirrored_half[7] = { -2, 0, 198, 0, 2 };
  g_autoptr (HfRemap) remap =
      plan (twisted, mirrored_half, bilinear, hf_format_make ("GRAY8", 200, 200),
            hf_format_make ("GRAY8", 100, 70));

  HfRect box = hf_remap_rect_to_output (remap, (HfRect) { 20, 50, 80, 140 });
  g_assert_cmpmem (&box, sizeof box, (&(HfRect) { 50, 25, 40, 45 }), sizeof box);
  g_assert_true (hf_rect_is_empty (hf_remap_rect_to_output (remap, (HfRect) { 0, 150, 9, 9 })));

  HfPoint point = { 10, 20 };
  g_assert_true (hf_remap_point_to_input (remap, &point));
  g_assert_true (point.x == 178 && point.y == 40);
  g_assert_false (hf_remap_point_to_input (remap, &(HfPoint) { 100, 0 }));

  point = (HfPoint) { 77.5, 40.5 };
  g_assert_true (hf_remap_point_to_output (remap, &point));
  g_assert_cmpfloat_with_epsilon (point.x, 60.25, 1e-6);
  g_assert_cmpfloat_with_epsilon (point.y, 20.25, 1e-6);
  g_assert_false (hf_remap_point_to_output (remap, &(HfPoint) { 50, 145 }));
  g_assert_false (hf_remap_point_to_output (remap, &(HfPoint) { NAN, 0 }));
}

static void
test_wrong_size (void)
{
  g_autoptr (GBytes) file = npy_from_points ((double[]) { 0, 0 }, 1, 1);
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = file }, NULL);
  g_autoptr (GError) error = NULL;
  HfFormat format = hf_format_make ("RGB", 5, 3);

  g_assert_null (
      hf_remap_new (&(HfRemapParams) { bilinear, map, .look.zoom = 1 }, &format, &format, &error));
  g_assert_true (g_pattern_match_simple ("*1x1*5x3*", error->message));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_CASES ("/matches-the-model", formats, test_model);
  g_test_add_func ("/only-an-identity-passes-through", test_identity);
  g_test_add_func ("/chroma-keeps-to-its-side-of-a-seam", test_seam);
  g_test_add_func ("/boxes-and-points-follow-the-map", test_geometry);
  g_test_add_func ("/output-must-have-the-maps-size", test_wrong_size);
  return g_test_run ();
}
