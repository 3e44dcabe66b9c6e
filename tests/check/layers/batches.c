/* hiptensor from C: its groups, its stops, and what crosses the bus. test-tensor.py has the values.
 */
#include "tests/check/layers/pictures.h"
#include "tests/stand-in/stand-in.h"

#include <dlpack/dlpack.h>
#include <gst/app/app.h>

#define TENSOR "@tensor name=it width=8 height=8 "
#define NEVER "batch-timeout=1000000000000"

enum {
  N_MEMBERS = 4,
  N_FRAMES = 20,
};

typedef struct {
  GAsyncQueue *sizes; /* of the batches */
  GAsyncQueue *gate;  /* if set, each call waits for something here */
} Model;

static void
serve (HfTestPipe *pipe, gpointer handler, gpointer data)
{
  g_signal_connect (hf_test_pipe_get (pipe, "it"), "process", handler, data);
}

static void
paste_input (GstElement *element, GstHfBatch *batch, gpointer unused)
{
  g_autoptr (GstHfTensor) input = gst_hf_batch_get_input (batch, NULL);
  fail_unless (gst_hf_batch_paste (batch, input, NULL, NULL));
}

/* Finds a region on each slot, whose width is the slot's grey. */
static void
measure (GstElement *element, GstHfBatch *batch, Model *model)
{
  g_autoptr (GstHfTensor) input = gst_hf_batch_get_host_input (batch, NULL);
  DLManagedTensor *managed = gst_hf_tensor_to_dlpack (input, 0, NULL);
  const guint8 *greys = managed->dl_tensor.data;

  g_async_queue_push (model->sizes, GUINT_TO_POINTER (gst_hf_batch_get_n_slots (batch)));
  if (model->gate)
    g_async_queue_pop (model->gate);
  for (guint i = 0; i < gst_hf_batch_get_n_slots (batch); i++)
    fail_unless (gst_hf_batch_add_region (batch, i, "grey", 0, 0, greys[i * 8 * 8 * 3] / 8.0, 1, 1,
                                          NULL, 0, NULL));
  managed->deleter (managed);
}

static HfTestPipe *
member_new (HfTestTwin twin, const char *options, Model *model)
{
  HfTestPipe *pipe = hf_test_pipeline_new (
      twin,
      "appsrc name=src format=time ! " TENSOR
      "type=uint8 batch-group=g %s ! appsink name=sink sync=false async=false wait-on-eos=false",
      options);

  if (model)
    serve (pipe, measure, model);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  return pipe;
}

static void
push_grey (HfTestPipe *pipe, int grey)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 64, 64, grey);
  gst_app_src_push_sample (GST_APP_SRC (hf_test_pipe_get (pipe, "src")), frame);
}

static void
expect_grey (HfTestPipe *pipe, int grey)
{
  g_autoptr (GstSample) frame =
      gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "sink")));
  GstBuffer *buffer = gst_sample_get_buffer (frame);

  fail_unless_equals_int (
      gst_buffer_get_n_meta (buffer, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE), 1);
  fail_unless_equals_int (gst_buffer_get_video_region_of_interest_meta_id (buffer, 0)->w, grey);
}

static void
expect_batch (Model *model, int size)
{
  fail_unless_equals_int (GPOINTER_TO_INT (g_async_queue_pop (model->sizes)), size);
}

/* Only one member has the handler. */
GST_START_TEST (test_members_share_each_batch_and_get_their_own_answers)
{
  g_autoptr (GAsyncQueue) sizes = g_async_queue_new ();
  Model model = { sizes, NULL };
  HfTestPipe *members[N_MEMBERS];

  for (int m = 0; m < N_MEMBERS; m++)
    members[m] = member_new (HF_TEST_TWIN, NEVER, m == 2 ? &model : NULL);
  for (int i = 0; i < N_MEMBERS * N_FRAMES; i++)
    push_grey (members[i / N_FRAMES], 1 + i % 63);
  for (int i = 0; i < N_MEMBERS * N_FRAMES; i++)
    expect_grey (members[i / N_FRAMES], 1 + i % 63);
  for (int i = 0; i < N_FRAMES; i++)
    expect_batch (&model, N_MEMBERS);
  for (int m = 0; m < N_MEMBERS; m++)
    hf_test_pipe_free (members[m]);
}
GST_END_TEST

