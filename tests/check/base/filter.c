/* What the base class does for every filter: timing, QoS, controllers, metas and properties. */
#include "tests/check/base/rig.h"

#include <gst/controller/controller.h>

#define HALVE "@scale ! video/x-raw,width=8,height=8"
#define LETTERBOX "@scale ! video/x-raw,width=16,height=32,pixel-aspect-ratio=1/1"

static GstSample *
frame_at (GstClockTime pts)
{
  GstSample *frame = hf_test_noise_new (0, "RGBA", 16, 16);
  GST_BUFFER_PTS (hf_test_frame_buffer (frame)) = pts;
  return frame;
}

GST_START_TEST (test_late_frames_are_dropped)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@blur");

  hf_test_pipe_give (pipe, frame_at (0));
  gst_harness_push_upstream_event (
      pipe->harness, gst_event_new_qos (GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND, GST_SECOND));
  fail_unless_equals_int (hf_test_pipe_give (pipe, frame_at (GST_SECOND)), GST_FLOW_OK);
  hf_test_pipe_give (pipe, frame_at (9 * GST_SECOND));

  fail_unless_equals_int (gst_harness_buffers_in_queue (pipe->harness), 2);
  gst_buffer_unref (gst_harness_pull (pipe->harness));
  g_autoptr (GstBuffer) next = gst_harness_pull (pipe->harness);
  fail_unless_equals_uint64 (GST_BUFFER_PTS (next), 9 * GST_SECOND);
  fail_unless (GST_BUFFER_IS_DISCONT (next));
}
GST_END_TEST;

GST_START_TEST (test_controllers_follow_stream_time)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@blur name=it");
  GstObject *blur = GST_OBJECT (hf_test_pipe_get (pipe, "it"));
  g_autoptr (GstControlSource) steps = gst_interpolation_control_source_new ();
  GstSegment segment;

  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (steps), 0, 0);
  gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (steps), 5 * GST_SECOND, 3);
  gst_object_add_control_binding (blur,
                                  gst_direct_control_binding_new_absolute (blur, "sigma", steps));
  g_autoptr (GstSample) in = frame_at (GST_SECOND);
  g_autoptr (GstSample) early = hf_test_pipe_process (pipe, in);
  hf_test_assert_frames_equal (early, in, "at stream time 1");

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.time = 4 * GST_SECOND;
  gst_harness_push_event (pipe->harness, gst_event_new_segment (&segment));
  g_autoptr (GstSample) late = hf_test_pipe_process (pipe, in);
  hf_test_assert_as_on_cpu (late, in, "@blur sigma=3");
}
GST_END_TEST;

GST_START_TEST (test_timing_and_flags_are_kept)
{
  g_autoptr (GstSample) in = frame_at (7);
  GstBuffer *from = hf_test_frame_buffer (in);

  GST_BUFFER_DURATION (from) = 8;
  GST_BUFFER_OFFSET (from) = 9;
  GST_BUFFER_FLAG_SET (from, GST_BUFFER_FLAG_MARKER | GST_BUFFER_FLAG_GAP);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, HALVE);
  GstBuffer *to = gst_sample_get_buffer (out);

  fail_unless (GST_BUFFER_PTS (to) == 7 && GST_BUFFER_DURATION (to) == 8 &&
               GST_BUFFER_OFFSET (to) == 9);
  fail_unless (GST_BUFFER_FLAG_IS_SET (to, GST_BUFFER_FLAG_MARKER));
  fail_if (GST_BUFFER_FLAG_IS_SET (to, GST_BUFFER_FLAG_GAP));
}
GST_END_TEST;

static const struct {
  const char *tags[3];
  const char *line;
  const char *transform; /* NULL where the meta is dropped */
} metas[] = {
  { { NULL }, LETTERBOX, "gst-copy" },
  { { "video" }, LETTERBOX, "gst-copy" },
  { { "video", "size" }, "@blur", "gst-copy" },
  { { "video", "size" }, HALVE, "gst-video-scale" },
  { { "video", "size" }, LETTERBOX, GST_CHECK_VERSION (1, 28, 0) ? "gst-video-matrix" : NULL },
  { { "video", "orientation" }, "@warp rotation=90", NULL },
  { { "video", "colorspace" }, HALVE, "gst-copy" },
  { { "video", "colorspace" }, "@scale ! video/x-raw,format=NV12", NULL },
  { { "memory" }, "@blur", NULL },
  { { "audio" }, "@blur", NULL },
};

static gboolean
note_transform (GstBuffer *to, GstCustomMeta *meta, GstBuffer *from, GQuark type, gpointer data,
                gpointer noted)
{
  *(const char **) noted = g_quark_to_string (type);
  return TRUE;
}

GST_START_TEST (test_metas_follow_their_tags)
{
  static const char *transform;
  g_autofree char *name = g_strdup_printf ("HfTestMeta%d", __i__);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_TWIN, metas[HF_TEST_CASE].line);
  g_autoptr (GstSample) in = frame_at (0);

  transform = NULL;
  gst_meta_register_custom (name, (const char **) metas[HF_TEST_CASE].tags, note_transform,
                            &transform, NULL);
  gst_buffer_add_custom_meta (hf_test_frame_buffer (in), name);
  gst_sample_unref (hf_test_pipe_process (pipe, in));
  fail_unless_equals_string (transform, metas[HF_TEST_CASE].transform);
}
GST_END_TEST;

