/* Which buffer of each stream a frame gets. Frames are black, and each picture is one grey, so the
 * first pixel that leaves the compositor tells. */
#include "tests/check/layers/pictures.h"

#include <gst/app/app.h>
#include <gst/controller/controller.h>

#define FRAMES "video/x-raw,format=RGB,width=8,height=8,framerate=25/1"
#define BLACK_FRAMES "videotestsrc pattern=black"
#define OUTPUT "@composite ! appsink name=out sync=false"

enum {
  N_FRAMES = 6, /* their midpoints are at 20, 60, ... 220 ms */
  NONE = -1,
  GAP = -2,
  END = -3,
};

typedef struct {
  int grey;            /* or GAP or END; 0 ends the list */
  int start, duration; /* in milliseconds, or NONE */
} Item;

static GstClockTime
nanoseconds (int milliseconds)
{
  return milliseconds == NONE ? GST_CLOCK_TIME_NONE : (GstClockTime) milliseconds * GST_MSECOND;
}

static void
send_items (HfTestPipe *pipe, const char *name, const char *rate, const Item *items)
{
  GstAppSrc *source = GST_APP_SRC (hf_test_pipe_get (pipe, name));
  g_autofree char *format = g_strdup_printf ("GRAY8,framerate=%s", rate);
  for (const Item *item = items; item->grey; item++) {
    GstClockTime pts = nanoseconds (item->start), duration = nanoseconds (item->duration);
    if (item->grey == END) {
      gst_app_src_end_of_stream (source);
    } else if (item->grey == GAP) {
      gst_element_send_event (GST_ELEMENT (source), gst_event_new_gap (pts, duration));
    } else {
      g_autoptr (GstSample) picture = hf_test_frame_new (format, 4, 4, &(guint8) { item->grey }, 1);
      GST_BUFFER_PTS (hf_test_frame_buffer (picture)) = pts;
      GST_BUFFER_DURATION (hf_test_frame_buffer (picture)) = duration;
      gst_app_src_push_sample (source, picture);
    }
  }
}

static GstSample *
pull (HfTestPipe *pipe)
{
  GstSample *frame = gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "out")));
  fail_unless (frame != NULL, "the stream has ended");
  return frame;
}

static int
pull_grey (HfTestPipe *pipe)
{
  g_autoptr (GstSample) frame = pull (pipe);
  return hf_test_frame_at (frame, 0, 0, 0);
}

static void
expect_greys (HfTestPipe *pipe, const int greys[N_FRAMES], const char *what)
{
  for (int i = 0; i < N_FRAMES; i++) {
    g_autoptr (GstSample) frame = pull (pipe);
    int grey = hf_test_frame_at (frame, 0, 0, 0);
    fail_unless (grey == greys[i], "%s: frame %d shows %d, not %d", what, i, grey, greys[i]);
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (frame)),
                               nanoseconds (40 * i));
  }
  fail_if (gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "out"))));
}

static HfTestPipe *
play_on (HfTestTwin twin, const char *properties, const char *sources)
{
  HfTestPipe *pipe = hf_test_pipeline_new (twin,
                                           "hiplayermux name=m %s ! " OUTPUT " " BLACK_FRAMES
                                           " num-buffers=%d ! " FRAMES " ! m.sink %s",
                                           properties, N_FRAMES, sources);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  return pipe;
}

static HfTestPipe *
play_with (const char *properties, const char *sources)
{
  return play_on (HF_TEST_CPU, properties, sources);
}

