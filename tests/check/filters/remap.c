/* The element's part of remapping; tests/maps has the readers' own tests. */
#include "tests/check/filters/cases.h"
#include "tests/check/filters/inputs.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <math.h>
#include <sys/resource.h>
#include <unistd.h>

#define PINHOLE_LENS \
  "D: [-0.26637260910, -0.03858889892, 0.00178319470, -2.81221e-04, 0.23839153081]\n"
#define PINHOLE_CAMERA \
  "K: [535.91573396, 0, 342.28315473, 0, 535.91573396, 235.57082910, 0, 0, 1]\n"
#define PINHOLE PINHOLE_CAMERA PINHOLE_LENS "image_width: 640\nimage_height: 480\n"
#define FISHEYE                                                                  \
  "K: [302.45305983, 0, 496.64001463, 0, 320.74618594, 331.19980984, 0, 0, 1]\n" \
  "D: [-0.0437356016, 0.0216925230, -0.0263888390, 0.0084123127]\n"              \
  "resolution: [960, 640]\n"
#define IDEAL "K: [100, 0, 1.5, 0, 100, 0, 0, 0, 1]\nD: [0, 0, 0, 0, 0]\n"

static HfTestFile *
text_file_new (const char *text)
{
  return hf_test_file_new (text, strlen (text));
}

static GstSample *
row_new (void)
{
  return hf_test_frame_new ("GRAY8", 4, 1, (guint8[]) { 10, 20, 30, 40 }, 4);
}

static void
assert_row_becomes (HfTestPipe *pipe, Bytes expected, const char *what)
{
  g_autoptr (GstSample) in = row_new ();
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  hf_test_assert_bytes (out, expected.data, expected.size, 0, what);
}

/* Each is a map of three pixels, applied to the row 10, 20, 30, 40. */
static const struct {
  const char *name, *settings;
  float points[6];
  Bytes result;
} tables[] = {
  { "the output has the map's size", "", { 3, 0, 0.5f, 0, 1, 0 }, BYTES (40, 15, 20) },
  { "the border is black", "", { -1, 0, 3.5f, 0, 1, 0.5f }, BYTES (0, 20, 10) },
  { "border is followed", "border=wrap-x", { -1, 0, 3.5f, 0, 1, 9 }, BYTES (40, 25, 20) },
  { "method is followed", "method=nearest", { 0.49f, 0, 0.5f, 0, 2.6f, 0 }, BYTES (10, 20, 40) },
  { "what is not finite has border-color",
    "border=replicate border-color=0xff070707",
    { NAN, 0, 1, INFINITY, 1e30f, 0 },
    BYTES (7, 7, 40) },
};

GST_START_TEST (test_tables)
{
  g_autoptr (HfTestFile) map = hf_test_file_new_take (
      npy_new ("f4", "(1, 3, 2)", tables[HF_TEST_CASE].points, sizeof (tables[0].points)));
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@remap location=\"%s\" %s", map,
                                                  tables[HF_TEST_CASE].settings);
  assert_row_becomes (pipe, tables[HF_TEST_CASE].result, tables[HF_TEST_CASE].name);
}
GST_END_TEST;

GST_START_TEST (test_a_pair_changes_as_one)
{
  g_autoptr (HfTestFile) x = text_file_new ("P2 2 1 65535 4 24\n");
  g_autoptr (HfTestFile) y = text_file_new ("P2 2 1 65535 0 4\n");
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (
      HF_TEST_TWIN, "@remap name=it location=\"%s\" location-y=\"%s\" fraction-bits=3", x, y);
  assert_row_becomes (pipe, (Bytes) BYTES (15, 20), "fixed point");

  g_autoptr (HfTestFile) next_x = text_file_new ("P2 3 1 65535 3 2 1\n");
  g_autoptr (HfTestFile) next_y = text_file_new ("P2 3 1 65535 0 0 0\n");
  g_object_set (hf_test_pipe_get (pipe, "it"), "location", next_x, "location-y", next_y,
                "fraction-bits", 0, NULL);
  assert_row_becomes (pipe, (Bytes) BYTES (40, 30, 20), "the next pair");
}
GST_END_TEST;

