/* Seeded disturbances of a playing face pipeline. After each, frames must keep coming, and the rig
 * fails on any face that is out of place. The layers added here lie off the frame. */
#include "tests/check/layers/face-rig.h"

enum {
  MAX_LAYERS = 4,
  OFF_FRAME = 100,
};

typedef struct {
  HfFaceRig *rig;
  GRand *rand;
  GstElement *sources[MAX_LAYERS]; /* NULL where the pad is not requested */
} Trial;

static int
a_few (int frame)
{
  return frame % 4;
}

static GstPad *
pad_of (GstElement *source)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (source, "src");
  return gst_pad_get_peer (pad);
}

/* Layers and their masks take turns among the slots. */
static void
request_or_release (Trial *self)
{
  GstElement *mux = hf_test_pipe_get (self->rig->pipe, "m");
  GstBin *bin = GST_BIN (self->rig->pipe->bin);
  int slot = g_rand_int_range (self->rand, 0, MAX_LAYERS);
  GstElement *source = g_steal_pointer (&self->sources[slot]);

  if (source) {
    g_autoptr (GstPad) pad = pad_of (source);
    gst_element_set_locked_state (source, TRUE);
    gst_element_send_event (source, gst_event_new_flush_start ());
    gst_element_set_state (source, GST_STATE_NULL);
    gst_element_release_request_pad (mux, pad);
    gst_bin_remove (bin, source);
    return;
  }

  g_autofree char *name = g_strdup_printf (slot % 2 ? "mask_%d" : "layer_%d", slot / 2);
  g_autoptr (GstPad) pad = gst_element_request_pad_simple (mux, name);
  if (slot % 2 == 0)
    g_object_set (pad, "xpos", OFF_FRAME, NULL);
  source = self->sources[slot] = gst_element_factory_make ("videotestsrc", NULL);
  gst_util_set_object_arg (G_OBJECT (source), "pattern", "black");
  gst_bin_add (bin, source);
  fail_unless (gst_element_link_pads (source, "src", mux, name));
  gst_element_sync_state_with_parent (source);
}

static void
change_properties (Trial *self)
{
  HfTestPipe *pipe = self->rig->pipe;
  for (int slot = 0; slot < MAX_LAYERS; slot += 2) {
    g_autoptr (GstPad) pad = self->sources[slot] ? pad_of (self->sources[slot]) : NULL;
    if (pad)
      g_object_set (pad, "ypos", g_rand_int_range (self->rand, -99, 99), "zorder",
                    g_rand_int (self->rand), "alpha", g_rand_double (self->rand), "feather",
                    g_rand_double (self->rand), NULL);
  }
  gst_child_proxy_set (GST_CHILD_PROXY (hf_test_pipe_get (pipe, "m")), "crops::rounding",
                       g_rand_int_range (self->rand, 0, 3), NULL);
  g_object_set (hf_test_pipe_get (pipe, "f"), "template", g_rand_int_range (self->rand, 0, 3),
                NULL);
  g_object_set (hf_test_pipe_get (pipe, "composite"), "location", NULL, "alpha",
                g_rand_double (self->rand), NULL);
}

static void
seek (Trial *self)
{
  gst_element_seek_simple (self->rig->pipe->bin, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                           g_rand_int_range (self->rand, 0, 50) * HF_FACE_PERIOD);
}

static void
visit_state (Trial *self)
{
  static const GstState states[] = { GST_STATE_NULL, GST_STATE_READY, GST_STATE_PAUSED };
  GstElement *pipeline = self->rig->pipe->bin;
  gst_element_set_state (pipeline, HF_TEST_PICK (self->rand, states));
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  if (g_rand_boolean (self->rand)) {
    gst_element_set_state (pipeline, GST_STATE_PAUSED);
    gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  }
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
}

