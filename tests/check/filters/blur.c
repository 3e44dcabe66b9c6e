#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

#include <gst/controller/controller.h>

#define IMPULSE { "GRAY8", 7, 1 }, BYTES (0, 0, 0, 255, 0, 0, 0)
/* With so large a sigma, the three taps are equal. */
#define BOX "blur sigma=250 radius=1 "
#define CORNER { "GRAY8", 3, 3 }, BYTES (90, 0, 0, 0, 0, 0, 0, 0, 0)

static const PictureCase pictures[] = {
  { "an impulse becomes the Gaussian", "blur sigma=1", IMPULSE, BYTES (1, 14, 62, 102, 62, 14, 1),
    1 },
  { "the default sigma is 1.2", "blur", IMPULSE, BYTES (4, 21, 60, 85, 60, 21, 4), 1 },
  { "radius cuts and renormalises", "blur sigma=1 radius=1", IMPULSE,
    BYTES (0, 0, 70, 115, 70, 0, 0), 1 },
  { "replicate is the default border", BOX, CORNER, BYTES (40, 20, 0, 20, 10, 0, 0, 0, 0), 0 },
  { "reflect does not repeat the edge", BOX "border=reflect", CORNER,
    BYTES (10, 10, 0, 10, 10, 0, 0, 0, 0), 0 },
  { "wrap reads the far edges", BOX "border=wrap", CORNER,
    BYTES (10, 10, 10, 10, 10, 10, 10, 10, 10), 0 },
  { "wrap-x wraps across only", BOX "border=wrap-x", CORNER,
    BYTES (20, 20, 20, 10, 10, 10, 0, 0, 0), 0 },
  { "constant reads border-color", BOX "border=constant border-color=0xff090909", CORNER,
    BYTES (15, 13, 5, 13, 10, 3, 5, 3, 5), 0 },
  { "pixelate takes the means of blocks",
    "blur style=pixelate sigma=1.1",
    { "GRAY8", 7, 1 },
    BYTES (0, 30, 60, 10, 10, 40, 99),
    BYTES (30, 30, 30, 20, 20, 20, 99),
    0 },
  { "weighted alpha leaves no dark fringe",
    BOX "alpha-mode=weighted",
    { "RGBA", 2, 1 },
    BYTES (255, 255, 255, 255, 0, 0, 0, 0),
    BYTES (255, 255, 255, 170, 255, 255, 255, 85),
    0 },
};

GST_START_TEST (test_pictures)
{
  check_picture (HF_TEST_TWIN, &pictures[HF_TEST_CASE]);
}
GST_END_TEST;

static const FlatCase flats[] = {
  { "the largest sigma", "blur sigma=250", { "GRAY8", 64, 64 }, { 77 }, { 77 }, 0 },
  { "the largest radius", "blur sigma=30 radius=64", { "GRAY8", 9, 70 }, { 77 }, { 77 }, 0 },
  { "one pixel", "blur sigma=9 border=reflect", { "I420", 1, 1 }, { 7, 8, 9 }, { 7, 8, 9 }, 0 },
  { "fill follows the byte order",
    "blur style=fill border-color=0x80102030",
    { "BGRA", 5, 3 },
    { 0 },
    { 0x10, 0x20, 0x30, 0x80 },
    0 },
  { "fill follows the frame's matrix and range",
    "blur style=fill sigma=0 border-color=0xffff0000",
    { "NV12,colorimetry=bt709", 5, 3 },
    { 0 },
    { 63, 102, 240 },
    0 },
};

GST_START_TEST (test_flats)
{
  check_flat (HF_TEST_TWIN, &flats[HF_TEST_CASE]);
}
GST_END_TEST;

static const PassCase passes[] = {
  { "sigma 0", "blur sigma=0", TRUE },
  { "inside no regions", "blur regions=inside", TRUE },
  { "outside no regions", "blur regions=outside", FALSE },
  { "the defaults", "blur", FALSE },
};

GST_START_TEST (test_passthrough)
{
  check_pass (HF_TEST_TWIN, &passes[HF_TEST_CASE]);
}
GST_END_TEST;

enum {
  WIDTH = 80,
  HEIGHT = 60
};

static const GstVideoRectangle face = { 10, 6, 40, 30 }, plate = { 30, 24, 20, 34 };

