/* What is marked stays hidden: which regions count, and that they cover a face wherever it shows.
 */
#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

#define HIDE "@blur regions=inside style=fill"

enum {
  WIDTH = 48,
  HEIGHT = 32,
  BACKGROUND = 100,
  FACE = 255,
  FILLED = 0,
};

static GstSample *
frame_with_face (GstVideoRectangle face)
{
  guint8 pixels[HEIGHT][WIDTH];

  memset (pixels, BACKGROUND, sizeof pixels);
  for (int y = face.y; y < face.y + face.h; y++)
    memset (&pixels[y][face.x], FACE, face.w);
  GstSample *frame = hf_test_frame_new ("GRAY8", WIDTH, HEIGHT, *pixels, sizeof pixels);
  add_region (frame, "face", face);
  return frame;
}

static int
count_pixels (GstSample *frame, int least, int most)
{
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (frame);
  gsize size;
  const guint8 *pixels = g_bytes_get_data (bytes, &size);
  int count = 0;

  for (gsize i = 0; i < size; i++)
    count += pixels[i] >= least && pixels[i] <= most;
  return count;
}

/* A format, which may take the path of a map. */
static char *
mover_new_random (GRand *rand)
{
  static const char *const borders[] = { "replicate", "constant", "reflect", "wrap", "wrap-x" };
  static const char *const coordinates[] = { "half-pixel", "align-corners", "asymmetric" };
  const char *border = HF_TEST_PICK (rand, borders);
  int x = g_rand_int_range (rand, -60, 60), y = g_rand_int_range (rand, -40, 40);

  switch (g_rand_int_range (rand, 0, 5)) {
    case 0:
      return g_strdup_printf ("@scale border=%s coordinates=%s method=%s antialias=false ! "
                              "video/x-raw,width=%d,height=%d",
                              border, HF_TEST_PICK (rand, coordinates),
                              x % 2 ? "nearest" : "bilinear", 3 * (x + 61), 4 * (y + 41));
    case 1:
      return g_strdup_printf ("@remap border=%s location=\"%%s\"", border);
    case 2:
      return g_strdup_printf ("@warp border=%s source-rect=<5,3,30,20> rotation=%d", border, 3 * x);
    case 3:
      return g_strdup_printf ("@warp border=%s matrix=<1,0,%d,0,1,%d,%de-4,0,1>", border, x, y,
                              5 * y);
    default:
      return g_strdup_printf ("@warp border=%s matrix=<1,0,%d,0,1,%d> zoom=0.%d", border, x, y,
                              g_rand_int_range (rand, 1, 10));
  }
}

/* A bilinear pixel whose nearest input pixel is no face's is at most three quarters face. */
GST_START_TEST (test_a_face_is_hidden_wherever_it_shows)
{
  const int mostly_face = BACKGROUND + (FACE - BACKGROUND) * 3 / 4 + 2;
  g_autoptr (GRand) rand = hf_test_rand_new (HF_TEST_TWIN);
  int n_shown = 0, n_partly_kept = 0;

  for (int round = 0; round < hf_test_rounds (HF_TEST_TWIN == HF_TEST_CPU ? 300 : 30); round++) {
    /* Many touch an edge. */
    int x = g_rand_boolean (rand) * g_rand_int_range (rand, 0, WIDTH);
    int y = g_rand_boolean (rand) * g_rand_int_range (rand, 0, HEIGHT);
    GstVideoRectangle face = { x, y, MIN (12, WIDTH - x), MIN (9, HEIGHT - y) };
    double shift = g_rand_double_range (rand, -70, 40);
    g_autoptr (HfTestFile) map = hf_test_file_new_take (map_new (60, 40, 1.3, shift, shift / 2));
    g_autofree char *mover = mover_new_random (rand);
    g_autofree char *line = g_strconcat (mover, " ! " HIDE, NULL);
    g_autoptr (GstSample) in = frame_with_face (face);
    g_autoptr (GstSample) shown = hf_test_process (HF_TEST_TWIN, in, mover, map);
    g_autoptr (GstSample) hidden = hf_test_process (HF_TEST_TWIN, in, line, map);

    fail_unless (count_pixels (hidden, mostly_face, FACE) == 0, "%s leaves the face at (%d, %d)",
                 mover, x, y);
    if (count_pixels (shown, FACE, FACE) > 0) {
      n_shown++;
      n_partly_kept += count_pixels (hidden, BACKGROUND, BACKGROUND) > 0;
    }
  }
  fail_unless (n_shown > 10 && n_partly_kept > n_shown / 2, "%d of %d", n_partly_kept, n_shown);
}
GST_END_TEST;

