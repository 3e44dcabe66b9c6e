/* How often frames cross between host and device, and who waits, as the stand-in counts it. */
#include "tests/check/base/rig.h"

enum {
  WIDTH = 48,
  HEIGHT = 32,
  FRAME_BYTES = WIDTH * HEIGHT * 4,
  WARM_UP = 10,
  FRAMES = 12,
};

static const struct {
  const char *line;
  int n_in, n_out; /* bytes of each frame that are uploaded and downloaded */
} chains[] = {
  { "hipblur", FRAME_BYTES, FRAME_BYTES },
  { "hipblur ! hipwarp rotation=5 ! hipblur", FRAME_BYTES, FRAME_BYTES },
  { "hipresize ! identity ! video/x-raw,width=24,height=16 ! hipblur", FRAME_BYTES,
    FRAME_BYTES / 4 },
  { "hipblur ! hipblur sigma=0 ! hipwarp ! hipresize ! hipblur", FRAME_BYTES, FRAME_BYTES },
  { "hipblur ! tee name=t ! hipblur ! fakesink async=false t. ! hipwarp zoom=2", FRAME_BYTES,
    FRAME_BYTES },
  { "tee name=t ! hipblur ! fakesink async=false t. ! hipblur", FRAME_BYTES, FRAME_BYTES },
  { "hipblur ! cpublur ! hipblur", 2 * FRAME_BYTES, 2 * FRAME_BYTES },
  { "hipremap name=lens", FRAME_BYTES, FRAME_BYTES },
  { "hipblur sigma=0", 0, 0 },
};

typedef struct {
  int n_frames;
  HfStandInCounts counts;
} Watch;

static void
read_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, Watch *watch)
{
  GstMapInfo map;

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READ));
  gst_buffer_unmap (buffer, &map);
  watch->n_frames++;
  if (watch->n_frames == WARM_UP || watch->n_frames == WARM_UP + FRAMES)
    watch->counts = hf_test_take_counts ();
}

/* The counts of FRAMES frames after the warm-up, in a pipeline with one thread. */
static HfStandInCounts
count_pipeline (const char *line)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_HIP,
      "videotestsrc pattern=snow num-buffers=%d ! video/x-raw,format=RGBA,width=%d,height=%d ! %s "
      "! fakesink name=sink signal-handoffs=true async=false",
      WARM_UP + FRAMES, WIDTH, HEIGHT, line);
  static const char camera[] = "K: [50, 0, 20, 0, 50, 20, 0, 0, 1]\nD: [0.1, 0, 0, 0, 0]";
  g_autoptr (GBytes) map = g_bytes_new_static (camera, strlen (camera));
  g_autoptr (GstElement) lens = gst_bin_get_by_name (GST_BIN (pipe->bin), "lens");
  Watch watch = { 0 };

  if (lens)
    g_object_set (lens, "data", map, NULL);
  g_signal_connect (hf_test_pipe_get (pipe, "sink"), "handoff", G_CALLBACK (read_frame), &watch);
  fail_unless (hf_test_pipeline_run (pipe));
  gst_element_set_state (pipe->bin, GST_STATE_NULL);
  fail_unless_equals_int (watch.n_frames, WARM_UP + FRAMES);
  return watch.counts;
}

GST_START_TEST (test_a_chain_moves_each_frame_once_and_allocates_nothing)
{
  HfStandInCounts counts = count_pipeline (chains[__i__].line);

  fail_unless_equals_uint64 (counts.upload_bytes, FRAMES * chains[__i__].n_in);
  fail_unless_equals_uint64 (counts.download_bytes, FRAMES * chains[__i__].n_out);
  fail_unless_equals_uint64 (counts.device_allocations + counts.pinned_allocations, 0);
  fail_unless_equals_uint64 (counts.pageable_transfers + counts.device_copies, 0);
}
GST_END_TEST;

GST_START_TEST (test_a_queue_keeps_frames_on_the_device)
{
  const char *line = "@blur ! queue ! @warp rotation=9 ! queue ! @blur";
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, line);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGBA", WIDTH, HEIGHT);

  hf_test_take_counts ();
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  fail_unless_equals_uint64 (hf_test_take_counts ().downloads, 0);
  hf_test_assert_as_on_cpu (out, in, line);
  fail_unless_equals_uint64 (hf_test_take_counts ().download_bytes, FRAME_BYTES);
}
GST_END_TEST;

static void
map_once (GstSample *frame)
{
  g_bytes_unref (hf_test_frame_bytes (frame));
}

GST_START_TEST (test_downloads_start_early_while_frames_are_mapped)
{
  static const struct {
    gboolean is_mapped;
    int n_at_push, n_at_map;
  } steps[] = {
    { FALSE, 0, 0 }, { TRUE, 0, 1 },  { TRUE, 1, 0 }, { TRUE, 1, 0 },
    { FALSE, 1, 0 }, { FALSE, 0, 0 }, { TRUE, 0, 1 },
  };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur ! hipblur");
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGBA", WIDTH, HEIGHT);

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    hf_test_take_counts ();
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    fail_unless_equals_uint64 (hf_test_take_counts ().downloads, steps[i].n_at_push);
    if (steps[i].is_mapped)
      map_once (out);
    fail_unless_equals_uint64 (hf_test_take_counts ().downloads, steps[i].n_at_map);
  }
}
GST_END_TEST;

