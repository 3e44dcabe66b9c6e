/* The layers that applications attach, right and wrong. */
#include "tests/check/layers/pictures.h"
#include "tests/stand-in/stand-in.h"

#include <gst/app/app.h>
#include <math.h>

static GstSample *
paste (HfTestTwin twin, GstSample *frame, const GstHfLayer *layer)
{
  g_autoptr (GstSample) carrier = hf_test_frame_with (frame, layer);
  return hf_test_process (twin, carrier, "@composite");
}

static GstBuffer *
floats_new (GRand *rand, int count, double high)
{
  float *values = g_new (float, count);
  for (int i = 0; i < count; i++)
    values[i] = g_rand_double_range (rand, -0.1 * high, 1.1 * high);
  return gst_buffer_new_wrapped (values, count * sizeof (float));
}

GST_START_TEST (test_a_feathered_paste_does_not_darken)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 64, 64, 200);
  g_autoptr (GstHfLayer) layer =
      hf_test_layer_new (hf_test_uniform_new ("RGB", 40, 40, 200), 7.3, 9.6);
  gst_hf_layer_set_feather (layer, 0.3);
  g_autoptr (GstSample) result = paste (HF_TEST_TWIN, frame, layer);
  hf_test_assert_frames_equal (result, frame, "flat on flat");
}
GST_END_TEST

GST_START_TEST (test_a_layer_changes_only_its_footprint)
{
  const char *format = hf_test_formats[HF_TEST_CASE];
  g_autoptr (GRand) rand = hf_test_rand_new (HF_TEST_CASE);
  g_autoptr (GstSample) frame = hf_test_frame_new_random (rand, format, 21, 19);
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (hf_test_uniform_new ("RGBA", 8, 6, 255), 3, 5);
  g_autoptr (GstSample) result = paste (HF_TEST_TWIN, frame, layer);

  GstVideoInfo info = hf_test_frame_info (frame);
  gboolean yuv = GST_VIDEO_INFO_IS_YUV (&info);
  for (int c = 0; c < (int) GST_VIDEO_INFO_N_COMPONENTS (&info); c++) {
    int reach = yuv && c > 0, white = !yuv ? 255 : c == 0 ? 235 : 128;
    for (int y = 0; y < 19; y++)
      for (int x = 0; x < 21; x++) {
        int inset = MIN (MIN (x - 3, 10 - x), MIN (y - 5, 10 - y));
        if (inset >= reach || inset < -reach)
          fail_unless (hf_test_frame_at (result, c, x, y) ==
                           (inset >= 0 ? white : hf_test_frame_at (frame, c, x, y)),
                       "%s: component %d at %d, %d", format, c, x, y);
      }
  }
}
GST_END_TEST

/* 201 through a mask of 128 at alpha 0.5 onto 100 is 125.35; staged, it is 150 and then 125. */
static const struct {
  GstHfRounding rounding;
  guint8 color, expected;
} roundings[] = {
  { GST_HF_ROUNDING_NEAREST, 201, 125 },  { GST_HF_ROUNDING_NEAREST, 203, 126 },
  { GST_HF_ROUNDING_TRUNCATE, 203, 125 }, { GST_HF_ROUNDING_STAGED, 203, 126 },
  { GST_HF_ROUNDING_STAGED, 207, 126 },   { GST_HF_ROUNDING_NEAREST, 207, 127 },
};

GST_START_TEST (test_mask_alpha_and_rounding_make_the_blend)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 4, 4, 100);
  g_autoptr (GstHfLayer) layer =
      hf_test_layer_new (hf_test_uniform_new ("GRAY8", 4, 4, roundings[HF_TEST_CASE].color), 0, 0);
  hf_test_layer_set_mask (layer, hf_test_uniform_new ("GRAY8", 7, 3, 128));
  gst_hf_layer_set_alpha (layer, 0.5);
  gst_hf_layer_set_rounding (layer, roundings[HF_TEST_CASE].rounding);
  g_autoptr (GstSample) result = paste (HF_TEST_TWIN, frame, layer);
  fail_unless_equals_int (hf_test_frame_at (result, 0, 2, 2), roundings[HF_TEST_CASE].expected);
}
GST_END_TEST

