/* Endurance of whole pipelines. A frame's timestamp says which of a few random pictures it holds,
 * so every frame that reaches a sink can be held against the result for that picture. */
#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

#include <gst/base/gstbasesrc.h>

enum {
  WIDTH = 48,
  HEIGHT = 36,
  N_PICTURES = 5,
  RATE = 30,
  N_HELD = 20, /* more than an element keeps in flight */
};

#define SOURCE                                               \
  "videotestsrc name=source pattern=black num-buffers=%d ! " \
  "video/x-raw,format=NV12,width=48,height=36,framerate=30/1 ! "
#define SINK(name) "fakesink enable-last-sample=false name=" name " "
/* All four filters, and a blur in place. It takes the map's name. */
#define CHAIN                                                              \
  "@warp rotation=10 ! queue max-size-buffers=3 ! @blur regions=inside ! " \
  "@remap location=\"%s\" ! "                                              \
  "@scale ! video/x-raw,format=RGB,width=30,height=20 ! @blur"

/* These are made before each test, and only read during it. */
static HfTestFile *map;
static GstSample *pictures[N_PICTURES], *chain_results[N_PICTURES];

static const GstVideoRectangle face = { 8, 6, 24, 20 };

static void
set_up (void)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  map = hf_test_file_new_take (map_new (44, 32, 1.05, 0.5, 1));
  for (int i = 0; i < N_PICTURES; i++) {
    pictures[i] = hf_test_frame_new_random (rand, "NV12", WIDTH, HEIGHT);
    add_region (pictures[i], "face", face);
    g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_CPU, CHAIN, map);
    chain_results[i] = hf_test_pipe_process (pipe, pictures[i]);
  }
}

static void
tear_down (void)
{
  hf_test_file_free (map);
  for (int i = 0; i < N_PICTURES; i++) {
    gst_sample_unref (pictures[i]);
    gst_sample_unref (chain_results[i]);
  }
}

static int
picture_of (GstBuffer *buffer)
{
  return gst_util_uint64_scale_round (GST_BUFFER_PTS (buffer), RATE, GST_SECOND) % N_PICTURES;
}

static void
copy_picture (GstBuffer *to, GstSample *picture)
{
  GstVideoInfo info = hf_test_frame_info (picture);
  GstVideoFrame src, dst;
  fail_unless (gst_video_frame_map (&src, &info, gst_sample_get_buffer (picture), GST_MAP_READ));
  fail_unless (gst_video_frame_map (&dst, &info, to, GST_MAP_WRITE));
  gst_video_frame_copy (&dst, &src);
  gst_video_frame_unmap (&dst);
  gst_video_frame_unmap (&src);
}

static GstPadProbeReturn
paint (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstBuffer *buffer = info->data = gst_buffer_make_writable (info->data);
  copy_picture (buffer, pictures[picture_of (buffer)]);
  gst_buffer_add_video_region_of_interest_meta (buffer, "face", face.x, face.y, face.w, face.h);
  return GST_PAD_PROBE_OK;
}

static void
add_probe (HfTestPipe *pipe, const char *name, const char *pad_name, GstPadProbeCallback probe,
           gpointer data)
{
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, name), pad_name);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, probe, data, NULL);
}

/* What arrives at one sink. It must outlive the pipeline. */
typedef struct {
  GstSample **results;
  gint n_frames;
  GPtrArray *held; /* if there is one, it takes the buffers, and nobody looks at them */
} Arrivals;

static void
check_buffer (GstBuffer *buffer, GstSample **results)
{
  GstSample *expected = results[picture_of (buffer)];
  g_autoptr (GstSample) frame = gst_sample_new (buffer, gst_sample_get_caps (expected), NULL, NULL);
  hf_test_assert_frames_equal (frame, expected, "at the sink");
}

static GstPadProbeReturn
arrive (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Arrivals *arrivals = data;
  if (arrivals->held)
    g_ptr_array_add (arrivals->held, gst_buffer_ref (info->data));
  else
    check_buffer (info->data, arrivals->results);
  g_atomic_int_inc (&arrivals->n_frames);
  return GST_PAD_PROBE_OK;
}

