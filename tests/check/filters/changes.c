/* Endurance of one playing element, while its properties and its caps change. */
#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

enum {
  WIDTH = 40,
  HEIGHT = 30,
  N_VALUES = 3,
};

static const char *const filters[] = { "scale", "blur", "warp", "remap" };

/* A thread that calls a function over and over, while the test sends frames. */
typedef struct Meddler Meddler;
struct Meddler {
  void (*meddle) (Meddler *self);
  HfTestPipe *pipe;
  const char *subject;
  const char *const *values; /* N_VALUES of them */

  GRand *rand;
  GThread *thread;
  gint calls, stop;
};

static gpointer
meddler_run (gpointer data)
{
  Meddler *self = data;
  while (!g_atomic_int_get (&self->stop)) {
    self->meddle (self);
    g_atomic_int_inc (&self->calls);
    g_usleep (g_rand_int_range (self->rand, 0, 200));
  }
  return NULL;
}

static void
meddler_start (Meddler *self, guint32 stream)
{
  self->rand = hf_test_rand_new (stream);
  self->thread = g_thread_new ("meddler", meddler_run, self);
}

/* Both threads get their turns, however they are scheduled. */
static gboolean
meddler_goes_on (Meddler *self, int n_frames)
{
  if (n_frames < hf_test_rounds (100) || g_atomic_int_get (&self->calls) < hf_test_rounds (100))
    return TRUE;
  g_atomic_int_set (&self->stop, TRUE);
  g_thread_join (self->thread);
  g_rand_free (self->rand);
  return FALSE;
}

/* Where `values` are NULL they are maps, one of them of another size. */
static const struct {
  const char *line, *property, *values[N_VALUES];
} switches[] = {
  { "scale name=it ! video/x-raw,width=23", "method", { "nearest", "area", "lanczos" } },
  { "blur name=it", "sigma", { "0", "1", "12" } },
  { "blur name=it", "regions", { "all", "inside", "outside" } },
  { "warp name=it", "matrix", { "<>", "<1,0.2,3,-0.2,1,4>", "<2,0,0,0,2,0,0.01,0.02,1>" } },
  { "remap name=it", "location", { NULL } },
};

static void
switch_value (Meddler *self)
{
  hf_test_pipe_set (self->pipe, "it", self->subject,
                    self->values[g_rand_int_range (self->rand, 0, N_VALUES)]);
}

static HfTestPipe *
switch_pipe_new (HfTestTwin twin, int index, const char *value)
{
  g_auto (GStrv) parts = g_strsplit (switches[index].line, " ", 2);
  return hf_test_pipe_new (twin, "@%s %s=\"%s\" %s", parts[0], switches[index].property, value,
                           parts[1]);
}

GST_START_TEST (test_each_frame_has_one_whole_setting)
{
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);
  g_autoptr (GstSample) in = hf_test_frame_new_random (rand, "NV12", WIDTH, HEIGHT);
  add_region (in, "face", (GstVideoRectangle) { 5, 5, 20, 20 });

  HfTestFile *maps[N_VALUES];
  const char *values[N_VALUES];
  GstSample *results[N_VALUES];
  for (int i = 0; i < N_VALUES; i++) {
    maps[i] = hf_test_file_new_take (map_new (i == 2 ? 17 : WIDTH, HEIGHT, 1, i * 1.3, 0));
    values[i] = switches[HF_TEST_CASE].values[0] ? switches[HF_TEST_CASE].values[i] : maps[i];
    g_autoptr (HfTestPipe) reference = switch_pipe_new (HF_TEST_CPU, HF_TEST_CASE, values[i]);
    results[i] = hf_test_pipe_process (reference, in);
  }

  g_autoptr (HfTestPipe) pipe = switch_pipe_new (HF_TEST_TWIN, HF_TEST_CASE, values[0]);
  Meddler meddler = { .meddle = switch_value,
                      .pipe = pipe,
                      .subject = switches[HF_TEST_CASE].property,
                      .values = values };
  meddler_start (&meddler, __i__);
  for (int n = 0; meddler_goes_on (&meddler, n); n++) {
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    if (!frames_equal (out, results[0]) && !frames_equal (out, results[1]))
      hf_test_assert_frames_equal (out, results[2], "a frame of no setting");
  }

  for (int i = 0; i < N_VALUES; i++) {
    hf_test_pipe_set (pipe, "it", meddler.subject, values[i]);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    hf_test_assert_frames_equal (out, results[i], "the last setting");
    gst_sample_unref (results[i]);
    hf_test_file_free (maps[i]);
  }
}
GST_END_TEST;

/* Does all that an application may do to a playing element from its own thread. */
static void
change_everything (Meddler *self)
{
  GstElement *element = hf_test_pipe_get (self->pipe, "it");
  g_autofree char *settings = settings_new_random (self->rand, self->subject, WIDTH, HEIGHT);
  g_auto (GStrv) words = g_strsplit_set (settings, " =", 0);
  for (char **word = words; *word; word += 2)
    hf_test_pipe_set (self->pipe, "it", word[0], word[1]);
  g_object_set (element, "n-threads", g_rand_int_range (self->rand, 0, 4), NULL);

  if (g_str_equal (self->subject, "remap")) {
    int width = g_rand_int_range (self->rand, 1, WIDTH);
    g_autoptr (GBytes) map = map_new_random (self->rand, width, HEIGHT, WIDTH, HEIGHT);
    g_object_set (element, "data", map, NULL);
  }

  g_autofree char *name = NULL;
  g_object_get (element, "device-name", &name, NULL);
  g_autoptr (GstPad) sink = gst_element_get_static_pad (element, "sink");
  gst_caps_unref (gst_pad_query_caps (sink, NULL));
  gst_element_send_event (element, gst_navigation_event_new_mouse_move (3, 4, 0));
  if (g_rand_int_range (self->rand, 0, 8) == 0)
    gst_element_send_event (element, gst_event_new_reconfigure ());
}

