/* memory:HIPMemory or memory:CUDAMemory, from whichever library of fake-memory.h is linked. */
#include "tests/check/base/fake-memory.h"
#include "tests/check/base/rig.h"

enum {
  WIDTH = 70,
  HEIGHT = 62,
  LUMA_BYTES = WIDTH * HEIGHT,
  SKIPPED = 77, /* Meson's exit status for it */
};

/* A pipe whose output is in the library's memory. */
static HfTestPipe *
device_pipe_new (const char *line)
{
  return hf_test_pipe_new (HF_TEST_HIP, "%s ! video/x-raw(%s)", line, hf_fake_library.feature);
}

static GstSample *
upload (GstObject *device, GstSample *frame)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  g_autoptr (GstBuffer) buffer = hf_fake_buffer_new (device, &info);
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (frame));

  hf_test_buffer_fill (buffer, frame);
  gst_caps_set_features (caps, 0, gst_caps_features_from_string (hf_fake_library.feature));
  return gst_sample_new (buffer, caps, NULL, NULL);
}

static GstObject *
device_of (GstSample *frame)
{
  return hf_fake_buffer_get_context (gst_sample_get_buffer (frame));
}

static gboolean
is_plain (GstSample *frame)
{
  return gst_caps_features_contains (gst_caps_get_features (gst_sample_get_caps (frame), 0),
                                     GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
}

GST_START_TEST (test_a_chain_works_in_the_frames_own_memory_and_stream)
{
  g_autoptr (GstObject) device = hf_fake_context_new (HF_VENDOR_ANY, __i__);
  g_autoptr (HfTestPipe) pipe = device_pipe_new ("hipblur ! hipwarp rotation=7");

  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) plain = hf_test_noise_new (i, "NV12", WIDTH, HEIGHT);
    g_autoptr (GstSample) in = upload (device, plain);
    hf_test_take_counts ();
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    HfStandInCounts counts = hf_test_take_counts ();

    fail_unless_equals_uint64 (counts.downloads + counts.device_copies, 0);
    /* Without a stream to order them, the chain's two ends each finish their work. */
    fail_unless_equals_uint64 (counts.host_waits, hf_fake_library.has_streams ? 0 : 2);
    fail_unless (i == 0 || counts.uploads == 0);
    fail_unless (device_of (out) == device);
    hf_test_assert_as_on_cpu (out, plain, "@blur ! @warp rotation=7");
  }
}
GST_END_TEST;

GST_START_TEST (test_a_peer_that_takes_anything_gets_plain_frames)
{
  const char *line =
      (const char *[]) { "@blur", "@blur sigma=0", "@blur ! video/x-raw(ANY)" }[__i__];
  g_autoptr (GstObject) device = hf_fake_context_new (HF_VENDOR_ANY, 0);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, line);
  g_autoptr (GstSample) plain = hf_test_noise_new (0, "I420", WIDTH, HEIGHT);
  g_autoptr (GstSample) in = upload (device, plain);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);

  fail_unless_equals_uint64 (hf_test_take_counts ().downloads, 0);
  fail_unless (is_plain (out) && !device_of (out));
  hf_test_assert_as_on_cpu (out, plain, line);
}
GST_END_TEST;

GST_START_TEST (test_plain_frames_come_out_in_a_device_that_the_pipeline_is_told_of)
{
  const char *line = __i__ ? "@blur ! @blur" : "@blur sigma=0";
  g_autofree char *whole = g_strdup_printf ("%s ! video/x-raw(%s)", line, hf_fake_library.feature);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, whole);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGB", WIDTH, HEIGHT);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  g_autoptr (GstContext) context =
      gst_element_get_context (pipe->bin, hf_fake_library.context_type);

  fail_unless_equals_uint64 (hf_test_take_counts ().downloads, 0);
  fail_unless (context && device_of (out));
  fail_unless (device_of (out) ==
               g_value_get_object (gst_structure_get_value (gst_context_get_structure (context),
                                                            hf_fake_library.context_field)));
  hf_test_assert_as_on_cpu (out, in, line);
}
GST_END_TEST;

