#include "tests/check/filters/cases.h"

#define TO " ! video/x-raw,"
#define RAMP { "GRAY8", 4, 1 }, BYTES (0, 100, 200, 240)
#define STEP { "GRAY8", 4, 1 }, BYTES (50, 50, 200, 200)
#define TO_WIDTH(width) TO "height=1,width=" #width

static const PictureCase pictures[] = {
  { "pixel centres lie half a pixel in", "scale" TO_WIDTH (8), RAMP,
    BYTES (0, 25, 75, 125, 175, 210, 230, 240), 0 },
  { "without antialias there are two taps", "scale antialias=false" TO_WIDTH (2), RAMP,
    BYTES (50, 220), 0 },
  { "antialias widens the filter", "scale" TO_WIDTH (2), RAMP, BYTES (63, 208), 0 },
  { "renormalize drops outside taps", "scale border=renormalize" TO_WIDTH (2), RAMP,
    BYTES (71, 203), 0 },
  { "a constant border is read at the edges",
    "scale border=constant border-color=0xffc8c8c8" TO_WIDTH (8), RAMP,
    BYTES (50, 25, 75, 125, 175, 210, 230, 230), 0 },
  { "a wrapped border reads the other edge", "scale border=wrap" TO_WIDTH (8), RAMP,
    BYTES (60, 25, 75, 125, 175, 210, 230, 180), 0 },
  { "align-corners keeps the corner pixels", "scale coordinates=align-corners" TO_WIDTH (7), RAMP,
    BYTES (0, 50, 100, 150, 200, 220, 240), 0 },
  { "asymmetric keeps the first pixel", "scale coordinates=asymmetric" TO_WIDTH (8), RAMP,
    BYTES (0, 50, 100, 150, 200, 220, 240, 240), 0 },
  { "nearest takes the pixel under the centre", "scale method=nearest-neighbour" TO_WIDTH (3), RAMP,
    BYTES (0, 200, 240), 0 },
  { "asymmetric nearest rounds down", "scale method=nearest coordinates=asymmetric" TO_WIDTH (3),
    RAMP, BYTES (0, 100, 200), 0 },
  { "area covers parts of pixels", "scale method=area" TO_WIDTH (3), RAMP, BYTES (25, 150, 230),
    0 },
  { "area works at any ratio",
    "scale method=area" TO_WIDTH (1),
    { "GRAY8", 4, 4 },
    BYTES (0, 16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 176, 192, 208, 224, 240),
    BYTES (120),
    0 },
  { "bicubic is Catmull-Rom", "scale method=catrom coordinates=align-corners" TO_WIDTH (7), STEP,
    BYTES (50, 41, 50, 125, 200, 209, 200), 0 },
  { "cubic-a sharpens bicubic",
    "scale method=bicubic cubic-a=-0.75 coordinates=align-corners" TO_WIDTH (7), STEP,
    BYTES (50, 36, 50, 125, 200, 214, 200), 0 },
  { "mitchell softens", "scale method=mitchell coordinates=align-corners" TO_WIDTH (7), STEP,
    BYTES (50, 45, 58, 125, 192, 205, 200), 0 },
  { "lanczos has three lobes", "scale method=lanczos coordinates=align-corners" TO_WIDTH (7), STEP,
    BYTES (50, 33, 50, 125, 200, 217, 200), 0 },
  { "weighted alpha leaves no dark fringe",
    "scale alpha-mode=weighted" TO_WIDTH (1),
    { "RGBA", 2, 1 },
    BYTES (255, 255, 255, 255, 0, 0, 0, 0),
    BYTES (255, 255, 255, 128),
    0 },
  { "independent alpha is one more channel",
    "scale" TO_WIDTH (1),
    { "RGBA", 2, 1 },
    BYTES (255, 255, 255, 255, 0, 0, 0, 0),
    BYTES (128, 128, 128, 128),
    0 },
  { "byte orders convert exactly",
    "scale" TO "format=ABGR",
    { "RGB", 2, 1 },
    BYTES (1, 2, 3, 250, 251, 252),
    BYTES (255, 3, 2, 1, 255, 252, 251, 250),
    0 },
  { "NV12 and I420 convert exactly",
    "scale" TO "format=I420",
    { "NV12", 3, 1 },
    BYTES (1, 2, 3, 10, 20, 30, 40),
    BYTES (1, 2, 3, 10, 30, 20, 40),
    0 },
  { "chroma moves to the siting that is asked for",
    "scale" TO "chroma-site=jpeg",
    { "I420,chroma-site=mpeg2", 4, 1 },
    BYTES (9, 9, 9, 9, 100, 200, 40, 0),
    BYTES (9, 9, 9, 9, 125, 200, 30, 0),
    0 },
  { "a spare pixel of border goes to the right",
    "scale border-color=0xffffffff" TO "width=5,height=1,pixel-aspect-ratio=1/1",
    { "GRAY8", 2, 1 },
    BYTES (10, 20),
    BYTES (255, 10, 20, 255, 255),
    0 },
  { "without borders the picture is stretched",
    "scale add-borders=false" TO "width=4,height=1,pixel-aspect-ratio=1/1",
    { "GRAY8", 2, 1 },
    BYTES (0, 100),
    BYTES (0, 25, 75, 100),
    0 },
  { "pixels of unknown shape are square",
    "scale" TO "width=4,height=2,pixel-aspect-ratio=1/1",
    { "GRAY8,pixel-aspect-ratio=0/1", 2, 1 },
    BYTES (0, 100),
    BYTES (0, 25, 75, 100, 0, 25, 75, 100),
    0 },
  { "wide pixels need no border",
    "scale" TO "width=4,height=1,pixel-aspect-ratio=1/1",
    { "GRAY8,pixel-aspect-ratio=2/1", 2, 1 },
    BYTES (0, 100),
    BYTES (0, 25, 75, 100),
    0 },
};