static void
by_ending (HfTestPipe *pipe)
{
  gst_app_src_end_of_stream (GST_APP_SRC (hf_test_pipe_get (pipe, "src")));
}

static void
by_pausing (HfTestPipe *pipe)
{
  gst_element_set_state (pipe->bin, GST_STATE_PAUSED);
}

static void
by_stopping (HfTestPipe *pipe)
{
  gst_element_set_state (pipe->bin, GST_STATE_NULL);
}

static void
by_flushing (HfTestPipe *pipe)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "it"), "sink");
  gst_pad_send_event (pad, gst_event_new_flush_start ());
}

static const struct {
  const char *options;
  void (*go_away) (HfTestPipe *pipe);
} absences[] = {
  { NEVER, by_ending },
  { NEVER, by_pausing },
  { NEVER, by_stopping },
  { NEVER, by_flushing },
  { "batch-timeout=1000000", NULL },
  { NEVER " batch-size=1", NULL },
};

GST_START_TEST (test_an_absent_member_holds_up_no_other)
{
  g_autoptr (GAsyncQueue) sizes = g_async_queue_new ();
  Model model = { sizes, NULL };
  g_autoptr (HfTestPipe) present =
      member_new (HF_TEST_TWIN, absences[HF_TEST_CASE].options, &model);
  g_autoptr (HfTestPipe) absent = member_new (HF_TEST_TWIN, absences[HF_TEST_CASE].options, &model);

  push_grey (present, 9);
  if (absences[HF_TEST_CASE].go_away)
    absences[HF_TEST_CASE].go_away (absent);
  expect_grey (present, 9);
  expect_batch (&model, 1);
}
GST_END_TEST

GST_START_TEST (test_a_member_stops_while_it_waits_or_is_in_a_handler)
{
  g_autoptr (GAsyncQueue) sizes = g_async_queue_new (), gate = g_async_queue_new ();
  Model model = { sizes, gate };
  g_autoptr (HfTestPipe) leader = member_new (HF_TEST_TWIN, NEVER, &model);

  push_grey (leader, 5);
  expect_batch (&model, 1);
  g_autoptr (HfTestPipe) waiter = member_new (HF_TEST_TWIN, NEVER, &model);
  push_grey (waiter, 6);
  g_usleep (20000); /* so that it is likely to be waiting */
  by_stopping (waiter);
  g_async_queue_push (gate, &model);
  expect_grey (leader, 5);

  push_grey (leader, 7);
  expect_batch (&model, 1);
  by_flushing (leader);
  g_async_queue_push (gate, &model);
}
GST_END_TEST

static void
fail_batch (GstElement *element, GstHfBatch *batch, gpointer unused)
{
  gst_hf_batch_fail (batch, "no weights");
}

GST_START_TEST (test_a_failure_stops_every_frame_of_the_batch)
{
  HfTestPipe *members[] = { member_new (HF_TEST_TWIN, NEVER, NULL),
                            member_new (HF_TEST_TWIN, NEVER, NULL) };

  serve (members[0], fail_batch, NULL);
  for (int m = 0; m < 2; m++)
    push_grey (members[m], 1);
  for (int m = 0; m < 2; m++) {
    fail_if (gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (members[m], "sink"))));
    hf_test_pipe_take_errors (members[m], "no weights");
    hf_test_pipe_free (members[m]);
  }
}
GST_END_TEST

