/* What hipblur and background layers hide, and that they hide more when something is missing. */
#include "tests/check/layers/pictures.h"

#include <gst/app/app.h>

#define FILL "@blur name=it regions=inside style=fill "
#define FILL_OUTSIDE "@blur regions=outside style=fill "
#define PERIOD (GST_SECOND / 30)

/* Rows of '#' where a white frame has turned black, '.' where it is white, and '+' between. */
static void
assert_drawing (GstSample *frame, const char *expected)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  g_autoptr (GString) actual = g_string_new (NULL);

  for (int y = 0; y < info.height; y++) {
    for (int x = 0; x < info.width; x++) {
      int level = hf_test_frame_at (frame, 0, x, y);
      g_string_append_c (actual, level == 0 ? '#' : level == 255 ? '.' : '+');
    }
    g_string_append_c (actual, ' ');
  }
  fail_unless_equals_string (g_strchomp (actual->str), expected);
}

/* A width of 0 is no region. */
static GstSample *
pass_white (HfTestPipe *pipe, int width, int height, int number, GstVideoRectangle box)
{
  GstSample *frame = hf_test_uniform_new ("GRAY8", width, height, 255);

  GST_BUFFER_PTS (hf_test_frame_buffer (frame)) = number * PERIOD;
  if (box.w > 0)
    gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", box.x,
                                                  box.y, box.w, box.h);
  fail_unless_equals_int (hf_test_pipe_give (pipe, frame), GST_FLOW_OK);
  return hf_test_pipe_pull (pipe);
}

static void
expect_row (HfTestPipe *pipe, int number, int x, int width, const char *row)
{
  g_autoptr (GstSample) out =
      pass_white (pipe, (int) strlen (row), 1, number, (GstVideoRectangle) { x, 0, width, 1 });
  assert_drawing (out, row);
}

static const struct {
  const char *options;
  GstVideoRectangle region;
  const char *drawing;
} drawings[] = {
  { "zones=<<1,1,2,1>,<6,3,9,9>>", { 4, 0, 1, 1 }, "....#... .##..... ........ ......## ......##" },
  { "zones=<<0,0,4,0,0,4>>", { 0 }, "#####... ####.... ###..... ##...... #......." },
  { "zones=<<2,2,3,2,4,2>> margin=0.2", { 0 }, "........ ..###... .#####.. ..###... ........" },
  { "margin=0.5", { 3, 2, 2, 1 }, "........ ..####.. ..####.. ..####.. ........" },
  { "shape=ellipse", { 0, 0, 8, 5 }, "..####.. ######## ######## ######## ..####.." },
  { "feather=0.4", { 2, 1, 3, 3 }, ".+++++.. .+###+.. .+###+.. .+###+.. .+++++.." },
  { "when-empty=whole-frame zones=<<0,0,1,1>>",
    { 0 },
    "######## ######## ######## ######## ########" },
  { "when-empty=whole-frame", { 0, 0, 1, 1 }, "#....... ........ ........ ........ ........" },
};

GST_START_TEST (test_shapes_cover_what_they_say)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, FILL "%s", drawings[HF_TEST_CASE].options);
  g_autoptr (GstSample) out = pass_white (pipe, 8, 5, 0, drawings[HF_TEST_CASE].region);
  assert_drawing (out, drawings[HF_TEST_CASE].drawing);
}
GST_END_TEST

static const char *const mistakes[][3] = {
  { "zones", "<1,2,3,4>", "Zone 1 of zones must be a list" },
  { "zones", "<<0,0,2,1>,<1,2,3,4,5>>", "Zone 2" },
  { "zones", "<<0,0,0,4>>", "width and a height" },
  { "zones", "<<0,0,wide,4>>", "other than a number" },
  { "mask-location", "/no/such.png", "such.png" },
};

GST_START_TEST (test_a_mistake_is_an_error_at_first_and_later_changes_nothing)
{
  const char *const *mistake = mistakes[HF_TEST_CASE];
  g_autoptr (HfTestPipe) starting =
      hf_test_pipe_new (HF_TEST_TWIN, FILL "%s=%s", mistake[0], mistake[1]);
  g_autoptr (HfTestPipe) playing = hf_test_pipe_new (HF_TEST_TWIN, FILL "zones=<<0,0,1,1>>");

  fail_unless_equals_int (hf_test_pipe_give (starting, hf_test_uniform_new ("GRAY8", 4, 1, 0)),
                          GST_FLOW_ERROR);
  hf_test_pipe_take_errors (starting, mistake[2]);

  expect_row (playing, 0, 0, 0, "#...");
  hf_test_pipe_set (playing, "it", "zones", "<<2,0,1,1>>");
  expect_row (playing, 1, 0, 0, "..#.");
  hf_test_pipe_set (playing, "it", mistake[0], mistake[1]);
  expect_row (playing, 2, 0, 0, "..#.");
  hf_test_pipe_take_warnings (playing, mistake[2]);
}
GST_END_TEST

