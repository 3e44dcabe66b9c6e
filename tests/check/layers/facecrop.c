/* Single frames through hipfacecrop: where faces are cut, and how they are put back. */
#include "tests/check/layers/pictures.h"
#include "tests/stand-in/stand-in.h"

#include <gst/app/app.h>
#include <math.h>

#define CUTTER \
  "@facecrop name=f %s  f.crops ! %s ! appsink name=crops async=false sync=false  f.src"

static const double portrait[10] = { 203.5, 101.5, 246.5, 104, 224.5, 126, 203, 140.5, 245, 142.5 };

static GstVideoRegionOfInterestMeta *
add_box (GstSample *frame, int x, int y, int width, int height)
{
  return gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", x, y,
                                                       width, height);
}

/* NULL when there are no more. */
static GstSample *
pull_crop (HfTestPipe *pipe)
{
  return gst_app_sink_try_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "crops")), 0);
}

static HfTestPipe *
cut (HfTestTwin twin, GstSample *frame, const char *properties, const char *caps)
{
  HfTestPipe *pipe = hf_test_pipe_new (twin, CUTTER, properties, caps);
  g_autoptr (GstSample) passed = hf_test_pipe_process (pipe, frame);
  hf_test_assert_frames_equal (passed, frame, "the frame");
  return pipe;
}

static void
expect_matrix (GstSample *crop, int index, const double expected[6])
{
  const double *actual = gst_hf_crop_get_matrix (gst_sample_get_buffer (crop), NULL);
  fail_unless_equals_int (gst_hf_crop_get_index (gst_sample_get_buffer (crop)), index);
  for (int i = 0; i < 6; i++)
    fail_unless (fabs (actual[i] - expected[i]) < (i % 3 == 2 ? 1e-4 : 1e-6),
                 "element %d is %f, not %f", i, actual[i], expected[i]);
}

GST_START_TEST (test_landmarks_are_fitted_to_the_template)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGBA", 16, 16, 9);
  gst_hf_region_set_landmarks (add_box (frame, 0, 0, 0, 0), portrait, 10);
  g_autoptr (HfTestPipe) pipe = cut (HF_TEST_TWIN, frame, "size=128", "identity");
  g_autoptr (GstSample) crop = pull_crop (pipe);
  expect_matrix (crop, 0,
                 (double[]) { 0.885607, 0.039162, -139.6056, -0.039162, 0.885607, -28.1483 });
  g_autoptr (GstSample) expected = hf_test_uniform_new ("RGB", 128, 128, 9);
  hf_test_assert_frames_equal (crop, expected, "the crop");
}
GST_END_TEST

/* Each template's own points at size 100, as a detector outside this project would attach them. */
static const char *const templates[][2] = {
  { "arcface-112", "34.191607,46.157411,65.653393,45.983393,50.0225,64.050536,37.097589,82.469196,"
                   "63.151696,82.325089" },
  { "arcface-128", "36.167656,40.387734,63.696719,40.235469,50.019687,56.044219,38.710391,"
                   "72.160547,61.507734,72.034453" },
  { "ffhq", "37.691676,46.864664,62.285697,46.912813,50.123859,61.331904,39.308822,72.5411,"
            "61.150205,72.490465" },
};

GST_START_TEST (test_a_templates_own_points_give_the_identity)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 4, 4, 0);
  g_autofree char *landmarks = g_strdup_printf ("landmarks,points=<%s>", templates[__i__][1]);
  g_autofree char *properties = g_strdup_printf ("size=100 template=%s", templates[__i__][0]);
  gst_video_region_of_interest_meta_add_param (add_box (frame, 0, 0, 4, 4),
                                               gst_structure_from_string (landmarks, NULL));
  g_autoptr (HfTestPipe) pipe = cut (HF_TEST_CPU, frame, properties, "identity");
  g_autoptr (GstSample) crop = pull_crop (pipe);
  expect_matrix (crop, 0, (double[]) { 1, 0, 0, 0, 1, 0 });
}
GST_END_TEST

