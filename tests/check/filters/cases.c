#include "tests/check/filters/cases.h"

void
check_picture (HfTestTwin twin, const PictureCase *row)
{
  g_autoptr (GstSample) in = hf_test_frame_new (row->shape.format, row->shape.width,
                                                row->shape.height, row->in.data, row->in.size);
  g_autoptr (GstSample) out = hf_test_process (twin, in, "@%s", row->line);
  hf_test_assert_bytes (out, row->out.data, row->out.size, row->tolerance, row->name);
}

void
check_flat (HfTestTwin twin, const FlatCase *row)
{
  g_autoptr (GstSample) in =
      hf_test_frame_new_flat (row->shape.format, row->shape.width, row->shape.height, row->in);
  g_autoptr (GstSample) out = hf_test_process (twin, in, "@%s", row->line);
  GstVideoInfo info = hf_test_frame_info (out);
  assert_area (out, (GstVideoRectangle) { 0, 0, info.width, info.height }, row->out, row->tolerance,
               row->name);
}

static GstSample *
any_frame (void)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  return hf_test_frame_new_random (rand, "RGBA", 32, 24);
}

void
check_pass (HfTestTwin twin, const PassCase *row)
{
  g_autoptr (GstSample) in = any_frame ();
  g_autoptr (GstSample) out = hf_test_process (twin, in, "@%s", row->line);
  gboolean passed = gst_buffer_peek_memory (gst_sample_get_buffer (in), 0) ==
                    gst_buffer_peek_memory (gst_sample_get_buffer (out), 0);
  fail_unless (passed == row->passes, "%s: the frame was %s", row->name,
               passed ? "passed on" : "replaced");
}

void
check_error (HfTestTwin twin, const ErrorCase *row)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (twin, "@%s", row->line);
  fail_unless (hf_test_pipe_give (pipe, any_frame ()) < GST_FLOW_OK, "%s: no failure", row->name);
  fail_if (pipe->harness && gst_harness_buffers_received (pipe->harness) > 0);

  g_autofree char *message = g_async_queue_try_pop (pipe->errors);
  fail_unless (message && strstr (message, row->culprit) && strstr (message, row->cause),
               "%s: the error is: %s", row->name, message ? message : "missing");
}

static GstVideoFrame
map_frame (GstSample *frame)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  GstVideoFrame video;
  fail_unless (gst_video_frame_map (&video, &info, gst_sample_get_buffer (frame), GST_MAP_READ));
  return video;
}

static int
component_at (const GstVideoFrame *video, int component, int x, int y)
{
  const GstVideoFormatInfo *format = video->info.finfo;
  const guint8 *data = GST_VIDEO_FRAME_COMP_DATA (video, component);
  return data[(y >> format->h_sub[component]) * GST_VIDEO_FRAME_COMP_STRIDE (video, component) +
              (x >> format->w_sub[component]) * format->pixel_stride[component]];
}

/* Against `expected`, or against `values` where that is NULL. */
static void
compare_area (GstSample *actual, const GstVideoFrame *expected, const guint8 *values,
              GstVideoRectangle area, int tolerance, const char *what)
{
  GstVideoFrame video = map_frame (actual);
  fail_unless (area.x + area.w <= video.info.width && area.y + area.h <= video.info.height,
               "%s: the frame is only %dx%d", what, video.info.width, video.info.height);

  for (int c = 0; c < (int) GST_VIDEO_FRAME_N_COMPONENTS (&video); c++)
    for (int y = area.y; y < area.y + area.h; y++)
      for (int x = area.x; x < area.x + area.w; x++) {
        int have = component_at (&video, c, x, y);
        int want = expected ? component_at (expected, c, x, y) : values[c];
        if (ABS (have - want) > tolerance)
          ck_abort_msg ("%s: component %d at (%d, %d) is %d, not %d", what, c, x, y, have, want);
      }
  gst_video_frame_unmap (&video);
}

void
assert_area (GstSample *frame, GstVideoRectangle area, const guint8 *values, int tolerance,
             const char *what)
{
  compare_area (frame, NULL, values, area, tolerance, what);
}

void
assert_areas_equal (GstSample *actual, GstSample *expected, GstVideoRectangle area,
                    const char *what)
{
  GstVideoFrame video = map_frame (expected);
  compare_area (actual, &video, NULL, area, 0, what);
  gst_video_frame_unmap (&video);
}

gboolean
frames_equal (GstSample *a, GstSample *b)
{
  g_autoptr (GBytes) first = hf_test_frame_bytes (a);
  g_autoptr (GBytes) second = hf_test_frame_bytes (b);
  return g_bytes_equal (first, second);
}
