/* Which device an element works on, and what it says when there is none. */
#include "gst/library/device-abi.h"
#include "gst/library/hipfilters.h"
#include "hip/stream.h"
#include "tests/check/base/rig.h"

#define CONTEXT_TYPE "gst.hipfilters.device"
#define SOURCE "videotestsrc num-buffers=2 ! video/x-raw,format=GRAY8,width=8,height=8 ! "

static void
remove_gpus (void)
{
  if (hf_stand_in_get ())
    hf_stand_in_get ()->set_vendor (HF_VENDOR_ANY);
}

static int
device_of (GstSample *frame)
{
  GstMemory *memory = gst_buffer_peek_memory (gst_sample_get_buffer (frame), 0);
  gpointer context;
  int id;

  fail_unless (hf_device_abi_of (memory) != NULL);
  hf_device_abi_of (memory)->locate (memory, &id, &context);
  return id;
}

static char *
get_device_name (HfTestPipe *pipe)
{
  char *name;
  g_object_get (hf_test_pipe_get (pipe, "it"), "device-name", &name, NULL);
  return name;
}

GST_START_TEST (test_without_a_gpu_a_pipeline_warns_once_and_runs_on_the_cpu)
{
  remove_gpus ();
  g_unsetenv ("HIPFILTERS_REQUIRE_GPU");
  const char *line = "@blur name=it ! @warp rotation=3 ! @blur";
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, line);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGB", 21, 9);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  g_autofree char *name = get_device_name (pipe);

  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "on the CPU: No usable GPU. AMD: "), 1);
  fail_unless (g_str_has_prefix (name, "CPU"));
  hf_test_assert_as_on_cpu (out, in, line);
}
GST_END_TEST;

static const struct {
  gboolean has_gpus;
  const char *environment, *properties, *words;
} demands[] = {
  { FALSE, "0", "require-gpu=true", "require-gpu is true: No usable GPU" },
  { FALSE, "1", "", "require-gpu is true: No usable GPU" },
  { FALSE, "0", "device-id=0", "device-id is 0" },
  { FALSE, "0", "vendor=nvidia", "vendor is nvidia" },
  { TRUE, "0", "device-id=7", "there is no GPU 7; 2 found" },
};

GST_START_TEST (test_a_gpu_that_is_demanded_and_missing_is_an_error)
{
  if (!demands[__i__].has_gpus)
    remove_gpus ();
  g_setenv ("HIPFILTERS_REQUIRE_GPU", demands[__i__].environment, TRUE);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipeline_new (HF_TEST_HIP, SOURCE "hipblur %s ! fakesink", demands[__i__].properties);

  fail_if (hf_test_pipeline_run (pipe));
  hf_test_pipe_take_errors (pipe, demands[__i__].words);
}
GST_END_TEST;

GST_START_TEST (test_the_property_wins_over_the_environment_and_unknown_is_auto)
{
  remove_gpus ();
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_HIP, SOURCE "hipblur require-gpu=false vendor=unknown ! fakesink");

  fail_unless (hf_test_pipeline_run (pipe));
  hf_test_pipe_take_warnings (pipe, "Running on the CPU");
}
GST_END_TEST;

static void
count_call (int *count)
{
  (*count)++;
}

GST_START_TEST (test_the_device_is_named_when_the_element_starts)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipeline_new (HF_TEST_TWIN, SOURCE "@blur name=it n-threads=1 ! fakesink");
  int n_notices = 0;

  g_signal_connect_swapped (hf_test_pipe_get (pipe, "it"), "notify::device-name",
                            G_CALLBACK (count_call), &n_notices);
  fail_unless (hf_test_pipeline_run (pipe));
  g_autofree char *name = get_device_name (pipe);
  fail_unless_equals_int (n_notices, 1);
  fail_unless_equals_int (g_str_has_prefix (name, "CPU"), HF_TEST_TWIN == HF_TEST_CPU);
}
GST_END_TEST;

static const struct {
  const char *line;
  int device, n_crossings;
} placements[] = {
  { "hipblur ! hipblur", 0, 0 },
  { "hipblur ! identity ! hipblur device-id=1", 1, 0 },
  { "hipblur device-id=1 ! identity ! hipblur", 1, 0 },
  { "hipblur device-id=1 ! hipblur ! hipblur device-id=0", 0, 1 },
};

GST_START_TEST (test_an_element_takes_its_neighbours_device)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, placements[__i__].line);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGBA", 16, 16);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);

  fail_unless_equals_uint64 (hf_test_take_counts ().downloads, placements[__i__].n_crossings);
  fail_unless_equals_int (device_of (out), placements[__i__].device);
  hf_test_assert_as_on_cpu (out, in, __i__ < 3 ? "@blur ! @blur" : "@blur ! @blur ! @blur");
}
GST_END_TEST;