GST_START_TEST (test_boxes_become_squares_with_edges_replicated)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (GstSample) frame = hf_test_frame_new_random (rand, "BGRx", 30, 20);
  static const int corners[][2] = { { 10, 8 }, { -4, -2 }, { 26, 17 }, { 500, 500 } };
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "car", 0, 0, 9, 9);
  for (gsize i = 0; i < G_N_ELEMENTS (corners); i++)
    add_box (frame, corners[i][0], corners[i][1], 8, 4);
  GST_BUFFER_PTS (hf_test_frame_buffer (frame)) = GST_SECOND;

  g_autoptr (HfTestPipe) pipe = cut (HF_TEST_TWIN, frame, "size=12", "identity");
  for (int i = 0; i < (int) G_N_ELEMENTS (corners); i++) {
    int left = corners[i][0] - 2, top = corners[i][1] - 4;
    g_autoptr (GstSample) crop = pull_crop (pipe);
    expect_matrix (crop, i, (double[]) { 1, 0, -left, 0, 1, -top });
    fail_unless_equals_uint64 (GST_BUFFER_PTS (gst_sample_get_buffer (crop)), GST_SECOND);
    for (int n = 0; n < 12 * 12 * 3; n++) {
      int c = n % 3, x = n / 3 % 12, y = n / 36;
      fail_unless_equals_int (
          hf_test_frame_at (crop, c, x, y),
          hf_test_frame_at (frame, c, CLAMP (left + x, 0, 29), CLAMP (top + y, 0, 19)));
    }
  }
  fail_if (pull_crop (pipe));
}
GST_END_TEST

static const struct {
  const char *line;
  int n_crops, left; /* of the first crop */
} choices[] = {
  { "@facecrop", 2, 10 },
  { "@facecrop roi-type=plate,face", 3, 6 },
  { "@facecrop min-confidence=0.5", 1, 14 },
  { "videocrop left=8 ! @facecrop", 2, 2 },
};

GST_START_TEST (test_regions_are_chosen_and_found_behind_a_crop_meta)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (GstSample) frame = hf_test_frame_new_random (rand, "RGB", 24, 4);
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "plate", 6, 0, 4, 4);
  gst_video_region_of_interest_meta_add_param (
      add_box (frame, 10, 0, 4, 4), gst_structure_from_string ("detection,confidence=0.4", NULL));
  add_box (frame, 14, 0, 4, 4);

  const __typeof__ (choices[0]) *wanted = &choices[HF_TEST_CASE];
  g_autofree char *line = g_strconcat (wanted->line, " name=f size=4 margin=0  f.crops", NULL);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, line, NULL);
  g_autoptr (GstSample) crop = hf_test_pipe_process (pipe, frame);
  fail_unless_equals_int (gst_harness_buffers_received (pipe->harness), wanted->n_crops);
  expect_matrix (crop, 0, (double[]) { 1, 0, -wanted->left, 0, 1, 0 });
  fail_unless_equals_int (hf_test_frame_at (crop, 1, 0, 0),
                          hf_test_frame_at (frame, 1, 18 - 4 * wanted->n_crops, 0));
}
GST_END_TEST

static GstPadProbeReturn
record_gap (GstPad *pad, GstPadProbeInfo *info, gpointer time)
{
  if (GST_EVENT_TYPE (info->data) == GST_EVENT_GAP)
    gst_event_parse_gap (info->data, time, NULL);
  return GST_PAD_PROBE_OK;
}

GST_START_TEST (test_a_frame_without_faces_gives_a_gap)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, CUTTER, "roi-type=eye", "identity");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "f"), "crops");
  GstClockTime time = 0;
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, record_gap, &time, NULL);

  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 4, 4, 0);
  add_box (frame, 0, 0, 4, 4);
  GST_BUFFER_PTS (hf_test_frame_buffer (frame)) = GST_SECOND;
  gst_sample_unref (hf_test_pipe_process (pipe, frame));
  fail_unless_equals_uint64 (time, GST_SECOND);
  fail_if (pull_crop (pipe));
}
GST_END_TEST

GST_START_TEST (test_a_frame_before_its_segment_is_cut)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 4, 4, 33);
  add_box (frame, 0, 0, 4, 4);
  GST_BUFFER_PTS (hf_test_frame_buffer (frame)) = 0;
  GST_BUFFER_DURATION (hf_test_frame_buffer (frame)) = GST_SECOND;
  g_autoptr (HfTestPipe) pipe = cut (HF_TEST_TWIN, frame, "size=4", "identity");
  gst_sample_unref (pull_crop (pipe));

  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.start = 1;
  gst_harness_push_event (pipe->harness, gst_event_new_segment (&segment));
  gst_sample_unref (hf_test_pipe_process (pipe, frame));
  g_autoptr (GstSample) crop = pull_crop (pipe);
  hf_test_assert_frames_equal (crop, frame, "the crop");
}
GST_END_TEST

