/* hipresize's turns, crops and sizing policies, and what follows them. */
#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

#include <gst/controller/controller.h>

#define TO " ! video/x-raw,"
#define SIX { "GRAY8", 3, 2 }, BYTES (1, 2, 3, 4, 5, 6)
#define RAMP { "GRAY8", 4, 1 }, BYTES (0, 100, 200, 240)
#define TURN(direction) direction, "scale video-direction=" direction, SIX
#define FILL "scale sizing-policy=keep-aspect-ratio-with-crop "
#define FIT "scale sizing-policy=keep-aspect-ratio "

static const PictureCase pictures[] = {
  { TURN ("90r"), BYTES (4, 1, 5, 2, 6, 3), 0 },
  { TURN ("180"), BYTES (6, 5, 4, 3, 2, 1), 0 },
  { TURN ("90l"), BYTES (3, 6, 2, 5, 1, 4), 0 },
  { TURN ("horiz"), BYTES (3, 2, 1, 6, 5, 4), 0 },
  { TURN ("vert"), BYTES (4, 5, 6, 1, 2, 3), 0 },
  { TURN ("ul-lr"), BYTES (1, 4, 2, 5, 3, 6), 0 },
  { TURN ("ur-ll"), BYTES (6, 3, 5, 2, 4, 1), 0 },
  { TURN ("auto"), BYTES (1, 2, 3, 4, 5, 6), 0 },
  { "the output has the size that remains", "scale crop-left=1 crop-bottom=1", SIX, BYTES (2, 3),
    0 },
  { "the crop comes before the turn", "scale crop-left=1 video-direction=90r", SIX,
    BYTES (5, 2, 6, 3), 0 },
  { "fractions count", "scale crop-left=0.25 crop-right=0.75", RAMP, BYTES (25, 125, 210), 0 },
  { "what is cropped is not read", "scale crop-left=2" TO "width=4,height=1", RAMP,
    BYTES (200, 210, 230, 240), 0 },
  { "the middle fills the output", FILL TO "width=2,height=1", RAMP, BYTES (100, 200), 0 },
  { "halign moves the window", FILL "halign=1" TO "width=2,height=1", RAMP, BYTES (200, 240), 0 },
  { "halign is the output's", FILL "halign=0 video-direction=horiz" TO "width=2,height=1", RAMP,
    BYTES (240, 200), 0 },
  { "so is valign", FILL "valign=0 video-direction=90l" TO "width=1,height=2", RAMP,
    BYTES (240, 200), 0 },
  { "bars need no pixel shape in the caps", FIT "add-borders=false" TO "width=5,height=2", SIX,
    BYTES (0, 1, 2, 3, 0, 0, 4, 5, 6, 0), 0 },
  { "valign moves the picture", FIT "valign=1" TO "width=3,height=3", SIX,
    BYTES (0, 0, 0, 1, 2, 3, 4, 5, 6), 0 },
};

GST_START_TEST (test_pictures)
{
  check_picture (HF_TEST_TWIN, &pictures[HF_TEST_CASE]);
}
GST_END_TEST;

static void
assert_size (GstSample *frame, int width, int height)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  fail_unless (info.width == width && info.height == height, "it is %dx%d", info.width,
               info.height);
}

GST_START_TEST (test_a_quarter_turn_swaps_the_pixel_shape)
{
  g_autoptr (GstSample) in = hf_test_noise_new (0, "NV12,pixel-aspect-ratio=4/3", 16, 8);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@scale video-direction=90l");
  GstVideoInfo info = hf_test_frame_info (out);

  assert_size (out, 8, 16);
  fail_unless (info.par_n == 3 && info.par_d == 4);
}
GST_END_TEST;

static char *
pull_orientation (HfTestPipe *pipe)
{
  char *orientation = NULL;
  for (GstEvent *event; (event = gst_harness_try_pull_event (pipe->harness));
       gst_event_unref (event)) {
    GstTagList *tags;
    if (GST_EVENT_TYPE (event) == GST_EVENT_TAG && !orientation) {
      gst_event_parse_tag (event, &tags);
      gst_tag_list_get_string (tags, GST_TAG_IMAGE_ORIENTATION, &orientation);
    }
  }
  return orientation;
}