GST_START_TEST (test_plain_frames_come_out_with_no_wait_if_the_memory_has_a_stream)
{
  g_autoptr (HfTestPipe) pipe = device_pipe_new ("hipblur");
  g_autoptr (GstSample) in = hf_test_noise_new (0, "NV12", WIDTH, HEIGHT);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);

  fail_unless_equals_uint64 (hf_test_take_counts ().host_waits, !hf_fake_library.has_streams);
  hf_test_assert_as_on_cpu (out, in, "@blur");
}
GST_END_TEST;

GST_START_TEST (test_an_uploader_is_asked_for_its_device_memory)
{
  g_autoptr (GstObject) device = hf_fake_context_new (HF_VENDOR_ANY, 0);
  g_autoptr (GstContext) context = hf_fake_context_wrap (device);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipeline_new (HF_TEST_HIP, "hipresize name=it ! hipblur ! fakesink");
  g_autofree char *text = g_strdup_printf ("video/x-raw; video/x-raw(%s)", hf_fake_library.feature);
  g_autoptr (GstCaps) offer = gst_caps_from_string (text);

  /* As the uploader would, when it starts. */
  gst_element_post_message (hf_test_pipe_get (pipe, "it"),
                            gst_message_new_have_context (NULL, gst_context_ref (context)));
  gst_element_set_state (pipe->bin, GST_STATE_PAUSED);
  g_autoptr (GstCaps) answer =
      gst_pad_query_caps (hf_test_pipe_get (pipe, "it")->sinkpads->data, offer);
  fail_unless (
      gst_caps_features_contains (gst_caps_get_features (answer, 0), hf_fake_library.feature));
}
GST_END_TEST;

static GstSample *
with_region (GstSample *frame)
{
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", 9, 9, 40, 30);
  return frame;
}

/* Readies a context for the next frame: a new one in case 0, and the same one with another stream
 * in case 1. Either way the second frame is not of the stream that the element has settled on. */
static void
change_stream (GstObject **context, int test_case)
{
  if (test_case == 0)
    gst_clear_object (context);
  if (*context)
    hf_fake_context_renew_stream (*context);
  else
    *context = hf_fake_context_new (HF_VENDOR_ANY, 0);
}

GST_START_TEST (test_a_writable_frame_is_changed_in_place_on_any_stream)
{
  g_autoptr (HfTestPipe) pipe = device_pipe_new ("hipblur regions=inside");
  g_autoptr (GstObject) device = NULL;

  for (int i = 0; i < 2; i++) {
    change_stream (&device, __i__);
    g_autoptr (GstSample) plain = with_region (hf_test_noise_new (i, "RGBA", WIDTH, HEIGHT));
    GstSample *in = with_region (upload (device, plain));
    GstBuffer *buffer = gst_sample_get_buffer (in);

    hf_test_pipe_give (pipe, in);
    g_autoptr (GstSample) out = hf_test_pipe_pull (pipe);
    fail_unless (gst_sample_get_buffer (out) == buffer);
    hf_test_assert_as_on_cpu (out, plain, "@blur regions=inside");
  }
}
GST_END_TEST;

GST_START_TEST (test_a_frame_is_read_only_after_its_stream_has_filled_it)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur");
  g_autoptr (GstObject) device = NULL;

  for (int i = 0; i < 2; i++) {
    change_stream (&device, __i__);
    g_autoptr (GstSample) plain = hf_test_noise_new (i, "RGBA", WIDTH, HEIGHT);
    g_autoptr (GstSample) in = upload (device, plain);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    hf_test_assert_as_on_cpu (out, plain, "@blur");
  }
}
GST_END_TEST;

GST_START_TEST (test_upstream_may_refill_a_frame_as_soon_as_it_is_pushed)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur");
  g_autoptr (GstObject) device = NULL;

  for (int i = 0; i < 2; i++) {
    change_stream (&device, __i__);
    g_autoptr (GstSample) first = hf_test_noise_new (0, "RGBA", WIDTH, HEIGHT);
    g_autoptr (GstSample) second = hf_test_noise_new (1, "RGBA", WIDTH, HEIGHT);
    g_autoptr (GstSample) in = upload (device, first);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);

    hf_test_buffer_fill (hf_test_frame_buffer (in), second);
    hf_test_assert_frames_equal (in, second, "the refilled frame");
    hf_test_assert_as_on_cpu (out, first, "@blur");
  }
}
GST_END_TEST;