GST_START_TEST (test_the_size_changes_while_playing)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("I420", 9, 9, 128);
  add_box (frame, 0, 0, 4, 4);
  g_autoptr (HfTestPipe) pipe = cut (HF_TEST_TWIN, frame, "size=5", "identity");
  hf_test_pipe_set (pipe, "f", "size", "11");
  gst_sample_unref (hf_test_pipe_process (pipe, frame));
  for (int size = 5; size <= 11; size += 6) {
    g_autoptr (GstSample) crop = pull_crop (pipe);
    g_autoptr (GstSample) expected = hf_test_uniform_new ("RGB", size, size, 130);
    hf_test_assert_frames_equal (crop, expected, "the crop");
  }
}
GST_END_TEST

GST_START_TEST (test_a_size_set_after_the_branch_has_ended_holds_after_a_seek)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 9, 9, 33);
  add_box (frame, 0, 0, 4, 4);
  g_autoptr (HfTestPipe) pipe = cut (HF_TEST_TWIN, frame, "size=5", "identity");
  g_autoptr (GstPad) crops = gst_element_get_static_pad (hf_test_pipe_get (pipe, "f"), "crops");

  gst_sample_unref (pull_crop (pipe));
  gst_pad_push_event (crops, gst_event_new_eos ());
  hf_test_pipe_set (pipe, "f", "size", "11");
  gst_sample_unref (hf_test_pipe_process (pipe, frame));

  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (pipe->harness, gst_event_new_flush_start ());
  gst_harness_push_event (pipe->harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (pipe->harness, gst_event_new_segment (&segment));
  gst_sample_unref (hf_test_pipe_process (pipe, frame));
  g_autoptr (GstSample) crop = pull_crop (pipe);
  g_autoptr (GstSample) expected = hf_test_uniform_new ("RGB", 11, 11, 33);
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "crops has ended"), 1);
  hf_test_assert_frames_equal (crop, expected, "the crop");
}
GST_END_TEST

GST_START_TEST (test_a_branch_of_another_size_is_an_error)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, CUTTER, "size=64", "video/x-raw,width=112");
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 4, 4, 0);
  fail_unless_equals_int (hf_test_pipe_push (pipe, frame), GST_FLOW_NOT_NEGOTIATED);
  hf_test_pipe_take_errors (pipe, "no format of 64x64");
}
GST_END_TEST

static const struct {
  int width;
  const char *landmarks, *warning;
} bad_regions[] = {
  { 0, NULL, "region 0: its box is 0x4" },
  { -3, NULL, "region 0: its box is -3x4" },
  { G_MAXINT, NULL, "region 0: its box has a side over 1048576" },
  { 4, "landmarks", "region 0: landmarks' points" },
  { 4, "landmarks,points=<1,2,3,4>", "region 0: landmarks' points" },
  { 4, "landmarks,points=<1,2,3,4,5,6,7,8,9,10,11,12>", "region 0: landmarks' points" },
  { 4, "landmarks,points=eyes", "region 0: landmarks' points" },
  { 4, "landmarks,points=(double)<1,2,3,4,5,6,7,8,9,nan>", "is not a finite number" },
  { 4, "landmarks,points=<5,5,5,5,5,5,5,5,5,5>", "region 0: its landmarks are degenerate" },
  { 4, "landmarks,points=<.4,.4,.6,.4,.5,.5,.4,.7,.6,.7>", "in pixels" },
  { 4, "landmarks,points=(double)<1e200,0,0,0,0,0,0,0,0,1>", "degenerate" },
};