/* The frame always has `face` and `plate`, whose sigmas are 3 and 2 by default. */
static const struct {
  const char *name, *settings;
  /* What each part must be, as the settings of a blur of the whole frame. */
  const char *face, *plate, *overlap, *rest;
} regions[] = {
  { "all ignores regions", "sigma=5", "sigma=5", "sigma=5", "sigma=5", "sigma=5" },
  { "sigma follows a region's size, and the larger wins", "regions=inside", "sigma=3", "sigma=2",
    "sigma=3", "sigma=0" },
  { "region-sigma 0 uses sigma", "regions=inside region-sigma=0 sigma=5", "sigma=5", "sigma=5",
    "sigma=5", "sigma=0" },
  { "wide blurs read the frame around the region", "regions=inside region-sigma=0.5", "sigma=15",
    "sigma=10", "sigma=15", "sigma=0" },
  { "roi-type chooses regions", "regions=inside roi-type=plate", "sigma=0", "sigma=2", "sigma=2",
    "sigma=0" },
  { "an empty roi-type is any", "regions=inside roi-type=\"\"", "sigma=3", "sigma=2", "sigma=3",
    "sigma=0" },
  { "outside keeps the regions", "regions=outside sigma=5", "sigma=0", "sigma=0", "sigma=0",
    "sigma=5" },
  { "outside keeps only the chosen type", "regions=outside sigma=5 roi-type=face", "sigma=0",
    "sigma=5", "sigma=0", "sigma=5" },
  { "fill covers regions", "regions=inside style=fill", "style=fill", "style=fill", "style=fill",
    "sigma=0" },
};

static void
assert_blurred_as (GstSample *out, GstSample *in, GstVideoRectangle area, const char *settings,
                   const char *what)
{
  g_autoptr (GstSample) expected = hf_test_process (HF_TEST_CPU, in, "@blur %s", settings);
  assert_areas_equal (out, expected, area, what);
}

static void
check_regions (HfTestTwin twin, int index, const char *format)
{
  static const GstVideoRectangle rest[] = {
    { 0, 0, WIDTH, 6 }, { 0, 0, 10, HEIGHT }, { 50, 0, 30, HEIGHT },
    { 0, 36, 30, 24 },  { 0, 58, WIDTH, 2 },
  };
  const char *name = regions[index].name;
  g_autoptr (GRand) rand = hf_test_rand_new (index);
  g_autoptr (GstSample) in = hf_test_frame_new_random (rand, format, WIDTH, HEIGHT);
  add_region (in, "face", face);
  add_region (in, "plate", plate);
  g_autoptr (GstSample) out = hf_test_process (twin, in, "@blur %s", regions[index].settings);

  assert_blurred_as (out, in, (GstVideoRectangle) { 10, 6, 40, 18 }, regions[index].face, name);
  assert_blurred_as (out, in, (GstVideoRectangle) { 30, 36, 20, 22 }, regions[index].plate, name);
  assert_blurred_as (out, in, (GstVideoRectangle) { 30, 24, 20, 12 }, regions[index].overlap, name);
  g_autoptr (GstSample) around = hf_test_process (HF_TEST_CPU, in, "@blur %s", regions[index].rest);
  for (gsize i = 0; i < G_N_ELEMENTS (rest); i++)
    assert_areas_equal (out, around, rest[i], name);
  fail_unless_equals_int (gst_buffer_get_n_meta (gst_sample_get_buffer (out),
                                                 GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE),
                          2);
}

GST_START_TEST (test_regions)
{
  check_regions (HF_TEST_TWIN, HF_TEST_CASE, "RGB");
  check_regions (HF_TEST_TWIN, HF_TEST_CASE, "NV12");
}
GST_END_TEST;

GST_START_TEST (test_blocks_start_at_the_corner_of_their_region)
{
  static const guint8 row[] = { 0, 10, 20, 30, 40, 50, 60, 70 };
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 8, 1, row, sizeof (row));
  add_region (in, "face", (GstVideoRectangle) { 1, 0, 5, 1 });
  g_autoptr (GstSample) out = hf_test_process (
      HF_TEST_TWIN, in, "@blur regions=inside style=pixelate region-sigma=0 sigma=1");
  hf_test_assert_bytes (out, (guint8[]) { 0, 15, 15, 35, 35, 50, 60, 70 }, 8, 0, "blocks");
}
GST_END_TEST;

