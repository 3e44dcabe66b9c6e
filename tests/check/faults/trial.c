#include "tests/check/faults/trial.h"

static const char calibration[] =
    "camera_matrix: { rows: 3, cols: 3, data: [20, 0, 12, 0, 20, 8, 0, 0, 1] }\n"
    "distortion_coefficients: { rows: 1, cols: 5, data: [-0.1, 0, 0, 0, 0] }\n";

static GstPadProbeReturn
add_faces (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  GstBuffer *frame = info->data = gst_buffer_make_writable (info->data);

  gst_buffer_add_video_region_of_interest_meta (frame, "face", 2, 4, 10, 10);
  gst_buffer_add_video_region_of_interest_meta (frame, "face", 18, 8, 8, 12);
  return GST_PAD_PROBE_OK;
}

static HfTestPipe *
pipe_new (HfTestTwin twin, const char *line, GCallback on_frame, gpointer data)
{
  g_autoptr (GString) text = g_string_new (line);
  g_string_replace (text, "@", twin == HF_TEST_HIP ? "hip" : "cpu", 0);
  if (twin == HF_TEST_CPU) {
    g_string_replace (text, "device-id=0", "", 0);
    g_string_replace (text, "device-id=1", "", 0);
  }

  HfTestPipe *pipe = hf_test_pipeline_new (twin, "%s", text->str);
  g_autoptr (GstElement) faces = gst_bin_get_by_name (GST_BIN (pipe->bin), "faces");
  if (faces)
    gst_pad_add_probe (faces->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, add_faces, NULL, NULL);

  g_autoptr (GstElement) lens = gst_bin_get_by_name (GST_BIN (pipe->bin), "lens");
  g_autoptr (GBytes) map = g_bytes_new_static (calibration, sizeof calibration - 1);
  if (lens)
    g_object_set (lens, "data", map, NULL);

  g_signal_connect (hf_test_pipe_get (pipe, "sink"), "handoff", on_frame, data);
  return pipe;
}

/* NULL if the frame cannot be mapped. */
static GBytes *
read_frame (GstBuffer *buffer, GstPad *pad)
{
  GstMapInfo map;

  if (!gst_buffer_map (buffer, &map, GST_MAP_READ))
    return NULL;
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstSample) frame = gst_sample_new (buffer, caps, NULL, NULL);
  GBytes *bytes = hf_test_frame_bytes (frame);
  gst_buffer_unmap (buffer, &map);
  return bytes;
}

static void
keep_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, GPtrArray *frames)
{
  g_ptr_array_add (frames, read_frame (buffer, pad));
}

GPtrArray *
hf_trial_expect (const char *line)
{
  GPtrArray *frames = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_CPU, line, G_CALLBACK (keep_frame), frames);

  fail_unless (hf_test_pipeline_run (pipe), "the cpu twins fail: %s",
               (char *) g_async_queue_try_pop (pipe->errors));
  fail_unless (frames->len > 1 && !g_bytes_equal (frames->pdata[0], frames->pdata[1]),
               "frames must differ, or a stale one would pass");
  return frames;
}

static void
judge_frame (GstElement *sink, GstBuffer *buffer, GstPad *pad, HfTrial *self)
{
  gboolean announced = g_async_queue_length (self->pipe->errors) > 0;
  g_autoptr (GBytes) bytes = read_frame (buffer, pad);
  guint64 number =
      gst_util_uint64_scale_round (GST_BUFFER_PTS (buffer), 1, GST_BUFFER_DURATION (buffer));

  if (!bytes) {
    self->n_unmappable++;
  } else if (number < self->expected->len && g_bytes_equal (bytes, self->expected->pdata[number])) {
    self->n_right++;
  } else {
    self->n_wrong++;
    self->n_wrong_unannounced += !announced;
  }
}

HfTrial *
hf_trial_new (const char *line, GPtrArray *expected)
{
  HfTrial *self = g_new0 (HfTrial, 1);

  self->expected = g_ptr_array_ref (expected);
  self->pipe = pipe_new (HF_TEST_HIP, line, G_CALLBACK (judge_frame), self);
  return self;
}

void
hf_trial_free (HfTrial *self)
{
  hf_test_pipe_free (self->pipe);
  g_ptr_array_unref (self->expected);
  g_free (self);
}

gboolean
hf_trial_run (HfTrial *self)
{
  *self = (HfTrial) { .pipe = self->pipe, .expected = self->expected };
  gboolean ended = hf_test_pipeline_run (self->pipe);

  gst_element_set_state (self->pipe->bin, GST_STATE_NULL);
  for (GstMessage *end; (end = g_async_queue_try_pop (self->pipe->ends));)
    gst_message_unref (end);
  return ended && self->n_right == self->expected->len && self->n_wrong == 0;
}