GST_START_TEST (test_maps_change_between_frames)
{
  g_autoptr (HfTestFile) table = hf_test_file_new_take (map_new (4, 1, -1, 3, 0));
  g_autoptr (HfTestFile) calibration = text_file_new (IDEAL);
  g_autoptr (GBytes) data = map_new (2, 1, 1, 1, 0);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, "@remap name=it location=\"%s\"", table);
  GstElement *remap = hf_test_pipe_get (pipe, "it");
  assert_row_becomes (pipe, (Bytes) BYTES (40, 30, 20, 10), "the first map");

  g_object_set (remap, "data", data, NULL);
  assert_row_becomes (pipe, (Bytes) BYTES (20, 30), "data of another size");
  g_autofree char *location = NULL;
  g_object_get (remap, "location", &location, NULL);
  fail_unless (location == NULL);

  g_object_set (remap, "location", calibration, NULL);
  assert_row_becomes (pipe, (Bytes) BYTES (10, 20, 30, 40), "a calibration");
  g_object_set (remap, "zoom", 3.0, NULL);
  assert_row_becomes (pipe, (Bytes) BYTES (20, 23, 27, 30), "zoom");
  g_object_set (remap, "method", 0, NULL);
  assert_row_becomes (pipe, (Bytes) BYTES (20, 20, 30, 30), "nearest");

  fail_unless (g_file_set_contents (calibration, g_bytes_get_data (data, NULL),
                                    g_bytes_get_size (data), NULL));
  g_object_set (remap, "location", calibration, NULL);
  assert_row_becomes (pipe, (Bytes) BYTES (20, 30), "the same name, read again");
}
GST_END_TEST;

static const struct {
  const char *contents, *widths, *cause;
} bad_changes[] = {
  { "\x93NUMPY", "[2,4]", "cut short" },
  { PINHOLE, "[2,4]", "calibrated at 640x480, and the frames are 4x1" },
  { IDEAL, "2", "4x1, which the next element does not take" },
};

GST_START_TEST (test_a_bad_map_leaves_the_old_one)
{
  g_autoptr (HfTestFile) good = hf_test_file_new_take (map_new (2, 1, 1, 1, 0));
  g_autoptr (HfTestFile) bad = text_file_new (bad_changes[HF_TEST_CASE].contents);
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, "@remap name=it location=\"%s\" ! video/x-raw,width=%s", good,
                        bad_changes[HF_TEST_CASE].widths);
  assert_row_becomes (pipe, (Bytes) BYTES (20, 30), "before");

  g_object_set (hf_test_pipe_get (pipe, "it"), "location", bad, NULL);
  assert_row_becomes (pipe, (Bytes) BYTES (20, 30), "after");
  assert_row_becomes (pipe, (Bytes) BYTES (20, 30), "later");
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, bad_changes[HF_TEST_CASE].cause), 1);
}
GST_END_TEST;

typedef struct {
  const char *path;
  GBytes *contents[2];
  int is_done; /* atomic */
} Rewriter;

/* Truncates the file and writes it again, as numpy.save does. */
static gpointer
rewrite (gpointer data)
{
  Rewriter *self = data;
  for (int i = 0; !g_atomic_int_get (&self->is_done); i ^= 1) {
    gsize size;
    const char *contents = g_bytes_get_data (self->contents[i], &size);
    int fd = g_open (self->path, O_WRONLY | O_TRUNC, 0);
    fail_unless (write (fd, contents, size) == (gssize) size);
    g_close (fd, NULL);
    g_usleep (1000);
  }
  return NULL;
}