static HfTestPipe *
chain_new (HfTestTwin twin, int n_frames, Arrivals *arrivals)
{
  HfTestPipe *pipe = hf_test_pipeline_new (twin, SOURCE CHAIN " ! " SINK ("sink"), n_frames, map);
  arrivals->results = chain_results;
  add_probe (pipe, "source", "src", paint, NULL);
  add_probe (pipe, "sink", "sink", arrive, arrivals);
  return pipe;
}

typedef enum {
  TO_NULL,
  TO_READY,
  TO_PAUSED,
  TO_PLAYING,
  SEEK,
  FLUSH,
  N_ACTIONS,
} Action;

static void
wait_for_state (HfTestPipe *pipe)
{
  fail_if (gst_element_get_state (pipe->bin, NULL, NULL, GST_CLOCK_TIME_NONE) ==
           GST_STATE_CHANGE_FAILURE);
}

static void
act (HfTestPipe *pipe, Action action, GRand *rand)
{
  /* GstBin can lose one of these if it comes just as a preroll ends. The others may interrupt. */
  if (action == TO_PAUSED || action == TO_PLAYING)
    wait_for_state (pipe);
  if (action <= TO_PLAYING) {
    fail_if (gst_element_set_state (pipe->bin, GST_STATE_NULL + action) ==
             GST_STATE_CHANGE_FAILURE);
    return;
  }

  /* A flush that lasts a while, which a seek ends. That seek could not pass the flushing pads. */
  GstElement *target = action == FLUSH ? hf_test_pipe_get (pipe, "source") : pipe->bin;
  if (action == FLUSH) {
    gst_pad_push_event (GST_BASE_SRC_PAD (target), gst_event_new_flush_start ());
    g_usleep (g_rand_int_range (rand, 0, 1000));
  }
  /* Not far: until it has caps, videotestsrc gets there by making every frame on the way. */
  gst_element_seek_simple (target, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH,
                           g_rand_int_range (rand, 0, N_PICTURES) * GST_SECOND / RATE);
}

/* Every sequence of three actions that begins with this case's, with random pauses. */
GST_START_TEST (test_seeks_flushes_and_states_in_every_order)
{
  Arrivals arrivals = { 0 };
  g_autoptr (HfTestPipe) pipe = chain_new (HF_TEST_TWIN, -1, &arrivals);
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);

  for (int round = 0; round < hf_test_rounds (N_ACTIONS * N_ACTIONS); round++) {
    Action actions[] = { HF_TEST_CASE, round % N_ACTIONS, round / N_ACTIONS % N_ACTIONS };
    for (gsize i = 0; i < G_N_ELEMENTS (actions); i++) {
      act (pipe, actions[i], rand);
      if (g_rand_boolean (rand))
        g_usleep (g_rand_int_range (rand, 0, 2000));
    }

    int before = g_atomic_int_get (&arrivals.n_frames);
    act (pipe, TO_PLAYING, rand);
    while (g_atomic_int_get (&arrivals.n_frames) < before + 2) {
      const char *error = g_async_queue_try_pop (pipe->errors);
      fail_if (error, "in round %d: %s", round, error);
      g_usleep (1000);
    }
  }
}
GST_END_TEST;

static GstPadProbeReturn
repaint (GstPad *pad, GstPadProbeInfo *info, gpointer results)
{
  GstBuffer *buffer = info->data = gst_buffer_make_writable (info->data);
  copy_picture (buffer, ((GstSample **) results)[picture_of (buffer)]);
  return GST_PAD_PROBE_OK;
}

#define TURN "@warp rotation=10 ! "
#define FILL "@blur regions=inside style=fill"
#define BLUR "@blur regions=inside"