static const struct {
  const char *name, *rate;
  Item items[10];
  int greys[N_FRAMES];
} timings[] = {
  { "a slower layer is held",
    "10/1",
    { { 1, 0, 100 }, { 2, 100, 100 }, { 3, 200, 100 } },
    { 1, 1, 2, 2, 2, 3 } },
  { "a faster one is skipped",
    "50/1",
    { { 1, 0, 20 }, { 2, 20, 20 }, { 3, 40, 20 }, { 4, 60, 20 }, { 5, 80, 20 }, { END, 0, 0 } },
    { 2, 4, 0, 0, 0, 0 } },
  { "rounded timestamps leave no hole",
    "25/1",
    { { 1, 0, 19 }, { 2, 41, 18 }, { 3, 79, 20 }, { 4, 500, 40 } },
    { 1, 2, 3, 3, 3, 3 } },
  { "a late start", "25/1", { { 1, 101, 1000 } }, { 0, 0, 0, 1, 1, 1 } },
  { "a gap ends a picture",
    "25/1",
    { { 1, 0, 40 }, { GAP, 80, 80 }, { 2, 160, 1000 } },
    { 1, 1, 0, 0, 2, 2 } },
  { "the last picture lasts until its own end",
    "25/1",
    { { 1, 0, 120 }, { END, 0, 0 } },
    { 1, 1, 1, 0, 0, 0 } },
  { "no rate is a still", "0/1", { { 1, 0, 40 }, { END, 0, 0 } }, { 1, 1, 1, 1, 1, 1 } },
  { "no duration is a still", "25/1", { { 1, 0, NONE }, { END, 0, 0 } }, { 1, 1, 1, 1, 1, 1 } },
  { "a still needs no end and no timestamp", "0/1", { { 1, NONE, NONE } }, { 1, 1, 1, 1, 1, 1 } },
  { "stills replace each other",
    "0/1",
    { { 1, 0, NONE }, { 2, 130, NONE }, { END, 0, 0 } },
    { 1, 1, 1, 2, 2, 2 } },
  { "an empty stream", "25/1", { { END, 0, 0 } }, { 0, 0, 0, 0, 0, 0 } },
};

GST_START_TEST (test_a_frame_gets_what_has_begun_by_its_midpoint)
{
  g_autoptr (HfTestPipe) pipe = play_with ("", "appsrc name=in format=time ! m.layer_0");
  send_items (pipe, "in", timings[__i__].rate, timings[__i__].items);
  expect_greys (pipe, timings[__i__].greys, timings[__i__].name);
}
GST_END_TEST

GST_START_TEST (test_a_mask_has_its_own_rate)
{
  g_autoptr (HfTestPipe) pipe = play_with (
      "", "appsrc name=mask format=time ! m.mask_3  appsrc name=in format=time ! m.layer_3");
  send_items (pipe, "in", "0/1", (Item[]) { { 200, 0, NONE }, { END, 0, 0 }, { 0 } });
  send_items (pipe, "mask", "10/1", (Item[]) { { 51, 0, 100 }, { 102, 100, 200 }, { 0 } });
  expect_greys (pipe, (int[]) { 40, 40, 80, 80, 80, 80 }, "masked");
}
GST_END_TEST

static const struct {
  const char *name;
  Item masks[4];
  int greys[N_FRAMES];
} missing_masks[] = {
  { "a late start", { { 51, 120, 1000 } }, { 0, 0, 0, 40, 40, 40 } },
  { "an early end", { { 51, 0, 80 }, { END, 0, 0 } }, { 40, 40, 0, 0, 0, 0 } },
  { "a gap", { { 51, 0, 40 }, { GAP, 40, 80 }, { 51, 120, 1000 } }, { 40, 0, 0, 40, 40, 40 } },
  { "an empty stream", { { END, 0, 0 } }, { 0, 0, 0, 0, 0, 0 } },
};

GST_START_TEST (test_a_layer_whose_mask_is_missing_is_left_out_with_a_warning)
{
  g_autoptr (HfTestPipe) pipe = play_on (
      HF_TEST_TWIN, "", "appsrc name=mask format=time ! m.mask_0  appsrc name=in ! m.layer_0");
  send_items (pipe, "in", "0/1", (Item[]) { { 200, 0, NONE }, { END, 0, 0 }, { 0 } });
  send_items (pipe, "mask", "25/1", missing_masks[HF_TEST_CASE].masks);
  expect_greys (pipe, missing_masks[HF_TEST_CASE].greys, missing_masks[HF_TEST_CASE].name);
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "mask_0 has no mask"), 1);
}
GST_END_TEST

GST_START_TEST (test_a_mask_without_its_layer_is_reported)
{
  g_autoptr (HfTestPipe) pipe = play_on (HF_TEST_TWIN, "", "appsrc name=mask ! m.mask_1");
  send_items (pipe, "mask", "0/1", (Item[]) { { 51, 0, NONE }, { END, 0, 0 }, { 0 } });
  expect_greys (pipe, (int[N_FRAMES]) { 0 }, "no layer");
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "mask_1 are unused"), 1);
}
GST_END_TEST