GST_START_TEST (test_pictures)
{
  check_picture (HF_TEST_TWIN, &pictures[HF_TEST_CASE]);
}
GST_END_TEST;

#define YUV(colors) { "NV12,colorimetry=" colors, 6, 4 }
#define TO_RGB "scale" TO "format=RGB"

static const FlatCase colors[] = {
  { "BT.709 red", TO_RGB, YUV ("bt709"), { 63, 102, 240 }, { 255, 0, 0 }, 2 },
  { "BT.601 red", TO_RGB, YUV ("bt601"), { 81, 90, 240 }, { 255, 0, 0 }, 2 },
  { "BT.2020 red", TO_RGB, YUV ("bt2020"), { 74, 97, 240 }, { 255, 0, 0 }, 2 },
  { "full-range red", TO_RGB, YUV ("1:4:0:0"), { 76, 85, 255 }, { 255, 0, 0 }, 2 },
  { "a range holds without a matrix",
    TO_RGB,
    YUV ("1:0:0:0"),
    { 20, 128, 128 },
    { 20, 20, 20 },
    0 },
  { "an unknown matrix follows the size",
    TO_RGB,
    YUV ("1:0:0:0"),
    { 76, 85, 255 },
    { 255, 0, 0 },
    2 },
  { "red to BT.709 while scaling",
    "scale" TO "format=I420,colorimetry=bt709,width=9,height=7",
    { "BGRx", 6, 4 },
    { 255, 0, 0 },
    { 63, 102, 240 },
    1 },
  { "one matrix to another",
    "scale" TO "colorimetry=bt709",
    YUV ("bt601"),
    { 81, 90, 240 },
    { 63, 102, 240 },
    2 },
  { "grey has the full range",
    "scale" TO "format=GRAY8",
    YUV ("bt709"),
    { 235, 128, 128 },
    { 255 },
    0 },
  { "grey becomes opaque",
    "scale" TO "format=ARGB",
    { "GRAY8", 3, 3 },
    { 77 },
    { 77, 77, 77, 255 },
    0 },
  { "the widest frame shrinks to a pixel",
    "scale method=lanczos" TO "width=1,height=1",
    { "GRAY8", 16384, 2 },
    { 77 },
    { 77 },
    0 },
  { "a pixel grows to the tallest frame",
    "scale method=bicubic" TO "width=1,height=16384",
    { "RGB", 1, 1 },
    { 1, 128, 255 },
    { 1, 128, 255 },
    0 },
};

GST_START_TEST (test_colors)
{
  check_flat (HF_TEST_TWIN, &colors[HF_TEST_CASE]);
}
GST_END_TEST;

