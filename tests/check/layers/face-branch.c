/* From hipfacecrop through a branch and hiplayermux to hipcomposite, as whole pipelines. The rig
 * fails on a face in the wrong place, and a pipe on any warning, such as that of a timeout. */
#include "tests/check/layers/face-rig.h"
#include "tests/stand-in/stand-in.h"

#define SHORT_QUEUE "queue max-size-buffers=1"
#define THIN_TO(rate) "videorate drop-only=true ! video/x-raw,framerate=" rate

enum {
  N_FRAMES = 12
};

static int
none_to_all (int frame)
{
  static const int counts[] = { 0, 1, 64, 0, 0, 3, 2 };
  return counts[frame % G_N_ELEMENTS (counts)];
}

static int
three (int frame)
{
  return 3;
}

static int
rarely_one (int frame)
{
  return frame % 300 == 299;
}

static int
too_many (int frame)
{
  return 70;
}

/* The first, the last, the middle one, and all of several frames in a row. */
static gboolean
drops_some (int frame, int face)
{
  return (frame <= 2 && face == frame) || (frame >= 5 && frame <= 9);
}

static gboolean
drops_all (int frame, int face)
{
  return TRUE;
}

static HfFaceRig *
run_rig (HfTestTwin twin, HfFaceSetup setup, int n_frames)
{
  g_autofree char *source =
      g_strdup_printf ("num-buffers=%d %s", n_frames, setup.source ? setup.source : "");
  setup.source = source;
  HfFaceRig *rig = hf_face_rig_new (twin, &setup);
  fail_unless (hf_test_pipeline_run (rig->pipe));
  return rig;
}

static void
expect_all (HfFaceRig *rig)
{
  int first = g_atomic_int_get (&rig->first_frame);
  hf_face_rig_expect (rig, first, first + N_FRAMES - 1);
}

static const HfFaceSetup sound_branches[] = {
  { .n_faces = none_to_all },
  { .n_faces = none_to_all, .strips_metas = TRUE },
  { .n_faces = none_to_all, .frames = "identity", .before_model = "identity" },
  { .n_faces = none_to_all, .frames = SHORT_QUEUE, .before_model = SHORT_QUEUE },
  { .n_faces = none_to_all, .through_app = TRUE },
  { .n_faces = none_to_all, .through_app = TRUE, .strips_metas = TRUE },
  { .n_faces = three, .after_model = "identity sleep-time=10000" },
  { .n_faces = three, .frames = "queue ! identity sleep-time=20000" },
  { .n_faces = three,
    .after_model = "@scale method=nearest ! video/x-raw,format=GRAY8,width=24,height=24" },
  { .n_faces = three, .source = "is-live=true", .mux = "latency=60000000000" },
  { .n_faces = none_to_all,
    .source = "is-live=true",
    .mux = "latency=60000000000",
    .through_app = TRUE },
  /* Crops that keep their metas need not all return. */
  { .n_faces = three, .drops = drops_some },
  { .n_faces = three, .drops = drops_some, .frames = SHORT_QUEUE },
};

GST_START_TEST (test_every_returned_face_is_pasted)
{
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, sound_branches[HF_TEST_CASE], N_FRAMES);
  expect_all (rig);
  fail_unless_equals_int (hf_face_rig_take_warnings (rig, "got 2 of 3 results"),
                          rig->setup.drops != NULL);
}
GST_END_TEST

GST_START_TEST (test_long_runs_without_faces_pass_an_appsink)
{
  HfFaceSetup setup = { .n_faces = rarely_one, .through_app = TRUE, .strips_metas = TRUE };
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, setup, 700);
  hf_face_rig_expect (rig, 0, 699);
}
GST_END_TEST

GST_START_TEST (test_faces_past_the_limit_are_left_with_a_warning)
{
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, (HfFaceSetup) { .n_faces = too_many }, 3);
  hf_face_rig_expect (rig, 0, 2);
  fail_unless_equals_int (hf_test_pipe_take_warnings (rig->pipe, "more than 64 faces"), 1);
}
GST_END_TEST