static const struct {
  const char *properties;
  int grey;
} stacks[] = {
  { "", 100 },
  { "layer_2::zorder=11", 20 },
  { "layer_10::alpha=0.5", 60 },
  { "layer_10::xpos=1", 20 },
  { "layer_10::ypos=-2 layer_10::height=2", 20 },
  { "layer_10::matrix=\"<1,0,4,0,1,0>\"", 20 },
  { "layer_10::region=\"<1,0,4,4>\"", 20 },
  { "layer_10::feather=0.3", 20 },
};

GST_START_TEST (test_pads_carry_their_layers_properties)
{
  g_autoptr (HfTestPipe) pipe =
      play_with (stacks[__i__].properties, "appsrc name=a ! m.layer_10  appsrc name=b ! m.layer_2");
  send_items (pipe, "a", "0/1", (Item[]) { { 100, 0, NONE }, { END, 0, 0 }, { 0 } });
  send_items (pipe, "b", "0/1", (Item[]) { { 20, 0, NONE }, { END, 0, 0 }, { 0 } });
  fail_unless_equals_int (pull_grey (pipe), stacks[__i__].grey);
}
GST_END_TEST

GST_START_TEST (test_a_wrong_matrix_skips_its_layer)
{
  g_autoptr (HfTestPipe) pipe =
      play_with ("layer_0::matrix=\"<1,2,3>\"", "appsrc name=in ! m.layer_0");
  send_items (pipe, "in", "0/1", (Item[]) { { 100, 0, NONE }, { END, 0, 0 }, { 0 } });
  expect_greys (pipe, (int[N_FRAMES]) { 0 }, "skipped");
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "layer_0: matrix"), 1);
}
GST_END_TEST

GST_START_TEST (test_pad_properties_follow_controllers)
{
  g_autoptr (HfTestPipe) pipe = play_with ("", "appsrc name=in ! m.layer_0");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "m"), "layer_0");
  GstControlSource *ramp = gst_interpolation_control_source_new ();
  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (ramp), nanoseconds (200), 1);
  gst_object_add_control_binding (GST_OBJECT (pad),
                                  gst_direct_control_binding_new (GST_OBJECT (pad), "alpha", ramp));
  gst_object_unref (ramp);

  send_items (pipe, "in", "0/1", (Item[]) { { 100, 0, NONE }, { END, 0, 0 }, { 0 } });
  expect_greys (pipe, (int[]) { 0, 20, 40, 60, 80, 100 }, "fading in");
}
GST_END_TEST

GST_START_TEST (test_frames_in_a_byte_segment_get_their_layers)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipeline_new (HF_TEST_CPU, "appsrc name=frames ! hiplayermux name=m ! " OUTPUT
                                         " appsrc name=in ! m.layer_0");
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  send_items (pipe, "frames", "25/1", (Item[]) { { 9, NONE, NONE }, { 9, NONE, NONE }, { 0 } });
  send_items (pipe, "in", "25/1", (Item[]) { { 1, NONE, NONE }, { 2, NONE, NONE }, { 0 } });
  fail_unless_equals_int (pull_grey (pipe), 1);
  fail_unless_equals_int (pull_grey (pipe), 2);
}
GST_END_TEST

GST_START_TEST (test_a_layer_without_caps_is_an_error)
{
  g_autoptr (HfTestPipe) pipe = play_with ("", "fakesrc num-buffers=1 ! m.layer_0");
  gst_message_unref (g_async_queue_pop (pipe->ends));
  gst_element_set_state (pipe->bin, GST_STATE_NULL);
  hf_test_pipe_take_errors (pipe, "layer_0 before any caps");
}
GST_END_TEST

GST_START_TEST (test_unlinked_frames_are_an_error)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (HF_TEST_TWIN, "hiplayermux name=m ! " OUTPUT
                                                                    " videotestsrc ! m.layer_0");
  fail_if (hf_test_pipeline_run (pipe));
  hf_test_pipe_take_errors (pipe, "linked to the pad sink");
}
GST_END_TEST

