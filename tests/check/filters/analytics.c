/* GstAnalytics detections are read, and move, as regions of interest do. */
#include "gst/library/hipfilters.h"
#include "tests/check/filters/cases.h"

#include <gst/analytics/analytics.h>

#define HIDE "@blur regions=inside style=fill"
#define LETTERBOX "@scale ! video/x-raw,width=640,height=640,pixel-aspect-ratio=1/1"

static const GstVideoRectangle face = { 280, 50, 60, 80 };

static GstAnalyticsRelationMeta *
meta_of (GstSample *frame)
{
  return gst_buffer_get_analytics_relation_meta (gst_sample_get_buffer (frame));
}

static guint
detect (GstSample *frame, const char *type, GstVideoRectangle box, float confidence)
{
  GstAnalyticsODMtd detection;

  fail_unless (gst_analytics_relation_meta_add_od_mtd (meta_of (frame), g_quark_from_string (type),
                                                       box.x, box.y, box.w, box.h, confidence,
                                                       &detection));
  return detection.id;
}

/* White, with a meta that has no results yet. */
static GstSample *
frame_new (void)
{
  GstSample *frame = hf_test_frame_new ("GRAY8", 640, 480, (guint8[]) { 255 }, 1);
  gst_buffer_add_analytics_relation_meta (hf_test_frame_buffer (frame));
  return frame;
}

static int
count_black (GstSample *frame)
{
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (frame);
  gsize size;
  const guint8 *pixels = g_bytes_get_data (bytes, &size);
  int count = 0;

  for (gsize i = 0; i < size; i++)
    count += pixels[i] == 0;
  return count;
}

/* Beside the face of confidence 0.9 is a plate of 10x10 and 0.4. */
static const struct {
  const char *line;
  int n_hidden;
} hidings[] = {
  { HIDE, 60 * 80 + 100 },
  { HIDE " roi-type=plate", 100 },
  { HIDE " roi-type=plate,face min-confidence=0.5", 60 * 80 },
  { "@warp matrix=<1,0,320,0,1,0> border=wrap-x ! " HIDE, 60 * 80 + 100 },
  { "videocrop left=300 ! " HIDE, 40 * 80 },
  { "videocrop left=300 ! @blur ! " HIDE, 40 * 80 },
};

GST_START_TEST (test_detections_are_hidden)
{
  g_autoptr (GstSample) in = frame_new ();
  detect (in, "face", face, 0.9f);
  detect (in, "plate", (GstVideoRectangle) { 5, 5, 10, 10 }, 0.4f);

  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, hidings[HF_TEST_CASE].line, NULL);
  fail_unless_equals_int (count_black (out), hidings[HF_TEST_CASE].n_hidden);
}
GST_END_TEST;

GST_START_TEST (test_a_detected_face_is_cut)
{
  g_autoptr (GstSample) in = frame_new ();
  detect (in, "plate", (GstVideoRectangle) { 5, 5, 10, 10 }, 0.9f);
  detect (in, "face", face, 0.9f);

  g_autoptr (GstSample) crop =
      hf_test_process (HF_TEST_TWIN, in, "@facecrop name=f size=80 margin=0  f.crops");
  const double *matrix = gst_hf_crop_get_matrix (gst_sample_get_buffer (crop), NULL);
  fail_unless_equals_float (matrix[2], -270);
  fail_unless_equals_float (matrix[5], -50);
}
GST_END_TEST;

/* Each detection's box, confidence, and the track that it relates to. */
static char *
describe (GstSample *frame)
{
  GString *text = g_string_new (NULL);
  GstAnalyticsMtd mtd, track;

  for (gpointer state = NULL; gst_analytics_relation_meta_iterate (
           meta_of (frame), &state, gst_analytics_od_mtd_get_mtd_type (), &mtd);) {
    GstVideoRectangle box;
    float confidence;
    guint64 track_id = 0;
    gst_analytics_od_mtd_get_location (&mtd, &box.x, &box.y, &box.w, &box.h, &confidence);
    if (gst_analytics_relation_meta_get_direct_related (
            mtd.meta, mtd.id, GST_ANALYTICS_REL_TYPE_RELATE_TO,
            gst_analytics_tracking_mtd_get_mtd_type (), NULL, &track))
      gst_analytics_tracking_mtd_get_info (&track, &track_id, NULL, NULL, NULL);
    g_string_append_printf (text, "%s %d,%d %dx%d %d%% #%d; ",
                            g_quark_to_string (gst_analytics_od_mtd_get_obj_type (&mtd)), box.x,
                            box.y, box.w, box.h, (int) (confidence * 100), (int) track_id);
  }
  return g_string_free (text, FALSE);
}