GST_START_TEST (test_an_element_follows_its_frames_to_another_device)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur");
  g_autoptr (GstSample) in = hf_test_noise_new (0, "I420", 18, 10);

  for (int i = 0; i < 4; i++) {
    int id = (i + 1) % HF_STAND_IN_DEVICES;
    g_autoptr (GstSample) half = hf_test_process (HF_TEST_HIP, in, "hipblur device-id=%d", id);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, half);
    fail_unless_equals_int (device_of (out), id);
    hf_test_assert_as_on_cpu (out, in, "@blur ! @blur");
  }
}
GST_END_TEST;

/* Case 0 borrows the frame to read it, and case 1 to write it. */
GST_START_TEST (test_an_application_may_destroy_its_stream_after_giving_a_frame_back)
{
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGBA", 16, 16);
  g_autoptr (GstSample) frame = hf_test_process (HF_TEST_HIP, in, "hipblur");
  g_autoptr (HfDevice) device = hf_device_open (HF_VENDOR_ANY, device_of (frame), NULL);
  HfStream *stream = hf_stream_new (device, NULL);

  GstHfDeviceFrame *borrowed = gst_hf_device_frame_borrow (
      gst_sample_get_buffer (frame), gst_sample_get_caps (frame),
      __i__ ? GST_MAP_READWRITE : GST_MAP_READ, (guintptr) hf_stream_get_handle (stream), NULL);
  fail_unless (gst_hf_device_frame_give_back (borrowed, NULL));
  gst_hf_device_frame_unref (borrowed);
  hf_stream_unref (stream);

  g_autoptr (GstSample) out = hf_test_process (HF_TEST_HIP, frame, "hipblur");
  hf_test_assert_as_on_cpu (out, in, "@blur ! @blur");
}
GST_END_TEST;

/* The context of a playing element on that device, as an application would get it. */
static GstContext *
get_context (int device_id)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur device-id=%d", device_id);
  GstContext *context = gst_element_get_context (pipe->bin, CONTEXT_TYPE);

  fail_unless (context != NULL);
  return context;
}

GST_START_TEST (test_an_application_can_pass_a_device_to_another_pipeline)
{
  g_autoptr (GstContext) context = get_context (1);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipeline_new (HF_TEST_HIP, SOURCE "hipblur ! fakesink name=sink");
  g_autoptr (GstSample) last = NULL;

  gst_element_set_context (pipe->bin, context);
  fail_unless (hf_test_pipeline_run (pipe));
  g_object_get (hf_test_pipe_get (pipe, "sink"), "last-sample", &last, NULL);
  fail_unless_equals_int (device_of (last), 1);
}
GST_END_TEST;

GST_START_TEST (test_200_starts_on_one_device_leave_its_memory_flat)
{
  g_autoptr (GstContext) context = get_context (0);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipeline_new (HF_TEST_HIP, SOURCE "hipblur ! hipwarp zoom=2 ! fakesink");
  HfStandInCounts warm = { 0 };

  for (int i = 0; i < 200; i++) {
    gst_element_set_context (pipe->bin, context);
    fail_unless (hf_test_pipeline_run (pipe));
    gst_element_set_state (pipe->bin, i % 2 ? GST_STATE_NULL : GST_STATE_READY);
    if (i == 9)
      warm = hf_test_take_counts ();
  }
  HfStandInCounts last = hf_test_take_counts ();
  fail_unless_equals_int64 (last.device_bytes, warm.device_bytes);
  fail_unless_equals_int64 (last.pinned_bytes, warm.pinned_bytes);
  fail_unless_equals_int64 (last.objects, warm.objects);

  g_clear_pointer (&context, gst_context_unref);
  fail_unless_equals_int64 (hf_test_take_counts ().objects, 0);
}
GST_END_TEST;

static Suite *
devices_suite (void)
{
  Suite *suite = suite_create ("devices");
  TCase *tcase = hf_test_case_new (suite, "devices");

  hf_test_add_twins (tcase, test_the_device_is_named_when_the_element_starts, 1);
  if (HF_TEST_CPU_ONLY || hf_test_has_stand_in ())
    tcase_add_test (tcase, test_without_a_gpu_a_pipeline_warns_once_and_runs_on_the_cpu);
  hf_test_add_stand_in (tcase, test_a_gpu_that_is_demanded_and_missing_is_an_error,
                        G_N_ELEMENTS (demands));
  hf_test_add_stand_in (tcase, test_the_property_wins_over_the_environment_and_unknown_is_auto, 1);
  hf_test_add_stand_in (tcase, test_an_element_takes_its_neighbours_device,
                        G_N_ELEMENTS (placements));
  hf_test_add_stand_in (tcase, test_an_element_follows_its_frames_to_another_device, 1);
  hf_test_add_gpu (tcase, test_an_application_may_destroy_its_stream_after_giving_a_frame_back, 2);
  hf_test_add_stand_in (tcase, test_an_application_can_pass_a_device_to_another_pipeline, 1);
  hf_test_add_stand_in (tcase, test_200_starts_on_one_device_leave_its_memory_flat, 1);
  return suite;
}

GST_CHECK_MAIN (devices)