GST_START_TEST (test_frames_may_be_linked_late_by_a_decodebin)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_CPU, "hiplayermux name=m ! " OUTPUT " appsrc name=frames ! decodebin ! m.sink");
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  fail_if (g_async_queue_timeout_pop (pipe->ends, 3 * G_TIME_SPAN_SECOND));
  send_items (pipe, "frames", "25/1", (Item[]) { { 9, 0, 40 }, { 0 } });
  fail_unless_equals_int (pull_grey (pipe), 9);
}
GST_END_TEST

GST_START_TEST (test_a_wait_for_an_unlinked_layer_is_reported)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN, BLACK_FRAMES " ! " FRAMES " ! hiplayermux name=m ! " OUTPUT);
  gst_object_unref (gst_element_request_pad_simple (hf_test_pipe_get (pipe, "m"), "layer_4"));
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  g_autofree char *warning = g_async_queue_pop (pipe->warnings);
  fail_unless (strstr (warning, "linked to the pad layer_4"), "%s", warning);
}
GST_END_TEST

GST_START_TEST (test_crops_for_frames_without_a_faces_meta_are_reported)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_CPU,
      BLACK_FRAMES " num-buffers=%d ! " FRAMES " ! tee name=t  t. ! m.crops  t. ! m.sink "
                   "hiplayermux name=m ! " OUTPUT,
      N_FRAMES);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  expect_greys (pipe, (int[N_FRAMES]) { 0 }, "without a faces meta");
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "must come from hipfacecrop"), 1);
}
GST_END_TEST

/* After some frames the compositor keeps such a picture, rather than reading it again. */
GST_START_TEST (test_a_frozen_layer_looks_the_same_on_every_frame)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN,
      BLACK_FRAMES " ! " FRAMES " ! hiplayermux name=m ! @composite ! "
                   "appsink name=out sync=false max-buffers=1  videotestsrc pattern=colors ! "
                   "video/x-raw,format=%s,width=7,height=5 ! imagefreeze ! m.layer_0",
      HF_TEST_CASE ? "I420" : "RGBA");
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  g_autoptr (GstSample) first = pull (pipe);
  fail_unless (hf_test_frame_at (first, 1, 1, 1) > 0);
  for (int i = 0; i < 20; i++) {
    g_autoptr (GstSample) frame = pull (pipe);
    hf_test_assert_frames_equal (frame, first, "a later frame");
  }
}
GST_END_TEST

GST_START_TEST (test_a_silent_layer_holds_no_live_frame_back)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_CPU, BLACK_FRAMES " is-live=true ! " FRAMES " ! hiplayermux name=m ! " OUTPUT
                                " appsrc name=in format=time ! m.layer_0");
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  for (int i = 0; i < 3; i++)
    fail_unless_equals_int (pull_grey (pipe), 0);

  send_items (pipe, "in", "25/1", (Item[]) { { 7, 0, 40 }, { 0 } });
  while (pull_grey (pipe) != 7)
    continue;
  fail_unless_equals_int (pull_grey (pipe), 7);
}
GST_END_TEST

static GstPadProbeReturn
refuse_latency (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  return GST_QUERY_TYPE (info->data) == GST_QUERY_LATENCY ? GST_PAD_PROBE_DROP : GST_PAD_PROBE_OK;
}

/* A live appsrc reports a maximum latency of 0; in the second case it does not answer at all. */
GST_START_TEST (test_live_frames_outlast_a_live_mask_that_stops)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN, BLACK_FRAMES
      " is-live=true ! " FRAMES " ! hiplayermux name=m ! " OUTPUT
      " appsrc name=in ! m.layer_0  appsrc name=mask is-live=true format=time ! m.mask_0");
  if (HF_TEST_CASE)
    gst_pad_add_probe (hf_test_pipe_get (pipe, "mask")->srcpads->data,
                       GST_PAD_PROBE_TYPE_QUERY_UPSTREAM, refuse_latency, NULL, NULL);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  send_items (pipe, "in", "0/1", (Item[]) { { 200, 0, NONE }, { 0 } });
  send_items (pipe, "mask", "25/1", (Item[]) { { 51, 0, 40 }, { 0 } });
  while (pull_grey (pipe) != 40)
    continue;
  for (int i = 0; i < N_FRAMES; i++)
    fail_unless_equals_int (pull_grey (pipe), 40);
  /* The layer may have arrived a frame before its mask. */
  if (g_async_queue_length (pipe->warnings) > 0)
    fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "mask_0"), 1);
}
GST_END_TEST