GST_START_TEST (test_too_few_anonymous_crops_are_not_pasted)
{
  HfFaceSetup setup = {
    .n_faces = three, .drops = drops_some, .strips_metas = TRUE, .through_app = HF_TEST_CASE
  };
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, setup, N_FRAMES);
  for (int frame = 0; frame < N_FRAMES; frame++) {
    HfFaceResult result = hf_face_rig_pop (rig);
    fail_unless_equals_int (result.frame, frame);
    fail_unless_equals_int (result.pasted, hf_face_rig_returned (rig, frame) == 7 ? 7 : 0);
  }
  fail_unless_equals_int (hf_test_pipe_take_warnings (rig->pipe, "got 2 of 3 results"), 1);
}
GST_END_TEST

GST_START_TEST (test_crops_dropped_for_gaps_lose_no_frame)
{
  HfFaceSetup setup = { .n_faces = three,
                        .after_model = "identity drop-probability=0.3",
                        .strips_metas = HF_TEST_CASE };
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, setup, 60);
  for (int frame = 0; frame < 60; frame++)
    fail_unless_equals_int (hf_face_rig_pop (rig).frame, frame);
  fail_unless_equals_int (hf_test_pipe_take_warnings (rig->pipe, "of 3 results"), 1);
}
GST_END_TEST

/* The branch is slow, so that the frames' queue is full when it ends. */
GST_START_TEST (test_frames_outlast_their_branch)
{
  HfFaceSetup setup = { .n_faces = three,
                        .frames = SHORT_QUEUE,
                        .after_model = "identity sleep-time=20000 ! identity eos-after=7" };
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, setup, N_FRAMES);
  hf_face_rig_expect (rig, 0, 1);
  for (int frame = 2; frame < N_FRAMES; frame++) {
    HfFaceResult result = hf_face_rig_pop (rig);
    fail_unless (result.frame == frame && result.pasted == 0);
  }
  fail_unless_equals_int (hf_face_rig_take_warnings (rig, "crops has ended"), 1);
  fail_unless (hf_face_rig_take_warnings (rig, "Faces were left as they were") > 0);
}
GST_END_TEST

static const struct {
  const char *source, *mux, *warning;
} dead_branches[] = {
  { NULL, "crop-timeout=50000000", "within crop-timeout (0.05 s)" },
  { "is-live=true", NULL, "Raise this element's latency" },
};

GST_START_TEST (test_a_dead_branch_holds_frames_only_so_long)
{
  HfFaceSetup setup = { .source = dead_branches[HF_TEST_CASE].source,
                        .mux = dead_branches[HF_TEST_CASE].mux,
                        .n_faces = three,
                        .drops = drops_all,
                        .through_app = TRUE };
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, setup, N_FRAMES);
  expect_all (rig);
  fail_unless_equals_int (
      hf_test_pipe_take_warnings (rig->pipe, dead_branches[HF_TEST_CASE].warning), 1);
}
GST_END_TEST

GST_START_TEST (test_crops_that_come_too_late_land_nowhere)
{
  HfFaceSetup setup = { .n_faces = three,
                        .after_model = "identity sleep-time=30000",
                        .mux = "crop-timeout=5000000",
                        .strips_metas = TRUE };
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, setup, N_FRAMES);
  for (int frame = 0; frame < N_FRAMES; frame++)
    fail_unless_equals_int (hf_face_rig_pop (rig).frame, frame);
  fail_unless (hf_face_rig_take_warnings (rig, "Faces were left as they were") > 0);
}
GST_END_TEST