GST_START_TEST (test_members_start_seek_and_stop_at_random)
{
  g_autoptr (GAsyncQueue) sizes = g_async_queue_new ();
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  Model model = { sizes, NULL };
  HfTestPipe *members[N_MEMBERS];

  for (int m = 0; m < N_MEMBERS; m++) {
    members[m] = hf_test_pipeline_new (
        HF_TEST_TWIN,
        "videotestsrc pattern=solid-color foreground-color=0x%08x ! "
        "video/x-raw,format=RGB,width=64,height=64 ! " TENSOR
        "type=uint8 batch-group=g batch-size=3 batch-timeout=2000000 ! appsink "
        "name=sink sync=false max-buffers=1",
        0xff000000 + 0x010101 * (m + 1));
    serve (members[m], measure, &model);
  }
  for (int round = 0; round < hf_test_rounds (60); round++) {
    int m = g_rand_int_range (rand, 0, N_MEMBERS);
    gst_element_set_state (members[m]->bin, GST_STATE_PLAYING);
    gst_element_get_state (members[m]->bin, NULL, NULL, GST_CLOCK_TIME_NONE);
    for (int i = 0; i < 3; i++)
      expect_grey (members[m], m + 1);
    if (g_rand_boolean (rand))
      gst_element_seek_simple (members[m]->bin, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0);
    else if (g_rand_boolean (rand))
      by_stopping (members[m]);
  }
  for (int m = 0; m < N_MEMBERS; m++)
    hf_test_pipe_free (members[m]);
}
GST_END_TEST

static GstSample *
faces_new (const char *format, int n_faces)
{
  GstSample *frame = hf_test_noise_new (0, format, 64, 48);
  for (int i = 0; i < n_faces; i++)
    gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", 3 * i, i,
                                                  10 + i, 12);
  return frame;
}

static const struct {
  const char *options, *words;
} mistakes[] = {
  { "mean=<1,2>", "mean has 2 numbers" },
  { "std=<0>", "std 0" },
  { "template-points=<0,0,1>", "template-points has 3" },
  { "batch-group=g type=float16", "same batch-size, width" },
};

GST_START_TEST (test_a_bad_setting_is_an_error)
{
  g_autoptr (HfTestPipe) other = member_new (HF_TEST_TWIN, "", NULL);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, TENSOR "%s", mistakes[HF_TEST_CASE].options);

  fail_unless_equals_int (hf_test_pipe_give (pipe, faces_new ("RGB", 0)), GST_FLOW_ERROR);
  hf_test_pipe_take_errors (pipe, mistakes[HF_TEST_CASE].words);
}
GST_END_TEST

static GstSample *
round_trip (HfTestTwin twin, const char *format, const char *options)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (twin, TENSOR "feather=0.3 source=regions %s", options);

  serve (pipe, paste_input, NULL);
  fail_unless_equals_int (hf_test_pipe_give (pipe, faces_new (format, 5)), GST_FLOW_OK);
  return hf_test_pipe_pull (pipe);
}

/* Faces that overlap are all cut from the frame as it came, however many batches they take. */
GST_START_TEST (test_every_format_gives_the_same_in_any_batches)
{
  for (gsize i = 0; i < G_N_ELEMENTS (hf_test_formats) + G_N_ELEMENTS (hf_test_other_formats);
       i++) {
    const char *format = i < G_N_ELEMENTS (hf_test_formats)
                             ? hf_test_formats[i]
                             : hf_test_other_formats[i - G_N_ELEMENTS (hf_test_formats)];
    g_autoptr (GstSample) whole = round_trip (HF_TEST_CPU, format, ""),
                          split = round_trip (HF_TEST_TWIN, format, "batch-group=h batch-size=2");
    hf_test_assert_frames_equal (split, whole, format);
  }
}
GST_END_TEST

GST_START_TEST (test_nothing_crosses_the_bus_and_nothing_is_allocated)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_HIP, "hipblur ! " TENSOR "source=regions feather=0.3");
  HfStandInCounts before = { 0 };

  serve (pipe, paste_input, NULL);
  for (int i = 0; i < 2 * N_FRAMES; i++) {
    if (i == N_FRAMES)
      before = hf_stand_in_get ()->get_counts ();
    fail_unless_equals_int (hf_test_pipe_give (pipe, faces_new ("RGBA", 3)), GST_FLOW_OK);
    gst_sample_unref (hf_test_pipe_pull (pipe));
  }
  HfStandInCounts after = hf_stand_in_get ()->get_counts ();
  fail_unless_equals_int (after.upload_bytes - before.upload_bytes, N_FRAMES * 64 * 48 * 4);
  fail_unless_equals_int (after.download_bytes, before.download_bytes);
  fail_unless_equals_int (after.device_allocations, before.device_allocations);
}
GST_END_TEST