GST_START_TEST (test_floats_are_pasted_unrounded)
{
  static const float colors[] = { 10.6F, 300, NAN, 100.4F }, shares[] = { 1, 1, 1, 0.5F };
  g_autoptr (GstBuffer) picture = gst_buffer_new_memdup (colors, sizeof colors);
  g_autoptr (GstBuffer) mask = gst_buffer_new_memdup (shares, sizeof shares);
  g_autoptr (GstHfLayer) layer =
      gst_hf_layer_new (picture, GST_VIDEO_FORMAT_GRAY8, GST_HF_SAMPLE_TYPE_FLOAT32, 4, 1);
  gst_hf_layer_set_mask (layer, mask, GST_HF_SAMPLE_TYPE_FLOAT32, 4, 1);

  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 5, 1, 50);
  g_autoptr (GstSample) result = paste (HF_TEST_TWIN, frame, layer);
  hf_test_assert_bytes (result, (guint8[]) { 11, 255, 0, 75, 50 }, 5, 0, "floats");
}
GST_END_TEST

GST_START_TEST (test_rows_may_be_packed_as_in_an_array)
{
  static const guint8 bytes[] = { 1, 2, 3, 4, 5, 6 };
  g_autoptr (GstBuffer) picture = gst_buffer_new_memdup (bytes, sizeof bytes);
  g_autoptr (GstHfLayer) layer =
      gst_hf_layer_new (picture, GST_VIDEO_FORMAT_GRAY8, GST_HF_SAMPLE_TYPE_UINT8, 3, 2);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 3, 2, 0);
  g_autoptr (GstSample) result = paste (HF_TEST_TWIN, frame, layer);
  hf_test_assert_bytes (result, bytes, sizeof bytes, 0, "packed");
}
GST_END_TEST

GST_START_TEST (test_layers_are_pasted_in_order_and_once)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 4, 1, 0);
  for (int i = 0; i < 3; i++) {
    g_autoptr (GstHfLayer) layer =
        hf_test_layer_new (hf_test_uniform_new ("GRAY8", 4, 1, 80 * (i + 1)), 0, 0);
    gst_hf_layer_set_alpha (layer, 0.5);
    gst_hf_layer_set_region (layer, i, 0, 2, 1);
    gst_hf_layer_attach (layer, hf_test_frame_buffer (frame));
  }
  g_autoptr (GstSample) result = hf_test_process (HF_TEST_TWIN, frame, "@composite ! @composite");
  hf_test_assert_bytes (result, (guint8[]) { 40, 100, 160, 120 }, 4, 0, "three layers");
}
GST_END_TEST

GST_START_TEST (test_a_frame_without_layers_passes_through)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 8, 8, 1);
  g_autoptr (GstSample) result = hf_test_process (HF_TEST_TWIN, frame, "@composite");
  fail_unless (gst_buffer_peek_memory (gst_sample_get_buffer (result), 0) ==
               gst_buffer_peek_memory (gst_sample_get_buffer (frame), 0));
}
GST_END_TEST

/* A frame that is its own layer: a writable buffer around shared memory. */
GST_START_TEST (test_shared_memory_is_not_written)
{
  static const guint8 row[] = { 1, 2, 3, 4 };
  g_autoptr (GstSample) original = hf_test_frame_new ("GRAY8", 4, 1, row, 4);
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (gst_sample_ref (original), 1, 0);
  GstBuffer *buffer = gst_buffer_copy (gst_sample_get_buffer (original));
  gst_hf_layer_attach (layer, buffer);
  GstSample *frame = gst_sample_new (buffer, gst_sample_get_caps (original), NULL, NULL);
  gst_buffer_unref (buffer);

  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@composite");
  fail_unless_equals_int (hf_test_pipe_give (pipe, frame), GST_FLOW_OK);
  g_autoptr (GstSample) result = hf_test_pipe_pull (pipe);
  hf_test_assert_bytes (result, (guint8[]) { 1, 1, 2, 3 }, 4, 0, "the result");
  hf_test_assert_bytes (original, row, 4, 0, "the original");
}
GST_END_TEST

