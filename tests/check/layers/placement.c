/* Layers that are placed by a rectangle, premultiplied ones, and overlay compositions. */
#include "tests/check/layers/pictures.h"

#include <gst/app/app.h>
#include <math.h>

/* Takes the picture, and pastes it on a flat RGB frame through a pad with those properties. */
static GstSample *
paste (HfTestTwin twin, GstSample *picture, const char *properties, int width, int height, int grey)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      twin,
      "hiplayermux name=m %s ! @composite ! appsink name=sink sync=false "
      "videotestsrc num-buffers=1 pattern=solid-color foreground-color=0x%08x ! "
      "video/x-raw,format=RGB,width=%d,height=%d,pixel-aspect-ratio=1/1 ! m.sink "
      "appsrc name=layer format=time ! m.layer_0",
      properties, 0xff000000 | grey * 0x010101, width, height);

  GST_BUFFER_PTS (hf_test_frame_buffer (picture)) = 0;
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  gst_app_src_push_sample (GST_APP_SRC (hf_test_pipe_get (pipe, "layer")), picture);
  gst_sample_unref (picture);
  return gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "sink")));
}

static void
assert_white_in (GstSample *frame, GstVideoRectangle rect)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (frame);
  const guint8 *rgb = g_bytes_get_data (bytes, NULL);

  for (int y = 0; y < info.height; y++) {
    for (int x = 0; x < info.width; x++, rgb += 3) {
      gboolean inside = x >= rect.x && x < rect.x + rect.w && y >= rect.y && y < rect.y + rect.h;
      if (rgb[1] != (inside ? 255 : 0))
        ck_abort_msg ("%d, %d is %d", x, y, rgb[1]);
    }
  }
}

static const struct {
  const char *format;
  int width, height;
  const char *properties;
  GstVideoRectangle covered;
} rectangles[] = {
  { "RGB", 16, 16, "layer_0::xpos=100 layer_0::width=400", { 100, 0, 400, 16 } },
  { "RGBA", 16, 16, "layer_0::xpos=100 layer_0::width=400", { 100, 0, 400, 16 } },
  { "RGBA",
    90,
    3,
    "layer_0::xpos=7 layer_0::ypos=3 layer_0::width=11 layer_0::height=29",
    { 7, 3, 11, 29 } },
  { "RGBA", 1, 1, "layer_0::xpos=-5000 layer_0::width=5009 layer_0::height=9999", { 0, 0, 9, 40 } },
  { "RGB,pixel-aspect-ratio=64/45", 720, 9, "", { 0, 0, 1024, 9 } },
  { "RGBA",
    20,
    10,
    "layer_0::width=40 layer_0::height=40 layer_0::sizing-policy=keep-aspect-ratio",
    { 0, 10, 40, 20 } },
  { "RGB",
    20,
    10,
    "layer_0::width=30 layer_0::height=30 layer_0::sizing-policy=keep-aspect-ratio-with-crop",
    { 0, 0, 30, 30 } },
};

GST_START_TEST (test_layer_covers_exactly_its_rectangle)
{
  __auto_type test = &rectangles[HF_TEST_CASE];
  g_autoptr (GstSample) out =
      paste (HF_TEST_TWIN, hf_test_uniform_new (test->format, test->width, test->height, 255),
             test->properties, 1040, 40, 0);
  assert_white_in (out, test->covered);
}
GST_END_TEST

GST_START_TEST (test_shrunken_layer_is_filtered_as_by_the_scaler)
{
  static const char *const formats[] = { "RGB", "RGBA", "NV12" };
  g_autoptr (GstSample) picture = hf_test_noise_new (0, formats[HF_TEST_CASE], 192, 108);
  g_autoptr (GstSample) small =
      hf_test_process (HF_TEST_CPU, picture,
                       "@scale alpha-mode=weighted ! video/x-raw,format=RGBA,width=64,height=36");
  g_autoptr (GstSample) out =
      paste (HF_TEST_TWIN, hf_test_noise_new (0, formats[HF_TEST_CASE], 192, 108),
             "layer_0::width=64 layer_0::height=36", 64, 36, 0);

  for (int i = 0; i < 64 * 36 * 3; i++) {
    int x = i / 3 % 64, y = i / 3 / 64;
    g_assert_cmpfloat_with_epsilon (
        hf_test_frame_at (out, i % 3, x, y),
        hf_test_frame_at (small, i % 3, x, y) * hf_test_frame_at (small, 3, x, y) / 255., 1);
  }
}
GST_END_TEST