GST_START_TEST (test_a_frame_with_no_handler_has_a_tensor_meta_where_there_is_one)
{
  guint major, minor, micro, nano;
  gst_version (&major, &minor, &micro, &nano);

  g_autoptr (GstSample) frame = faces_new ("NV12", 0),
                        out = hf_test_process (HF_TEST_TWIN, frame, TENSOR);
  g_autoptr (GstHfBatch) batch = gst_hf_buffer_get_batch (gst_sample_get_buffer (out));
  GType api = g_type_from_name ("GstTensorMetaAPI");

  hf_test_assert_frames_equal (out, frame, "the frame");
  fail_unless_equals_int (gst_hf_batch_get_n_slots (batch), 1);
  fail_unless_equals_int (api && gst_buffer_get_meta (gst_sample_get_buffer (out), api),
                          minor >= 26);
}
GST_END_TEST

GST_START_TEST (test_a_crop_knows_its_frames_count_and_its_region)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, "@facecrop name=f size=8 template-points=<0,0,1,0> f.crops");
  GstSample *frame = faces_new ("RGB", 2);
  GstVideoRegionOfInterestMeta *last = gst_buffer_add_video_region_of_interest_meta (
      hf_test_frame_buffer (frame), "face", 1, 2, 3, 4);
  GstHfRegion region;

  last->id = 77;
  gst_hf_region_set_landmarks (last, (double[]) { 10, 20, 26, 20 }, 4);
  fail_unless_equals_int (hf_test_pipe_give (pipe, frame), GST_FLOW_OK);
  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) crop = hf_test_pipe_pull (pipe);
    GstBuffer *buffer = gst_sample_get_buffer (crop);
    fail_unless_equals_int (gst_hf_crop_get_count (buffer), 3);
    fail_unless (gst_hf_crop_get_region (buffer, &region) && region.index == i);
    fail_unless (i < 2 || (gst_hf_crop_get_matrix (buffer, NULL)[0] == 0.5 &&
                           gst_hf_crop_get_matrix (buffer, NULL)[5] == -10));
  }
  fail_unless (region.id == 77 && g_str_equal (region.type, "face") && region.height == 4);
}
GST_END_TEST

static Suite *
batches_suite (void)
{
  Suite *suite = suite_create ("batches");
  TCase *tcase = hf_test_case_new (suite, "batches");

  hf_test_add_twins (tcase, test_members_share_each_batch_and_get_their_own_answers, 1);
  hf_test_add_twins (tcase, test_an_absent_member_holds_up_no_other, G_N_ELEMENTS (absences));
  hf_test_add_twins (tcase, test_a_member_stops_while_it_waits_or_is_in_a_handler, 1);
  hf_test_add_twins (tcase, test_a_failure_stops_every_frame_of_the_batch, 1);
  hf_test_add_twins (tcase, test_members_start_seek_and_stop_at_random, 1);
  hf_test_add_twins (tcase, test_a_bad_setting_is_an_error, G_N_ELEMENTS (mistakes));
  hf_test_add_twins (tcase, test_every_format_gives_the_same_in_any_batches, 1);
  hf_test_add_twins (tcase, test_a_frame_with_no_handler_has_a_tensor_meta_where_there_is_one, 1);
  hf_test_add_twins (tcase, test_a_crop_knows_its_frames_count_and_its_region, 1);
  if (hf_test_has_gpu () && hf_stand_in_get ())
    tcase_add_test (tcase, test_nothing_crosses_the_bus_and_nothing_is_allocated);
  return suite;
}

GST_CHECK_MAIN (batches)
