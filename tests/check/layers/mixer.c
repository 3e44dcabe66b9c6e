/* hipmixer beside compositor: the same lines must give the same caps, times and pictures. */
#include "tests/check/layers/pictures.h"
#include "tests/stand-in/stand-in.h"

#include <gst/app/app.h>
#include <gst/controller/controller.h>

/* Flat colours, so that the two need not filter alike. */
#define SOURCE(color, frames, caps) \
  " videotestsrc pattern=solid-color foreground-color=" #color " num-buffers=" #frames " " caps
#define CAPS(format, width, height, rate) \
  " ! video/x-raw,format=" #format ",width=" #width ",height=" #height ",framerate=" #rate "/1 "
#define RED(format) SOURCE (0xffc02020, 3, CAPS (format, 48, 32, 30)) "! m. "
#define GLASS(format) SOURCE (0x8020c020, 3, CAPS (format, 24, 16, 30)) "! m. "
#define BLUE(format) SOURCE (0xff2020c0, 3, CAPS (format, 24, 16, 30)) "! m. "
#define AS(format) " ! video/x-raw,format=" #format

typedef struct {
  const char *name;
  const char *mixer;   /* its properties, and any caps after it */
  const char *sources; /* linked to m */
  void (*prepare) (HfTestPipe *pipe);
} Scene;

static void
move_by_controller (HfTestPipe *pipe)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "m"), "sink_1");
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();

  g_object_set (source, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source), GST_SECOND, 300);
  gst_object_add_control_binding (
      GST_OBJECT (pad), gst_direct_control_binding_new_absolute (GST_OBJECT (pad), "xpos", source));
}

static void
seek_under_controller (HfTestPipe *pipe)
{
  move_by_controller (pipe);
  gst_element_set_state (pipe->bin, GST_STATE_PAUSED);
  gst_element_get_state (pipe->bin, NULL, NULL, GST_CLOCK_TIME_NONE);
  fail_unless (gst_element_seek (pipe->bin, 1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 GST_SEEK_TYPE_SET, 500 * GST_MSECOND, GST_SEEK_TYPE_SET,
                                 700 * GST_MSECOND));
}

static const Scene scenes[] = {
  { "side by side, on the chequers", "sink_1::xpos=48 sink_1::ypos=8", RED (RGBA) BLUE (RGBA),
    NULL },
  { "likewise in YUV", "sink_1::xpos=48 sink_1::ypos=8", RED (I420) BLUE (I420), NULL },
  { "the larger input gives the format", "", RED (NV12) BLUE (I420), NULL },
  { "an input with alpha gives the format", "sink_1::xpos=4", RED (RGBx) GLASS (BGRA), NULL },
  { "the caps give size and rate",
    "background=white ! video/x-raw,width=64,height=40,framerate=10/1", RED (RGBA), NULL },
  { "black", "background=black sink_0::ypos=6", RED (NV12), NULL },
  { "transparent", "background=transparent sink_0::xpos=4", GLASS (RGBA), NULL },
  { "alpha", "sink_1::alpha=0.25", RED (RGBA) BLUE (RGBA), NULL },
  { "zorder", "sink_0::zorder=5 sink_1::xpos=40", RED (RGBA) BLUE (RGBA), NULL },
  { "off the frame", "sink_1::xpos=-10 sink_1::ypos=-6", RED (RGBA) BLUE (RGBA), NULL },
  { "scaled", "sink_0::width=20 sink_0::height=12 sink_1::xpos=20 sink_1::width=60",
    RED (I420) BLUE (I420), NULL },
  { "letterboxed", "sink_0::width=24 sink_0::height=32 sink_0::sizing-policy=keep-aspect-ratio",
    RED (RGBA), NULL },
  { "a size of 0 is its own", "sink_1::width=0", RED (RGBA) BLUE (RGBA), NULL },
  { "or else hides it", "zero-size-is-unscaled=false sink_1::width=0", RED (RGBA) BLUE (RGBA),
    NULL },
  { "source", "background=transparent sink_1::operator=source", RED (RGBA) GLASS (RGBA), NULL },
  { "add", "background=transparent sink_1::operator=add sink_0::alpha=0.25",
    GLASS (RGBA) GLASS (RGBA), NULL },
  { "the highest rate wins", "", RED (RGBA) SOURCE (0xff2020c0, 6, CAPS (RGBA, 8, 8, 60)) "! m.",
    NULL },
  { "one starts late", "",
    RED (RGBA) SOURCE (0xff2020c0, 3, "timestamp-offset=66666667" CAPS (RGBA, 8, 8, 30)) "! m.",
    NULL },
  { "one ends early", "", RED (RGBA) SOURCE (0xff2020c0, 1, CAPS (RGBA, 8, 8, 30)) "! m.", NULL },
  { "and is repeated", "sink_1::repeat-after-eos=true",
    RED (RGBA) SOURCE (0xff2020c0, 1, CAPS (RGBA, 8, 8, 30)) "! m.", NULL },
  { "one changes size", "",
    RED (RGBA) "concat name=c ! m." SOURCE (0xff2020c0, 2, CAPS (RGBA, 8, 8, 30)) "! c." SOURCE (
        0xff20c020, 2, CAPS (RGBA, 64, 8, 30)) "! c.",
    NULL },
  { "a controller", "", RED (RGBA) BLUE (RGBA), move_by_controller },
  { "a seek", "! video/x-raw,width=320",
    SOURCE (0xffc02020, -1, CAPS (RGBA, 48, 32, 30)) "! m." SOURCE (0xff2020c0, -1,
                                                                    CAPS (RGBA, 8, 8, 10)) "! m.",
    seek_under_controller },
};