GST_START_TEST (test_a_mask_file_is_stretched_smoothly)
{
  g_autoptr (HfTestFile) path =
      hf_test_png_new (hf_test_frame_new ("GRAY8", 4, 1, (guint8[]) { 0, 0, 255, 255 }, 4), 1);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, FILL "mask-location=\"%s\"", path);

  expect_row (pipe, 0, 0, 1, "#.....++++######");
  expect_row (pipe, 1, 0, 0, "..##");
  hf_test_pipe_set (pipe, "it", "regions", "outside");
  expect_row (pipe, 2, 0, 0, "##..");
}
GST_END_TEST

GST_START_TEST (test_a_lost_region_is_held)
{
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, FILL "hold=%" G_GUINT64_FORMAT, 2 * PERIOD);

  expect_row (pipe, 0, 0, 4, "####....");
  expect_row (pipe, 1, 1, 4, ".####...");
  expect_row (pipe, 2, 7, 1, ".####..#");
  expect_row (pipe, 3, 0, 0, "..########....##");
  expect_row (pipe, 4, 0, 0, "...#");
  expect_row (pipe, 5, 0, 0, "....");
  expect_row (pipe, 6, 0, 1, "#...");

  GstSegment segment;
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (pipe->harness, gst_event_new_flush_start ());
  gst_harness_push_event (pipe->harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (pipe->harness, gst_event_new_segment (&segment));
  expect_row (pipe, 7, 0, 0, "....");
}
GST_END_TEST

/* A face drifts to the right, and its detector finds it on some frames: late, then with short gaps
 * and with one that outlasts the hold. */
GST_START_TEST (test_a_face_that_is_often_missed_never_shows)
{
  static const char found[] = "...##..#....##.#..............###.#..#";
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (
      HF_TEST_TWIN, FILL "margin=0.25 hold=%" G_GUINT64_FORMAT " when-empty=whole-frame",
      4 * PERIOD);

  for (int i = 0; found[i]; i++) {
    g_autoptr (GstSample) out =
        pass_white (pipe, 80, 1, i, (GstVideoRectangle) { i, 0, found[i] == '#' ? 16 : 0, 1 });
    for (int x = i; x < i + 16; x++)
      fail_unless (hf_test_frame_at (out, 0, x, 0) == 0, "frame %d shows the face", i);
    fail_unless (found[i] != '#' || hf_test_frame_at (out, 0, 79, 0) == 255);
  }
}
GST_END_TEST

static void
push (HfTestPipe *pipe, const char *name, GstSample *frame, int number)
{
  GST_BUFFER_PTS (hf_test_frame_buffer (frame)) = number * PERIOD;
  GST_BUFFER_DURATION (hf_test_frame_buffer (frame)) = PERIOD;
  gst_app_src_push_sample (GST_APP_SRC (hf_test_pipe_get (pipe, name)), frame);
  gst_sample_unref (frame);
}

static HfTestPipe *
masked_new (HfTestTwin twin, const char *line)
{
  g_autofree char *whole =
      g_strconcat ("appsrc name=frames format=time ! m.sink  appsrc name=masks format=time ! "
                   "m.frame_mask  hiplayermux name=m ",
                   line, " ! appsink name=sink sync=false", NULL);
  HfTestPipe *pipe = hf_test_pipeline_new (twin, whole, NULL);

  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  return pipe;
}

static GstSample *
pull (HfTestPipe *pipe)
{
  return gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "sink")));
}

#define BACKGROUND                                                        \
  "layer_0::background=true  videotestsrc pattern=black num-buffers=1 ! " \
  "video/x-raw,format=RGB,width=3,height=9,framerate=0/1 ! m.layer_0  m. "

static const struct {
  const char *line, *with_mask, *warning;
} masked[] = {
  { "! " FILL, "###.....", "all of the frame is hidden" },
  { "! " FILL_OUTSIDE, "...#####", "subject is hidden too" },
  { "! @scale video-direction=horiz ! " FILL, ".....###", "missing" },
  { "! videoscale ! video/x-raw,width=16,height=1 ! " FILL, "#####++.........", "missing" },
  { "! @warp translation-x=3 border-color=0xffffffff ! " FILL_OUTSIDE, "##....##", "missing" },
  { BACKGROUND "! @composite", "...#####", "background covers all" },
};