GST_START_TEST (test_a_malformed_region_is_skipped_with_a_warning)
{
  const char *landmarks = bad_regions[HF_TEST_CASE].landmarks;
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 8, 8, 0);
  GstVideoRegionOfInterestMeta *region = add_box (frame, 0, 0, bad_regions[HF_TEST_CASE].width, 4);
  if (landmarks)
    gst_video_region_of_interest_meta_add_param (region,
                                                 gst_structure_from_string (landmarks, NULL));
  add_box (frame, 2, 3, 4, 4);

  g_autoptr (HfTestPipe) pipe = cut (HF_TEST_TWIN, frame, "size=4 margin=0", "identity");
  g_autoptr (GstSample) crop = pull_crop (pipe);
  expect_matrix (crop, 0, (double[]) { 1, 0, -2, 0, 1, -3 });
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, bad_regions[HF_TEST_CASE].warning), 1);
}
GST_END_TEST

/* `branch` begins at f.crops, and `frames` lies between f.src and the mux. */
static HfTestPipe *
round_trip_new (HfTestTwin twin, const char *cutter, const char *branch, const char *frames)
{
  g_autoptr (GString) line = g_string_new (NULL);
  g_string_printf (
      line, "@facecrop name=f %s  f.crops ! %s  f.src ! %s ! hiplayermux name=m ! @composite",
      cutter, branch, frames);
  g_string_replace (line, "@", twin == HF_TEST_HIP ? "hip" : "cpu", 0);
  HfTestPipe *pipe = hf_test_pipe_new (twin, "%s", line->str);
  gst_harness_set_live (pipe->harness, FALSE);
  return pipe;
}

GST_START_TEST (test_overlapping_faces_go_back_unchanged)
{
  g_autoptr (GRand) rand = hf_test_rand_new (HF_TEST_CASE);
  g_autoptr (GstSample) frame = hf_test_frame_new_random (rand, "RGB", 40, 30);
  for (int i = 0; i < 6; i++)
    add_box (frame, 7 * i - 5, 5 * i - 3, 16, 16);
  g_autoptr (HfTestPipe) pipe = round_trip_new (HF_TEST_TWIN, "size=24", "m.crops", "identity");
  g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
  hf_test_assert_frames_equal (result, frame, "cut and pasted");
}
GST_END_TEST

#define WHITEN "video/x-raw,format=GRAY8 ! @warp matrix=\"<1,0,99,0,1,0>\" border-color=0xffffffff"
#define STILL_MASK                                                                \
  "videotestsrc num-buffers=1 pattern=solid-color foreground-color=0xff333333 ! " \
  "video/x-raw,format=RGB,framerate=0/1 ! @scale"

/* The frame is 8x8 of 51, with faces at columns 2 and 3, and 6 and 7. */
static const struct {
  const char *branch, *frames, *warning;
  int width;
  guint8 row[8];
} returns[] = {
  { WHITEN " ! m.crops", "identity", NULL, 8, { 51, 51, 255, 255, 51, 51, 255, 255 } },
  { "video/x-raw,format=GRAY8 ! tee name=t ! " WHITEN " ! m.crops  t. ! m.crop_masks",
    "identity",
    NULL,
    8,
    { 51, 51, 92, 92, 51, 51, 92, 92 } },
  { WHITEN " ! m.crops " STILL_MASK " ! m.crop_masks",
    "identity",
    NULL,
    8,
    { 51, 51, 92, 92, 51, 51, 92, 92 } },
  { "video/x-raw,format=GRAY8 ! tee name=t ! " WHITEN " ! m.crops  "
    "t. ! identity drop-probability=1 ! m.crop_masks",
    "identity",
    "the pad crop_masks got 0 of 2",
    8,
    { 51, 51, 51, 51, 51, 51, 51, 51 } },
  { WHITEN " ! m.crops videotestsrc num-buffers=0 ! m.crop_masks",
    "identity",
    "crop_masks ended before the frames",
    8,
    { 51, 51, 51, 51, 51, 51, 51, 51 } },
  { WHITEN " ! m.crops", "@scale ! video/x-raw,width=4,height=4", NULL, 4, { 51, 255, 51, 255 } },
  { WHITEN " ! m.crops",
    "@warp rotation=180",
    "pasted where they were cut",
    8,
    { 51, 51, 255, 255, 51, 51, 255, 255 } },
  { WHITEN " ! m.crops",
    "videocrop right=4",
    "cut from a frame of 8x8, which is now 4x8",
    4,
    { 51, 51, 51, 51 } },
};