GST_START_TEST (test_only_the_last_writer_of_a_frame_downloads_it)
{
  const char *line = "@blur ! @blur regions=inside";
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, line);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGBA", WIDTH, HEIGHT);

  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (in), "face", 4, 4, 20, 20);
  for (int i = 0; i < 4; i++) {
    hf_test_take_counts ();
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    hf_test_assert_as_on_cpu (out, in, line);
    fail_unless_equals_uint64 (hf_test_take_counts ().downloads, 1);
  }
}
GST_END_TEST;

/* The stand-in runs nothing until somebody waits, so each wait that has work to run is counted. */
GST_START_TEST (test_no_frame_is_waited_for_but_few_are_in_flight)
{
  g_autoptr (GstSample) in = hf_test_noise_new (0, "GRAY8", 8, 8);
  g_autoptr (GstSample) on_device = hf_test_process (HF_TEST_HIP, in, "hipblur");
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur");

  hf_test_take_counts ();
  for (int i = 0; i < 7; i++)
    gst_sample_unref (hf_test_pipe_process (pipe, on_device));
  fail_unless_equals_uint64 (hf_test_take_counts ().host_waits, 0);
  for (int i = 0; i < 40; i++)
    gst_sample_unref (hf_test_pipe_process (pipe, on_device));
  fail_unless_equals_uint64 (hf_test_take_counts ().host_waits, 10);
}
GST_END_TEST;

/* Frames of several strips, none read until all are pushed: a strip that is reused too early, or
 * not waited for, gives another frame's bytes. */
GST_START_TEST (test_large_frames_are_staged_in_strips)
{
  static const char *const formats[] = { "RGBA", "RGB", "I420" };
  enum {
    N_FRAMES = 4
  };
  const char *line = "@scale method=nearest ! video/x-raw,width=31,height=57";
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, line);
  GstSample *in[N_FRAMES], *out[N_FRAMES];

  for (int i = 0; i < N_FRAMES; i++) {
    g_autoptr (GstSample) noise =
        hf_test_noise_new (i, formats[__i__], __i__ == 2 ? 2101 : 801, 1025);
    in[i] = hf_test_frame_pad (noise, i % 2 * 5, i);
    out[i] = hf_test_pipe_process (pipe, in[i]);
  }
  for (int i = 0; i < N_FRAMES; i++) {
    hf_test_assert_as_on_cpu (out[i], in[i], line);
    gst_sample_unref (in[i]);
    gst_sample_unref (out[i]);
  }
}
GST_END_TEST;

#define RUNG(width) " t. ! queue ! hipresize ! video/x-raw,width=" #width " ! fakesink async=false"

GST_START_TEST (test_a_ladder_uploads_each_frame_once)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_HIP,
      "videotestsrc num-buffers=%d ! video/x-raw,format=RGBA,width=%d,height=%d ! tee name=t" RUNG (
          32) RUNG (24) RUNG (16),
      FRAMES, WIDTH, HEIGHT);

  hf_test_take_counts ();
  fail_unless (hf_test_pipeline_run (pipe));
  gst_element_set_state (pipe->bin, GST_STATE_NULL);
  /* Each rung's tables come on top, and are less than a frame. */
  fail_unless (hf_test_take_counts ().upload_bytes < (FRAMES + 3) * FRAME_BYTES);
}
GST_END_TEST;

/* The second branch never gets the frames that are on offer to it, and the pool has one buffer. */
GST_START_TEST (test_a_frame_that_a_branch_drops_goes_back_to_its_pool)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (
      HF_TEST_HIP, "tee name=t t. ! valve drop=true ! hipblur ! fakesink async=false t. ! hipblur");
  g_autoptr (GstBufferPool) pool = gst_buffer_pool_new ();
  GstStructure *config = gst_buffer_pool_get_config (pool);
  g_autoptr (GstCaps) caps = hf_test_caps_new ("RGBA", WIDTH, HEIGHT);

  gst_buffer_pool_config_set_params (config, caps, FRAME_BYTES, 1, 1);
  fail_unless (gst_buffer_pool_set_config (pool, config) &&
               gst_buffer_pool_set_active (pool, TRUE));
  for (int i = 0; i < 3; i++) {
    g_autoptr (GstBuffer) buffer = NULL;
    fail_unless_equals_int (gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
    gst_buffer_memset (buffer, 0, 50 * i, FRAME_BYTES);
    g_autoptr (GstSample) in = gst_sample_new (buffer, caps, NULL, NULL);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    hf_test_assert_frames_equal (out, in, "a reused buffer");
  }
  gst_buffer_pool_set_active (pool, FALSE);
}
GST_END_TEST;

static Suite *
transfers_suite (void)
{
  Suite *suite = suite_create ("transfers");
  TCase *tcase = hf_test_case_new (suite, "transfers");

  hf_test_add_stand_in (tcase, test_a_chain_moves_each_frame_once_and_allocates_nothing,
                        G_N_ELEMENTS (chains));
  hf_test_add_stand_in (tcase, test_a_queue_keeps_frames_on_the_device, 1);
  hf_test_add_stand_in (tcase, test_downloads_start_early_while_frames_are_mapped, 1);
  hf_test_add_stand_in (tcase, test_only_the_last_writer_of_a_frame_downloads_it, 1);
  hf_test_add_stand_in (tcase, test_no_frame_is_waited_for_but_few_are_in_flight, 1);
  hf_test_add_stand_in (tcase, test_a_ladder_uploads_each_frame_once, 1);
  hf_test_add_gpu (tcase, test_a_frame_that_a_branch_drops_goes_back_to_its_pool, 1);
  hf_test_add_gpu (tcase, test_large_frames_are_staged_in_strips, 3);
  return suite;
}

GST_CHECK_MAIN (transfers)