GST_START_TEST (test_auto_follows_the_tag_and_resets_it)
{
  gboolean obeys = HF_TEST_CASE;
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, "@scale video-direction=%s", obeys ? "auto" : "identity");
  g_autoptr (GstSample) in = hf_test_noise_new (0, "I420", 16, 8);
  g_autoptr (GstSample) turned = hf_test_process (HF_TEST_CPU, in, "@scale video-direction=90r");

  gst_sample_unref (hf_test_pipe_process (pipe, in));
  gst_harness_push_event (pipe->harness, gst_event_new_tag (gst_tag_list_new (
                                             GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  g_autofree char *orientation = pull_orientation (pipe);
  hf_test_assert_frames_equal (out, obeys ? turned : in, "after the tag");
  fail_unless_equals_string (orientation, obeys ? "rotate-0" : "rotate-90");
}
GST_END_TEST;

GST_START_TEST (test_the_tag_follows_a_change_of_direction)
{
  static const char *const steps[][2] = { { "identity", "rotate-90" },
                                          { "auto", "rotate-0" },
                                          { "auto", NULL },
                                          { "identity", "rotate-90" } };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@scale name=it");
  g_autoptr (GstSample) in = hf_test_noise_new (0, "I420", 16, 8);

  gst_sample_unref (hf_test_pipe_process (pipe, in));
  gst_harness_push_event (pipe->harness, gst_event_new_tag (gst_tag_list_new (
                                             GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    hf_test_pipe_set (pipe, "it", "video-direction", steps[i][0]);
    gst_sample_unref (hf_test_pipe_process (pipe, in));
    g_autofree char *orientation = pull_orientation (pipe);
    fail_unless_equals_string (orientation, steps[i][1]);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_setting_that_changes_the_size_renegotiates)
{
  static const struct {
    const char *property, *value;
    int width, height;
  } steps[] = { { "crop-left", "4", 12, 8 },
                { "video-direction", "90r", 8, 12 },
                { "crop-top", "1.6", 6, 12 },
                { "video-direction", "180", 12, 6 } };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@scale name=it");
  g_autoptr (GstSample) in = hf_test_noise_new (0, "NV12", 16, 8);

  gst_sample_unref (hf_test_pipe_process (pipe, in));
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    hf_test_pipe_set (pipe, "it", steps[i].property, steps[i].value);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    assert_size (out, steps[i].width, steps[i].height);
  }
}
GST_END_TEST;

static GstPadProbeReturn
count_query (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  ++*(int *) count;
  return GST_PAD_PROBE_OK;
}

static void
control (GstElement *element, const char *property, double per_second)
{
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();
  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), 8 * GST_SECOND,
                                      8 * per_second);
  gst_object_add_control_binding (
      GST_OBJECT (element),
      gst_direct_control_binding_new_absolute (GST_OBJECT (element), property, source));
}

GST_START_TEST (test_a_controlled_zoom_asks_downstream_nothing)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, "@scale name=it" TO "width=32,height=16");
  GstElement *scale = hf_test_pipe_get (pipe, "it");
  int n_queries = 0;

  control (scale, "crop-left", 2.75);
  control (scale, "crop-bottom", 1.375);
  for (int i = 0; i < 6; i++) {
    g_autoptr (GstSample) in = hf_test_noise_new (i, "NV12", 64, 32);
    GST_BUFFER_PTS (hf_test_frame_buffer (in)) = i * GST_SECOND;
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    g_autoptr (GstSample) expected = hf_test_process (
        HF_TEST_CPU, in, "@scale crop-left=%g crop-bottom=%g" TO "width=32,height=16", 2.75 * i,
        1.375 * i);
    hf_test_assert_frames_equal (out, expected, "zoomed");
    if (i == 0)
      gst_pad_add_probe (scale->srcpads->data, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, count_query,
                         &n_queries, NULL);
  }
  fail_unless_equals_int (n_queries, 0);
  g_clear_pointer (&pipe, hf_test_pipe_free);
}
GST_END_TEST;

#define FRAMED "@scale crop-left=8 crop-top=4 video-direction=90r" TO "width=56,height=112"

GST_START_TEST (test_regions_and_pointers_follow)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, FRAMED);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGB", 64, 32);
  add_region (in, "face", (GstVideoRectangle) { 18, 6, 10, 4 });
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  GstVideoRegionOfInterestMeta *face =
      gst_buffer_get_video_region_of_interest_meta (gst_sample_get_buffer (out));
  double x = 0, y = 0;

  fail_unless (face->x == 44 && face->y == 20 && face->w == 8 && face->h == 20,
               "it is %ux%u at %u,%u", face->w, face->h, face->x, face->y);
  gst_harness_push_upstream_event (pipe->harness, gst_navigation_event_new_mouse_move (44, 20, 0));
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event (pipe->harness));
       gst_event_unref (event))
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates (event, &x, &y);
  fail_unless (ABS (x - 18) < 1e-6 && ABS (y - 10) < 1e-6, "it points at %g,%g", x, y);
}
GST_END_TEST;

static const char *const faults[][2] = {
  { "crop-left=10 crop-right=6", "must leave a pixel" },
  { "video-direction=custom", "hipwarp" },
};

GST_START_TEST (test_unusable_settings_are_named)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, "@scale %s", faults[HF_TEST_CASE][0]);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGB", 16, 8);

  fail_unless_equals_int (hf_test_pipe_push (pipe, in), GST_FLOW_ERROR);
  fail_unless_equals_int (hf_test_pipe_take_errors (pipe, faults[HF_TEST_CASE][1]), 1);
}
GST_END_TEST;

static Suite *
framing_suite (void)
{
  Suite *suite = suite_create ("framing");
  TCase *tcase = hf_test_case_new (suite, "framing");

  hf_test_add_twins (tcase, test_pictures, G_N_ELEMENTS (pictures));
  hf_test_add_twins (tcase, test_a_quarter_turn_swaps_the_pixel_shape, 1);
  hf_test_add_twins (tcase, test_auto_follows_the_tag_and_resets_it, 2);
  hf_test_add_twins (tcase, test_the_tag_follows_a_change_of_direction, 1);
  hf_test_add_twins (tcase, test_a_setting_that_changes_the_size_renegotiates, 1);
  hf_test_add_twins (tcase, test_a_controlled_zoom_asks_downstream_nothing, 1);
  hf_test_add_twins (tcase, test_regions_and_pointers_follow, 1);
  hf_test_add_twins (tcase, test_unusable_settings_are_named, G_N_ELEMENTS (faults));
  return suite;
}

GST_CHECK_MAIN (framing)