GST_START_TEST (test_masks_and_scaled_frames_meet_their_crops)
{
  const __typeof__ (returns[0]) *wanted = &returns[HF_TEST_CASE];
  g_autoptr (HfTestPipe) pipe =
      round_trip_new (HF_TEST_TWIN, "size=2 margin=0", wanted->branch, wanted->frames);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 8, 8, 51);
  add_box (frame, 2, 0, 2, 2);
  add_box (frame, 6, 0, 2, 2);

  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
    for (int x = 0; x < wanted->width; x++)
      fail_unless_equals_int (hf_test_frame_at (result, 0, x, 0), wanted->row[x]);
  }
  if (wanted->warning)
    hf_test_pipe_take_warnings (pipe, wanted->warning);
}
GST_END_TEST

GST_START_TEST (test_crops_need_no_frames_and_outlive_the_element)
{
  HfTestPipe *pipe = hf_test_pipe_new (HF_TEST_TWIN, "@facecrop name=f size=4  f.crops");
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 4, 4, 33);
  add_box (frame, 0, 0, 4, 4);
  g_autoptr (GstSample) crop = hf_test_pipe_process (pipe, frame);
  hf_test_pipe_free (pipe);
  hf_test_assert_frames_equal (crop, frame, "the crop");
}
GST_END_TEST

GST_START_TEST (test_faces_with_no_branch_to_take_them_are_reported)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@facecrop");
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 4, 4, 33);
  add_box (frame, 0, 0, 4, 4);
  gst_sample_unref (hf_test_pipe_process (pipe, frame));
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "crops is not linked"), 1);
}
GST_END_TEST

/* The frame stays on the GPU for hipcomposite, and on the host for any other element. */
GST_START_TEST (test_a_host_frame_is_uploaded_once)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (GstSample) frame = hf_test_frame_new_random (rand, "RGB", 320, 240);
  add_box (frame, 8, 8, 16, 16);
  g_autoptr (HfTestPipe) pipe = __i__ == 0
                                    ? round_trip_new (HF_TEST_HIP, "size=24", "m.crops", "identity")
                                    : hf_test_pipe_new (HF_TEST_HIP, CUTTER, "size=24", "identity");

  HfStandInCounts before = hf_stand_in_get ()->get_counts ();
  g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
  HfStandInCounts after = hf_stand_in_get ()->get_counts ();
  fail_unless_equals_int ((after.upload_bytes - before.upload_bytes) / (320 * 240 * 3), 1);
  hf_test_assert_frames_equal (result, frame, "the frame");
  fail_unless_equals_int (gst_buffer_peek_memory (gst_sample_get_buffer (result), 0) ==
                              gst_buffer_peek_memory (gst_sample_get_buffer (frame), 0),
                          __i__ == 1);
}
GST_END_TEST

static GstSample *
random_faces (GRand *rand, const char *format)
{
  int width = g_rand_int_range (rand, 1, 70), height = g_rand_int_range (rand, 1, 70);
  g_autoptr (GstSample) plain = hf_test_frame_new_random (rand, format, width, height);
  GstSample *frame = hf_test_frame_pad_randomly (plain, rand);
  for (int n = g_rand_int_range (rand, 1, 5); n > 0; n--) {
    double points[10];
    for (int i = 0; i < 10; i++)
      points[i] = portrait[i] / 4 - 20 + g_rand_double_range (rand, -8, 8);
    int x = g_rand_int_range (rand, -10, width), side = g_rand_int_range (rand, 1, 50);
    GstVideoRegionOfInterestMeta *region = add_box (frame, x, height / 3, side, 11);
    if (g_rand_boolean (rand))
      gst_hf_region_set_landmarks (region, points, 10);
  }
  return frame;
}

static const char *const hdr_crops[] = { "RGB", "RGBA64_LE", "NV12" };

GST_START_TEST (test_a_face_comes_back_in_the_light_of_hdr)
{
  static const guint8 color[] = { 170, 118, 140 };
  g_autoptr (GstSample) frame =
      hf_test_frame_new_flat ("NV12,colorimetry=bt2100-pq", 64, 64, color);
  g_autofree char *branch = g_strdup_printf ("video/x-raw,format=%s ! tee name=t ! m.crops  t. ! "
                                             "appsink name=crops async=false sync=false",
                                             hdr_crops[HF_TEST_CASE]);
  g_autoptr (HfTestPipe) pipe = round_trip_new (HF_TEST_TWIN, "size=16", branch, "identity");

  add_box (frame, 20, 20, 24, 24);
  g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
  g_autoptr (GstSample) crop = pull_crop (pipe);
  fail_unless_equals_int (hf_test_frame_info (crop).colorimetry.transfer,
                          GST_VIDEO_TRANSFER_SMPTE2084);
  for (int c = 0; c < 3; c++)
    fail_unless (ABS (hf_test_frame_at (result, c, 32, 32) - color[c]) <= 1);
}
GST_END_TEST