/* The face is 8x6, at row 10. */
static const struct {
  const char *name, *line, *expected;
  int x;
} images[] = {
  { "wrapped across the seam", "@warp matrix=<1,0,24,0,1,0> border=wrap-x", "0,10 4x6; 44,10 4x6; ",
    20 },
  { "wrapped downwards", "@warp matrix=<1,0,0,0,1,20> border=wrap", "20,22 8x6; ", 20 },
  { "not downwards by wrap-x", "@warp matrix=<1,0,0,0,1,20> border=wrap-x", "", 20 },
  { "mirrored", "@warp matrix=<1,0,-30,0,1,0> border=reflect", "3,10 8x6; ", 20 },
  { "smeared by a replicated edge", "@warp matrix=<1,0,-10,0,1,0> border=replicate", "0,10 18x6; ",
    0 },
  { "spread by a singular matrix", "@warp matrix=<0,0,22,0,0,12>", "0,0 48x32; ", 20 },
  { "repeated past counting", "@warp zoom=0.01 border=wrap", "0,0 48x32; ", 20 },
  { "shifted by a scaler's coordinates",
    "@scale coordinates=asymmetric ! video/x-raw,width=192,height=32", "78,10 34x6; ", 20 },
};

GST_START_TEST (test_each_image_gets_a_region)
{
  g_autoptr (GstSample) in =
      frame_with_face ((GstVideoRectangle) { images[HF_TEST_CASE].x, 10, 8, 6 });
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, images[HF_TEST_CASE].line, NULL);
  g_autoptr (GString) found = g_string_new (NULL);
  gpointer state = NULL;

  for (GstVideoRegionOfInterestMeta *region;
       (region = (gpointer) gst_buffer_iterate_meta_filtered (
            gst_sample_get_buffer (out), &state, GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE));)
    g_string_append_printf (found, "%u,%u %ux%u; ", region->x, region->y, region->w, region->h);
  fail_unless (g_str_equal (found->str, images[HF_TEST_CASE].expected), "%s: %s",
               images[HF_TEST_CASE].name, found->str);
}
GST_END_TEST;

GST_START_TEST (test_landmarks_follow_each_image)
{
  g_autoptr (GstSample) in = frame_with_face ((GstVideoRectangle) { 20, 10, 8, 6 });
  gst_video_region_of_interest_meta_add_param (
      gst_buffer_get_video_region_of_interest_meta (hf_test_frame_buffer (in)),
      gst_structure_from_string ("landmarks,points=<21,11,26,11,24,13,22,15,25,15>", NULL));
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in, "@warp matrix=<1,0,-30,0,1,0> border=reflect");
  g_autoptr (GstStructure) expected =
      gst_structure_from_string ("landmarks,points=(double)<9,11,4,11,6,13,8,15,5,15>", NULL);

  fail_unless (gst_structure_is_equal (
      expected, gst_video_region_of_interest_meta_get_param (
                    gst_buffer_get_video_region_of_interest_meta (gst_sample_get_buffer (out)),
                    "landmarks")));
}
GST_END_TEST;

GST_START_TEST (test_a_region_far_larger_than_the_frame_covers_it)
{
  static const char *const lines[] = {
    HIDE,
    ("@warp source-rect=<-1e9,-1e9,2e9,2e9> rotation=180 ! " HIDE),
    "@blur regions=inside style=pixelate",
  };
  g_autoptr (GstSample) in = frame_with_face ((GstVideoRectangle) { 20, 10, 8, 6 });
  GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta (hf_test_frame_buffer (in));

  region->x = region->y = (guint) -1000000000;
  region->w = region->h = 2000000000;
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, lines[HF_TEST_CASE], NULL);
  fail_unless_equals_int (count_pixels (out, FACE, FACE), 0);
}
GST_END_TEST;