static HfTestPipe *
pipeline_new (HfTestTwin twin, const char *element, const char *mixer, const char *sources)
{
  g_autofree char *line =
      g_strdup_printf ("%s name=m %s ! appsink name=sink sync=false %s", element, mixer, sources);
  return hf_test_pipeline_new (twin, line, NULL);
}

static GstSample *
pull (HfTestPipe *pipe)
{
  return gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "sink")));
}

static GPtrArray *
play (HfTestTwin twin, const char *element, const Scene *scene)
{
  g_autoptr (HfTestPipe) pipe = pipeline_new (twin, element, scene->mixer, scene->sources);
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify) gst_mini_object_unref);

  if (scene->prepare)
    scene->prepare (pipe);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  for (GstSample *frame; (frame = pull (pipe));)
    g_ptr_array_add (frames, frame);
  return frames;
}

GST_START_TEST (test_it_stands_in_for_compositor)
{
  const Scene *scene = &scenes[HF_TEST_CASE];
  g_autoptr (GPtrArray) theirs = play (HF_TEST_CPU, "compositor", scene),
                        ours = play (HF_TEST_TWIN, "@mixer", scene);

  fail_unless (ours->len > 0 && ours->len == theirs->len, "%s: %u frames, not %u", scene->name,
               ours->len, theirs->len);
  for (guint i = 0; i < ours->len; i++) {
    GstVideoInfo info = hf_test_frame_info (ours->pdata[i]),
                 expected = hf_test_frame_info (theirs->pdata[i]);
    const GstBuffer *buffer = gst_sample_get_buffer (ours->pdata[i]),
                    *other = gst_sample_get_buffer (theirs->pdata[i]);
    fail_unless (info.finfo == expected.finfo && info.width == expected.width &&
                     info.height == expected.height && info.fps_n == expected.fps_n,
                 "%s: frame %u is %s %dx%d at %d", scene->name, i, info.finfo->name, info.width,
                 info.height, info.fps_n);
    fail_unless (buffer->pts == other->pts && buffer->duration == other->duration,
                 "%s: the time of frame %u", scene->name, i);

    /* compositor converts and blends in 8 bits, and rounds down. */
    g_autoptr (GBytes) bytes = hf_test_frame_bytes (theirs->pdata[i]);
    hf_test_assert_bytes (ours->pdata[i], g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes),
                          3, scene->name);
  }
}
GST_END_TEST

GST_START_TEST (test_crop_and_matrix_place_an_input)
{
  static const char *const pairs[][2] = {
    { "sink_0::crop-left=8 sink_0::crop-bottom=4 sink_0::width=20 sink_0::height=14",
      "@scale crop-left=8 crop-bottom=4 ! video/x-raw,width=20,height=14" },
    { "sink_0::crop-top=6", "@scale crop-top=6" },
    { "sink_0::matrix=<1,0,3,0,1,-2> background=black", "@warp matrix=<1,0,3,0,1,-2>" },
  };
  g_autofree char *line = g_strconcat ("videotestsrc pattern=snow" CAPS (RGBx, 48, 32, 30) "! ",
                                       pairs[HF_TEST_CASE][1], " ! appsink name=sink", NULL);
  g_autoptr (HfTestPipe) mixer =
      pipeline_new (HF_TEST_TWIN, "@mixer", pairs[HF_TEST_CASE][0],
                    "videotestsrc pattern=snow" CAPS (RGBx, 48, 32, 30) "! m.");
  g_autoptr (HfTestPipe) filter = hf_test_pipeline_new (HF_TEST_CPU, line, NULL);

  gst_element_set_state (mixer->bin, GST_STATE_PAUSED);
  gst_element_set_state (filter->bin, GST_STATE_PAUSED);
  g_autoptr (GstSample) out =
      gst_app_sink_pull_preroll (GST_APP_SINK (hf_test_pipe_get (mixer, "sink")));
  g_autoptr (GstSample) expected =
      gst_app_sink_pull_preroll (GST_APP_SINK (hf_test_pipe_get (filter, "sink")));
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (expected);
  hf_test_assert_bytes (out, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 0, line);
}
GST_END_TEST