GST_START_TEST (test_a_pause_uses_up_no_timeout)
{
  HfFaceSetup setup = { .source = "num-buffers=3",
                        .n_faces = three,
                        .through_app = TRUE,
                        .mux = "crop-timeout=1500000000" };
  g_autoptr (HfFaceRig) rig = hf_face_rig_new (HF_TEST_CPU, &setup);
  gst_element_set_state (rig->pipe->bin, GST_STATE_PAUSED);
  g_usleep (2 * G_USEC_PER_SEC);
  fail_unless (hf_test_pipeline_run (rig->pipe));
  hf_face_rig_expect (rig, 0, 2);
}
GST_END_TEST

static int
twelve (int frame)
{
  return 12;
}

/* With twelve faces, more crops lie between two frames than the mux queues. */
static const HfFaceSetup thinnings[] = {
  { .n_faces = none_to_all, .frames = "queue ! " THIN_TO ("5/1"), .strips_metas = TRUE },
  { .n_faces = twelve,
    .frames = THIN_TO ("1/1"),
    .before_model = "identity",
    .strips_metas = TRUE },
  { .n_faces = twelve, .frames = SHORT_QUEUE " ! " THIN_TO ("1/1"), .before_model = SHORT_QUEUE },
};

GST_START_TEST (test_frames_dropped_on_the_way_block_nothing)
{
  HfFaceSetup setup = thinnings[HF_TEST_CASE];
  setup.mux = "crop-timeout=3600000000000";
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_TWIN, setup, 60);
  fail_unless (g_async_queue_length (rig->results) >= 3);
  while (g_async_queue_length (rig->results) > 0) {
    HfFaceResult result = hf_face_rig_pop (rig);
    fail_unless (result.pasted == hf_face_rig_returned (rig, result.frame));
  }
}
GST_END_TEST

GST_START_TEST (test_the_stream_ends_though_no_frame_reaches_the_mux)
{
  HfFaceSetup setup = { .n_faces = none_to_all,
                        .frames = "valve drop=true drop-mode=forward-sticky-events",
                        .mux = "crop-timeout=50000000" };
  g_autoptr (HfFaceRig) rig = run_rig (HF_TEST_CPU, setup, 70);
  fail_unless_equals_int (g_async_queue_length (rig->results), 0);
}
GST_END_TEST

static void
seek_frames (HfFaceRig *rig, double rate, int start, int stop)
{
  fail_unless (gst_element_seek (rig->pipe->bin, rate, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                 GST_SEEK_TYPE_SET, start * HF_FACE_PERIOD, GST_SEEK_TYPE_SET,
                                 stop * HF_FACE_PERIOD));
}

/* A flush does not pass from an appsink to an appsrc, so old crops are still on their way. */
GST_START_TEST (test_seeks_keep_faces_on_their_frames)
{
  static const int starts[] = { 500, 20, 21, 20, 0, 90 };
  HfFaceSetup setup = { .n_faces = three,
                        .after_model = "identity sleep-time=1000",
                        .through_app = HF_TEST_CASE & 1,
                        .strips_metas = HF_TEST_CASE >> 1 };
  g_autoptr (HfFaceRig) rig = hf_face_rig_new (HF_TEST_TWIN, &setup);
  gst_element_set_state (rig->pipe->bin, GST_STATE_PLAYING);
  hf_face_rig_expect (rig, 0, 3);

  for (gsize i = 0; i < G_N_ELEMENTS (starts); i++) {
    seek_frames (rig, 1, starts[i], 1000);
    hf_face_rig_expect (rig, starts[i], starts[i] + 4);
  }
  seek_frames (rig, -1, 30, 40);
  int first = hf_face_rig_pop (rig).frame;
  hf_face_rig_expect (rig, first - 1, 32);
}
GST_END_TEST