/* What is left of 4x4 chequers that fill a region: the difference between two in its middle. */
static int
contrast_left (HfTestTwin twin, int side)
{
  g_autofree guint8 *pixels = g_malloc (side * side);
  int chequer = side / 4;
  for (int i = 0; i < side * side; i++)
    pixels[i] = (i % side / chequer + i / side / chequer) % 2 ? 255 : 0;

  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", side, side, pixels, side * side);
  add_region (in, "face", (GstVideoRectangle) { 0, 0, side, side });
  g_autoptr (GstSample) out = hf_test_process (twin, in, "@blur regions=inside");
  int middle = chequer * 3 / 2;
  return hf_test_frame_at (out, 0, middle + chequer, middle) -
         hf_test_frame_at (out, 0, middle, middle);
}

GST_START_TEST (test_large_faces_are_blurred_as_much_as_small_ones)
{
  int small = contrast_left (HF_TEST_TWIN, 40), large = contrast_left (HF_TEST_TWIN, 400);
  fail_unless (small < 100 && ABS (large - small) <= 5, "contrasts of %d and %d", small, large);
}
GST_END_TEST;

GST_START_TEST (test_regions_are_cut_at_the_edges)
{
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 4, 2, (guint8[]) { 9 }, 1);
  add_region (in, "face", (GstVideoRectangle) { -5, -5, 6, 6 });
  add_region (in, "face", (GstVideoRectangle) { 2, 1, G_MAXINT, G_MAXINT });
  add_region (in, "face", (GstVideoRectangle) { G_MAXINT, 0, G_MAXINT, 2 });
  add_region (in, "face", (GstVideoRectangle) { G_MININT, G_MININT, 9, 9 });

  g_autoptr (GstSample) filled =
      hf_test_process (HF_TEST_TWIN, in, "@blur regions=inside style=fill");
  hf_test_assert_bytes (filled, (guint8[]) { 0, 9, 9, 9, 9, 9, 0, 0 }, 8, 0, "filled");
  g_autoptr (GstSample) blurred = hf_test_process (HF_TEST_TWIN, in, "@blur regions=inside");
  hf_test_assert_frames_equal (blurred, in, "blurred");
}
GST_END_TEST;

GST_START_TEST (test_an_empty_region_is_skipped_with_one_warning)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@blur regions=inside style=fill");
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 3, 1, (guint8[]) { 9 }, 1);
  add_region (in, "face", (GstVideoRectangle) { 0, 0, 0, 1 })->id = 7;
  add_region (in, "face", (GstVideoRectangle) { 2, 0, 1, 1 });

  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    hf_test_assert_bytes (out, (guint8[]) { 9, 9, 0 }, 3, 0, "the other region");
  }
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "region 7 at (0, 0): its size is 0x1"),
                          1);
}
GST_END_TEST;

GST_START_TEST (test_a_controller_sets_sigma_for_each_frame)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@blur name=it");
  GstObject *blur = GST_OBJECT (hf_test_pipe_get (pipe, "it"));
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), 4 * GST_SECOND, 4);
  gst_object_add_control_binding (blur,
                                  gst_direct_control_binding_new_absolute (blur, "sigma", source));

  g_autoptr (GRand) rand = hf_test_rand_new (0);
  for (int second = 0; second < 4; second++) {
    g_autoptr (GstSample) in = hf_test_frame_new_random (rand, "RGBA", 20, 10);
    GST_BUFFER_PTS (hf_test_frame_buffer (in)) = second * GST_SECOND;
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    g_autoptr (GstSample) expected = hf_test_process (HF_TEST_CPU, in, "@blur sigma=%d", second);
    hf_test_assert_frames_equal (out, expected, "controlled");
  }
}
GST_END_TEST;

static Suite *
blur_suite (void)
{
  Suite *suite = suite_create ("blur");
  TCase *tcase = hf_test_case_new (suite, "blur");
  hf_test_add_twins (tcase, test_pictures, G_N_ELEMENTS (pictures));
  hf_test_add_twins (tcase, test_flats, G_N_ELEMENTS (flats));
  hf_test_add_twins (tcase, test_passthrough, G_N_ELEMENTS (passes));
  hf_test_add_twins (tcase, test_regions, G_N_ELEMENTS (regions));
  hf_test_add_twins (tcase, test_blocks_start_at_the_corner_of_their_region, 1);
  hf_test_add_twins (tcase, test_large_faces_are_blurred_as_much_as_small_ones, 1);
  hf_test_add_twins (tcase, test_regions_are_cut_at_the_edges, 1);
  hf_test_add_twins (tcase, test_an_empty_region_is_skipped_with_one_warning, 1);
  hf_test_add_twins (tcase, test_a_controller_sets_sigma_for_each_frame, 1);
  return suite;
}

GST_CHECK_MAIN (blur)