/* One colour, from RGB to this case's format, from there to each format, and back. */
GST_START_TEST (test_converts_between_all_formats)
{
  static const guint8 color[] = { 200, 90, 40 }, luma[] = { 117, 117, 117 };
  const char *from = hf_test_formats[HF_TEST_CASE];
  g_autoptr (GstSample) rgb = hf_test_frame_new_flat ("RGB", 7, 5, color);
  g_autoptr (GstSample) in = hf_test_process (HF_TEST_CPU, rgb, "@scale" TO "format=%s", from);

  for (gsize i = 0; i < G_N_ELEMENTS (hf_test_formats); i++) {
    const char *to = hf_test_formats[i];
    g_autoptr (GstSample) out =
        hf_test_process (HF_TEST_TWIN, in, "@scale" TO "format=%s,width=9,height=4", to);
    fail_unless_equals_string (hf_test_frame_info (out).finfo->name, to);

    g_autoptr (GstSample) back = hf_test_process (HF_TEST_CPU, out, "@scale" TO "format=RGB");
    gboolean is_gray = g_str_equal (from, "GRAY8") || g_str_equal (to, "GRAY8");
    assert_area (back, (GstVideoRectangle) { 0, 0, 9, 4 }, is_gray ? luma : color, 2, to);
  }
}
GST_END_TEST;

static const struct {
  const char *name;
  Shape shape;
  const char *caps;
  GstVideoRectangle picture;
  guint8 bar[3];
} letterboxes[] = {
  { "bars are black in limited range",
    { "NV12", 640, 480 },
    "width=1280,height=720",
    { 160, 0, 960, 720 },
    { 16, 128, 128 } },
  { "bars are black in full range",
    { "NV12,colorimetry=1:4:0:0", 640, 480 },
    "width=1280,height=720",
    { 160, 0, 960, 720 },
    { 0, 128, 128 } },
  { "a model's square input",
    { "GRAY8", 1920, 1080 },
    "width=640,height=640",
    { 0, 140, 640, 360 },
    { 0 } },
  { "bars end on chroma samples",
    { "I420", 16, 9 },
    "width=20,height=18",
    { 0, 2, 20, 12 },
    { 16, 128, 128 } },
};

GST_START_TEST (test_letterboxes)
{
  static const guint8 color[] = { 150, 100, 170 };
  const char *name = letterboxes[HF_TEST_CASE].name;
  const guint8 *bar = letterboxes[HF_TEST_CASE].bar;
  Shape shape = letterboxes[HF_TEST_CASE].shape;
  GstVideoRectangle picture = letterboxes[HF_TEST_CASE].picture;

  g_autoptr (GstSample) in =
      hf_test_frame_new_flat (shape.format, shape.width, shape.height, color);
  g_autoptr (GstSample) out = hf_test_process (
      HF_TEST_TWIN, in, "@scale" TO "pixel-aspect-ratio=1/1,%s", letterboxes[HF_TEST_CASE].caps);

  GstVideoInfo info = hf_test_frame_info (out);
  int right = picture.x + picture.w, bottom = picture.y + picture.h;
  assert_area (out, picture, color, 0, name);
  assert_area (out, (GstVideoRectangle) { 0, 0, info.width, picture.y }, bar, 0, name);
  assert_area (out, (GstVideoRectangle) { 0, 0, picture.x, info.height }, bar, 0, name);
  assert_area (out, (GstVideoRectangle) { right, 0, info.width - right, info.height }, bar, 0,
               name);
  assert_area (out, (GstVideoRectangle) { 0, bottom, info.width, info.height - bottom }, bar, 0,
               name);
}
GST_END_TEST;