GST_START_TEST (test_a_seek_after_the_end_plays_again)
{
  HfFaceSetup setup = { .n_faces = none_to_all, .through_app = HF_TEST_CASE };
  g_autoptr (HfFaceRig) rig = hf_face_rig_new (HF_TEST_TWIN, &setup);
  gst_element_set_state (rig->pipe->bin, GST_STATE_PLAYING);
  hf_face_rig_pop (rig);

  for (int i = 0; i < 2; i++) {
    seek_frames (rig, 1, 3, 8);
    hf_face_rig_expect (rig, 3, 7);
    gst_message_unref (g_async_queue_pop (rig->pipe->ends));
  }
}
GST_END_TEST

static GstPadProbeReturn
add_four_faces (GstPad *pad, GstPadProbeInfo *info, gpointer user_data)
{
  info->data = gst_buffer_make_writable (info->data);
  for (int i = 0; i < 4; i++)
    gst_buffer_add_video_region_of_interest_meta (info->data, "face", 20 * i, 10 * i, 24, 24);
  return GST_PAD_PROBE_OK;
}

static HfStandInCounts
count_branch (const HfStandIn *stand_in, int n_frames)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_HIP,
      "videotestsrc num-buffers=%d ! video/x-raw,format=NV12,width=320,height=240 ! "
      "hipfacecrop name=f size=32  f.src ! queue ! m.sink  f.crops ! queue ! identity ! m.crops "
      "hiplayermux name=m crops::feather=0.3 ! hipcomposite ! fakesink enable-last-sample=false",
      n_frames);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "f"), "sink");
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, add_four_faces, NULL, NULL);
  fail_unless (hf_test_pipeline_run (pipe));
  return stand_in->get_counts ();
}

GST_START_TEST (test_a_frame_costs_two_launches_and_one_upload)
{
  const HfStandIn *stand_in = hf_stand_in_get ();
  HfStandInCounts before = stand_in->get_counts (), after = count_branch (stand_in, N_FRAMES);
  fail_unless_equals_int (after.launches - before.launches, 2 * N_FRAMES);
  fail_unless_equals_int (after.download_bytes - before.download_bytes, 0);
  fail_unless_equals_int (after.device_copies - before.device_copies, 0);
  fail_unless (after.upload_bytes - before.upload_bytes < 2 * N_FRAMES * 320 * 240 * 3 / 2);
}
GST_END_TEST

static Suite *
face_branch_suite (void)
{
  Suite *suite = suite_create ("face-branch");
  TCase *tcase = hf_test_case_new (suite, "streams");
  hf_test_add_twins (tcase, test_every_returned_face_is_pasted, G_N_ELEMENTS (sound_branches));
  hf_test_add_twins (tcase, test_long_runs_without_faces_pass_an_appsink, 1);
  hf_test_add_twins (tcase, test_faces_past_the_limit_are_left_with_a_warning, 1);
  hf_test_add_twins (tcase, test_too_few_anonymous_crops_are_not_pasted, 2);
  hf_test_add_twins (tcase, test_crops_dropped_for_gaps_lose_no_frame, 2);
  hf_test_add_twins (tcase, test_frames_outlast_their_branch, 1);
  hf_test_add_twins (tcase, test_a_dead_branch_holds_frames_only_so_long,
                     G_N_ELEMENTS (dead_branches));
  hf_test_add_twins (tcase, test_crops_that_come_too_late_land_nowhere, 1);
  tcase_add_test (tcase, test_a_pause_uses_up_no_timeout);
  hf_test_add_twins (tcase, test_frames_dropped_on_the_way_block_nothing, G_N_ELEMENTS (thinnings));
  tcase_add_test (tcase, test_the_stream_ends_though_no_frame_reaches_the_mux);
  hf_test_add_twins (tcase, test_seeks_keep_faces_on_their_frames, 4);
  hf_test_add_twins (tcase, test_a_seek_after_the_end_plays_again, 2);
  if (hf_test_has_gpu () && !hf_test_has_real_gpu ())
    tcase_add_test (tcase, test_a_frame_costs_two_launches_and_one_upload);
  return suite;
}

GST_CHECK_MAIN (face_branch)
