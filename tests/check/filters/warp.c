#include "tests/check/filters/cases.h"

#define ROW { "GRAY8", 4, 1 }, BYTES (10, 20, 30, 40)
#define STEP { "GRAY8", 4, 1 }, BYTES (50, 50, 200, 200)
#define SQUARE { "GRAY8", 2, 2 }, BYTES (1, 2, 3, 4)
#define SHIFT(x) "warp matrix=<1,0," #x ",0,1,0> "

static const PictureCase pictures[] = {
  { "the matrix leads from output to input", SHIFT (1), ROW, BYTES (20, 30, 40, 0), 0 },
  { "direction inverts it", SHIFT (1) "direction=input-to-output", ROW, BYTES (0, 10, 20, 30), 0 },
  { "integers and decimals mix", SHIFT (0.5), ROW, BYTES (15, 25, 35, 20), 0 },
  { "positions are fine", SHIFT (0.012), { "GRAY8", 2, 1 }, BYTES (0, 255), BYTES (3, 252), 0 },
  { "a matrix and its negative are one warp", "warp matrix=<-2,0,-2,0,-2,0,0,0,-2>", ROW,
    BYTES (20, 30, 40, 0), 0 },
  { "perspective divides", "warp matrix=<3,0,0,0,1,0,1,0,1>", ROW, BYTES (10, 25, 30, 33), 1 },
  { "the horizon has border-color",
    "warp matrix=<0,0,0,0,1,0,1,0,-2> border=replicate border-color=0xffffffff", ROW,
    BYTES (10, 10, 255, 10), 0 },
  { "a singular matrix may be sampled through", "warp matrix=<0,0,2,0,0,0>", ROW,
    BYTES (30, 30, 30, 30), 0 },
  { "huge positions read the border", SHIFT (1e30) "border=replicate", ROW, BYTES (40, 40, 40, 40),
    0 },
  { "nearest rounds halves up", SHIFT (0.5) "method=nearest-neighbour", ROW, BYTES (20, 30, 40, 0),
    0 },
  { "bicubic is Catmull-Rom", SHIFT (0.5) "method=bicubic border=replicate", STEP,
    BYTES (41, 125, 209, 200), 0 },
  { "lanczos has three lobes", SHIFT (0.5) "method=lanczos border=replicate", STEP,
    BYTES (33, 125, 217, 196), 0 },
  { "reflect does not repeat the edge", SHIFT (2) "border=reflect", ROW, BYTES (30, 40, 30, 20),
    0 },
  { "wrap reads the far edge", SHIFT (-5) "border=wrap", ROW, BYTES (40, 10, 20, 30), 0 },
  { "wrap-x replicates down", "warp matrix=<1,0,1,0,1,1> border=wrap-x", SQUARE, BYTES (4, 3, 4, 3),
    0 },
  { "rotation is clockwise", "warp rotation=90", SQUARE, BYTES (3, 1, 4, 2), 0 },
  { "rotation turns what the matrix gives", SHIFT (1) "rotation=-180", ROW, BYTES (0, 40, 30, 20),
    0 },
  { "zoom is about the centre", "warp zoom=3", ROW, BYTES (20, 23, 27, 30), 0 },
  { "translation comes after the zoom", "warp zoom=3 translation-x=1", ROW, BYTES (17, 20, 23, 27),
    0 },
  { "translation-y is downwards", "warp translation-y=1", SQUARE, BYTES (0, 0, 1, 2), 0 },
  { "output-corners take the input's corners", "warp output-corners=<1,0,1,1,0,1,0,0>", SQUARE,
    BYTES (3, 1, 4, 2), 0 },
  { "antialias averages what a pixel covers",
    "warp matrix=<2,0,0,0,1,0> antialias=true border=wrap",
    { "GRAY8", 4, 1 },
    BYTES (0, 200, 0, 200),
    BYTES (100, 100, 100, 100),
    0 },
  { "corners go clockwise from the top left", "warp corners=<1,0,1,1,0,1,0,0>", SQUARE,
    BYTES (2, 4, 1, 3), 0 },
  { "corners replace the matrix and its direction",
    SHIFT (9) "direction=input-to-output corners=<1,0,2,0,2,1,1,1> ! video/x-raw,width=3", ROW,
    BYTES (20, 25, 30), 0 },
  { "the border begins outside source-rect", "warp source-rect=<1,0,2,1> border=replicate", ROW,
    BYTES (20, 20, 30, 30), 0 },
  { "source-rect is cut to the frame", "warp source-rect=<2,-9,99,99>", ROW, BYTES (0, 0, 30, 40),
    0 },
  { "a larger output is not stretched", "warp ! video/x-raw,width=6", ROW,
    BYTES (10, 20, 30, 40, 0, 0), 0 },
  { "chroma moves half as far, into black",
    SHIFT (2),
    { "NV12", 4, 1 },
    BYTES (51, 52, 53, 54, 60, 70, 80, 90),
    BYTES (53, 54, 16, 16, 80, 90, 128, 128),
    0 },
  { "mirrored chroma keeps its siting",
    "warp rotation=180 border=replicate",
    { "I420,chroma-site=mpeg2", 4, 1 },
    BYTES (1, 2, 3, 4, 100, 200, 40, 0),
    BYTES (4, 3, 2, 1, 200, 150, 0, 20),
    0 },
  { "weighted alpha leaves no dark fringe",
    SHIFT (0.5) "alpha-mode=weighted border-color=0",
    { "RGBA", 1, 1 },
    BYTES (255, 255, 255, 255),
    BYTES (255, 255, 255, 128),
    0 },
};