GST_START_TEST (test_fine_chequers_turn_grey)
{
  guint8 two_rows[2 * 192];
  for (int i = 0; i < 2 * 192; i++)
    two_rows[i] = (i + i / 192) % 2 ? 235 : 0;
  g_autoptr (GstSample) out =
      paste (HF_TEST_TWIN, hf_test_frame_new ("GRAY8", 192, 108, two_rows, sizeof two_rows),
             "layer_0::width=64 layer_0::height=36", 64, 36, 0);

  for (int i = 0; i < 64 * 36; i++)
    g_assert_cmpfloat_with_epsilon (hf_test_frame_at (out, 0, i % 64, i / 64), 117, 4.5);
}
GST_END_TEST

GST_START_TEST (test_premultiplied_colour_is_not_multiplied_again)
{
  static const char *const formats[] = { "RGBA", "ARGB", "RGBA64_LE" };
  const char *format = formats[HF_TEST_CASE];
  g_autoptr (GstSample) straight =
      paste (HF_TEST_TWIN, hf_test_uniform_new (format, 8, 8, 128), "", 8, 8, 64);
  g_autoptr (GstSample) out = paste (HF_TEST_TWIN, hf_test_uniform_new (format, 8, 8, 128),
                                     "layer_0::premultiplied=true", 8, 8, 64);
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (hf_test_uniform_new (format, 8, 8, 128), 0, 0);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 8, 8, 64);

  fail_unless_equals_int (hf_test_frame_at (straight, 0, 3, 3), 96);
  fail_unless_equals_int (hf_test_frame_at (out, 0, 3, 3), 160);
  gst_hf_layer_set_premultiplied (layer, TRUE);
  gst_hf_layer_attach (layer, hf_test_frame_buffer (frame));
  g_autoptr (GstSample) attached = hf_test_process (HF_TEST_TWIN, frame, "@composite");
  fail_unless_equals_int (hf_test_frame_at (attached, 0, 3, 3), 160);
}
GST_END_TEST

static double
deviation_of_crop (HfTestTwin twin, const char *antialias)
{
  g_autoptr (GstSample) frame = hf_test_noise_new (0, "GRAY8", 1000, 1000);
  double sum = 0;

  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", 0, 0, 1000,
                                                1000);
  g_autoptr (GstSample) crop = hf_test_process (
      twin, frame,
      "@facecrop name=f size=112 margin=0 antialias=%s f.crops ! video/x-raw,format=GRAY8",
      antialias);
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (crop);
  for (int i = 0; i < 112 * 112; i++)
    sum += pow (((const guint8 *) g_bytes_get_data (bytes, NULL))[i] - 127.5, 2);
  return sqrt (sum) / 112;
}

GST_START_TEST (test_antialiased_crop_averages_noise)
{
  fail_unless (deviation_of_crop (HF_TEST_TWIN, "false") > 40);
  fail_unless (deviation_of_crop (HF_TEST_TWIN, "true") < 10);
}
GST_END_TEST

static const struct {
  const char *line;
  GstVideoRectangle covered;
} overlay_lines[] = {
  { "@composite", { 8, 4, 16, 8 } },
  { "@blur ! @composite", { 8, 4, 16, 8 } },
  { "@scale ! @composite ! video/x-raw,width=20,height=10", { 4, 2, 8, 4 } },
  { "@scale sizing-policy=keep-aspect-ratio ! @composite ! video/x-raw,width=40,height=40",
    { 8, 14, 16, 8 } },
  { "@warp translation-x=3 ! @composite", { 11, 4, 16, 8 } },
};

