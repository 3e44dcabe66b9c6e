/* Formats, depths, light and fields, as the caps and buffers state them. */
#include "tests/check/filters/inputs.h"

#define TO " ! video/x-raw,"
#define SAME_SHAPE ",pixel-aspect-ratio=1/1"
#define HDR10                                                   \
  "colorimetry=bt2100-pq,content-light-level=(string)1000:400," \
  "mastering-display-info=(string)34000:16000:13250:34500:7500:3000:15635:16450:40000000:1"

static void
assert_near (GstSample *frame, int component, int x, int y, int expected, int tolerance)
{
  int value = hf_test_frame_at (frame, component, x, y);
  fail_unless (ABS (value - expected) <= tolerance, "component %d of %s at %d,%d is %d, not %d",
               component, hf_test_frame_info (frame).finfo->name, x, y, value, expected);
}

/* An '@' counts only in the format itself. */
static GstSample *
process_line (HfTestTwin twin, GstSample *in, const char *line)
{
  return hf_test_process (twin, in, line, NULL);
}

static const char *
caps_field (GstSample *frame, const char *name)
{
  return gst_structure_get_string (gst_caps_get_structure (gst_sample_get_caps (frame), 0), name);
}

/* Two colours side by side, so that a misread order of samples shows as well. */
GST_START_TEST (test_each_format_lies_in_memory_as_videoconvert_has_it)
{
  static const char *const lines[] = {
    "videoconvert dither=none" TO "format=FORMAT ! @scale" TO "format=RGB",
    "@scale" TO "format=FORMAT ! videoconvert dither=none" TO "format=RGB",
  };
  static const guint8 colors[2][3] = { { 200, 90, 40 }, { 30, 120, 220 } };
  const char *format = HF_TEST_CASE < (int) G_N_ELEMENTS (hf_test_other_formats)
                           ? hf_test_other_formats[HF_TEST_CASE]
                           : "v210";
  gboolean is_gray = g_str_has_prefix (format, "GRAY");
  g_autoptr (GstSample) in = hf_test_frame_new_flat ("RGB", 25, 7, colors[0]);

  for (int i = 0; i < 3 * 7 * 25; i++)
    hf_test_frame_set (in, i % 3, i / 21, i / 3 % 7, colors[i / 21 >= 12][is_gray ? 0 : i % 3]);
  for (gsize l = 0; l < G_N_ELEMENTS (lines); l++) {
    g_autoptr (GString) line = g_string_new (lines[l]);
    g_string_replace (line, "FORMAT", format, 1);
    g_autoptr (GstSample) out = process_line (HF_TEST_TWIN, in, line->str);
    for (int c = 0; c < 3; c++) {
      assert_near (out, c, 1, 1, hf_test_frame_at (in, c, 1, 1), 4);
      assert_near (out, c, 24, 6, hf_test_frame_at (in, c, 24, 6), 4);
    }
  }
}
GST_END_TEST;

static const struct {
  const char *in;
  guint8 values[3];
  const char *out;
  int expected[3];
} depths[] = {
  { "NV12", { 235, 16, 240 }, "I420_10LE", { 940, 64, 960 } },
  { "NV12", { 235, 128, 128 }, "P010_10LE", { 940 << 6, 32768, 32768 } },
  { "I420,colorimetry=1:4:0:0", { 255, 128, 128 }, "I420_10LE", { 1023, 512, 512 } },
  { "GBR", { 255, 0, 128 }, "RGBA64_LE", { 65535, 0, 128 * 257 } },
  { "RGB,colorimetry=2:1:7:1", { 235, 16, 126 }, "RGB,colorimetry=sRGB", { 255, 0, 128 } },
};

GST_START_TEST (test_limited_range_shifts_and_full_range_stretches)
{
  g_autoptr (GstSample) in =
      hf_test_frame_new_flat (depths[HF_TEST_CASE].in, 12, 8, depths[HF_TEST_CASE].values);

  for (int width = 12; width <= 18; width += 6) {
    g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@scale" TO "width=%d,format=%s",
                                                 width, depths[HF_TEST_CASE].out);
    for (int c = 0; c < 3; c++)
      assert_near (out, c, 5, 3, depths[HF_TEST_CASE].expected[c], 0);
  }
}
GST_END_TEST;