GST_START_TEST (test_bad_pad_is_left_out_with_one_warning)
{
  g_autoptr (HfTestPipe) pipe = pipeline_new (
      HF_TEST_TWIN, "@mixer", HF_TEST_CASE ? "sink_1::crop-left=24" : "sink_1::matrix=<1,2>",
      RED (RGBA) BLUE (RGBA));

  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  for (GstSample *frame; (frame = pull (pipe)); gst_sample_unref (frame))
    fail_unless_equals_int (hf_test_frame_at (frame, 0, 0, 0), 0xc0);
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "sink_1"), 1);
}
GST_END_TEST

static GstPadProbeReturn
add_face (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  info->data = gst_buffer_make_writable (info->data);
  gst_buffer_add_video_region_of_interest_meta (info->data, "face", 8, 4, 8, 8);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
note_pointer (GstPad *pad, GstPadProbeInfo *info, gpointer point)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_NAVIGATION)
    gst_navigation_event_get_coordinates (info->data, point, (double *) point + 1);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_regions_and_pointers_follow_an_input)
{
  g_autoptr (HfTestPipe) pipe = pipeline_new (
      HF_TEST_TWIN, "@mixer",
      "sink_1::xpos=20 sink_1::width=12 sink_1::height=8 sink_1::repeat-after-eos=true",
      SOURCE (0xffc02020, -1, CAPS (RGBA, 48, 32, 30)) "! m." BLUE (RGBA));
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "m"), "sink_1");
  double point[2] = { 0 };

  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, add_face, NULL, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_UPSTREAM, note_pointer, point, NULL);
  gst_element_set_state (pipe->bin, GST_STATE_PAUSED);
  g_autoptr (GstSample) out =
      gst_app_sink_pull_preroll (GST_APP_SINK (hf_test_pipe_get (pipe, "sink")));
  const GstVideoRegionOfInterestMeta *face =
      gst_buffer_get_video_region_of_interest_meta_id (gst_sample_get_buffer (out), 0);
  fail_unless (face && face->x == 24 && face->y == 2 && face->w == 4 && face->h == 4);

  gst_element_send_event (pipe->bin, gst_navigation_event_new_mouse_move (23, 5, 0));
  gst_element_send_event (pipe->bin, gst_navigation_event_new_mouse_move (2, 2, 0));
  g_assert_cmpfloat_with_epsilon (point[0], 6, 1e-6);
  g_assert_cmpfloat_with_epsilon (point[1], 10, 1e-6);
}
GST_END_TEST

static gsize
count_uploads (const char *mixer)
{
  g_autoptr (HfTestPipe) pipe = pipeline_new (HF_TEST_HIP, "@mixer", mixer, BLUE (RGBx) RED (RGBx));
  gsize before = hf_stand_in_get ()->get_counts ().upload_bytes;

  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  for (GstSample *frame; (frame = pull (pipe));)
    gst_sample_unref (frame);
  return hf_stand_in_get ()->get_counts ().upload_bytes - before;
}

GST_START_TEST (test_hidden_input_is_not_uploaded)
{
  gsize both = count_uploads ("sink_0::zorder=9"), input = (gsize) 3 * 24 * 16 * 4;

  fail_unless (count_uploads ("") <= both - input);
  fail_unless (count_uploads ("sink_0::zorder=9 sink_0::alpha=0") <= both - input);
  fail_unless (count_uploads ("sink_0::zorder=9 sink_0::xpos=-24") <= both - input);
}
GST_END_TEST

/* Pulls until the top left pixel has that much blue. Every frame must follow on the last. */
static void
wait_for_blue (HfTestPipe *pipe, int blue, GstClockTime *next)
{
  for (gboolean found = FALSE; !found;) {
    g_autoptr (GstSample) frame = pull (pipe);
    const GstBuffer *buffer = gst_sample_get_buffer (frame);
    fail_unless (!GST_CLOCK_TIME_IS_VALID (*next) || buffer->pts == *next);
    *next = buffer->pts + buffer->duration;
    found = hf_test_frame_at (frame, 2, 0, 0) == blue;
  }
}

