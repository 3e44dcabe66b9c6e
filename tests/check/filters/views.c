/* Looking around with hipremap. tests/maps holds the positions against OpenCV's and ffmpeg's. */
#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

#include <gst/controller/controller.h>
#include <gst/video/navigation.h>

#define PANORAMA "@remap name=it lens-model=equirectangular %s ! video/x-raw,width=41,height=31"

enum {
  WIDTH = 360,
  HEIGHT = 180,
  BRIGHT = 250,
};

/* Dark, but for a spot and its region, 60 degrees to the right and 30 up. */
static GstSample *
panorama_new (const char *format)
{
  GstSample *frame = hf_test_frame_new_flat (format, WIDTH, HEIGHT, (guint8[]) { 20, 20, 20, 20 });

  for (int i = 0; i < 100; i++)
    hf_test_frame_set (frame, 0, 235 + i % 10, 55 + i / 10, BRIGHT);
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", 235, 55, 10,
                                                10);
  return frame;
}

static const struct {
  const char *settings;
  int x, y; /* of the spot */
} looks[] = {
  { "yaw=60 pitch=30", 20, 15 },
  { "yaw=-300 pitch=30 antialias=true", 20, 15 },
  { "yaw=60", 20, 3 },
  { "yaw=60 roll=90", 8, 15 },
  { "yaw=60 pitch=15 fov=60", 20, 5 },
};

GST_START_TEST (test_the_picture_and_its_regions_follow_the_view)
{
  g_autoptr (GstSample) in = panorama_new ("NV12");
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in, PANORAMA, looks[HF_TEST_CASE].settings);
  const GstVideoRegionOfInterestMeta *region = (gpointer) gst_buffer_get_meta (
      gst_sample_get_buffer (out), GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE);

  fail_unless_equals_int (hf_test_frame_at (out, 0, looks[HF_TEST_CASE].x, looks[HF_TEST_CASE].y),
                          BRIGHT);
  fail_unless (region && region->w <= 8 && region->h <= 8);
  for (guint y = 0; y < 31; y++)
    for (guint x = 0; x < 41; x++)
      fail_unless (hf_test_frame_at (out, 0, x, y) < BRIGHT ||
                   (x - region->x < region->w && y - region->y < region->h));
}
GST_END_TEST;

GST_START_TEST (test_the_seam_and_the_poles_leave_no_line)
{
  static const char *const settings[] = { "yaw=180 fov=5", "pitch=90 fov=5",
                                          "pitch=-90 method=lanczos" };
  g_autoptr (GstSample) in =
      hf_test_frame_new_flat ("I420", WIDTH, HEIGHT, (guint8[]) { 200, 90, 60 });
  g_autoptr (GstSample) flat = hf_test_frame_new_flat ("I420", 41, 31, (guint8[]) { 200, 90, 60 });
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, PANORAMA, settings[HF_TEST_CASE]);
  hf_test_assert_frames_equal (out, flat, settings[HF_TEST_CASE]);
}
GST_END_TEST;

GST_START_TEST (test_a_controller_gives_what_still_views_do)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, PANORAMA, "");
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  static const int yaws[] = { 0, 1, 70, 70 };
  GstObject *remap = GST_OBJECT (hf_test_pipe_get (pipe, "it"));

  gst_object_add_control_binding (remap,
                                  gst_direct_control_binding_new_absolute (remap, "yaw", source));
  for (int i = 0; i < 4; i++) {
    g_autoptr (GstSample) in = hf_test_noise_new (i, "NV12", WIDTH, HEIGHT);
    g_autofree char *settings = g_strdup_printf ("yaw=%d", yaws[i]);
    g_autoptr (GstSample) still = hf_test_process (HF_TEST_CPU, in, PANORAMA, settings);

    GST_BUFFER_PTS (hf_test_frame_buffer (in)) = i * GST_SECOND;
    gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), i * GST_SECOND,
                                        yaws[i]);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    hf_test_assert_frames_equal (out, still, settings);
  }
}
GST_END_TEST;

static GstPadProbeReturn
note_pointer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  double *point = data;
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_NAVIGATION)
    gst_navigation_event_get_coordinates (info->data, &point[0], &point[1]);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_pointer_events_follow_the_view)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, PANORAMA, "yaw=60 pitch=30");
  g_autoptr (GstSample) in = panorama_new ("GRAY8");
  g_autoptr (GstPad) sink = gst_element_get_static_pad (hf_test_pipe_get (pipe, "it"), "sink"),
                     src = gst_element_get_static_pad (hf_test_pipe_get (pipe, "it"), "src");
  double point[2] = { 0 };

  gst_sample_unref (hf_test_pipe_process (pipe, in));
  gst_pad_add_probe (sink, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, note_pointer, point, NULL);
  gst_pad_send_event (src, gst_navigation_event_new_mouse_move (20.5, 15.5, 0));
  fail_unless (ABS (point[0] - 240) < 0.01 && ABS (point[1] - 60) < 0.01, "%g, %g", point[0],
               point[1]);
}
GST_END_TEST;

/* This lens's curve turns back at 52 degrees, and is back in the middle at 66. */
GST_START_TEST (test_nothing_shows_where_a_lens_folds_back)
{
  g_autoptr (GstSample) in = hf_test_frame_new_flat ("GRAY8", 41, 31, (guint8[]) { 200 });
  g_autoptr (GstSample) black = hf_test_frame_new_flat ("GRAY8", 9, 9, (guint8[]) { 0 });
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in,
                       "@remap intrinsics=<40,40,20,15> distortion=<-0.2,0,0,0,0> yaw=66 fov=10 ! "
                       "video/x-raw,width=9,height=9");
  hf_test_assert_frames_equal (out, black, "the fold");
}
GST_END_TEST;

GST_START_TEST (test_a_table_cannot_be_turned)
{
  g_autoptr (HfTestFile) half = hf_test_file_new ("P2 1 1 9 0\n", 11);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (
      HF_TEST_TWIN, "@remap name=it location=\"%s\" location-y=\"%s\"", half, half);
  g_autoptr (GstSample) in = panorama_new ("GRAY8"), first = hf_test_pipe_process (pipe, in);

  hf_test_pipe_set (pipe, "it", "yaw", "10");
  g_autoptr (GstSample) second = hf_test_pipe_process (pipe, in);
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "need a lens"), 1);
  hf_test_assert_frames_equal (second, first, "the old view");
}
GST_END_TEST;

static Suite *
views_suite (void)
{
  Suite *suite = suite_create ("views");
  TCase *tcase = hf_test_case_new (suite, "views");
  hf_test_add_twins (tcase, test_the_picture_and_its_regions_follow_the_view, G_N_ELEMENTS (looks));
  hf_test_add_twins (tcase, test_the_seam_and_the_poles_leave_no_line, 3);
  hf_test_add_twins (tcase, test_a_controller_gives_what_still_views_do, 1);
  hf_test_add_twins (tcase, test_pointer_events_follow_the_view, 1);
  hf_test_add_twins (tcase, test_nothing_shows_where_a_lens_folds_back, 1);
  hf_test_add_twins (tcase, test_a_table_cannot_be_turned, 1);
  return suite;
}

GST_CHECK_MAIN (views)