GST_START_TEST (test_releasing_a_silent_pad_lets_frames_go)
{
  g_autoptr (HfTestPipe) pipe = play_with ("", "appsrc ! m.layer_0");
  GstElement *mux = hf_test_pipe_get (pipe, "m");
  fail_if (gst_app_sink_try_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "out")),
                                         nanoseconds (50)));
  g_autoptr (GstPad) pad = gst_element_get_static_pad (mux, "layer_0");
  gst_element_release_request_pad (mux, pad);
  expect_greys (pipe, (int[N_FRAMES]) { 0 }, "released");
}
GST_END_TEST

GST_START_TEST (test_pads_take_the_lowest_free_number)
{
  static const char *const requests[][2] = {
    { "layer_1", "layer_1" }, { "layer_%u", "layer_0" }, { "layer_%u", "layer_2" },
    { "mask_%u", "mask_0" },  { "crops", "crops" },      { "crop_masks", "crop_masks" },
  };
  g_autoptr (GstElement) mux = gst_element_factory_make ("hiplayermux", NULL);
  for (gsize i = 0; i < G_N_ELEMENTS (requests); i++) {
    g_autoptr (GstPad) pad = gst_element_request_pad_simple (mux, requests[i][0]);
    fail_unless_equals_string (GST_PAD_NAME (pad), requests[i][1]);
  }
}
GST_END_TEST

static GstPadProbeReturn
paint_time (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  GstBuffer *picture = info->data = gst_buffer_make_writable (info->data);
  gst_buffer_memset (picture, 0, GST_BUFFER_PTS (picture) / nanoseconds (40), 1);
  return GST_PAD_PROBE_OK;
}

static void
seek_to (HfTestPipe *pipe, int milliseconds)
{
  fail_unless (gst_element_seek_simple (pipe->bin, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                        nanoseconds (milliseconds)));
}

GST_START_TEST (test_layers_follow_a_seek)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_CPU, BLACK_FRAMES " ! " FRAMES " ! hiplayermux name=m ! " OUTPUT
                                " max-buffers=1 videotestsrc ! " FRAMES " ! queue ! m.layer_0");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "m"), "layer_0");
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, paint_time, NULL, NULL);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  fail_unless_equals_int (pull_grey (pipe), 0);

  for (int frame = 200; frame > 0; frame -= 30) {
    seek_to (pipe, 40 * frame);
    for (int i = 0; i < 3; i++)
      fail_unless_equals_int (pull_grey (pipe), frame + i);
  }
}
GST_END_TEST

/* The appsrc cannot seek, and the videotestsrc has nothing to give after a seek. */
static const char *const stills[] = {
  "appsrc name=in",
  "videotestsrc pattern=white num-buffers=1 ! video/x-raw,format=RGB,framerate=0/1",
};

GST_START_TEST (test_a_still_outlasts_a_seek)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_CPU,
      BLACK_FRAMES " ! " FRAMES " ! hiplayermux name=m ! " OUTPUT " max-buffers=1 %s ! m.layer_0",
      stills[__i__]);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  if (__i__ == 0)
    send_items (pipe, "in", "0/1", (Item[]) { { 255, 0, NONE }, { 0 } });
  fail_unless_equals_int (pull_grey (pipe), 255);
  seek_to (pipe, 4000);
  fail_unless_equals_int (pull_grey (pipe), 255);
}
GST_END_TEST

GST_START_TEST (test_a_still_is_on_every_frame_in_reverse)
{
  g_autoptr (HfTestFile) path = hf_test_png_new (hf_test_uniform_new ("RGB", 8, 8, 255), 1);
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN,
      BLACK_FRAMES " ! " FRAMES " ! hiplayermux name=m ! " OUTPUT
                   " max-buffers=1 filesrc location=\"%s\" ! pngparse ! pngdec ! m.layer_0",
      path);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  fail_unless_equals_int (pull_grey (pipe), 255);

  fail_unless (gst_element_seek (pipe->bin, -1, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 GST_SEEK_TYPE_SET, 0, GST_SEEK_TYPE_SET, nanoseconds (400)));
  for (int i = 0; i < 10; i++)
    fail_unless_equals_int (pull_grey (pipe), 255);
}
GST_END_TEST