GST_START_TEST (test_pictures)
{
  check_picture (HF_TEST_TWIN, &pictures[HF_TEST_CASE]);
}
GST_END_TEST;

/* RGB of 5x3: with the default stride of 16, and with 15 through the video meta. */
GST_START_TEST (test_row_padding)
{
  guint8 bytes[45], shifted[45];
  for (int i = 0; i < 45; i++) {
    bytes[i] = 1 + i;
    shifted[i] = i % 15 < 12 ? 4 + i : 0;
  }
  g_autoptr (GstSample) padded = hf_test_frame_new ("RGB", 5, 3, bytes, sizeof (bytes));
  g_autoptr (GstSample) in =
      HF_TEST_CASE == 0 ? gst_sample_ref (padded) : hf_test_frame_pad (padded, 0, 0);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@" SHIFT (1));
  hf_test_assert_bytes (out, shifted, sizeof (shifted), 0, "shifted");
}
GST_END_TEST;

static const PassCase passes[] = {
  { "the defaults", "warp", TRUE },
  { "a multiple of the identity", "warp matrix=<-3,0,0,0,-3,0,0,0,-3> method=lanczos", TRUE },
  { "a whole turn", "warp rotation=360", TRUE },
  { "the frame's own corners", "warp corners=<0,0,31,0,31,23,0,23>", TRUE },
  { "a small shift", SHIFT (0.01), FALSE },
  { "a part of the source", "warp source-rect=<0,0,31,24>", FALSE },
  { "another size", "warp ! video/x-raw,height=23", FALSE },
};

GST_START_TEST (test_passthrough)
{
  check_pass (HF_TEST_TWIN, &passes[HF_TEST_CASE]);
}
GST_END_TEST;

static const ErrorCase errors[] = {
  { "too few numbers", "warp matrix=<1,0,0,0,1>", "matrix", "5" },
  { "too many numbers", "warp matrix=<1,0,0,0,1,0,0,0,1,0,0,0>", "matrix", "12" },
  { "a word", "warp matrix=<1,0,left,0,1,0>", "matrix", "finite" },
  { "infinity", "warp matrix=<1,0,inf,0,1,0>", "matrix", "finite" },
  { "no inverse", "warp matrix=<1,2,0,2,4,0> direction=input-to-output", "matrix", "singular" },
  { "three corners", "warp corners=<0,0,9,0,9,9>", "corners", "6" },
  { "corners on a line", "warp corners=<0,0,5,0,9,0,0,9>", "corners", "one line" },
  { "three output corners", "warp output-corners=<0,0,9,0,9,9>", "output-corners", "6" },
  { "both kinds of corners", "warp corners=<0,0,9,0,9,9,0,9> output-corners=<0,0,9,0,9,9,0,9>",
    "output-corners", "both" },
  { "half a rectangle", "warp source-rect=<4,4>", "source-rect", "x, y, width, height" },
  { "an empty rectangle", "warp source-rect=<0,0,0,0>", "source-rect", "0" },
  { "a rectangle off the frame", "warp source-rect=<32,0,4,4>", "source-rect", "32x24" },
};