GST_START_TEST (test_a_region_keeps_its_identity_and_its_landmarks_move)
{
  g_autoptr (GstSample) in = frame_at (0);
  GstVideoRegionOfInterestMeta *region =
      gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (in), "face", 2, 4, 6, 8);

  region->id = 5;
  region->parent_id = 4;
  gst_video_region_of_interest_meta_add_param (region, gst_structure_new_empty ("detection"));
  gst_video_region_of_interest_meta_add_param (
      region, gst_structure_from_string ("landmarks,points=<3,5,6,5,4.5,7,3,9,6,9>", NULL));
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, LETTERBOX);
  g_autoptr (GstStructure) expected = gst_structure_from_string (
      "landmarks,points=<3.0,13.0,6.0,13.0,4.5,15.0,3.0,17.0,6.0,17.0>", NULL);

  region = gst_buffer_get_video_region_of_interest_meta_id (gst_sample_get_buffer (out), 5);
  fail_unless (region && region->parent_id == 4);
  fail_unless (region->x == 2 && region->y == 12 && region->w == 6 && region->h == 8);
  fail_unless (gst_video_region_of_interest_meta_get_param (region, "detection") != NULL);
  fail_unless (gst_structure_is_equal (
      gst_video_region_of_interest_meta_get_param (region, "landmarks"), expected));
}
GST_END_TEST;

GST_START_TEST (test_a_range_stated_without_a_matrix_holds)
{
  static const struct {
    const char *format;
    int grey;
  } ranges[] = {
    { "I420,colorimetry=1:0:0:0", 16 },
    { "I420,colorimetry=2:0:0:0", 0 },
    { "GRAY8,colorimetry=2:0:0:0", 0 },
    { "GRAY8", 16 },
  };
  g_autoptr (GstSample) in =
      hf_test_frame_new_flat (ranges[HF_TEST_CASE].format, 4, 4, (guint8[]) { 16, 128, 128 });
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@scale ! video/x-raw,format=RGB");

  fail_unless_equals_int (hf_test_frame_at (out, 1, 2, 2), ranges[HF_TEST_CASE].grey);
}
GST_END_TEST;

GST_START_TEST (test_properties_read_back)
{
  static const struct {
    const char *element, *property, *given, *read;
  } cases[] = {
    { "cpuwarp", "matrix", "<1,0,10.5,0,1/2,0>",
      "< (double)1, (double)0, (double)10.5, (double)0, (double)0.5, (double)0 >" },
    { "cpuwarp", "direction", "input-to-output", "input-to-output" },
    { "cpuwarp", "border-color", "0xfffffffe", "4294967294" },
    { "cpublur", "roi-type", "face", "face" },
    { "cpublur", "n-threads", "3", "3" },
    { "cpuscale", "antialias", "false", "false" },
    { "hipblur", "vendor", "unknown", "auto" },
    { "hipblur", "device-id", "2", "2" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstElement) element = gst_element_factory_make (cases[i].element, NULL);
    g_auto (GValue) value = G_VALUE_INIT;
    gst_util_set_object_arg (G_OBJECT (element), cases[i].property, cases[i].given);
    g_object_get_property (G_OBJECT (element), cases[i].property, &value);
    g_autofree char *text = gst_value_serialize (&value);
    g_autoptr (GString) untyped = g_string_new (cases[i].read);
    g_string_replace (untyped, "(double)", "", 0);
    fail_unless (g_str_equal (text, cases[i].read) || g_str_equal (text, untyped->str), "%s", text);
  }
}
GST_END_TEST;

static const char *const factories[] = { "hipblur", "hipresize", "cpufacecrop", "hiplayermux" };

GST_START_TEST (test_a_default_name_is_the_factorys)
{
  g_autoptr (GstElement) element = gst_element_factory_make (factories[__i__], NULL);
  fail_unless (g_str_has_prefix (GST_OBJECT_NAME (element), factories[__i__]), "the name is %s",
               GST_OBJECT_NAME (element));
}
GST_END_TEST;

static Suite *
filter_suite (void)
{
  Suite *suite = suite_create ("filter");
  TCase *tcase = hf_test_case_new (suite, "filter");

  hf_test_add_twins (tcase, test_late_frames_are_dropped, 1);
  hf_test_add_twins (tcase, test_controllers_follow_stream_time, 1);
  hf_test_add_twins (tcase, test_timing_and_flags_are_kept, 1);
  hf_test_add_twins (tcase, test_metas_follow_their_tags, G_N_ELEMENTS (metas));
  hf_test_add_twins (tcase, test_a_region_keeps_its_identity_and_its_landmarks_move, 1);
  hf_test_add_twins (tcase, test_a_range_stated_without_a_matrix_holds, 4);
  tcase_add_test (tcase, test_properties_read_back);
  tcase_add_loop_test (tcase, test_a_default_name_is_the_factorys, 0, G_N_ELEMENTS (factories));
  return suite;
}

GST_CHECK_MAIN (filter)