static const struct {
  const char *line;
  double scale, shift; /* from the output's column to the input's */
} ramps[] = {
  { "@scale method=lanczos" TO "width=96,height=8", 2 / 3., -1 / 6. },
  { "@scale" TO "width=32,height=8", 2, 0.5 },
  { "@warp method=bicubic matrix=<0.7,0,3.3,0,1,0> border=replicate", 0.7, 3.3 },
  { "@blur sigma=1.5", 1, 0 },
};

GST_START_TEST (test_a_ramp_of_single_steps_keeps_its_low_bits)
{
  guint16 row[64];
  for (guint x = 0; x < G_N_ELEMENTS (row); x++)
    row[x] = GUINT16_TO_LE (60000 + x);
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY16_LE", 64, 8, (guint8 *) row, sizeof row);
  g_autoptr (GstSample) out = process_line (HF_TEST_TWIN, in, ramps[HF_TEST_CASE].line);

  for (int x = 8; x < 28; x++)
    assert_near (out, 0, x, 4,
                 (int) (60000.5 + x * ramps[HF_TEST_CASE].scale + ramps[HF_TEST_CASE].shift), 1);
}
GST_END_TEST;

GST_START_TEST (test_bars_are_black_at_depth)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (GstSample) in = hf_test_frame_new_random (rand, "P010_10LE", 32, 16);
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in, "@scale" TO "width=16,height=16" SAME_SHAPE);

  for (int c = 0; c < 3; c++)
    assert_near (out, c, 3, 1, c == 0 ? 4096 : 32768, 0);
}
GST_END_TEST;

GST_START_TEST (test_dither_keeps_the_mean_of_a_level_between_two)
{
  guint16 level = GUINT16_TO_LE (100 * 257 + 64);
  g_autoptr (GstSample) in = hf_test_frame_new ("GRAY16_LE", 8, 8, (guint8 *) &level, sizeof level);

  for (int dithers = 0; dithers < 2; dithers++) {
    g_autoptr (GstSample) out = hf_test_process (
        HF_TEST_TWIN, in, "@scale dither=%s" TO "format=GRAY8", dithers ? "bayer" : "none");
    int sum = 0;
    for (int i = 0; i < 64; i++)
      sum += hf_test_frame_at (out, 0, i % 8, i / 8);
    fail_unless_equals_int (sum, 64 * 100 + 16 * dithers);
  }
}
GST_END_TEST;

static const struct {
  const char *in, *allowed, *chosen;
} choices[] = {
  { "P010_10LE", "{ NV12, I420_10LE, Y444 }", "I420_10LE" },
  { "A444_10LE", "{ Y444_10LE, AYUV, I420 }", "AYUV" },
  { "YUY2", "{ I420, Y444, Y42B }", "Y42B" },
  { "v210", "{ Y42B, I420_10LE }", "I420_10LE" },
};

GST_START_TEST (test_the_format_that_loses_least_is_chosen)
{
  g_autoptr (GstSample) in = hf_test_noise_new (0, choices[HF_TEST_CASE].in, 12, 4);
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in, "@scale ! capsfilter caps=\"video/x-raw,format=%s\"",
                       choices[HF_TEST_CASE].allowed);
  fail_unless_equals_string (hf_test_frame_info (out).finfo->name, choices[HF_TEST_CASE].chosen);
}
GST_END_TEST;

/* Limited-range luma, at 8 bits. 58% of PQ and 75% of HLG are 203 nits. */
static const struct {
  const char *in, *out;
  int luma, low, high;
} greys[] = {
  { HDR10, "colorimetry=bt709", 16, 16, 16 },
  { HDR10, "colorimetry=bt709", 143, 16 + 219 * 75 / 100, 16 + 219 * 95 / 100 },
  { HDR10, "colorimetry=bt709", 181, 235,
    235 }, /* the content's 1000 nits, not the display's 4000 */
  { "colorimetry=bt2100-hlg", "colorimetry=bt709", 180, 16 + 219 * 75 / 100, 16 + 219 * 95 / 100 },
  { "colorimetry=bt709", "colorimetry=bt2100-pq", 235, 143, 143 },
  { "colorimetry=bt709", "colorimetry=bt2100-hlg", 235, 180, 180 },
  { HDR10, "colorimetry=bt2100-hlg", 143, 179, 181 },
  { "colorimetry=bt709", "colorimetry=bt2020", 100, 100, 100 },
  { "colorimetry=bt709", "colorimetry=bt601", 100, 100, 100 },
};