GST_START_TEST (test_errors)
{
  check_error (HF_TEST_TWIN, &errors[HF_TEST_CASE]);
}
GST_END_TEST;

GST_START_TEST (test_settings_change_between_frames)
{
  static const struct {
    const char *property, *value;
    guint8 result[4];
  } steps[] = {
    { "matrix", "<1,0,1,0,1,0>", { 20, 30, 40, 0 } },
    { "corners", "<3,0,0,0,0,1,3,1>", { 40, 30, 20, 10 } },
    { "corners", "<>", { 20, 30, 40, 0 } },
    { "matrix", "<>", { 10, 20, 30, 40 } },
    { "source-rect", "<0,0,2,1>", { 10, 20, 0, 0 } },
    { "border-color", "0xff050505", { 10, 20, 5, 5 } },
  };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@warp name=it");
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 4, 1, (guint8[]) { 10, 20, 30, 40 }, 4);

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    hf_test_pipe_set (pipe, "it", steps[i].property, steps[i].value);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    hf_test_assert_bytes (out, steps[i].result, 4, 0, steps[i].property);
  }
}
GST_END_TEST;

GST_START_TEST (test_bad_value_while_playing_keeps_the_old_one)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@" SHIFT (1) "name=it");
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 4, 1, (guint8[]) { 10, 20, 30, 40 }, 4);

  gst_sample_unref (hf_test_pipe_process (pipe, in));
  hf_test_pipe_set (pipe, "it", "matrix", "<1,0,0>");
  g_autoptr (GstSample) kept = hf_test_pipe_process (pipe, in);
  hf_test_assert_bytes (kept, (guint8[]) { 20, 30, 40, 0 }, 4, 0, "the old matrix");
  hf_test_pipe_set (pipe, "it", "rotation", "180");
  g_autoptr (GstSample) turned = hf_test_pipe_process (pipe, in);
  hf_test_assert_bytes (turned, (guint8[]) { 0, 40, 30, 20 }, 4, 0, "the old matrix, turned");
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "matrix has 3 numbers"), 1);
}
GST_END_TEST;

GST_START_TEST (test_rotation_keeps_the_displayed_shape)
{
  g_autoptr (GstSample) in =
      hf_test_frame_new ("GRAY8,pixel-aspect-ratio=64/45", 720, 576, (guint8[]) { 255 }, 1);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@warp rotation=90 zoom=0.4");
  double width = 0, height = 0;

  for (int x = 0; x < 720; x++)
    width += hf_test_frame_at (out, 0, x, 288);
  for (int y = 0; y < 576; y++)
    height += hf_test_frame_at (out, 0, 360, y);
  g_assert_cmpfloat_with_epsilon (width * 64 / 45 / height, 9 / 16., 0.005);
}
GST_END_TEST;

static Suite *
warp_suite (void)
{
  Suite *suite = suite_create ("warp");
  TCase *tcase = hf_test_case_new (suite, "warp");
  hf_test_add_twins (tcase, test_pictures, G_N_ELEMENTS (pictures));
  hf_test_add_twins (tcase, test_row_padding, 2);
  hf_test_add_twins (tcase, test_passthrough, G_N_ELEMENTS (passes));
  hf_test_add_twins (tcase, test_errors, G_N_ELEMENTS (errors));
  hf_test_add_twins (tcase, test_settings_change_between_frames, 1);
  hf_test_add_twins (tcase, test_bad_value_while_playing_keeps_the_old_one, 1);
  hf_test_add_twins (tcase, test_rotation_keeps_the_displayed_shape, 1);
  return suite;
}

GST_CHECK_MAIN (warp)