static GstSample *
random_picture (GRand *rand, const char *format, int most)
{
  int width = g_rand_int_range (rand, 1, most), height = g_rand_int_range (rand, 1, most);
  g_autoptr (GstSample) picture = hf_test_frame_new_random (rand, format, width, height);
  return g_rand_boolean (rand) ? hf_test_frame_pad_randomly (picture, rand)
                               : gst_sample_ref (picture);
}

static GstHfLayer *
random_layer (GRand *rand)
{
  g_autoptr (GstBuffer) colors = floats_new (rand, 9 * 7 * 3, 255),
                        shares = floats_new (rand, 25, 1);
  GstHfLayer *layer =
      g_rand_int_range (rand, 0, 4)
          ? hf_test_layer_new (random_picture (rand, HF_TEST_PICK (rand, hf_test_formats), 40), 0,
                               0)
          : gst_hf_layer_new (colors, GST_VIDEO_FORMAT_BGR, GST_HF_SAMPLE_TYPE_FLOAT32, 9, 7);
  if (g_rand_boolean (rand))
    hf_test_layer_set_mask (layer, random_picture (rand, "GRAY8", 40));
  else if (g_rand_boolean (rand))
    gst_hf_layer_set_mask (layer, shares, GST_HF_SAMPLE_TYPE_FLOAT32, 5, 5);

  double matrix[9] = { 1, 0, 0, 0, 1, 0, 0, 0, 1 },
         spread[] = { .4, .4, 20, .4, .4, 20, .003, .003 };
  for (int i = 0; i < 8; i++)
    matrix[i] += g_rand_double_range (rand, -spread[i], spread[i]);
  gst_hf_layer_set_matrix (layer, matrix, g_rand_boolean (rand) ? 6 : 9);
  gst_hf_layer_set_alpha (layer, g_rand_boolean (rand) ? 1 : g_rand_double (rand));
  gst_hf_layer_set_feather (layer, g_rand_boolean (rand) ? 0 : g_rand_double (rand));
  gst_hf_layer_set_rounding (layer, g_rand_int_range (rand, 0, 3));
  if (g_rand_boolean (rand))
    gst_hf_layer_set_region (layer, g_rand_int_range (rand, -9, 20), 3, 31, 27);
  return layer;
}

GST_START_TEST (test_the_twins_give_the_same_bytes)
{
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);
  g_autoptr (HfTestPipe) cpu = hf_test_pipe_new (HF_TEST_CPU, "@composite");
  g_autoptr (HfTestPipe) hip = hf_test_pipe_new (HF_TEST_HIP, "@composite");

  for (int round = 0; round < hf_test_rounds (8); round++) {
    const char *format =
        round % 2 ? HF_TEST_PICK (rand, hf_test_other_formats) : hf_test_formats[__i__];
    g_autoptr (GstSample) frame = random_picture (rand, format, 90);
    for (int n = g_rand_int_range (rand, 1, 6); n > 0; n--) {
      g_autoptr (GstHfLayer) layer = random_layer (rand);
      gst_hf_layer_attach (layer, hf_test_frame_buffer (frame));
    }
    g_autoptr (GstSample) actual = hf_test_pipe_process (hip, frame);
    fail_unless_equals_int (hf_test_pipe_give (cpu, g_steal_pointer (&frame)), GST_FLOW_OK);
    g_autoptr (GstSample) expected = hf_test_pipe_pull (cpu);
    hf_test_assert_frames_equal (actual, expected, "hip against cpu");
  }
}
GST_END_TEST

/* 203 nits is 58% of PQ and 75% of HLG. */
static const struct {
  const char *format;
  int luma;
} whites[] = {
  { "NV12,colorimetry=bt2100-pq", 143 },
  { "I420_10LE,colorimetry=bt2100-pq", 573 },
  { "I420_10LE,colorimetry=bt2100-hlg", 721 },
  { "I420_10LE,colorimetry=bt2020", 940 },
};

GST_START_TEST (test_a_white_logo_does_not_dazzle_on_hdr)
{
  g_autoptr (GstSample) frame = hf_test_noise_new (0, whites[HF_TEST_CASE].format, 16, 16);
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (hf_test_uniform_new ("RGBA", 8, 8, 255), 4, 4);
  g_autoptr (GstSample) result = paste (HF_TEST_TWIN, frame, layer);
  fail_unless_equals_int (hf_test_frame_at (result, 0, 8, 8), whites[HF_TEST_CASE].luma);
}
GST_END_TEST

