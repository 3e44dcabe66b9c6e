/* memory:HIPMemory, from the likeness of its library in fake-hip.h. */
#include "tests/check/base/fake-hip.h"
#include "tests/check/base/rig.h"

enum {
  WIDTH = 70,
  HEIGHT = 62,
  LUMA_BYTES = WIDTH * HEIGHT,
};

#define IN_HIP_MEMORY " ! video/x-raw(memory:HIPMemory)"

static GstSample *
upload (GstObject *device, GstSample *frame)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  g_autoptr (GstBuffer) buffer = hf_fake_hip_buffer_new (device, &info);
  g_autoptr (GstCaps) caps = gst_caps_copy (gst_sample_get_caps (frame));

  hf_test_buffer_fill (buffer, frame);
  gst_caps_set_features (caps, 0, gst_caps_features_from_string ("memory:HIPMemory"));
  return gst_sample_new (buffer, caps, NULL, NULL);
}

static GstObject *
device_of (GstSample *frame)
{
  return hf_fake_hip_buffer_get_device (gst_sample_get_buffer (frame));
}

static gboolean
is_plain (GstSample *frame)
{
  return gst_caps_features_contains (gst_caps_get_features (gst_sample_get_caps (frame), 0),
                                     GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY);
}

GST_START_TEST (test_a_chain_works_in_the_frames_own_memory_and_stream)
{
  g_autoptr (GstObject) device = gst_hip_device_new (HF_VENDOR_ANY, __i__);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_HIP, "hipblur ! hipwarp rotation=7" IN_HIP_MEMORY);

  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) plain = hf_test_noise_new (i, "NV12", WIDTH, HEIGHT);
    g_autoptr (GstSample) in = upload (device, plain);
    hf_test_take_counts ();
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    HfStandInCounts counts = hf_test_take_counts ();

    fail_unless_equals_uint64 (counts.downloads + counts.device_copies + counts.host_waits, 0);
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
  g_autoptr (GstObject) device = gst_hip_device_new (HF_VENDOR_ANY, 0);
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
  g_autofree char *whole = g_strconcat (line, IN_HIP_MEMORY, NULL);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_HIP, whole);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGB", WIDTH, HEIGHT);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  g_autoptr (GstContext) context = gst_element_get_context (pipe->bin, "gst.hip.device");

  fail_unless_equals_uint64 (hf_test_take_counts ().downloads, 0);
  fail_unless (context && device_of (out));
  fail_unless (device_of (out) == g_value_get_object (gst_structure_get_value (
                                      gst_context_get_structure (context), "device")));
  hf_test_assert_as_on_cpu (out, in, line);
}
GST_END_TEST;

GST_START_TEST (test_an_uploader_is_asked_for_its_device_memory)
{
  g_autoptr (GstObject) device = gst_hip_device_new (HF_VENDOR_ANY, 0);
  g_autoptr (GstContext) context = gst_context_new_hip_device (device);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipeline_new (HF_TEST_HIP, "hipresize name=it ! hipblur ! fakesink");
  g_autoptr (GstCaps) offer = gst_caps_from_string ("video/x-raw; video/x-raw(memory:HIPMemory)");

  /* As the uploader would, when it starts. */
  gst_element_post_message (hf_test_pipe_get (pipe, "it"),
                            gst_message_new_have_context (NULL, gst_context_ref (context)));
  gst_element_set_state (pipe->bin, GST_STATE_PAUSED);
  g_autoptr (GstCaps) answer =
      gst_pad_query_caps (hf_test_pipe_get (pipe, "it")->sinkpads->data, offer);
  fail_unless (gst_caps_features_contains (gst_caps_get_features (answer, 0), "memory:HIPMemory"));
}
GST_END_TEST;

static GstSample *
with_region (GstSample *frame)
{
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", 9, 9, 40, 30);
  return frame;
}

/* The second frame is of another stream than the one that the element has settled on. */
GST_START_TEST (test_a_writable_frame_is_changed_in_place_on_any_stream)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_HIP, "hipblur regions=inside" IN_HIP_MEMORY);

  for (int i = 0; i < 2; i++) {
    g_autoptr (GstObject) device = gst_hip_device_new (HF_VENDOR_ANY, 0);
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

GST_START_TEST (test_upstream_may_refill_a_frame_as_soon_as_it_is_pushed)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur");

  for (int i = 0; i < 2; i++) {
    g_autoptr (GstObject) device = gst_hip_device_new (HF_VENDOR_ANY, 0);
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
  g_autoptr (GstObject) device = gst_hip_device_new (HF_VENDOR_ANY, 0);
  g_autoptr (GstContext) context = gst_context_new_hip_device (device);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, "hipblur device-id=1" IN_HIP_MEMORY);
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
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_HIP, "hipblur require-gpu=false" IN_HIP_MEMORY);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "RGBA", 8, 8);

  fail_unless_equals_int (hf_test_pipe_push (pipe, in), GST_FLOW_ERROR);
  hf_test_pipe_take_warnings (pipe, "Running on the CPU");
  hf_test_pipe_take_errors (pipe, "memory:HIPMemory, which cannot be made on the CPU");
}
GST_END_TEST;

static Suite *
stock_memory_suite (void)
{
  Suite *suite = suite_create ("stock-memory");
  TCase *tcase = hf_test_case_new (suite, "stock-memory");

  hf_test_add_stand_in (tcase, test_a_chain_works_in_the_frames_own_memory_and_stream,
                        HF_STAND_IN_DEVICES);
  hf_test_add_stand_in (tcase, test_a_peer_that_takes_anything_gets_plain_frames, 3);
  hf_test_add_stand_in (tcase, test_plain_frames_come_out_in_a_device_that_the_pipeline_is_told_of,
                        2);
  hf_test_add_gpu (tcase, test_an_uploader_is_asked_for_its_device_memory, 1);
  hf_test_add_gpu (tcase, test_a_writable_frame_is_changed_in_place_on_any_stream, 1);
  hf_test_add_gpu (tcase, test_upstream_may_refill_a_frame_as_soon_as_it_is_pushed, 1);
  hf_test_add_stand_in (tcase, test_an_element_bound_to_another_gpu_goes_through_the_host, 1);
  hf_test_add_stand_in (tcase, test_the_cpu_cannot_make_device_memory, 1);
  return suite;
}

GST_CHECK_MAIN (stock_memory)