/* A remap's first map is only needed until it has started. */
static HfTestPipe *
filter_pipe_new (HfTestTwin twin, const char *filter, const char *rest)
{
  if (!g_str_equal (filter, "remap"))
    return hf_test_pipe_new (twin, "@%s name=it %s", filter, rest);
  g_autoptr (HfTestFile) map = hf_test_file_new_take (map_new (WIDTH, HEIGHT, 0.9, 1, 2));
  return hf_test_pipe_new (twin, "@remap name=it location=\"%s\" %s", map, rest);
}

/* With borders of the frame's own colour, no setting may change a pixel. */
GST_START_TEST (test_flat_stays_flat_while_everything_changes)
{
  static const guint8 color[] = { 0x30, 0x60, 0x90, 0xff };
  const char *filter = filters[HF_TEST_CASE];
  g_autoptr (HfTestPipe) pipe = filter_pipe_new (
      HF_TEST_TWIN, filter,
      g_str_equal (filter, "scale")
          ? "border-color=0xff306090 ! video/x-raw,width=23,pixel-aspect-ratio=1/1,"
            "height=37"
          : "border-color=0xff306090");
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);

  Meddler meddler = { .meddle = change_everything, .pipe = pipe, .subject = filter };
  meddler_start (&meddler, __i__);
  for (int n = 0; meddler_goes_on (&meddler, n); n++) {
    g_autoptr (GstSample) in = hf_test_frame_new_flat ("BGRA", WIDTH, HEIGHT, color);
    add_random_regions (in, rand);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    GstVideoInfo info = hf_test_frame_info (out);
    assert_area (out, (GstVideoRectangle) { 0, 0, info.width, info.height }, color, 0, filter);
  }
}
GST_END_TEST;

/* Compares with a line that has seen no other frame. */
static void
check_as_if_new (HfTestPipe *pipe, const char *filter, const char *rest, GstSample *in)
{
  g_autoptr (HfTestPipe) fresh = filter_pipe_new (HF_TEST_CPU, filter, rest);
  g_autoptr (GstSample) expected = hf_test_pipe_process (fresh, in);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  hf_test_assert_frames_equal (out, expected, rest);
}

static GstSample *
frame_new_random (GRand *rand)
{
  g_autofree char *format = format_new_random (rand, HF_TEST_PICK (rand, hf_test_formats));
  int width = g_rand_int_range (rand, 1, 80);
  return hf_test_frame_new_random (rand, format, width, g_rand_int_range (rand, 1, 60));
}

GST_START_TEST (test_input_caps_change)
{
  static const char *const settings[] = {
    "! video/x-raw,format=NV12,colorimetry=bt709,chroma-site=mpeg2,width=32,height=24",
    "sigma=2 regions=inside",
    "rotation=10",
    "method=bicubic",
  };
  const char *filter = filters[HF_TEST_CASE];
  g_autoptr (HfTestPipe) pipe = filter_pipe_new (HF_TEST_TWIN, filter, settings[HF_TEST_CASE]);
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);

  for (int round = 0; round < hf_test_rounds (30); round++) {
    g_autoptr (GstSample) in = frame_new_random (rand);
    add_random_regions (in, rand);
    for (int repeats = g_rand_int_range (rand, 1, 3); repeats > 0; repeats--)
      check_as_if_new (pipe, filter, settings[HF_TEST_CASE], in);
  }
}
GST_END_TEST;

/* Every third time the output is the input again, so that passthrough begins and ends. */
GST_START_TEST (test_output_caps_change)
{
  const char *filter = HF_TEST_CASE == 0 ? "scale" : "warp";
  g_autoptr (HfTestPipe) pipe = filter_pipe_new (HF_TEST_TWIN, filter, "! capsfilter name=caps");
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);
  g_autoptr (GstSample) in = hf_test_frame_new_random (rand, "I420", WIDTH, HEIGHT);

  for (int round = 0; round < hf_test_rounds (30); round++) {
    gboolean is_same = round % 3 == 2;
    int width = is_same ? WIDTH : g_rand_int_range (rand, 1, 80);
    int height = is_same ? HEIGHT : g_rand_int_range (rand, 1, 60);
    g_autofree char *caps = g_strdup_printf (
        "video/x-raw,format=%s,width=%d,height=%d,pixel-aspect-ratio=1/1",
        is_same || HF_TEST_CASE > 0 ? "I420" : HF_TEST_PICK (rand, hf_test_formats), width, height);
    g_autofree char *rest = g_strconcat ("! ", caps, NULL);
    hf_test_pipe_set (pipe, "caps", "caps", caps);
    check_as_if_new (pipe, filter, rest, in);
  }
}
GST_END_TEST;

static Suite *
changes_suite (void)
{
  Suite *suite = suite_create ("changes");
  TCase *tcase = hf_test_case_new (suite, "changes");
  hf_test_add_twins (tcase, test_each_frame_has_one_whole_setting, G_N_ELEMENTS (switches));
  hf_test_add_twins (tcase, test_flat_stays_flat_while_everything_changes, G_N_ELEMENTS (filters));
  hf_test_add_twins (tcase, test_input_caps_change, G_N_ELEMENTS (filters));
  hf_test_add_twins (tcase, test_output_caps_change, 2);
  return suite;
}

GST_CHECK_MAIN (changes)