static const struct {
  const char *line, *expected;
} moves[] = {
  { "@blur", "plate 5,5 10x10 25% #0; face 280,50 60x80 75% #42; " },
  { LETTERBOX, "plate 5,85 10x10 25% #0; face 280,130 60x80 75% #42; " },
  { "@scale ! video/x-raw,width=320,height=240",
    "plate 2,2 6x6 25% #0; face 140,25 30x40 75% #42; " },
  { "@warp rotation=90", "face 430,200 80x60 75% #42; " },
  { "@warp matrix=<1,0,320,0,1,0> border=wrap-x",
    "plate 325,5 10x10 25% #0; face 0,50 20x80 75% #42; face 600,50 40x80 75% #42; " },
};

/* Several frames, since buffers come back to their pool with the meta still on them. */
GST_START_TEST (test_detections_move_with_their_relations)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, moves[HF_TEST_CASE].line, NULL);
  g_autoptr (GstSample) in = frame_new ();
  GstAnalyticsTrackingMtd track;

  detect (in, "plate", (GstVideoRectangle) { 5, 5, 10, 10 }, 0.25f);
  guint id = detect (in, "face", face, 0.75f);
  gst_analytics_relation_meta_add_tracking_mtd (meta_of (in), 42, 0, &track);
  gst_analytics_relation_meta_set_relation (meta_of (in), GST_ANALYTICS_REL_TYPE_RELATE_TO, id,
                                            track.id);
  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    g_autofree char *found = describe (out);
    fail_unless_equals_string (found, moves[HF_TEST_CASE].expected);
  }
}
GST_END_TEST;

#if GST_CHECK_VERSION(1, 28, 0)
GST_START_TEST (test_a_turned_box_is_hidden_whole)
{
  g_autoptr (GstSample) in = frame_new ();
  GstAnalyticsODMtd mtd;

  gst_analytics_relation_meta_add_oriented_od_mtd (meta_of (in), g_quark_from_string ("face"), 300,
                                                   200, 20, 100, G_PI_2, 1, &mtd);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, HIDE);
  assert_area (out, (GstVideoRectangle) { 261, 241, 98, 18 }, (guint8[]) { 0 }, 0, "the box");
}
GST_END_TEST;

GST_START_TEST (test_a_mask_follows_a_letterbox_and_is_reported_lost_in_a_warp)
{
  static const char *const lines[] = { LETTERBOX, "@warp rotation=5" };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, lines[HF_TEST_CASE], NULL);
  g_autoptr (GstSample) in = frame_new ();
  GstBuffer *mask = gst_buffer_new_allocate (NULL, 16, NULL);
  GstAnalyticsSegmentationMtd mtd;

  gst_buffer_add_video_meta (mask, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_GRAY8, 4, 4);
  gst_analytics_relation_meta_add_segmentation_mtd (
      meta_of (in), mask, GST_SEGMENTATION_TYPE_INSTANCE, 1, (guint[]) { 1 }, face.x, face.y,
      face.w, face.h, &mtd);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  if (HF_TEST_CASE) {
    fail_unless_equals_int (gst_analytics_relation_get_length (meta_of (out)), 0);
    fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "segmentation masks"), 1);
    return;
  }
  int x, y;
  guint width, height;
  fail_unless (gst_analytics_relation_meta_get_segmentation_mtd (meta_of (out), 0, &mtd));
  gst_buffer_unref (gst_analytics_segmentation_mtd_get_mask (&mtd, &x, &y, &width, &height));
  fail_unless (x == 280 && y == 130 && width == 60 && height == 80, "%d,%d %ux%u", x, y, width,
               height);
}
GST_END_TEST;
#endif

static Suite *
analytics_suite (void)
{
  Suite *suite = suite_create ("analytics");
  TCase *tcase = hf_test_case_new (suite, "analytics");

  hf_test_add_twins (tcase, test_detections_are_hidden, G_N_ELEMENTS (hidings));
  hf_test_add_twins (tcase, test_a_detected_face_is_cut, 1);
  hf_test_add_twins (tcase, test_detections_move_with_their_relations, G_N_ELEMENTS (moves));
#if GST_CHECK_VERSION(1, 28, 0)
  hf_test_add_twins (tcase, test_a_turned_box_is_hidden_whole, 1);
  hf_test_add_twins (tcase, test_a_mask_follows_a_letterbox_and_is_reported_lost_in_a_warp, 2);
#endif
  return suite;
}

GST_CHECK_MAIN (analytics)
