/* Each hip element against its cpu twin, byte for byte, on random formats, sizes, strides and
 * settings. The reference gets its frame in the default layout; both twins then get it padded. */
#include "tests/check/filters/inputs.h"

static const char *const filters[] = { "scale", "blur", "warp", "remap" };

/* Mostly a few tiles of a kernel, and now and then a sliver. */
static int
random_side (GRand *rand)
{
  int limit = hf_test_has_real_gpu () ? 700 : 150;
  return g_rand_int_range (rand, 1, g_rand_int_range (rand, 0, 6) == 0 ? 5 : limit);
}

/* `map` is set to the file that the line needs, if any. */
static char *
line_new_random (GRand *rand, const char *filter, int width, int height, HfTestFile **map)
{
  g_autofree char *settings = settings_new_random (rand, filter, width, height);
  GString *line = g_string_new (NULL);
  g_string_printf (line, "%s %s border-color=0x%08x", filter, settings, g_rand_int (rand));

  gboolean resizes = !g_str_equal (filter, "blur") && g_rand_int_range (rand, 0, 4) > 0;
  int out_width = resizes ? random_side (rand) : width;
  int out_height = resizes ? random_side (rand) : height;
  if (g_str_equal (filter, "remap")) {
    *map = hf_test_file_new_take (map_new_random (rand, out_width, out_height, width, height));
    g_string_append_printf (line, " location=\"%s\"", *map);
  }

  g_string_append_printf (line, " ! video/x-raw,width=%d,height=%d,pixel-aspect-ratio=1/1",
                          out_width, out_height);
  if (g_str_equal (filter, "scale") && g_rand_boolean (rand)) {
    g_autofree char *format = format_new_random (rand, HF_TEST_PICK (rand, hf_test_formats));
    g_string_append_printf (line, ",format=%s", format);
  }
  return g_string_free (line, FALSE);
}

static void
check_random_case (HfTestTwin twin, GRand *rand, const char *filter, const char *format_name)
{
  int width = random_side (rand), height = random_side (rand);
  g_autofree char *format = format_new_random (rand, format_name);
  g_autoptr (HfTestFile) map = NULL;
  g_autofree char *line = line_new_random (rand, filter, width, height, &map);
  g_autofree char *what = g_strdup_printf ("%s %dx%d into %s", format, width, height, line);

  g_autoptr (GstSample) plain = hf_test_frame_new_random (rand, format, width, height);
  g_autoptr (GstSample) padded = hf_test_frame_pad_randomly (plain, rand);
  g_autoptr (GRand) same_rand = g_rand_copy (rand);
  add_random_regions (plain, rand);
  add_random_regions (padded, same_rand);

  g_autoptr (GstSample) expected = hf_test_process (HF_TEST_CPU, plain, "@%s", line);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (twin, "@%s", line);
  gst_harness_add_propose_allocation_meta (pipe->harness, GST_VIDEO_META_API_TYPE, NULL);
  g_autoptr (GstSample) from_shared = hf_test_pipe_process (pipe, padded);
  hf_test_assert_frames_equal (from_shared, expected, what);
  hf_test_assert_frames_equal (padded, plain, what);
  hf_test_assert_guards (padded);

  /* Given away, the frame may be changed in place. */
  g_clear_pointer (&from_shared, gst_sample_unref);
  GstMemory *memory = gst_buffer_peek_memory (gst_sample_get_buffer (padded), 0);
  g_autoptr (GstMemory) watched = gst_memory_ref (memory);
  fail_unless_equals_int (hf_test_pipe_give (pipe, g_steal_pointer (&padded)), GST_FLOW_OK);
  g_autoptr (GstSample) from_owned = hf_test_pipe_pull (pipe);
  hf_test_assert_frames_equal (from_owned, expected, what);
  if (gst_buffer_peek_memory (gst_sample_get_buffer (from_owned), 0) == watched)
    hf_test_assert_guards (from_owned);
}

GST_START_TEST (test_random_cases)
{
  /* The byte orders share their code, and the other formats need their share of the cases. */
  static const char *const layouts[] = { "GRAY8", "NV12", "I420", "RGB", "RGBA" };
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);

  for (int round = 0; round < hf_test_rounds (2); round++) {
    for (gsize i = 0; i < G_N_ELEMENTS (hf_test_formats); i++)
      check_random_case (HF_TEST_TWIN, rand, filters[HF_TEST_CASE], hf_test_formats[i]);
    for (gsize i = round % 2; i < G_N_ELEMENTS (hf_test_other_formats); i += 2)
      check_random_case (HF_TEST_TWIN, rand, filters[HF_TEST_CASE], hf_test_other_formats[i]);
    for (gsize i = 0; i < G_N_ELEMENTS (layouts); i++)
      check_random_case (HF_TEST_TWIN, rand, filters[HF_TEST_CASE], layouts[i]);
  }
}
GST_END_TEST;

static Suite *
parity_suite (void)
{
  Suite *suite = suite_create ("parity");
  hf_test_add_twins (hf_test_case_new (suite, "parity"), test_random_cases, G_N_ELEMENTS (filters));
  return suite;
}

GST_CHECK_MAIN (parity)