/* The first mask is late, the second goes stale, and then there are no more. */
GST_START_TEST (test_a_missing_mask_hides_everything)
{
  static const struct {
    int frame;
    gboolean has_mask;
  } steps[] = { { 0, FALSE }, { 1, TRUE }, { 2, TRUE }, { 9, FALSE }, { 10, TRUE }, { 11, FALSE } };
  const char *drawing = masked[HF_TEST_CASE].with_mask;
  g_autoptr (HfTestPipe) pipe = masked_new (HF_TEST_TWIN, masked[HF_TEST_CASE].line);
  g_autofree char *hidden = g_strnfill (strlen (drawing), '#');

  for (int number = 1; number <= 10; number += 9)
    push (pipe, "masks",
          hf_test_frame_new ("GRAY8", 8, 1, (guint8[]) { 255, 255, 255, 0, 0, 0, 0, 0 }, 8),
          number);
  gst_app_src_end_of_stream (GST_APP_SRC (hf_test_pipe_get (pipe, "masks")));
  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++) {
    push (pipe, "frames", hf_test_uniform_new ("GRAY8", 8, 1, 255), steps[i].frame);
    g_autoptr (GstSample) out = pull (pipe);
    assert_drawing (out, steps[i].has_mask ? drawing : hidden);
  }
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, masked[HF_TEST_CASE].warning), 1);
}
GST_END_TEST

GST_START_TEST (test_a_mask_that_cannot_follow_hides_everything)
{
  g_autoptr (HfTestPipe) pipe =
      masked_new (HF_TEST_TWIN, "! @warp translation-x=4 border=wrap ! " FILL);

  push (pipe, "masks", hf_test_uniform_new ("GRAY8", 2, 1, 0), 0);
  push (pipe, "frames", hf_test_uniform_new ("GRAY8", 8, 1, 255), 0);
  g_autoptr (GstSample) out = pull (pipe);
  assert_drawing (out, "########");
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "cannot follow"), 2);
}
GST_END_TEST

static GstSample *
subject_new (const char *format, int background)
{
  GstSample *frame = hf_test_uniform_new (format, 96, 64, background);
  for (int c = 0; c < (int) hf_test_frame_info (frame).finfo->n_components; c++)
    for (int i = 0; i < 40 * 30; i++)
      hf_test_frame_set (frame, c, 30 + i % 40, 20 + i / 40, 255);
  return frame;
}

GST_START_TEST (test_the_subject_leaves_no_halo)
{
  static const char *const cases[][2] = { { "GRAY8", "sigma=10" },
                                          { "RGB", "sigma=2" },
                                          { "NV12", "sigma=40" },
                                          { "RGBA", "sigma=6 style=pixelate" },
                                          { "I420", "sigma=10 border=reflect" } };
  g_autofree char *line = g_strconcat ("! @blur regions=outside ", cases[HF_TEST_CASE][1], NULL);
  g_autoptr (HfTestPipe) pipe = masked_new (HF_TEST_TWIN, line);
  g_autoptr (GstSample) expected = subject_new (cases[HF_TEST_CASE][0], 20);

  push (pipe, "masks", subject_new ("GRAY8", 0), 0);
  push (pipe, "frames", subject_new (cases[HF_TEST_CASE][0], 20), 0);
  g_autoptr (GstSample) out = pull (pipe);
  hf_test_assert_frames_equal (out, expected, line);
}
GST_END_TEST

/* With nothing marked, it must be the plain blur, but for its coarser way of getting there. */
/* Only `wrap` extends the reduced picture just as it does the frame. */
GST_START_TEST (test_an_empty_mask_gives_the_plain_blur)
{
  static const char *const cases[][2] = { { "RGB", "1.5" },
                                          { "NV12", "10" },
                                          { "Y42B,interlace-mode=interleaved", "20" },
                                          { "YUY2", "10" } };
  g_autofree char *line =
      g_strconcat ("! @blur regions=outside border=wrap sigma=", cases[HF_TEST_CASE][1], NULL);
  g_autoptr (HfTestPipe) pipe = masked_new (HF_TEST_TWIN, line);
  g_autoptr (GstSample) frame = subject_new (cases[HF_TEST_CASE][0], 20);
  g_autoptr (GstSample) plain = hf_test_process (HF_TEST_CPU, frame, line + 2, NULL);
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (plain);

  push (pipe, "masks", hf_test_uniform_new ("GRAY8", 5, 5, 0), 0);
  push (pipe, "frames", subject_new (cases[HF_TEST_CASE][0], 20), 0);
  g_autoptr (GstSample) out = pull (pipe);
  hf_test_assert_bytes (out, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 3, line);
}
GST_END_TEST

static const char *
draw_format (GRand *rand)
{
  return g_rand_boolean (rand) ? HF_TEST_PICK (rand, hf_test_formats)
                               : HF_TEST_PICK (rand, hf_test_other_formats);
}