GST_START_TEST (test_a_map_that_is_being_rewritten_is_whole_or_not_taken)
{
  enum {
    SIDE = 256
  };
  g_autoptr (GBytes) first = map_new (SIDE, SIDE, 0, 0, 0);
  g_autoptr (GBytes) last = map_new (SIDE, SIDE, 0, 3, 0);
  g_autoptr (HfTestFile) path = hf_test_file_new_take (g_bytes_ref (first));
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (HF_TEST_TWIN, "@remap name=it location=\"%s\" method=nearest", path);
  g_autoptr (GstSample) in = row_new ();

  Rewriter rewriter = { path, { first, last }, FALSE };
  GThread *thread = g_thread_new ("rewriter", rewrite, &rewriter);
  for (int round = 0; round < hf_test_rounds (4); round++) {
    for (int i = 0; i < 100; i++)
      g_object_set (hf_test_pipe_get (pipe, "it"), "location", path, NULL);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    guint8 level = hf_test_frame_at (out, 0, 0, 0);
    fail_unless (level == 10 || level == 40);
    assert_area (out, (GstVideoRectangle) { 0, 0, SIDE, SIDE }, &level, 0, "one map");
  }
  g_atomic_int_set (&rewriter.is_done, TRUE);
  g_thread_join (thread);
  if (g_async_queue_length (pipe->warnings) > 0)
    hf_test_pipe_take_warnings (pipe, "Keeping the old map");
}
GST_END_TEST;

GST_START_TEST (test_only_regular_files_are_read)
{
  const char *property = HF_TEST_CASE ? "location-y" : "location";
  g_autoptr (HfTestFile) x = text_file_new ("P2 1 1 9 2\n");
  g_autoptr (HfTestFile) y = text_file_new ("P2 1 1 9 0\n");
  g_autoptr (HfTestFile) fifo = text_file_new ("");
  fail_unless (g_unlink (fifo) == 0 && mkfifo (fifo, 0600) == 0);
  const char *paths[] = { fifo, "/dev/zero", "/" };

  for (gsize i = 0; i < G_N_ELEMENTS (paths); i++) {
    g_autofree char *sound =
        g_strdup_printf ("remap name=it location=\"%s\" location-y=\"%s\"", x, y);
    g_autofree char *line = g_strdup_printf ("%s %s=\"%s\"", sound, property, paths[i]);
    check_error (HF_TEST_TWIN, &(ErrorCase) { property, line, paths[i], "not a regular file" });

    g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@%s", sound);
    g_object_set (hf_test_pipe_get (pipe, "it"), property, paths[i], NULL);
    assert_row_becomes (pipe, (Bytes) BYTES (30), "the old map");
    fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "not a regular file"), 1);
  }
}
GST_END_TEST;

/* Each pixel tells where it lies: red and green in sixteenths of a pixel within a cell of 16, and
 * blue and alpha in cells. */
static GstSample *
ruler_new (int width, int height)
{
  g_autofree guint8 *pixels = g_malloc (4 * width * height);
  for (int i = 0; i < width * height; i++) {
    int x = i % width, y = i / width;
    memcpy (pixels + 4 * i, (guint8[]) { x % 16 * 16, y % 16 * 16, x / 16, y / 16 }, 4);
  }
  return hf_test_frame_new ("RGBA", width, height, pixels, 4 * width * height);
}

static void
assert_samples (GstSample *ruler, int x, int y, const double position[2])
{
  for (int axis = 0; axis < 2; axis++) {
    double found =
        16 * hf_test_frame_at (ruler, 2 + axis, x, y) + hf_test_frame_at (ruler, axis, x, y) / 16.0;
    fail_unless (fabs (found - position[axis]) < 0.04, "(%d, %d) samples %g, not %g", x, y, found,
                 position[axis]);
  }
}

/* The positions are OpenCV's. */
static const struct {
  const char *calibration, *settings;
  int width, height;
  double first[2], last[2];
} lenses[] = {
  { PINHOLE, "", 640, 480, { 42.179, 29.666 }, { 605.306, 451.910 } },
  { FISHEYE, "lens-model=fisheye", 960, 640, { 230.161, 153.490 }, { 756.797, 504.390 } },
};