/* videocrop only attaches a crop meta for a peer that takes one, and leaves regions as they are. */
GST_START_TEST (test_a_crop_meta_from_videocrop_does_not_misplace_regions)
{
  static const char *const lines[] = {
    HIDE,
    "@blur sigma=0 ! capsfilter ! " HIDE,
    "@blur sigma=0.1 ! " HIDE,
    "@warp rotation=180 ! " HIDE,
    "@scale method=nearest ! video/x-raw,width=33,height=25,format=GRAY8 ! " HIDE,
  };
  g_autoptr (GstSample) in = frame_with_face ((GstVideoRectangle) { 20, 10, 8, 6 });
  g_autofree char *line = g_strconcat ("videocrop left=15 top=7 ! ", lines[HF_TEST_CASE], NULL);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, line, NULL);

  fail_unless_equals_int (count_pixels (out, FACE, FACE), 0);
  fail_unless_equals_int (count_pixels (out, FILLED, FILLED), 8 * 6);
}
GST_END_TEST;

/* The frame's four pixels are a face of confidence 0.9, a face of 0.3, a plate that states none,
 * and a region whose type has a comma. */
static const struct {
  const char *settings;
  guint8 expected[4];
  const char *warning;
} choices[] = {
  { "", { 0, 0, 0, 0 }, NULL },
  { "roi-type=face", { 0, 0, 9, 9 }, NULL },
  { "roi-type=face,plate", { 0, 0, 0, 9 }, NULL },
  { "roi-type=\" plate , face \"", { 0, 0, 0, 9 }, NULL },
  { "roi-type=car,red", { 9, 9, 9, 0 }, NULL },
  { "roi-type=Face", { 9, 9, 9, 9 }, "letter case" },
  { "min-confidence=0.5", { 0, 9, 0, 0 }, NULL },
  { "min-confidence=0.3", { 0, 0, 0, 0 }, NULL },
};

GST_START_TEST (test_type_and_confidence_choose_regions)
{
  static const char *const types[] = { "face", "face", "plate", "car,red" };
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, HIDE " %s", choices[HF_TEST_CASE].settings);
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 4, 1, (guint8[]) { 9 }, 1);

  for (int x = 0; x < 4; x++) {
    GstVideoRegionOfInterestMeta *region =
        add_region (in, types[x], (GstVideoRectangle) { x, 0, 1, 1 });
    if (x < 2)
      gst_video_region_of_interest_meta_add_param (
          region,
          gst_structure_new ("detection", "confidence", G_TYPE_DOUBLE, x ? 0.3 : 0.9, NULL));
  }
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  hf_test_assert_bytes (out, choices[HF_TEST_CASE].expected, 4, 0, choices[HF_TEST_CASE].settings);
  if (choices[HF_TEST_CASE].warning)
    fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, choices[HF_TEST_CASE].warning), 1);
}
GST_END_TEST;

GST_START_TEST (test_bad_regions_give_one_warning_however_they_come)
{
  static const char *const lines[] = {
    HIDE, "@facecrop name=f f.crops ! fakesink async=false f.src ! identity"
  };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, lines[HF_TEST_CASE], NULL);

  for (int frame = 0; frame < 6; frame++) {
    g_autoptr (GstSample) in = hf_test_frame_new ("GRAY8", 4, 1, (guint8[]) { 9 }, 1);
    for (int i = 0; i < frame % 2 * 300; i++)
      add_region (in, "face", (GstVideoRectangle) { i, frame, 0, -i })->id = i;
    gst_sample_unref (hf_test_pipe_process (pipe, in));
  }
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "region 0"), 1);
}
GST_END_TEST;

static Suite *
regions_suite (void)
{
  Suite *suite = suite_create ("regions");
  TCase *tcase = hf_test_case_new (suite, "regions");

  hf_test_add_twins (tcase, test_a_face_is_hidden_wherever_it_shows, 1);
  hf_test_add_twins (tcase, test_each_image_gets_a_region, G_N_ELEMENTS (images));
  hf_test_add_twins (tcase, test_landmarks_follow_each_image, 1);
  hf_test_add_twins (tcase, test_a_region_far_larger_than_the_frame_covers_it, 3);
  hf_test_add_twins (tcase, test_a_crop_meta_from_videocrop_does_not_misplace_regions, 5);
  hf_test_add_twins (tcase, test_type_and_confidence_choose_regions, G_N_ELEMENTS (choices));
  hf_test_add_twins (tcase, test_bad_regions_give_one_warning_however_they_come, 2);
  return suite;
}

GST_CHECK_MAIN (regions)