/* Grey NV12 of 1080 rows, in a surface of 1088 whose other rows are zero, which is green. */
GST_START_TEST (test_decoder_padding_stays_out)
{
  enum {
    WIDTH = 64,
    ROWS = 1080,
    SURFACE_ROWS = 1088
  };
  static const char *const lines[] = { "scale method=lanczos" TO "width=32,height=540",
                                       "blur sigma=3", "blur sigma=20",
                                       "warp zoom=0.9 border=replicate" };
  static const guint8 gray[] = { 128, 128, 128 };

  g_autoptr (GstBuffer) buffer = gst_buffer_new_allocate (NULL, WIDTH * SURFACE_ROWS * 3 / 2, NULL);
  gst_buffer_memset (buffer, 0, 0, gst_buffer_get_size (buffer));
  gst_buffer_memset (buffer, 0, 128, WIDTH * ROWS);
  gst_buffer_memset (buffer, WIDTH * SURFACE_ROWS, 128, WIDTH * ROWS / 2);
  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_NV12, WIDTH, ROWS, 2,
                                  (gsize[GST_VIDEO_MAX_PLANES]) { 0, WIDTH * SURFACE_ROWS },
                                  (int[GST_VIDEO_MAX_PLANES]) { WIDTH, WIDTH });
  g_autoptr (GstCaps) caps = hf_test_caps_new ("NV12", WIDTH, ROWS);
  g_autoptr (GstSample) in = gst_sample_new (buffer, caps, NULL, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (lines); i++) {
    g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@%s", lines[i]);
    GstVideoInfo info = hf_test_frame_info (out);
    assert_area (out, (GstVideoRectangle) { 0, 0, info.width, info.height }, gray, 0, lines[i]);
  }
}
GST_END_TEST;

/* Two columns of two-pixel bands, 40 and 200 on the left and 60 and 240 on the right, become two
 * rows. The bands average out, and the columns spread into a ramp. */
GST_START_TEST (test_tall_strip_becomes_wide)
{
  enum {
    LENGTH = 4096
  };
  static const guint8 bands[] = { 40, 60, 40, 60, 200, 240, 200, 240 };
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 2, LENGTH, bands, sizeof bands);
  g_autoptr (GstSample) out = hf_test_process (
      HF_TEST_TWIN, in, "@scale method=lanczos border=reflect" TO "width=%d,height=2", LENGTH);

  /* The source's two pixels lie at a quarter and at three quarters of the width. */
  for (int y = 0; y < 2; y++) {
    fail_unless_equals_int (hf_test_frame_at (out, 0, LENGTH / 4, y), 120);
    fail_unless_equals_int (hf_test_frame_at (out, 0, LENGTH / 2, y), 135);
    fail_unless_equals_int (hf_test_frame_at (out, 0, 3 * LENGTH / 4, y), 150);
  }
}
GST_END_TEST;

/* A wrapped border weighs all columns alike, so the one pixel is the mean of the stripes. */
GST_START_TEST (test_frame_becomes_one_pixel)
{
  static const guint8 stripes[] = { 0, 255, 10, 200, 55, 30 }, mean[] = { 100, 155, 20 };
  g_autoptr (GstSample) in = hf_test_frame_new ("RGB", 640, 360, stripes, sizeof stripes);
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in, "@scale method=lanczos border=wrap" TO "width=1,height=1");
  hf_test_assert_bytes (out, mean, sizeof mean, 0, "the mean");
}
GST_END_TEST;

static const PassCase passes[] = {
  { "equal caps", "scale method=mitchell", TRUE },
  { "another size", "scale" TO "width=16", FALSE },
  { "another format", "scale" TO "format=BGRA", FALSE },
  { "another pixel shape", "scale" TO "width=32,height=24,pixel-aspect-ratio=2/1", FALSE },
};

GST_START_TEST (test_passthrough)
{
  check_pass (HF_TEST_TWIN, &passes[HF_TEST_CASE]);
}
GST_END_TEST;

static Suite *
scale_suite (void)
{
  Suite *suite = suite_create ("scale");
  TCase *tcase = hf_test_case_new (suite, "scale");
  hf_test_add_twins (tcase, test_pictures, G_N_ELEMENTS (pictures));
  hf_test_add_twins (tcase, test_colors, G_N_ELEMENTS (colors));
  hf_test_add_twins (tcase, test_converts_between_all_formats, G_N_ELEMENTS (hf_test_formats));
  hf_test_add_twins (tcase, test_letterboxes, G_N_ELEMENTS (letterboxes));
  hf_test_add_twins (tcase, test_decoder_padding_stays_out, 1);
  hf_test_add_twins (tcase, test_tall_strip_becomes_wide, 1);
  hf_test_add_twins (tcase, test_frame_becomes_one_pixel, 1);
  hf_test_add_twins (tcase, test_passthrough, G_N_ELEMENTS (passes));
  return suite;
}

GST_CHECK_MAIN (scale)