GST_START_TEST (test_lenses)
{
  int width = lenses[HF_TEST_CASE].width, height = lenses[HF_TEST_CASE].height;
  g_autoptr (HfTestFile) file = text_file_new (lenses[HF_TEST_CASE].calibration);
  g_autoptr (GstSample) in = ruler_new (width, height);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@remap location=\"%s\" %s", file,
                                               lenses[HF_TEST_CASE].settings);
  assert_samples (out, 0, 0, lenses[HF_TEST_CASE].first);
  assert_samples (out, width - 1, height - 1, lenses[HF_TEST_CASE].last);
}
GST_END_TEST;

GST_START_TEST (test_a_calibration_follows_the_frame_size)
{
  g_autoptr (HfTestFile) whole = text_file_new (
      HF_TEST_CASE ? PINHOLE_CAMERA PINHOLE_LENS "calib_dimension: {w: 640, h: 480}" : PINHOLE);
  g_autoptr (HfTestFile) halved = text_file_new (
      "K: [267.95786698, 0, 170.891577365, 0, 267.95786698, 117.53541455, 0, 0, 1]\n" PINHOLE_LENS);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@remap location=\"%s\"", whole);

  g_autoptr (GstSample) first = ruler_new (64, 48);
  gst_sample_unref (hf_test_pipe_process (pipe, first));
  g_autoptr (GstSample) in = ruler_new (320, 240);
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
  g_autoptr (GstSample) expected =
      hf_test_process (HF_TEST_CPU, in, "@remap location=\"%s\"", halved);
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (expected);
  hf_test_assert_bytes (out, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes), 1, "halved");
}
GST_END_TEST;

static int
count_pool_threads (void)
{
  g_autoptr (GDir) tasks = g_dir_open ("/proc/self/task", 0, NULL);
  int count = 0;
  for (const char *task; (task = g_dir_read_name (tasks));) {
    g_autofree char *path = g_build_filename ("/proc/self/task", task, "comm", NULL);
    g_autofree char *name = NULL;
    count += g_file_get_contents (path, &name, NULL, NULL) && g_str_equal (name, "hipfilters\n");
  }
  return count;
}

/* The pool's threads start on first need, and each test has a process of its own. */
GST_START_TEST (test_n_threads_limits_the_work_on_a_map)
{
  g_autoptr (HfTestFile) file = text_file_new (PINHOLE);
  g_autoptr (GstSample) in = hf_test_frame_new ("NV12", 320, 240, (guint8[]) { 0 }, 1);
  int before = count_pool_threads ();
  gst_sample_unref (hf_test_process (HF_TEST_TWIN, in, "@remap n-threads=1 location=\"%s\"", file));
  fail_unless_equals_int (count_pool_threads (), before);
}
GST_END_TEST;

GST_START_TEST (test_passthrough)
{
  static const struct {
    const char *name;
    int width;
    double shift;
    gboolean passes;
  } maps[] = { { "identity", 32, 0, TRUE }, { "shift", 32, 0.1, FALSE }, { "cut", 31, 0, FALSE } };

  for (gsize i = 0; i < G_N_ELEMENTS (maps); i++) {
    g_autoptr (HfTestFile) map =
        hf_test_file_new_take (map_new (maps[i].width, 24, 1, maps[i].shift, 0));
    g_autofree char *line = g_strdup_printf ("remap location=\"%s\"", map);
    check_pass (HF_TEST_TWIN, &(PassCase) { maps[i].name, line, maps[i].passes });
  }
}
GST_END_TEST;

static const ErrorCase errors[] = {
  { "no map", "remap", "location", "no map" },
  { "no such file", "remap location=/nonexistent/100%s.npy", "/nonexistent/100%s.npy", "open" },
};

GST_START_TEST (test_errors)
{
  check_error (HF_TEST_TWIN, &errors[HF_TEST_CASE]);
}
GST_END_TEST;