GST_START_TEST (test_live_output_goes_on_while_an_input_stalls)
{
  g_autoptr (HfTestPipe) pipe = pipeline_new (
      HF_TEST_TWIN, "@mixer", "latency=200000000 sink_1::max-last-buffer-repeat=100000000",
      SOURCE (0xffc02020, -1, "is-live=true" CAPS (RGBA, 48, 32, 30)) "! m." SOURCE (
          0xff2020c0, -1, "is-live=true" CAPS (RGBA, 8, 8, 30)) "! valve name=cable ! m.");
  GstClockTime next = GST_CLOCK_TIME_NONE;

  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  wait_for_blue (pipe, 0xc0, &next);
  hf_test_pipe_set (pipe, "cable", "drop", "true");
  wait_for_blue (pipe, 0x20, &next);
  hf_test_pipe_set (pipe, "cable", "drop", "false");
  wait_for_blue (pipe, 0xc0, &next);
}
GST_END_TEST

static void
add_or_remove_input (HfTestPipe *pipe, GstElement **source, GRand *rand)
{
  GstElement *mixer = hf_test_pipe_get (pipe, "m");

  if (*source) {
    g_autoptr (GstPad) src = gst_element_get_static_pad (*source, "src"),
                       pad = gst_pad_get_peer (src);
    gst_element_set_locked_state (*source, TRUE);
    gst_pad_push_event (src, gst_event_new_flush_start ());
    gst_element_set_state (*source, GST_STATE_NULL);
    gst_element_release_request_pad (mixer, pad);
    gst_bin_remove (GST_BIN (pipe->bin), g_steal_pointer (source));
    return;
  }

  g_autofree char *line =
      g_strdup_printf ("videotestsrc ! capsfilter caps=video/x-raw,format=%s,width=%d,height=9",
                       HF_TEST_PICK (rand, hf_test_formats), g_rand_int_range (rand, 1, 40));
  g_autoptr (GstPad) pad = gst_element_request_pad_simple (mixer, "sink_%u");
  g_object_set (pad, "xpos", g_rand_int_range (rand, 2, 60), "width",
                g_rand_int_range (rand, -1, 60), "alpha", g_rand_boolean (rand) ? 1 : 0.5, NULL);
  *source = gst_parse_bin_from_description (line, TRUE, NULL);
  gst_bin_add (GST_BIN (pipe->bin), *source);
  fail_unless (gst_element_link_pads (*source, "src", mixer, GST_PAD_NAME (pad)));
  gst_element_sync_state_with_parent (*source);
}

/* No input but the first reaches the top left pixel. */
GST_START_TEST (test_inputs_come_and_go_through_seeks_and_restarts)
{
  g_autoptr (HfTestPipe) pipe = pipeline_new (
      HF_TEST_TWIN, "@mixer", AS (RGBA), SOURCE (0xff2020c0, -1, CAPS (RGBA, 48, 32, 30)) "! m.");
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  GstElement *sources[3] = { NULL };

  g_object_set (hf_test_pipe_get (pipe, "sink"), "max-buffers", 1, "drop", TRUE, NULL);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  for (int round = 0; round < hf_test_rounds (30); round++) {
    gst_element_get_state (pipe->bin, NULL, NULL, GST_CLOCK_TIME_NONE);
    for (int i = 0; i < 3; i++) {
      g_autoptr (GstSample) frame = pull (pipe);
      fail_unless_equals_int (hf_test_frame_at (frame, 2, 0, 0), 0xc0);
    }
    switch (g_rand_int_range (rand, 0, 4)) {
      case 0:
        gst_element_set_state (pipe->bin, GST_STATE_READY);
        gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
        break;
      case 1:
        gst_element_seek_simple (pipe->bin, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 round * GST_SECOND);
        break;
      default:
        add_or_remove_input (pipe, &HF_TEST_PICK (rand, sources), rand);
    }
  }
}
GST_END_TEST

static Suite *
mixer_suite (void)
{
  Suite *suite = suite_create ("mixer");
  TCase *tcase = hf_test_case_new (suite, "mixer");

  hf_test_add_twins (tcase, test_it_stands_in_for_compositor, G_N_ELEMENTS (scenes));
  hf_test_add_twins (tcase, test_crop_and_matrix_place_an_input, 3);
  hf_test_add_twins (tcase, test_bad_pad_is_left_out_with_one_warning, 2);
  hf_test_add_twins (tcase, test_regions_and_pointers_follow_an_input, 1);
  hf_test_add_twins (tcase, test_live_output_goes_on_while_an_input_stalls, 1);
  hf_test_add_twins (tcase, test_inputs_come_and_go_through_seeks_and_restarts, 1);
  if (hf_test_has_gpu () && hf_stand_in_get ())
    tcase_add_test (tcase, test_hidden_input_is_not_uploaded);
  return suite;
}

GST_CHECK_MAIN (mixer)