/* A sound layer has 4x4 grey bytes. A field that is zero leaves that part sound. */
static const struct {
  const char *warning;
  GstVideoFormat format;
  GstHfSampleType type;
  int width, height, mask_width, matrix_length;
  double matrix[9], alpha, feather;
  int region_height, rounding;
} faults[] = {
  { "picture: The buffer is too small", .width = 40 },
  { "picture: its buffer has 16 bytes, and 4x2 of GRAY8 takes 8", .height = 2 },
  { "picture: The picture is -4x4", .width = -4 },
  { "picture: The picture is 20000x4", .width = 20000 },
  { "picture: The video format is Y41B", .format = GST_VIDEO_FORMAT_Y41B },
  { "picture: its buffer has 16 bytes, and 4x4x1 floats take 64",
    .type = GST_HF_SAMPLE_TYPE_FLOAT32 },
  { "floats must be grey or", .format = GST_VIDEO_FORMAT_NV12, .type = GST_HF_SAMPLE_TYPE_FLOAT32 },
  { "mask: The buffer is too small", .mask_width = 40 },
  { "matrix has 4 numbers", .matrix_length = 4 },
  { "not finite", .matrix_length = 6, .matrix = { 1, 0, NAN, 0, 1, 0 } },
  { "not finite", .matrix_length = 9, .matrix = { 1, 0, 0, 0, 1, 0, INFINITY, 0, 1 } },
  { "singular", .matrix_length = 6, .matrix = { 1, 2, 0, 2, 4, 0 } },
  { "alpha", .alpha = 1.5 },
  { "alpha", .alpha = NAN },
  { "feather", .feather = -1 },
  { "region is 4x-2", .region_height = -2 },
  { "rounding is 7", .rounding = 7 },
};

static GstHfLayer *
faulty_layer (int index)
{
  const __typeof__ (faults[0]) *fault = &faults[index];
  g_autoptr (GstBuffer) bytes = gst_buffer_new_allocate (NULL, 16, NULL);
  gst_buffer_memset (bytes, 0, 255, 16);
  GstHfLayer *layer =
      gst_hf_layer_new (bytes, fault->format ? fault->format : GST_VIDEO_FORMAT_GRAY8, fault->type,
                        fault->width ? fault->width : 4, fault->height ? fault->height : 4);
  if (fault->mask_width)
    gst_hf_layer_set_mask (layer, bytes, GST_HF_SAMPLE_TYPE_UINT8, fault->mask_width, 4);
  if (fault->matrix_length)
    gst_hf_layer_set_matrix (layer, fault->matrix, fault->matrix_length);
  if (fault->alpha != 0)
    gst_hf_layer_set_alpha (layer, fault->alpha);
  if (fault->region_height)
    gst_hf_layer_set_region (layer, 0, 0, 4, fault->region_height);
  gst_hf_layer_set_feather (layer, fault->feather);
  gst_hf_layer_set_rounding (layer, fault->rounding);
  return layer;
}

GST_START_TEST (test_a_malformed_layer_is_skipped_with_one_warning)
{
  g_autoptr (GstHfLayer) sound = hf_test_layer_new (hf_test_uniform_new ("GRAY8", 1, 1, 9), 0, 0);
  g_autoptr (GstHfLayer) faulty = faulty_layer (HF_TEST_CASE);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 2, 1, 0);
  gst_hf_layer_attach (sound, hf_test_frame_buffer (frame));
  gst_hf_layer_attach (faulty, hf_test_frame_buffer (frame));

  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@composite");
  for (int i = 0; i < 2; i++) {
    g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
    hf_test_assert_bytes (result, (guint8[]) { 9, 0 }, 2, 0, "the sound layer alone");
  }
  char *warning = g_async_queue_try_pop (pipe->warnings);
  fail_unless (warning && g_str_has_prefix (warning, "Skipped layer 1: "));
  g_async_queue_push (pipe->warnings, warning);
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, faults[HF_TEST_CASE].warning), 1);
}
GST_END_TEST