GST_START_TEST (test_light_is_converted_and_greys_stay_grey)
{
  g_autofree char *format = g_strconcat ("NV12,", greys[HF_TEST_CASE].in, NULL);
  g_autoptr (GstSample) in =
      hf_test_frame_new_flat (format, 16, 8, (guint8[]) { greys[HF_TEST_CASE].luma, 128, 128 });
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in, "@scale" TO "width=8,%s", greys[HF_TEST_CASE].out);
  int luma = hf_test_frame_at (out, 0, 2, 2);

  fail_unless (luma >= greys[HF_TEST_CASE].low && luma <= greys[HF_TEST_CASE].high, "luma is %d",
               luma);
  assert_near (out, 1, 2, 2, 128, 0);
  assert_near (out, 2, 2, 2, 128, 0);
  fail_if (caps_field (out, "content-light-level") || caps_field (out, "mastering-display-info"));
}
GST_END_TEST;

GST_START_TEST (test_hdr_stays_hdr_through_another_format)
{
  g_autoptr (GstSample) in =
      hf_test_frame_new_flat ("NV12," HDR10, 16, 8, (guint8[]) { 143, 128, 128 });
  g_autoptr (GstSample) out =
      hf_test_process (HF_TEST_TWIN, in, "@scale" TO "format=I420_10LE,width=8");

  assert_near (out, 0, 2, 2, 4 * 143, 0);
  fail_unless_equals_string (caps_field (out, "colorimetry"), "bt2100-pq");
  fail_unless_equals_string (caps_field (out, "content-light-level"), "1000:400");
}
GST_END_TEST;

/* GStreamer 1.22 takes such caps for BT.2020, and says so in those that we derive from them. */
GST_START_TEST (test_uhd_without_a_colorimetry_keeps_its_values)
{
  static const guint8 color[] = { 100, 90, 170 };
  g_autoptr (GstSample) in = hf_test_frame_new_flat ("I420", 16, 2160, color);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@scale" TO "width=8,height=1080");

  for (int c = 0; c < 3; c++)
    assert_near (out, c, 2, 2, color[c], 0);
}
GST_END_TEST;

GST_START_TEST (test_the_rungs_of_a_ladder_agree_in_colorimetry)
{
  g_autoptr (GstSample) in = hf_test_noise_new (0, "NV12,colorimetry=bt709", 16, 1080);

  for (int height = 360; height <= 720; height *= 2) {
    g_autoptr (GstSample) out = hf_test_process (
        HF_TEST_TWIN, in, "@scale" TO "format=RGB ! @scale" TO "format=I420,height=%d", height);
    fail_unless_equals_string (caps_field (out, "colorimetry"), "bt709");
  }
}
GST_END_TEST;

/* White in the top field, and black in the bottom one. */
static GstSample *
fields_new (const char *scan, int height, GstVideoBufferFlags flags)
{
  g_autofree char *format = g_strconcat ("I420,interlace-mode=", scan, NULL);
  GstSample *frame = hf_test_frame_new_flat (format, 16, height, (guint8[]) { 16, 100, 128 });

  for (int i = 0; i < 16 * height / 2; i++) {
    hf_test_frame_set (frame, 0, i % 16, i / 16 * 2, 235);
    hf_test_frame_set (frame, 1, i % 16, i / 32 * 4, 200);
  }
  GST_BUFFER_FLAG_SET (hf_test_frame_buffer (frame), flags);
  return frame;
}

#define TFF GST_VIDEO_BUFFER_FLAG_TFF
#define PROGRESSIVE TO "height=576,interlace-mode=progressive"