static GstEvent *
pull_event (GstHarness *harness, GstEventType type)
{
  GstEvent *event = gst_harness_pull_event (harness);
  fail_unless_equals_string (GST_EVENT_TYPE_NAME (event), gst_event_type_get_name (type));
  return event;
}

GST_START_TEST (test_the_frames_events_and_memory_pass_through)
{
  GstHarness *harness = gst_harness_new ("hiplayermux");
  gst_harness_set_live (harness, FALSE);
  gst_harness_set_src_caps_str (harness, "video/x-raw,format=YUY2,width=2,height=1");
  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = segment.time = segment.position = GST_SECOND;
  gst_harness_push_event (harness, gst_event_new_segment (&segment));
  gst_harness_push_event (harness, gst_event_new_gap (GST_SECOND, GST_SECOND));
  gst_harness_push_event (
      harness, gst_event_new_tag (gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));

  gst_event_unref (pull_event (harness, GST_EVENT_STREAM_START));
  gst_event_unref (pull_event (harness, GST_EVENT_CAPS));
  g_autoptr (GstEvent) event = pull_event (harness, GST_EVENT_SEGMENT);
  const GstSegment *sent;
  gst_event_parse_segment (event, &sent);
  fail_unless (gst_segment_is_equal (sent, &segment));
  gst_event_unref (pull_event (harness, GST_EVENT_GAP));
  gst_event_unref (pull_event (harness, GST_EVENT_TAG));

  g_autoptr (GstBuffer) frame = gst_buffer_new_allocate (NULL, 4, NULL);
  g_autoptr (GstBuffer) result = gst_harness_push_and_pull (harness, gst_buffer_ref (frame));
  fail_unless (gst_buffer_peek_memory (result, 0) == gst_buffer_peek_memory (frame, 0));
  gst_harness_teardown (harness);
}
GST_END_TEST

static Suite *
layermux_suite (void)
{
  Suite *suite = suite_create ("layermux");
  TCase *tcase = hf_test_case_new (suite, "streams");
  tcase_add_loop_test (tcase, test_a_frame_gets_what_has_begun_by_its_midpoint, 0,
                       G_N_ELEMENTS (timings));
  tcase_add_test (tcase, test_a_mask_has_its_own_rate);
  hf_test_add_twins (tcase, test_a_layer_whose_mask_is_missing_is_left_out_with_a_warning,
                     G_N_ELEMENTS (missing_masks));
  hf_test_add_twins (tcase, test_a_mask_without_its_layer_is_reported, 1);
  tcase_add_loop_test (tcase, test_pads_carry_their_layers_properties, 0, G_N_ELEMENTS (stacks));
  tcase_add_test (tcase, test_a_wrong_matrix_skips_its_layer);
  tcase_add_test (tcase, test_pad_properties_follow_controllers);
  tcase_add_test (tcase, test_frames_in_a_byte_segment_get_their_layers);
  tcase_add_test (tcase, test_a_layer_without_caps_is_an_error);
  hf_test_add_twins (tcase, test_unlinked_frames_are_an_error, 1);
  tcase_add_test (tcase, test_frames_may_be_linked_late_by_a_decodebin);
  hf_test_add_twins (tcase, test_a_wait_for_an_unlinked_layer_is_reported, 1);
  tcase_add_test (tcase, test_crops_for_frames_without_a_faces_meta_are_reported);
  hf_test_add_twins (tcase, test_a_frozen_layer_looks_the_same_on_every_frame, 2);
  tcase_add_test (tcase, test_a_silent_layer_holds_no_live_frame_back);
  hf_test_add_twins (tcase, test_live_frames_outlast_a_live_mask_that_stops, 2);
  tcase_add_test (tcase, test_releasing_a_silent_pad_lets_frames_go);
  tcase_add_test (tcase, test_pads_take_the_lowest_free_number);
  tcase_add_test (tcase, test_layers_follow_a_seek);
  tcase_add_loop_test (tcase, test_a_still_outlasts_a_seek, 0, G_N_ELEMENTS (stills));
  hf_test_add_twins (tcase, test_a_still_is_on_every_frame_in_reverse, 1);
  tcase_add_test (tcase, test_the_frames_events_and_memory_pass_through);
  return suite;
}

GST_CHECK_MAIN (layermux)