static const struct {
  double matrix[6];
  int region[4];
} extremes[] = {
  { { 1, 0, 1e30, 0, 1, -1e300 }, { 0, 0, 8, 8 } },
  { { 1e30, 0, 1e30, 0, 1e30, 1e30 }, { 0, 0, 8, 8 } },
  { { 1, 0, 0, 0, 1, 0 }, { G_MAXINT, G_MAXINT, G_MAXINT, G_MAXINT } },
  { { 1, 0, 0, 0, 1, 0 }, { G_MININT, G_MININT, G_MAXINT, G_MAXINT } },
};

GST_START_TEST (test_a_layer_far_off_the_frame_changes_nothing)
{
  const int *region = extremes[HF_TEST_CASE].region;
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (hf_test_uniform_new ("RGB", 4, 4, 255), 0, 0);
  gst_hf_layer_set_matrix (layer, extremes[HF_TEST_CASE].matrix, 6);
  gst_hf_layer_set_region (layer, region[0], region[1], region[2], region[3]);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("NV12", 8, 8, 50);
  g_autoptr (GstSample) result = paste (HF_TEST_TWIN, frame, layer);
  hf_test_assert_frames_equal (result, frame, "far off");
}
GST_END_TEST

enum {
  N_PICTURES = 8,
  FRAMES_A_PICTURE = 12,
  PICTURE_BYTES = 1200 * 900 * 4, /* too large for a stream to keep as a spare device buffer */
};

/* What lies between the layer's source and the mux. */
static const struct {
  const char *name, *element;
} slow_layers[] = {
  { "in host memory", "identity drop-allocation=true" },
  { "in our memory", "identity" },
  { "made on the device", "hipwarp method=nearest rotation=180" },
};

static HfTestPipe *
slow_layer_play (HfTestTwin twin, const char *element)
{
  g_autoptr (GString) twin_element = g_string_new (element);
  g_string_replace (twin_element, "hip", twin == HF_TEST_CPU ? "cpu" : "hip", 1);
  HfTestPipe *pipe = hf_test_pipeline_new (
      twin,
      "videotestsrc num-buffers=%d ! video/x-raw,format=RGBA,width=16,height=16,framerate=60/1 ! "
      "hiplayermux name=mux ! @composite ! appsink name=out sync=false max-buffers=1 "
      "videotestsrc num-buffers=%d pattern=snow ! "
      "video/x-raw,format=RGBA,width=1200,height=900,framerate=5/1 ! %s ! mux.layer_0",
      N_PICTURES * FRAMES_A_PICTURE, N_PICTURES, twin_element->str);
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);
  return pipe;
}

static GstSample *
pull (HfTestPipe *pipe)
{
  GstSample *frame = gst_app_sink_pull_sample (GST_APP_SINK (hf_test_pipe_get (pipe, "out")));
  fail_unless (frame != NULL);
  return frame;
}

GST_START_TEST (test_a_slow_layer_is_uploaded_once_and_never_downloaded)
{
  const HfStandIn *stand_in = hf_test_has_real_gpu () ? NULL : hf_stand_in_get ();
  const char *name = slow_layers[__i__].name;
  HfStandInCounts before = stand_in ? stand_in->get_counts () : (HfStandInCounts) { 0 };
  guint64 warm_allocations = 0;
  g_autoptr (HfTestPipe) cpu = slow_layer_play (HF_TEST_CPU, slow_layers[__i__].element);
  g_autoptr (HfTestPipe) hip = slow_layer_play (HF_TEST_HIP, slow_layers[__i__].element);

  for (int i = 0; i < N_PICTURES * FRAMES_A_PICTURE; i++) {
    g_autoptr (GstSample) expected = pull (cpu);
    g_autoptr (GstSample) result = pull (hip);
    hf_test_assert_frames_equal (result, expected, name);
    if (stand_in && i == 3 * FRAMES_A_PICTURE)
      warm_allocations = stand_in->get_counts ().device_allocations;
  }
  if (!stand_in)
    return;

  HfStandInCounts after = stand_in->get_counts ();
  fail_unless (after.download_bytes - before.download_bytes < PICTURE_BYTES, "%s", name);
  fail_unless (after.upload_bytes - before.upload_bytes <
                   (guint64) (N_PICTURES + 2) * PICTURE_BYTES,
               "%s", name);
  fail_unless (after.pageable_transfers == before.pageable_transfers, "%s", name);
  /* Four pictures came after that count. A pool of frames may still have grown. */
  fail_unless (after.device_allocations - warm_allocations < 4, "%s", name);
}
GST_END_TEST