static const struct {
  const char *name, *contents, *cause;
} bad_files[] = {
  { "an empty file", "", "empty" },
  { "half a pair", "P2 1 1 65535 0\n", "location-y" },
  { "four coefficients", FISHEYE, "lens-model" },
  { "decimal commas", "K: [9, 0, 16, 0, 9, 12, 0, 0, 1]\nD:\n- -0,28\n- 0,07\n- 0\n- 0\n- 0,01\n",
    "decimal comma" },
  { "no size, and a centre of larger frames",
    "K: [20, 0, 31.5, 0, 20, 23.5, 0, 0, 1]\n" PINHOLE_LENS,
    "far from the middle of frames of 32x24" },
  { "a model that is lacking", PINHOLE "camera_model: eucm\n", "eucm" },
  { "a part of the sensor", PINHOLE "roi: {width: 320, height: 240}\n", "roi of 320x240" },
  { "uneven binning", PINHOLE "binning_x: 2\nbinning_y: 1\n", "binning of 2x1" },
  { "another aspect", IDEAL "resolution: [4, 1]\n", "at 4x1, and the frames are 32x24" },
};

GST_START_TEST (test_bad_files)
{
  g_autoptr (HfTestFile) file = text_file_new (bad_files[HF_TEST_CASE].contents);
  g_autofree char *line = g_strdup_printf ("remap location=\"%s\"", file);
  check_error (HF_TEST_TWIN, &(ErrorCase) { bad_files[HF_TEST_CASE].name, line, file,
                                            bad_files[HF_TEST_CASE].cause });
}
GST_END_TEST;

GST_START_TEST (test_a_size_that_downstream_refuses_is_named)
{
  g_autoptr (HfTestFile) map = hf_test_file_new_take (map_new (3, 2, 1, 0, 0));
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN, "videotestsrc ! @remap location=\"%s\" ! video/x-raw,width=8 ! fakesink", map);
  fail_if (hf_test_pipeline_run (pipe));
  hf_test_pipe_take_errors (pipe, "frames of 3x2, which the next element does not take");
}
GST_END_TEST;

enum {
  MIB = 1 << 20,
  LARGE_SIDE = 4096,
};

/* Lets the address space grow by no more than `bytes`, as ulimit -v does. */
static void
limit_memory (rlim_t bytes)
{
  g_autofree char *pages = NULL;
  struct rlimit limit;
  fail_unless (g_file_get_contents ("/proc/self/statm", &pages, NULL, NULL));
  fail_unless (getrlimit (RLIMIT_AS, &limit) == 0);
  limit.rlim_cur = bytes == RLIM_INFINITY
                       ? limit.rlim_max
                       : g_ascii_strtoull (pages, NULL, 10) * getpagesize () + bytes;
  fail_unless (setrlimit (RLIMIT_AS, &limit) == 0);
}

/* Half of a pair. A binary one's values jump about, so that the GPU's packed map is large. */
static HfTestFile *
large_pgm_new (const char *magic)
{
  GString *file = g_string_new (NULL);
  g_string_printf (file, "%s %d %d 255\n", magic, LARGE_SIDE, LARGE_SIDE);
  for (int i = 0; i < LARGE_SIDE * LARGE_SIDE; i++) {
    g_string_append_c (file, magic[1] == '2' ? '0' : i % 2 * 120);
    if (magic[1] == '2')
      g_string_append_c (file, ' ');
  }
  return hf_test_file_new_take (g_string_free_to_bytes (file));
}

/* A binary file takes 16 MiB and a plain one 32; decoded, it takes 32 more. The positions take
 * 128, those of chroma 32, and the packed map 128. */
static const struct {
  const char *name, *magic;
  int spare_mib;
} short_loads[] = {
  { "the file", "P5", 12 },
  { "a plain file's numbers", "P2", 52 },
  { "the positions", "P5", 80 },
};