static const struct {
  const char *scan;
  GstVideoBufferFlags flags;
  const char *line, *out_scan;
  int top, bottom; /* luma; chroma goes with it */
} scans[] = {
  { "interleaved", TFF, "@scale" TO "height=576", "interleaved", 235, 16 },
  { "interleaved", 0, "@scale method=lanczos" TO "height=576,format=YUY2 ! @scale" TO "format=I420",
    "interleaved", 235, 16 },
  { "interleaved", TFF, "@blur sigma=3", "interleaved", 235, 16 },
  { "interleaved", TFF, "@composite", "interleaved", 235, 16 },
  { "mixed", GST_VIDEO_BUFFER_FLAG_INTERLACED, "@blur sigma=3", "mixed", 235, 16 },
  { "mixed", 0, "@blur sigma=4", "mixed", 126, 126 },
  { "interleaved", TFF, "@scale" PROGRESSIVE, "progressive", 235, 235 },
  { "interleaved", 0, "@scale" PROGRESSIVE, "progressive", 16, 16 },
  { "interleaved,field-order=top-field-first", 0, "@scale" PROGRESSIVE, "progressive", 235, 235 },
  { "interleaved", TFF, "@scale ! @warp zoom=2", "progressive", 235, 235 },
  { "interleaved", TFF, "@scale video-direction=vert", "progressive", 235, 235 },
};

GST_START_TEST (test_fields_stay_apart)
{
  g_autoptr (GstSample) in = fields_new (scans[HF_TEST_CASE].scan, 1080, scans[HF_TEST_CASE].flags);
  g_autoptr (GstSample) out = process_line (HF_TEST_TWIN, in, scans[HF_TEST_CASE].line);
  gboolean is_progressive = g_str_equal (scans[HF_TEST_CASE].out_scan, "progressive");

  fail_unless_equals_string (caps_field (out, "interlace-mode"), scans[HF_TEST_CASE].out_scan);
  fail_unless_equals_int (GST_BUFFER_FLAGS (gst_sample_get_buffer (out)) & TFF,
                          is_progressive ? 0 : scans[HF_TEST_CASE].flags & TFF);
  for (int field = 0; field < 2; field++) {
    int luma = field ? scans[HF_TEST_CASE].bottom : scans[HF_TEST_CASE].top;
    assert_near (out, 0, 8, 200 + field, luma, 1);
    assert_near (out, 1, 8, 200 + 2 * field, 100 + (luma - 16) * 100 / 219, 1);
  }
}
GST_END_TEST;

GST_START_TEST (test_layouts_that_split_samples_are_refused)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@scale" TO "width=4");
  g_autoptr (GstSample) plain = hf_test_noise_new (0, HF_TEST_CASE ? "YUY2" : "GRAY16_LE", 12, 4);
  g_autoptr (GstSample) in = hf_test_frame_pad (plain, 3, 0);
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (hf_test_frame_buffer (in));

  crop->x = 1;
  crop->width = crop->height = 4;
  fail_unless_equals_int (hf_test_pipe_push (pipe, in), GST_FLOW_ERROR);
  fail_unless_equals_int (
      hf_test_pipe_take_errors (pipe, HF_TEST_CASE ? "crop-left" : "must be even"), 1);
}
GST_END_TEST;

static Suite *
formats_suite (void)
{
  Suite *suite = suite_create ("formats");
  TCase *tcase = hf_test_case_new (suite, "formats");

  hf_test_add_twins (tcase, test_each_format_lies_in_memory_as_videoconvert_has_it,
                     G_N_ELEMENTS (hf_test_other_formats) + 1);
  hf_test_add_twins (tcase, test_limited_range_shifts_and_full_range_stretches,
                     G_N_ELEMENTS (depths));
  hf_test_add_twins (tcase, test_a_ramp_of_single_steps_keeps_its_low_bits, G_N_ELEMENTS (ramps));
  hf_test_add_twins (tcase, test_bars_are_black_at_depth, 1);
  hf_test_add_twins (tcase, test_dither_keeps_the_mean_of_a_level_between_two, 1);
  hf_test_add_twins (tcase, test_the_format_that_loses_least_is_chosen, G_N_ELEMENTS (choices));
  hf_test_add_twins (tcase, test_light_is_converted_and_greys_stay_grey, G_N_ELEMENTS (greys));
  hf_test_add_twins (tcase, test_hdr_stays_hdr_through_another_format, 1);
  hf_test_add_twins (tcase, test_uhd_without_a_colorimetry_keeps_its_values, 1);
  hf_test_add_twins (tcase, test_the_rungs_of_a_ladder_agree_in_colorimetry, 1);
  hf_test_add_twins (tcase, test_fields_stay_apart, G_N_ELEMENTS (scans));
  hf_test_add_twins (tcase, test_layouts_that_split_samples_are_refused, 2);
  return suite;
}

GST_CHECK_MAIN (formats)