GST_START_TEST (test_a_kept_picture_follows_its_crop_meta)
{
  static const guint lefts[] = { 0, 0, 0, 1, 1, 2 };
  g_autoptr (GstSample) whole = hf_test_frame_new ("GRAY8", 4, 1, (guint8[]) { 10, 20, 30, 40 }, 4);
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN,
      "videotestsrc num-buffers=6 ! video/x-raw,format=GRAY8,width=1,height=1,framerate=1/1 ! "
      "hiplayermux name=mux ! @composite ! appsink name=out sync=false "
      "appsrc name=in format=time caps=video/x-raw,format=GRAY8,width=1,height=1,framerate=1/1 ! "
      "mux.layer_0");
  gst_element_set_state (pipe->bin, GST_STATE_PLAYING);

  GstAppSrc *source = GST_APP_SRC (hf_test_pipe_get (pipe, "in"));
  for (gsize i = 0; i < G_N_ELEMENTS (lefts); i++) {
    GstBuffer *view = gst_buffer_copy (gst_sample_get_buffer (whole));
    gst_buffer_add_video_meta (view, 0, GST_VIDEO_FORMAT_GRAY8, 4, 1);
    GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (view);
    crop->x = lefts[i];
    crop->y = 0;
    crop->width = crop->height = 1;
    GST_BUFFER_PTS (view) = i * GST_SECOND;
    GST_BUFFER_DURATION (view) = GST_SECOND;
    gst_app_src_push_buffer (source, view);
  }
  gst_app_src_end_of_stream (source);
  for (gsize i = 0; i < G_N_ELEMENTS (lefts); i++) {
    g_autoptr (GstSample) result = pull (pipe);
    fail_unless_equals_int (hf_test_frame_at (result, 0, 0, 0), 10 + 10 * lefts[i]);
  }
}
GST_END_TEST

static Suite *
composite_suite (void)
{
  Suite *suite = suite_create ("composite");
  TCase *tcase = hf_test_case_new (suite, "layers");
  hf_test_add_twins (tcase, test_a_feathered_paste_does_not_darken, 1);
  hf_test_add_twins (tcase, test_a_layer_changes_only_its_footprint,
                     G_N_ELEMENTS (hf_test_formats));
  hf_test_add_twins (tcase, test_mask_alpha_and_rounding_make_the_blend, G_N_ELEMENTS (roundings));
  hf_test_add_twins (tcase, test_floats_are_pasted_unrounded, 1);
  hf_test_add_twins (tcase, test_rows_may_be_packed_as_in_an_array, 1);
  hf_test_add_twins (tcase, test_layers_are_pasted_in_order_and_once, 1);
  hf_test_add_twins (tcase, test_a_frame_without_layers_passes_through, 1);
  hf_test_add_twins (tcase, test_shared_memory_is_not_written, 1);
  hf_test_add_twins (tcase, test_a_white_logo_does_not_dazzle_on_hdr, G_N_ELEMENTS (whites));
  hf_test_add_gpu (tcase, test_the_twins_give_the_same_bytes, G_N_ELEMENTS (hf_test_formats));
  hf_test_add_twins (tcase, test_a_malformed_layer_is_skipped_with_one_warning,
                     G_N_ELEMENTS (faults));
  hf_test_add_twins (tcase, test_a_layer_far_off_the_frame_changes_nothing,
                     G_N_ELEMENTS (extremes));
  hf_test_add_gpu (tcase, test_a_slow_layer_is_uploaded_once_and_never_downloaded,
                   G_N_ELEMENTS (slow_layers));
  hf_test_add_twins (tcase, test_a_kept_picture_follows_its_crop_meta, 1);
  return suite;
}

GST_CHECK_MAIN (composite)