GST_START_TEST (test_no_memory_for_a_new_map_leaves_the_old_one)
{
  g_autoptr (HfTestFile) small = text_file_new ("P2 1 1 9 0\n");
  g_autoptr (HfTestFile) large = large_pgm_new (short_loads[HF_TEST_CASE].magic);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (
      HF_TEST_TWIN, "@remap name=it location=\"%s\" location-y=\"%s\"", small, small);

  limit_memory ((rlim_t) short_loads[HF_TEST_CASE].spare_mib * MIB);
  g_object_set (hf_test_pipe_get (pipe, "it"), "location", large, "location-y", large, NULL);
  limit_memory (RLIM_INFINITY);
  assert_row_becomes (pipe, (Bytes) BYTES (10), short_loads[HF_TEST_CASE].name);
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "no memory"), 1);
}
GST_END_TEST;

static void
assert_first_frame_lacks_memory (HfTestTwin twin, const char *format, int spare_mib)
{
  g_autoptr (HfTestFile) large = large_pgm_new ("P5");
  g_autoptr (HfTestPipe) pipe =
      hf_test_pipe_new (twin, "@remap location=\"%s\" location-y=\"%s\"", large, large);
  g_autoptr (GstSample) in = hf_test_frame_new (format, 4, 4, (guint8[]) { 0 }, 1);

  limit_memory ((rlim_t) spare_mib * MIB);
  GstFlowReturn flow = hf_test_pipe_push (pipe, in);
  limit_memory (RLIM_INFINITY);
  fail_unless_equals_int (flow, GST_FLOW_ERROR);
  hf_test_pipe_take_errors (pipe, "no memory for a map of 4096x4096");
}

GST_START_TEST (test_no_memory_for_chroma_positions_is_an_error)
{
  assert_first_frame_lacks_memory (HF_TEST_TWIN, "NV12", 16);
}
GST_END_TEST;

GST_START_TEST (test_no_memory_to_pack_the_map_is_an_error)
{
  assert_first_frame_lacks_memory (HF_TEST_HIP, "GRAY8", 110);
}
GST_END_TEST;

static void
add_memory_tests (TCase *tcase)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
  gboolean can_limit = FALSE;
#else
  /* A real runtime reserves address space of its own as it goes. */
  gboolean can_limit = !hf_test_has_real_gpu ();
#endif
  if (!can_limit) {
    g_print ("Skipping the tests of running out of memory, beside a sanitizer or a real GPU.\n");
    return;
  }
  hf_test_add_twins (tcase, test_no_memory_for_a_new_map_leaves_the_old_one,
                     G_N_ELEMENTS (short_loads));
  hf_test_add_twins (tcase, test_no_memory_for_chroma_positions_is_an_error, 1);
  hf_test_add_gpu (tcase, test_no_memory_to_pack_the_map_is_an_error, 1);
}

static Suite *
remap_suite (void)
{
  Suite *suite = suite_create ("remap");
  TCase *tcase = hf_test_case_new (suite, "remap");
  hf_test_add_twins (tcase, test_tables, G_N_ELEMENTS (tables));
  hf_test_add_twins (tcase, test_a_pair_changes_as_one, 1);
  hf_test_add_twins (tcase, test_maps_change_between_frames, 1);
  hf_test_add_twins (tcase, test_a_bad_map_leaves_the_old_one, G_N_ELEMENTS (bad_changes));
  hf_test_add_twins (tcase, test_a_map_that_is_being_rewritten_is_whole_or_not_taken, 1);
  hf_test_add_twins (tcase, test_only_regular_files_are_read, 2);
  hf_test_add_twins (tcase, test_lenses, G_N_ELEMENTS (lenses));
  hf_test_add_twins (tcase, test_a_calibration_follows_the_frame_size, 2);
  hf_test_add_twins (tcase, test_n_threads_limits_the_work_on_a_map, 1);
  hf_test_add_twins (tcase, test_passthrough, 1);
  hf_test_add_twins (tcase, test_errors, G_N_ELEMENTS (errors));
  hf_test_add_twins (tcase, test_bad_files, G_N_ELEMENTS (bad_files));
  hf_test_add_twins (tcase, test_a_size_that_downstream_refuses_is_named, 1);
  add_memory_tests (tcase);
  return suite;
}

GST_CHECK_MAIN (remap)