/* Two branches write through our elements, one through a map of its own, and one only reads. */
GST_START_TEST (test_a_writer_on_each_branch_of_a_tee)
{
  GstSample *filled[N_PICTURES], *blurred[N_PICTURES], *turned[N_PICTURES];
  for (int i = 0; i < N_PICTURES; i++) {
    filled[i] = hf_test_process (HF_TEST_CPU, pictures[i], TURN FILL);
    blurred[i] = hf_test_process (HF_TEST_CPU, pictures[i], TURN BLUR);
    turned[i] = hf_test_process (HF_TEST_CPU, pictures[i], TURN "identity");
  }

  static const char *const sinks[] = { "filled", "blurred", "repainted", "turned" };
  Arrivals arrivals[] = {
    { .results = filled }, { .results = blurred }, { .results = pictures }, { .results = turned }
  };
  int n_frames = hf_test_rounds (30);
  HfTestPipe *pipe =
      hf_test_pipeline_new (HF_TEST_TWIN,
                            SOURCE TURN "tee name=t  t. ! queue ! " FILL " ! " SINK ("filled") //
                            "t. ! queue ! " BLUR " ! " SINK ("blurred")                        //
                            "t. ! queue name=painter ! " SINK ("repainted")                    //
                            "t. ! queue ! " SINK ("turned"),
                            n_frames);
  add_probe (pipe, "source", "src", paint, NULL);
  add_probe (pipe, "painter", "src", repaint, pictures);
  for (gsize i = 0; i < G_N_ELEMENTS (sinks); i++)
    add_probe (pipe, sinks[i], "sink", arrive, &arrivals[i]);

  fail_unless (hf_test_pipeline_run (pipe));
  hf_test_pipe_free (pipe);
  for (gsize i = 0; i < G_N_ELEMENTS (sinks); i++)
    fail_unless_equals_int (arrivals[i].n_frames, n_frames);
  for (int i = 0; i < N_PICTURES; i++) {
    gst_sample_unref (filled[i]);
    gst_sample_unref (blurred[i]);
    gst_sample_unref (turned[i]);
  }
}
GST_END_TEST;

static gpointer
use_held_buffers (gpointer data)
{
  g_autoptr (GPtrArray) held = data;
  for (guint i = 0; i < held->len; i++) {
    GstBuffer *buffer = held->pdata[i];
    if (i % 2) {
      g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (buffer);
      check_buffer (copy, chain_results);
    }
    check_buffer (buffer, chain_results);
  }
  return NULL;
}

/* No frame is mapped before its elements, pools and pipeline are gone. */
GST_START_TEST (test_buffers_outlive_their_pipeline)
{
  for (int round = 0; round < hf_test_rounds (2); round++) {
    Arrivals arrivals = { .held =
                              g_ptr_array_new_with_free_func ((GDestroyNotify) gst_buffer_unref) };
    HfTestPipe *pipe = chain_new (HF_TEST_TWIN, N_HELD, &arrivals);
    fail_unless (hf_test_pipeline_run (pipe));
    hf_test_pipe_free (pipe);
    fail_unless_equals_int (arrivals.held->len, N_HELD);

    /* A new pipeline takes some of them before anyone has looked. */
    for (guint i = 0; i < arrivals.held->len; i += 8) {
      GstSample *result = chain_results[picture_of (arrivals.held->pdata[i])];
      g_autoptr (GstSample) frame =
          gst_sample_new (arrivals.held->pdata[i], gst_sample_get_caps (result), NULL, NULL);
      g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, frame, "@blur");
      g_autoptr (GstSample) expected = hf_test_process (HF_TEST_CPU, result, "@blur");
      hf_test_assert_frames_equal (out, expected, "in a new pipeline");
    }
    g_thread_join (g_thread_new ("late", use_held_buffers, arrivals.held));
  }
}
GST_END_TEST;

static gpointer
run_chain (gpointer twin)
{
  Arrivals arrivals = { 0 };
  int n_frames = hf_test_rounds (5);
  g_autoptr (HfTestPipe) pipe = chain_new (GPOINTER_TO_INT (twin), n_frames, &arrivals);
  fail_unless (hf_test_pipeline_run (pipe));
  fail_unless_equals_int (g_atomic_int_get (&arrivals.n_frames), n_frames);
  return NULL;
}

GST_START_TEST (test_32_pipelines_at_once)
{
  GThread *threads[32];
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new ("pipeline", run_chain, GINT_TO_POINTER (HF_TEST_TWIN));
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}
GST_END_TEST;

static Suite *
endurance_suite (void)
{
  Suite *suite = suite_create ("endurance");
  TCase *tcase = hf_test_case_new (suite, "endurance");
  tcase_add_checked_fixture (tcase, set_up, tear_down);
  hf_test_add_twins (tcase, test_seeks_flushes_and_states_in_every_order, N_ACTIONS);
  hf_test_add_twins (tcase, test_a_writer_on_each_branch_of_a_tee, 1);
  hf_test_add_twins (tcase, test_buffers_outlive_their_pipeline, 1);
  hf_test_add_twins (tcase, test_32_pipelines_at_once, 1);
  return suite;
}

GST_CHECK_MAIN (endurance)
