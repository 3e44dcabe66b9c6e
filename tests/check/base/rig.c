#include "tests/check/base/rig.h"

gboolean
hf_test_has_stand_in (void)
{
  static gint said;

  if (hf_test_has_gpu () && !hf_test_has_real_gpu ())
    return TRUE;
  if (g_atomic_int_compare_and_exchange (&said, FALSE, TRUE))
    g_print ("Skipping the tests that watch the runtime: it is not the stand-in\n");
  return FALSE;
}

HfStandInCounts
hf_test_take_counts (void)
{
  static HfStandInCounts last;
  HfStandInCounts now = hf_stand_in_get ()->get_counts (), since = now;

  since.calls -= last.calls;
  since.launches -= last.launches;
  since.uploads -= last.uploads;
  since.upload_bytes -= last.upload_bytes;
  since.downloads -= last.downloads;
  since.download_bytes -= last.download_bytes;
  since.device_copies -= last.device_copies;
  since.pageable_transfers -= last.pageable_transfers;
  since.device_allocations -= last.device_allocations;
  since.pinned_allocations -= last.pinned_allocations;
  since.host_waits -= last.host_waits;
  since.spinning_waits -= last.spinning_waits;
  last = now;
  return since;
}

HfTestPipe *
hf_test_pipe_from_line (HfTestTwin twin, const char *line)
{
  return hf_test_pipe_new (twin, line, NULL);
}

GstSample *
hf_test_frame_wrap (GstBuffer *buffer, GstSample *like)
{
  g_autoptr (GstBuffer) taken = buffer;
  return gst_sample_new (taken, gst_sample_get_caps (like), NULL, NULL);
}

void
hf_test_buffer_fill (GstBuffer *buffer, GstSample *frame)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  GstVideoFrame from, to;

  fail_unless (gst_video_frame_map (&from, &info, gst_sample_get_buffer (frame), GST_MAP_READ));
  fail_unless (gst_video_frame_map (&to, &info, buffer, GST_MAP_WRITE));
  fail_unless (gst_video_frame_copy (&to, &from));
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
}

void
hf_test_assert_as_on_cpu (GstSample *out, GstSample *in, const char *line)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_CPU, line);
  g_autoptr (GstSample) expected = hf_test_pipe_process (pipe, in);
  hf_test_assert_frames_equal (out, expected, line);
}