/* Each takes its pixels from the nearest, so that a face's are the only bright ones. */
static void
append_step (GString *line, GRand *rand)
{
  static const char *const borders[] = { "constant", "replicate", "reflect", "wrap", "wrap-x" };
  static const char *const turns[] = { "identity", "90r", "180", "horiz", "ul-lr" };
  static const char *const policies[] = { "none", "keep-aspect-ratio",
                                          "keep-aspect-ratio-with-crop" };
  int a = g_rand_int_range (rand, 0, 5), b = g_rand_int_range (rand, 16, 90),
      c = g_rand_int_range (rand, 16, 90);
  const char *border = HF_TEST_PICK (rand, borders), *turn = HF_TEST_PICK (rand, turns),
             *policy = HF_TEST_PICK (rand, policies);

  if (g_rand_boolean (rand))
    g_string_append_printf (
        line, "@warp method=nearest border=%s rotation=%d zoom=%d.%d translation-x=%d ! ", border,
        4 * b, a / 3, 5 + a, c - 50);
  else if (g_rand_int_range (rand, 0, 4) > 0)
    g_string_append_printf (
        line,
        "@scale method=nearest video-direction=%s sizing-policy=%s crop-left=%d crop-bottom=2 ! "
        "video/x-raw,format=%s,width=%d,height=%d ! ",
        turn, policy, a, draw_format (rand), b, c);
  else
    g_string_append (line, "@composite ! @tensor width=2 height=2 ! ");
}

static GstSample *
marked_face_new (GRand *rand)
{
  int width = g_rand_int_range (rand, 24, 70), height = g_rand_int_range (rand, 24, 70),
      side = g_rand_int_range (rand, 3, 16);
  int x = g_rand_int_range (rand, 0, width - side + 1),
      y = g_rand_int_range (rand, 0, height - side + 1);
  g_autoptr (GstSample) black = hf_test_uniform_new ("GRAY8", width, height, 0);

  for (int i = 0; i < side * side; i++)
    hf_test_frame_set (black, 0, x + i % side, y + i / side, 255);
  g_autoptr (GstSample) converted =
      hf_test_process (HF_TEST_CPU, black, "@scale ! video/x-raw,format=%s", draw_format (rand));
  GstSample *frame = hf_test_frame_pad (converted, 0, 0);
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", x, y, side,
                                                side);
  return frame;
}

/* The face is white on black, and the hider fills with black. Each frame has another size and
 * format. */
GST_START_TEST (test_no_pixel_of_a_marked_face_comes_through_any_chain)
{
  static const char *const options[] = { "", "feather=0.3", "shape=ellipse margin=0.75",
                                         "hold=100000000 margin=0.1" };

  for (int round = 0; round < hf_test_rounds (25); round++) {
    g_autoptr (GRand) rand = hf_test_rand_new (round);
    g_autoptr (GString) line = g_string_new (NULL);
    for (int n = g_rand_int_range (rand, 1, 4); n > 0; n--)
      append_step (line, rand);
    g_string_append_printf (line, FILL "%s ! @scale ! video/x-raw,format=GRAY8",
                            HF_TEST_PICK (rand, options));
    g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, line->str, NULL);

    for (int i = 0; i < 3; i++) {
      fail_unless_equals_int (hf_test_pipe_give (pipe, marked_face_new (rand)), GST_FLOW_OK);
      g_autoptr (GstSample) out = hf_test_pipe_pull (pipe);
      g_autoptr (GBytes) bytes = hf_test_frame_bytes (out);
      g_autofree guint8 *black = g_malloc0 (g_bytes_get_size (bytes));
      hf_test_assert_bytes (out, black, g_bytes_get_size (bytes), 2, line->str);
    }
  }
}
GST_END_TEST

static Suite *
privacy_suite (void)
{
  Suite *suite = suite_create ("privacy");
  TCase *tcase = hf_test_case_new (suite, "privacy");

  hf_test_add_twins (tcase, test_shapes_cover_what_they_say, G_N_ELEMENTS (drawings));
  hf_test_add_twins (tcase, test_a_mistake_is_an_error_at_first_and_later_changes_nothing,
                     G_N_ELEMENTS (mistakes));
  hf_test_add_twins (tcase, test_a_mask_file_is_stretched_smoothly, 1);
  hf_test_add_twins (tcase, test_a_lost_region_is_held, 1);
  hf_test_add_twins (tcase, test_a_face_that_is_often_missed_never_shows, 1);
  hf_test_add_twins (tcase, test_a_missing_mask_hides_everything, G_N_ELEMENTS (masked));
  hf_test_add_twins (tcase, test_a_mask_that_cannot_follow_hides_everything, 1);
  hf_test_add_twins (tcase, test_the_subject_leaves_no_halo, 5);
  hf_test_add_twins (tcase, test_an_empty_mask_gives_the_plain_blur, 4);
  hf_test_add_twins (tcase, test_no_pixel_of_a_marked_face_comes_through_any_chain, 1);
  return suite;
}

GST_CHECK_MAIN (privacy)