GST_START_TEST (test_an_element_bound_to_another_gpu_goes_through_the_host)
{
  g_autoptr (GstObject) device = hf_fake_context_new (HF_VENDOR_ANY, 0);
  g_autoptr (GstContext) context = hf_fake_context_wrap (device);
  g_autoptr (HfTestPipe) pipe = device_pipe_new ("hipblur device-id=1");
  g_autoptr (GstSample) plain = hf_test_noise_new (0, "I420", WIDTH, HEIGHT);
  g_autoptr (GstSample) in = upload (device, plain);

  gst_element_set_context (pipe->bin, context);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  fail_unless (hf_test_take_counts ().download_bytes > 2 * LUMA_BYTES);
  fail_unless (device_of (out) == device);
  hf_test_assert_as_on_cpu (out, plain, "@blur");
}
GST_END_TEST;

GST_START_TEST (test_the_cpu_cannot_make_device_memory)
{
  hf_stand_in_get ()->set_vendor (HF_VENDOR_ANY);
  g_autoptr (HfTestPipe) pipe = device_pipe_new ("hipblur require-gpu=false");
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGBA", 8, 8);

  fail_unless_equals_int (hf_test_pipe_push (pipe, in), GST_FLOW_ERROR);
  hf_test_pipe_take_warnings (pipe, "Running on the CPU");
  g_autofree char *error =
      g_strconcat (hf_fake_library.feature, ", which cannot be made on the CPU", NULL);
  hf_test_pipe_take_errors (pipe, error);
}
GST_END_TEST;

GST_START_TEST (test_crops_come_out_in_the_memory_that_their_branch_asks_for)
{
  g_autoptr (HfTestPipe) pipe = device_pipe_new ("hipfacecrop name=f size=32  f.crops");
  g_autoptr (GstSample) in = with_region (hf_test_noise_new (0, "NV12", WIDTH, HEIGHT));
  g_autoptr (GstSample) crop = hf_test_pipe_process (pipe, in);

  fail_unless (!is_plain (crop) && device_of (crop));
  hf_test_assert_as_on_cpu (crop, in, "@facecrop name=f size=32  f.crops");
}
GST_END_TEST;

static Suite *
interop_suite (void)
{
  Suite *suite = suite_create ("interop");
  TCase *tcase = hf_test_case_new (suite, "interop");

  if (g_str_equal (hf_fake_library.feature, "memory:CUDAMemory") &&
      !g_module_open ("libcuda.so.1", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL)) {
    g_print ("Skipping memory:CUDAMemory: there is no NVIDIA driver\n");
    exit (SKIPPED);
  }
  hf_test_add_stand_in (tcase, test_a_chain_works_in_the_frames_own_memory_and_stream,
                        HF_STAND_IN_DEVICES);
  hf_test_add_stand_in (tcase, test_a_peer_that_takes_anything_gets_plain_frames, 3);
  hf_test_add_stand_in (tcase, test_plain_frames_come_out_in_a_device_that_the_pipeline_is_told_of,
                        2);
  hf_test_add_stand_in (tcase, test_plain_frames_come_out_with_no_wait_if_the_memory_has_a_stream,
                        1);
  hf_test_add_gpu (tcase, test_an_uploader_is_asked_for_its_device_memory, 1);
  hf_test_add_gpu (tcase, test_a_writable_frame_is_changed_in_place_on_any_stream, 2);
  hf_test_add_gpu (tcase, test_a_frame_is_read_only_after_its_stream_has_filled_it, 2);
  hf_test_add_gpu (tcase, test_upstream_may_refill_a_frame_as_soon_as_it_is_pushed, 2);
  hf_test_add_stand_in (tcase, test_an_element_bound_to_another_gpu_goes_through_the_host, 1);
  hf_test_add_stand_in (tcase, test_the_cpu_cannot_make_device_memory, 1);
  hf_test_add_gpu (tcase, test_crops_come_out_in_the_memory_that_their_branch_asks_for, 1);
  return suite;
}

GST_CHECK_MAIN (interop)