GST_START_TEST (test_the_twins_give_the_same_bytes)
{
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);
  for (int round = 0; round < hf_test_rounds (3); round++) {
    const char *format =
        round % 2 ? HF_TEST_PICK (rand, hf_test_other_formats) : hf_test_formats[__i__];
    g_autoptr (GstSample) frame = random_faces (rand, format);
    g_autofree char *size = g_strdup_printf ("size=%d", g_rand_int_range (rand, 1, 50));
    g_autofree char *branch =
        g_strdup_printf ("video/x-raw,format=%s ! tee name=t ! m.crops  t. ! "
                         "appsink name=crops async=false sync=false",
                         round % 3 == 2 ? HF_TEST_PICK (rand, hf_test_other_formats)
                                        : HF_TEST_PICK (rand, hf_test_formats));
    g_autoptr (HfTestPipe) cpu = round_trip_new (HF_TEST_CPU, size, branch, "identity");
    g_autoptr (HfTestPipe) hip = round_trip_new (HF_TEST_HIP, size, branch, "identity");

    GstSample *expected = hf_test_pipe_process (cpu, frame),
              *actual = hf_test_pipe_process (hip, frame);
    for (; expected; expected = pull_crop (cpu), actual = pull_crop (hip)) {
      hf_test_assert_frames_equal (actual, expected, branch);
      gst_sample_unref (actual);
      gst_sample_unref (expected);
    }
    fail_if (actual);
  }
}
GST_END_TEST

static Suite *
facecrop_suite (void)
{
  Suite *suite = suite_create ("facecrop");
  TCase *tcase = hf_test_case_new (suite, "faces");
  hf_test_add_twins (tcase, test_landmarks_are_fitted_to_the_template, 1);
  tcase_add_loop_test (tcase, test_a_templates_own_points_give_the_identity, 0,
                       G_N_ELEMENTS (templates));
  hf_test_add_twins (tcase, test_boxes_become_squares_with_edges_replicated, 1);
  hf_test_add_twins (tcase, test_regions_are_chosen_and_found_behind_a_crop_meta,
                     G_N_ELEMENTS (choices));
  hf_test_add_twins (tcase, test_a_frame_without_faces_gives_a_gap, 1);
  hf_test_add_twins (tcase, test_a_frame_before_its_segment_is_cut, 1);
  hf_test_add_twins (tcase, test_the_size_changes_while_playing, 1);
  hf_test_add_twins (tcase, test_a_size_set_after_the_branch_has_ended_holds_after_a_seek, 1);
  hf_test_add_twins (tcase, test_a_branch_of_another_size_is_an_error, 1);
  hf_test_add_twins (tcase, test_a_malformed_region_is_skipped_with_a_warning,
                     G_N_ELEMENTS (bad_regions));
  hf_test_add_twins (tcase, test_overlapping_faces_go_back_unchanged, 1);
  hf_test_add_twins (tcase, test_masks_and_scaled_frames_meet_their_crops, G_N_ELEMENTS (returns));
  hf_test_add_twins (tcase, test_crops_need_no_frames_and_outlive_the_element, 1);
  hf_test_add_twins (tcase, test_faces_with_no_branch_to_take_them_are_reported, 1);
  hf_test_add_twins (tcase, test_a_face_comes_back_in_the_light_of_hdr, G_N_ELEMENTS (hdr_crops));
  hf_test_add_gpu (tcase, test_the_twins_give_the_same_bytes, G_N_ELEMENTS (hf_test_formats));
  if (hf_test_has_gpu () && !hf_test_has_real_gpu ())
    tcase_add_loop_test (tcase, test_a_host_frame_is_uploaded_once, 0, 2);
  return suite;
}

GST_CHECK_MAIN (facecrop)
