/* A crop meta that begins between chroma samples gives what the cropped picture itself would. */
#include "tests/check/layers/pictures.h"

enum {
  WIDTH = 20,
  HEIGHT = 12,
};

static const char *const formats[] = { "NV12", "I420" };
static const struct {
  int x, y;
} corners[] = { { 7, 4 }, { 6, 5 }, { 1, 1 } };

/* The part from `left`, `top` of a picture whose components are slopes, so that interpolating them
 * is exact. */
static GstSample *
slopes_new (const char *format, int left, int top, int width, int height)
{
  static const int slopes[][2] = { { 3, 2 }, { 6, 1 }, { 1, 7 } };
  GstSample *frame = hf_test_uniform_new (format, width, height, 0);
  GstVideoInfo info = hf_test_frame_info (frame);

  for (int c = 0; c < 3; c++)
    for (int y = 0; y < height; y += 1 << info.finfo->h_sub[c])
      for (int x = 0; x < width; x += 1 << info.finfo->w_sub[c])
        hf_test_frame_set (frame, c, x, y,
                           16 + slopes[c][0] * (left + x) + slopes[c][1] * (top + y));
  return frame;
}

/* A larger surface whose crop meta leaves that part, under the caps of `part`. */
static GstSample *
cropped_new (const char *format, int left, int top, GstSample *part)
{
  g_autoptr (GstSample) slopes = slopes_new (format, 0, 0, 32, 20);
  g_autoptr (GstSample) surface = hf_test_frame_pad (slopes, 8, 0);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (hf_test_frame_buffer (surface));
  crop->x = left;
  crop->y = top;
  crop->width = WIDTH;
  crop->height = HEIGHT;
  return gst_sample_new (gst_sample_get_buffer (surface), gst_sample_get_caps (part), NULL, NULL);
}

/* Each of these takes the picture, whose buffer has it at `left`, `top`. */
typedef GstSample *(*Use) (HfTestTwin twin, const char *line, GstSample *picture, int left,
                           int top);

static GstSample *
as_frame (HfTestTwin twin, const char *line, GstSample *picture, int left, int top)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (twin, line, NULL);
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (picture), "face", left + 2,
                                                top + 2, 8, 8);
  fail_unless_equals_int (hf_test_pipe_give (pipe, picture), GST_FLOW_OK);
  return hf_test_pipe_pull (pipe);
}

/* Downstream takes crop metas, so the frame could be written where it lies. */
static GstSample *
under_layer (HfTestTwin twin, const char *line, GstSample *picture, int left, int top)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (twin, line, NULL);
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (slopes_new ("NV12", 9, 9, 6, 6), 4, 2);
  gst_harness_add_propose_allocation_meta (pipe->harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta (pipe->harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  gst_hf_layer_attach (layer, hf_test_frame_buffer (picture));
  fail_unless_equals_int (hf_test_pipe_give (pipe, picture), GST_FLOW_OK);
  return hf_test_pipe_pull (pipe);
}

static GstSample *
as_layer (HfTestTwin twin, const char *line, GstSample *picture, int left, int top)
{
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (picture, 0, 0);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", WIDTH, HEIGHT, 0);
  gst_hf_layer_attach (layer, hf_test_frame_buffer (frame));
  return hf_test_process (twin, frame, line, NULL);
}

static const struct {
  Use use;
  const char *line;
} uses[] = {
  { as_frame, "@scale" },
  { as_frame, "@scale ! video/x-raw,format=RGB,width=40,height=24" },
  { as_frame, "@blur sigma=0" },
  { as_frame, "@blur" },
  { as_frame, "@blur regions=inside" },
  { as_frame, "@warp rotation=20" },
  { as_frame, "@facecrop name=f size=16  f.crops" },
  { under_layer, "@composite" },
  { as_layer, "@composite" },
};

GST_START_TEST (test_chroma_stays_in_place)
{
  const char *line = uses[HF_TEST_CASE].line;
  Use use = uses[HF_TEST_CASE].use;

  for (gsize i = 0; i < G_N_ELEMENTS (formats) * G_N_ELEMENTS (corners); i++) {
    const char *format = formats[i / G_N_ELEMENTS (corners)];
    int left = corners[i % G_N_ELEMENTS (corners)].x, top = corners[i % G_N_ELEMENTS (corners)].y;
    GstSample *part = slopes_new (format, left, top, WIDTH, HEIGHT);
    g_autoptr (GstSample) actual =
        use (HF_TEST_TWIN, line, cropped_new (format, left, top, part), left, top);
    g_autoptr (GstSample) expected = use (HF_TEST_CPU, line, part, 0, 0);
    g_autofree char *what = g_strdup_printf ("%s from %d, %d", line, left, top);
    hf_test_assert_frames_equal (actual, expected, what);
  }
}
GST_END_TEST

static Suite *
odd_crops_suite (void)
{
  Suite *suite = suite_create ("odd-crops");
  hf_test_add_twins (hf_test_case_new (suite, "chroma"), test_chroma_stays_in_place,
                     G_N_ELEMENTS (uses));
  return suite;
}

GST_CHECK_MAIN (odd_crops)