GST_START_TEST (test_overlay_moves_with_the_picture_and_is_drawn)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 40, 20, 0),
                        white = hf_test_uniform_new ("BGRA", 4, 4, 255);
  gst_buffer_add_video_meta (hf_test_frame_buffer (white), 0, GST_VIDEO_FORMAT_BGRA, 4, 4);
  g_autoptr (GstVideoOverlayRectangle) rectangle = gst_video_overlay_rectangle_new_raw (
      hf_test_frame_buffer (white), 8, 4, 16, 8, GST_VIDEO_OVERLAY_FORMAT_FLAG_PREMULTIPLIED_ALPHA);
  g_autoptr (GstVideoOverlayComposition) overlays = gst_video_overlay_composition_new (rectangle);

  gst_buffer_add_video_overlay_composition_meta (hf_test_frame_buffer (frame), overlays);
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, frame, overlay_lines[HF_TEST_CASE].line, NULL);
  assert_white_in (out, overlay_lines[HF_TEST_CASE].covered);
  fail_if (gst_buffer_get_video_overlay_composition_meta (gst_sample_get_buffer (out)));
}
GST_END_TEST

static GstVideoOverlayComposition *
draw_square (GstElement *element, GstSample *frame, gpointer unused)
{
  g_autoptr (GstSample) white = hf_test_uniform_new ("BGRA", 4, 4, 255);
  gst_buffer_add_video_meta (hf_test_frame_buffer (white), 0, GST_VIDEO_FORMAT_BGRA, 4, 4);
  g_autoptr (GstVideoOverlayRectangle) rectangle =
      gst_video_overlay_rectangle_new_raw (hf_test_frame_buffer (white), 8, 4, 4, 4, 0);
  return gst_video_overlay_composition_new (rectangle);
}

static GstPadProbeReturn
count_overlays (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  *(int *) count += gst_buffer_get_video_overlay_composition_meta (info->data) != NULL;
  return GST_PAD_PROBE_OK;
}

static const struct {
  const char *line;
  int n_attached;
} offers[] = {
  { "@composite", 1 },
  { "@scale ! @blur sigma=0 ! hiplayermux ! @composite", 1 },
  { "@scale", 0 },
  { "@warp ! @composite", 0 },
};

/* Whoever draws it, the picture has it once. */
GST_START_TEST (test_overlays_are_offered_where_they_will_be_drawn)
{
  g_autofree char *line =
      g_strconcat ("videotestsrc pattern=black num-buffers=1 ! "
                   "video/x-raw,format=RGB,width=40,height=20 ! overlaycomposition name=it ! ",
                   offers[HF_TEST_CASE].line, " ! appsink name=sink", NULL);
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (HF_TEST_TWIN, line, NULL);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "it"), "src");
  int n_attached = 0;

  g_signal_connect (hf_test_pipe_get (pipe, "it"), "draw", G_CALLBACK (draw_square), NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, count_overlays, &n_attached, NULL);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  g_autoptr (GstSample) out =
      gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "sink")));
  assert_white_in (out, (GstVideoRectangle) { 8, 4, 4, 4 });
  fail_unless_equals_int (n_attached, offers[HF_TEST_CASE].n_attached);
}
GST_END_TEST

static Suite *
placement_suite (void)
{
  Suite *suite = suite_create ("placement");
  TCase *tcase = hf_test_case_new (suite, "placement");

  hf_test_add_twins (tcase, test_layer_covers_exactly_its_rectangle, G_N_ELEMENTS (rectangles));
  hf_test_add_twins (tcase, test_shrunken_layer_is_filtered_as_by_the_scaler, 3);
  hf_test_add_twins (tcase, test_fine_chequers_turn_grey, 1);
  hf_test_add_twins (tcase, test_premultiplied_colour_is_not_multiplied_again, 3);
  hf_test_add_twins (tcase, test_antialiased_crop_averages_noise, 1);
  hf_test_add_twins (tcase, test_overlay_moves_with_the_picture_and_is_drawn,
                     G_N_ELEMENTS (overlay_lines));
  hf_test_add_twins (tcase, test_overlays_are_offered_where_they_will_be_drawn,
                     G_N_ELEMENTS (offers));
  return suite;
}

GST_CHECK_MAIN (placement)
