/* Regions of interest follow the picture downstream, and the pointer follows it upstream. */
#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

#include <math.h>

#define LETTERBOX "scale ! video/x-raw,width=64,height=64,pixel-aspect-ratio=1/1"

/* A line, with a map that shows the frame from (40, 20) on at half size if it is "remap". */
static HfTestPipe *
pipe_new (HfTestTwin twin, const char *line)
{
  if (!g_str_equal (line, "remap"))
    return hf_test_pipe_new (twin, "@%s", line);
  g_autoptr (HfTestFile) map = hf_test_file_new_take (map_new (60, 40, 2, 40.5, 20.5));
  return hf_test_pipe_new (twin, "@remap location=\"%s\"", map);
}

static GstSample *
frame_new (int width, int height)
{
  return hf_test_frame_new ("GRAY8", width, height, (guint8[]) { 0 }, 1);
}

static void
assert_region (GstSample *frame, GstVideoRectangle expected, const char *what)
{
  GstVideoRegionOfInterestMeta *region =
      gst_buffer_get_video_region_of_interest_meta (gst_sample_get_buffer (frame));
  GstVideoRectangle found = { 0 };
  if (region)
    found = (GstVideoRectangle) { region->x, region->y, region->w, region->h };
  fail_unless (memcmp (&found, &expected, sizeof (found)) == 0 && !region == !expected.w,
               "%s: the region is %dx%d at (%d, %d)", what, found.w, found.h, found.x, found.y);
}

/* Frames are 192x108. An empty result is a region that is dropped. */
static const struct {
  const char *name, *line;
  GstVideoRectangle in, out;
} regions[] = {
  { "a blur moves nothing", "blur", { 5, 6, 7, 8 }, { 5, 6, 7, 8 } },
  { "a conversion moves nothing",
    "scale ! video/x-raw,format=RGB",
    { 5, 6, 7, 8 },
    { 5, 6, 7, 8 } },
  { "stretched", "scale ! video/x-raw,width=384,height=54", { 5, 6, 7, 8 }, { 10, 3, 14, 4 } },
  { "letterboxed", LETTERBOX, { 30, 78, 60, 30 }, { 10, 40, 20, 10 } },
  { "cut at the bars", LETTERBOX, { 30, 78, 60, 60 }, { 10, 40, 20, 10 } },
  { "above the frame", LETTERBOX, { 30, -30, 60, 30 }, { 0 } },
  { "a small one is not lost", LETTERBOX, { 31, 31, 1, 1 }, { 10, 24, 1, 1 } },
  { "shifted", "warp matrix=<1,0,-10,0,1,4>", { 5, 6, 7, 8 }, { 15, 2, 7, 8 } },
  { "turned", "warp rotation=90", { 96, 54, 20, 10 }, { 86, 54, 10, 20 } },
  { "cut at the edge", "warp matrix=<1,0,10,0,1,0>", { 5, 6, 7, 8 }, { 0, 6, 2, 8 } },
  { "warped out of sight", "warp zoom=4", { 5, 6, 7, 8 }, { 0 } },
  { "outside source-rect", "warp source-rect=<50,0,50,50>", { 5, 6, 7, 8 }, { 0 } },
  { "cut by source-rect", "warp source-rect=<8,0,50,50>", { 5, 6, 7, 8 }, { 8, 6, 4, 8 } },
  { "across the horizon", "warp matrix=<1,0,0,0,1,0,0.1,0,1>", { 5, 6, 7, 8 }, { 0, 0, 192, 108 } },
  { "remapped", "remap", { 60, 40, 20, 10 }, { 10, 10, 10, 5 } },
  { "remapped out of sight", "remap", { 5, 6, 7, 8 }, { 0 } },
};

GST_START_TEST (test_regions)
{
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, regions[HF_TEST_CASE].line);
  g_autoptr (GstSample) in = frame_new (192, 108);
  add_region (in, "face", regions[HF_TEST_CASE].in);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  assert_region (out, regions[HF_TEST_CASE].out, regions[HF_TEST_CASE].name);
  assert_region (in, regions[HF_TEST_CASE].in, "the input");
}
GST_END_TEST;

GST_START_TEST (test_a_region_at_the_bottom_ends_with_the_picture)
{
  g_autoptr (GstSample) in = frame_new (1920, 1080);
  GstVideoRegionOfInterestMeta *region =
      add_region (in, "face", (GstVideoRectangle) { 300, 780, 600, 300 });
  region->id = 7;
  gst_video_region_of_interest_meta_add_param (region, gst_structure_new_empty ("detection"));

  g_autoptr (GstSample) out = hf_test_process (
      HF_TEST_TWIN, in, "@scale ! video/x-raw,width=640,height=640,pixel-aspect-ratio=1/1");
  assert_region (out, (GstVideoRectangle) { 100, 400, 200, 100 }, "letterboxed");
  region = gst_buffer_get_video_region_of_interest_meta_id (gst_sample_get_buffer (out), 7);
  fail_unless (region && region->roi_type == g_quark_from_string ("face"));
  fail_unless (gst_video_region_of_interest_meta_get_param (region, "detection"));
}
GST_END_TEST;

/* In navigation events, whole numbers are pixels' edges. */
static const struct {
  const char *name, *line;
  double out[2], in[2];
} pointers[] = {
  { "a blur moves nothing", "blur", { 5, 6 }, { 5, 6 } },
  { "stretched", "scale ! video/x-raw,width=384,height=54", { 10, 3 }, { 5, 6 } },
  { "letterboxed", LETTERBOX, { 10, 24 }, { 30, 30 } },
  { "shifted", "warp matrix=<1,0,-10,0,1,4>", { 15, 2 }, { 5, 6 } },
  { "turned", "warp rotation=90", { 86, 74 }, { 116, 64 } },
  { "remapped", "remap", { 10.5, 10.5 }, { 61, 41 } },
};

GST_START_TEST (test_pointers)
{
  const double *out = pointers[HF_TEST_CASE].out, *in = pointers[HF_TEST_CASE].in;
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, pointers[HF_TEST_CASE].line);
  fail_unless_equals_int (hf_test_pipe_give (pipe, frame_new (192, 108)), GST_FLOW_OK);
  gst_harness_push_upstream_event (pipe->harness,
                                   gst_navigation_event_new_mouse_move (out[0], out[1], 0));

  double x = NAN, y = NAN;
  for (GstEvent *event; (event = gst_harness_try_pull_upstream_event (pipe->harness));) {
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates (event, &x, &y);
    gst_event_unref (event);
  }
  fail_unless (hypot (x - in[0], y - in[1]) < 1e-6, "%s: the pointer is at (%g, %g)",
               pointers[HF_TEST_CASE].name, x, y);
}
GST_END_TEST;

static Suite *
geometry_suite (void)
{
  Suite *suite = suite_create ("geometry");
  TCase *tcase = hf_test_case_new (suite, "geometry");
  hf_test_add_twins (tcase, test_regions, G_N_ELEMENTS (regions));
  hf_test_add_twins (tcase, test_a_region_at_the_bottom_ends_with_the_picture, 1);
  hf_test_add_twins (tcase, test_pointers, G_N_ELEMENTS (pointers));
  return suite;
}

GST_CHECK_MAIN (geometry)
