/* Results that an application loses, stamps wrongly, returns after a restart, or is too slow to
 * make. The test is the application, between an appsink and an appsrc. */
#include "tests/check/layers/face-rig.h"

enum {
  N_FRAMES = 12,
};

static int
one (int frame)
{
  return 1;
}

static int
two (int frame)
{
  return 2;
}

static HfFaceRig *
play_by_hand (HfTestTwin twin, HfFaceSetup setup)
{
  setup.through_app = setup.by_hand = TRUE;
  HfFaceRig *rig = hf_face_rig_new (twin, &setup);
  gst_element_set_state (rig->pipe->bin, GST_STATE_PLAYING);
  return rig;
}

static void
return_results (HfFaceRig *rig, int count)
{
  for (int i = 0; i < count; i++)
    hf_face_rig_push_result (rig, hf_face_rig_pull_result (rig));
}

static void
lose_results (HfFaceRig *rig, int count)
{
  for (int i = 0; i < count; i++)
    gst_sample_unref (hf_face_rig_pull_result (rig));
}

static void
expect_unpasted (HfFaceRig *rig, int frame, const char *warning)
{
  HfFaceResult result = hf_face_rig_pop (rig);
  fail_unless (result.frame == frame && result.pasted == 0);
  fail_unless_equals_int (hf_test_pipe_take_warnings (rig->pipe, warning), 1);
}

/* Frames 22 to 40 are cut both before the seek and after it. */
GST_START_TEST (test_a_result_lost_after_a_seek_costs_one_frame)
{
  g_autoptr (HfFaceRig) rig =
      play_by_hand (HF_TEST_TWIN, (HfFaceSetup) { .n_faces = one, .strips_metas = HF_TEST_CASE });
  return_results (rig, 20);
  hf_face_rig_expect (rig, 0, 19);
  lose_results (rig, 21);

  fail_unless (gst_element_seek_simple (rig->pipe->bin, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                                        22 * HF_FACE_PERIOD));
  lose_results (rig, 1);
  return_results (rig, 40);
  expect_unpasted (rig, 22, "got 0 of 1 results");
  hf_face_rig_expect (rig, 23, 62);
}
GST_END_TEST

static const GstClockTime wrong_stamps[] = { 3600 * GST_SECOND, 1, GST_CLOCK_TIME_NONE };

GST_START_TEST (test_a_result_with_a_wrong_timestamp_costs_one_frame)
{
  g_autoptr (HfFaceRig) rig =
      play_by_hand (HF_TEST_TWIN, (HfFaceSetup) { .n_faces = one, .strips_metas = TRUE });
  return_results (rig, 3);
  GstSample *result = hf_face_rig_pull_result (rig);
  GST_BUFFER_PTS (gst_sample_get_buffer (result)) = wrong_stamps[HF_TEST_CASE];
  hf_face_rig_push_result (rig, result);
  return_results (rig, 5);

  hf_face_rig_expect (rig, 0, 2);
  expect_unpasted (rig, 3, "as no crop was");
  hf_face_rig_expect (rig, 4, 8);
}
GST_END_TEST

static const struct {
  int (*n_faces) (int frame);
  int n_stale;
  gboolean strips_metas;
} restarts[] = {
  { one, 0, TRUE }, { one, 1, TRUE }, { one, 4, TRUE }, { two, 3, TRUE }, { one, 4, FALSE },
};

/* The rig fails on a face of the first video. */
GST_START_TEST (test_results_from_before_a_restart_are_not_pasted)
{
  int n_stale = restarts[HF_TEST_CASE].n_stale;
  g_autoptr (HfFaceRig) rig = play_by_hand (
      HF_TEST_TWIN, (HfFaceSetup) { .source = "num-buffers=12",
                                    .n_faces = restarts[HF_TEST_CASE].n_faces,
                                    .strips_metas = restarts[HF_TEST_CASE].strips_metas });
  GQueue stale = G_QUEUE_INIT;
  for (int i = 0; i < n_stale; i++)
    g_queue_push_tail (&stale, hf_face_rig_pull_result (rig));
  lose_results (rig, 1);

  gst_element_set_state (rig->pipe->bin, GST_STATE_NULL);
  rig->video = 50;
  gst_element_set_state (rig->pipe->bin, GST_STATE_PLAYING);
  GQueue fresh = G_QUEUE_INIT;
  for (int i = 0; i < N_FRAMES * rig->setup.n_faces (0); i++)
    g_queue_push_tail (&fresh, hf_face_rig_pull_result (rig));

  while (stale.length > 0)
    hf_face_rig_push_result (rig, g_queue_pop_head (&stale));
  fail_if (g_async_queue_timeout_pop (rig->results, 400 * G_TIME_SPAN_MILLISECOND));
  while (fresh.length > 0)
    hf_face_rig_push_result (rig, g_queue_pop_head (&fresh));
  hf_face_rig_expect (rig, 0, N_FRAMES - 1);
}
GST_END_TEST

/* The branch fills up after a few frames. Then the model starts, and faces are pasted again. */
GST_START_TEST (test_a_full_branch_holds_no_live_frame_back)
{
  g_autoptr (HfFaceRig) rig =
      play_by_hand (HF_TEST_TWIN, (HfFaceSetup) { .source = "is-live=true",
                                                  .before_model = "queue max-size-buffers=8",
                                                  .mux = "latency=400000000",
                                                  .n_faces = one,
                                                  .strips_metas = HF_TEST_CASE });
  int start = hf_face_rig_pop (rig).frame;
  for (int i = 1; i < 30; i++)
    fail_unless_equals_int (hf_face_rig_pop (rig).frame, start + i);
  fail_unless_equals_int (hf_test_pipe_take_warnings (rig->pipe, "within the latency"), 1);

  g_object_set (hf_test_pipe_get (rig->pipe, "m"), "latency", 60 * GST_SECOND, NULL);
  return_results (rig, 40);
  while (hf_face_rig_pop (rig).pasted == 0)
    continue;
  gst_element_set_state (rig->pipe->bin, GST_STATE_NULL);
  hf_face_rig_take_warnings (rig, "got 0 of 1 results"); /* for frames that were not cut */
}
GST_END_TEST

static Suite *
face_results_suite (void)
{
  Suite *suite = suite_create ("face-results");
  TCase *tcase = hf_test_case_new (suite, "application");
  hf_test_add_twins (tcase, test_a_result_lost_after_a_seek_costs_one_frame, 2);
  hf_test_add_twins (tcase, test_a_result_with_a_wrong_timestamp_costs_one_frame,
                     G_N_ELEMENTS (wrong_stamps));
  hf_test_add_twins (tcase, test_results_from_before_a_restart_are_not_pasted,
                     G_N_ELEMENTS (restarts));
  hf_test_add_twins (tcase, test_a_full_branch_holds_no_live_frame_back, 2);
  return suite;
}

GST_CHECK_MAIN (face_results)