/* A GstBin that is disturbed on its way to PLAYING may never get there, so that is awaited too. */
static void
wait_for_new_frames (HfFaceRig *rig, int count)
{
  gst_element_get_state (rig->pipe->bin, NULL, NULL, GST_CLOCK_TIME_NONE);
  for (gpointer old; (old = g_async_queue_try_pop (rig->results));)
    g_free (old);
  for (int i = 0; i < count; i++) {
    HfFaceResult result = hf_face_rig_pop (rig);
    fail_unless (result.pasted == hf_face_rig_returned (rig, result.frame),
                 "frame %d has lost a face", result.frame);
  }
}

GST_START_TEST (test_frames_keep_coming_with_their_faces)
{
  static void (*const disturbances[]) (Trial *) = { request_or_release, request_or_release,
                                                    change_properties, seek, visit_state };
  HfFaceSetup setup = { .n_faces = a_few,
                        .through_app = HF_TEST_CASE & 1,
                        .strips_metas = HF_TEST_CASE >> 1 };
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);
  g_autoptr (HfFaceRig) rig = hf_face_rig_new (HF_TEST_TWIN, &setup);
  Trial trial = { .rig = rig, .rand = rand };

  gst_element_set_state (rig->pipe->bin, GST_STATE_PLAYING);
  for (int round = 0; round < hf_test_rounds (40); round++) {
    wait_for_new_frames (rig, g_rand_int_range (rand, 1, 5));
    HF_TEST_PICK (rand, disturbances) (&trial);
  }
  gst_element_set_state (rig->pipe->bin, GST_STATE_NULL);
  hf_face_rig_take_warnings (rig, "mask_"); /* layers and masks come and go separately */
}
GST_END_TEST

static gpointer
churn_pads (gpointer mux)
{
  for (int i = 0; i < hf_test_rounds (300); i++) {
    g_autoptr (GstPad) pad = gst_element_request_pad_simple (mux, i % 2 ? "mask_%u" : "layer_%u");
    gst_element_release_request_pad (mux, pad);
    g_usleep (100);
  }
  return NULL;
}

GST_START_TEST (test_pads_come_and_go_during_flushes)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (HfFaceRig) rig = hf_face_rig_new (HF_TEST_CPU, &(HfFaceSetup) { .n_faces = a_few });
  Trial trial = { .rig = rig, .rand = rand };

  gst_element_set_state (rig->pipe->bin, GST_STATE_PLAYING);
  GThread *thread = g_thread_new ("churn", churn_pads, hf_test_pipe_get (rig->pipe, "m"));
  for (int round = 0; round < hf_test_rounds (40); round++) {
    wait_for_new_frames (rig, 1);
    seek (&trial);
  }
  g_thread_join (thread);
}
GST_END_TEST

GST_START_TEST (test_many_pipelines_run_at_once)
{
  HfFaceRig *rigs[32];
  for (gsize i = 0; i < G_N_ELEMENTS (rigs); i++) {
    rigs[i] = hf_face_rig_new (HF_TEST_TWIN,
                               &(HfFaceSetup) { .source = "num-buffers=8", .n_faces = a_few });
    gst_element_set_state (rigs[i]->pipe->bin, GST_STATE_PLAYING);
  }
  for (gsize i = 0; i < G_N_ELEMENTS (rigs); i++) {
    hf_face_rig_expect (rigs[i], 0, 7);
    hf_face_rig_free (rigs[i]);
  }
}
GST_END_TEST

static Suite *
layer_endurance_suite (void)
{
  Suite *suite = suite_create ("layer-endurance");
  TCase *tcase = hf_test_case_new (suite, "disturbances");
  hf_test_add_twins (tcase, test_frames_keep_coming_with_their_faces, 4);
  tcase_add_test (tcase, test_pads_come_and_go_during_flushes);
  hf_test_add_twins (tcase, test_many_pipelines_run_at_once, 1);
  return suite;
}

GST_CHECK_MAIN (layer_endurance)
