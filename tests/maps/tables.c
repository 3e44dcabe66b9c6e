/* .npy and PGM maps. peers.py covers every layout that NumPy itself writes. */
#include "common/file.h"
#include "tests/maps/samples.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

#include <math.h>

typedef struct {
  const char *header; /* of a .npy file; NULL where `bytes` is the whole file */
  const char *bytes;
  gsize size;
} File;

#define HEADER(type, shape) "{'descr': '" type "', 'fortran_order': False, 'shape': " shape ", }\n"
#define NPY(header, bytes) { header, bytes, sizeof (bytes) - 1 }
#define RAW(bytes) NPY (NULL, bytes)
#define X_PGM RAW ("P2 2 1 65535 258 10")
#define Y_PGM RAW ("P2 2 1 255 3 4")

static char *
save (const char *name, const File *file)
{
  if (!file->bytes)
    return NULL;
  g_autoptr (GBytes) bytes = file->header ? npy_new (file->header, file->bytes, file->size)
                                          : g_bytes_new (file->bytes, file->size);
  return save_file (name, bytes);
}

static void
assert_positions (const HfMapSource *source, const HfPosition *expected, int width)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HfMap) map = hf_map_load (source, &error);
  g_assert_no_error (error);

  int map_width, map_height;
  g_assert_true (hf_map_get_size (map, &map_width, &map_height));
  g_assert_cmpint (map_width, ==, width);
  g_assert_cmpint (map_height, ==, 1);

  g_autoptr (GBytes) bytes = hf_map_get_positions (map);
  const HfPosition *positions = g_bytes_get_data (bytes, NULL);
  for (int i = 0; i < width; i++) {
    g_assert_cmpint (positions[i].x, ==, expected[i].x);
    g_assert_cmpint (positions[i].y, ==, expected[i].y);
  }
}

/* Each holds the positions (258, 3) and (10, 4). */
typedef struct {
  const char *name;
  File x, y;
  int fraction_bits;
} Reading;

static const Reading readings[] = {
  { "plain-pgm", X_PGM, Y_PGM, 0 },
  { "plain-pgm-from-windows", RAW ("\xef\xbb\xbfP2\r\n# x\r\n2\t1\r\n65535\r\n258 # a\r\n010\r\n"),
    Y_PGM, 0 },
  { "binary-pgm-is-big-endian", RAW ("P5\n2 1\n65535\n\1\2\0\12"), Y_PGM, 0 },
  { "binary-pgm-of-bytes", X_PGM, RAW ("P5 2 1 255\n\3\4"), 0 },
  { "binary-pgm-with-comments", RAW ("P5# a\n2 1 #b\n300#c\n\1\2\0\12"), Y_PGM, 0 },
  { "binary-pgm-with-a-windows-header", RAW ("P5\r\n2 1\r\n65535\r\n\1\2\0\12"), Y_PGM, 0 },
  { "binary-pgm-that-starts-with-a-blank-byte", RAW ("P5 2 1 65535\n\x20\x40\1\x40"),
    RAW ("P2 2 1 255 96 128"), 5 },
  { "npy-beside-pgm", NPY (HEADER ("<u2", "(1, 2)"), "\2\1\12\0"), Y_PGM, 0 },
  { "npy-half-with-one-channel", X_PGM, NPY (HEADER ("|u1", "(1, 2, 1)"), "\3\4"), 0 },
  { "npy-in-fixed-point",
    NPY (HEADER (">i2", "(1, 2, 2)"), "\x08\x10\0\x18\0\x50\0\x20"),
    { 0 },
    3 },
  { "npy-floats-ignore-fraction-bits",
    NPY (HEADER (">f4", "(1, 2, 2)"), "\x43\x81\0\0\x40\x40\0\0\x41\x20\0\0\x40\x80\0\0"),
    { 0 },
    3 },
  { "npy-from-python-2", NPY (HEADER ("<u2", "(1L, 2L, 2L)"), "\2\1\3\0\12\0\4\0"), { 0 }, 0 },
  { "npy-header-in-another-order",
    NPY ("{\"shape\":(1,2,2,),\"fortran_order\":True,\"descr\":\"<u2\"}", "\2\1\12\0\3\0\4\0"),
    { 0 },
    0 },
};

static void
test_reading (gconstpointer data)
{
  const Reading *row = data;
  static const HfPosition expected[] = { { 258 << HF_POSITION_BITS, 3 << HF_POSITION_BITS },
                                         { 10 << HF_POSITION_BITS, 4 << HF_POSITION_BITS } };
  /* The names mislead, since only the content counts. */
  g_autofree char *x = save ("x.yaml", &row->x), *y = save ("y.xml", &row->y);
  HfMapSource source = { .location = x, .location_y = y, .fraction_bits = row->fraction_bits };
  assert_positions (&source, expected, 2);
}

typedef struct {
  const char *name;
  double point[2];
  HfPosition position;
} Rounding;

static const Rounding roundings[] = {
  { "to-the-nearest-unit", { 0.012, -0.0126 }, { 12, -13 } },
  { "up-onto-a-whole-pixel", { 6.99999, -1e-9 }, { 7168, 0 } },
  { "never-up-onto-a-half", { 2.4999999999, -0.5000000001 }, { 2559, -513 } },
  { "a-half-stays", { 2.5, -0.5 }, { 2560, -512 } },
  { "huge-is-held", { 1e308, -1e30 }, { HF_POSITION_LIMIT, -HF_POSITION_LIMIT } },
  { "nan-is-no-position", { 1, NAN }, { HF_POSITION_NONE, 0 } },
  { "infinity-is-no-position", { -INFINITY, 1 }, { HF_POSITION_NONE, 0 } },
};

static void
test_rounding (gconstpointer data)
{
  const Rounding *row = data;
  g_autoptr (GBytes) bytes = npy_from_points (row->point, 1, 1);
  assert_positions (&(HfMapSource) { .data = bytes }, &row->position, 1);
}

typedef struct {
  const char *name;
  File x, y;
  const char *cause; /* starts with the name of the file at fault */
} Refusal;

static const Refusal refusals[] = {
  { "empty", RAW (""), { 0 }, "x is empty" },
  { "picture", RAW ("\x89PNG\r\n\x1a\n\0\0"), { 0 }, "x is not a .npy or PGM map" },
  { "npz", RAW ("PK\3\4"), { 0 }, "x is a zip archive" },
  { "npy-magic-alone", RAW ("\x93NUMPY"), { 0 }, "x is cut short inside its header" },
  { "npy-header-cut", RAW ("\x93NUMPY\1\0\x76\0{'descr'"), { 0 }, "x is cut short inside" },
  { "npy-header-huge", RAW ("\x93NUMPY\2\0\xff\xff\xff\xff"), { 0 }, "x has a header of 42949" },
  { "npy-version", RAW ("\x93NUMPY\4\0\0\0\0\0"), { 0 }, "x is a .npy file of version 4" },
  { "npy-numbers-cut",
    NPY (HEADER ("<f8", "(16384, 16384, 2)"), "abc"),
    { 0 },
    "x is cut short: its 16384x16384 map needs 4294967296 bytes after the header, and has 3" },
  { "npy-too-wide", NPY (HEADER ("<f4", "(1, 16385, 2)"), ""), { 0 }, "x is a map of 16385x1" },
  { "npy-side-overflows",
    NPY (HEADER ("<f4", "(4294967297, 1, 2)"), "12345678"),
    { 0 },
    "x is a map of 1x4294967297" },
  { "npy-no-rows", NPY (HEADER ("<f4", "(0, 4, 2)"), ""), { 0 }, "x is a map of 4x0" },
  { "npy-planes-first", NPY (HEADER ("<f4", "(2, 4, 6)"), ""), { 0 }, "x has shape (2, 4, 6)" },
  { "npy-vector", NPY (HEADER ("<f4", "(8,)"), ""), { 0 }, "x has shape (8,)" },
  { "npy-batch", NPY (HEADER ("<f4", "(1, 2, 2, 2)"), ""), { 0 }, "x has shape (1, 2, 2, 2)" },
  { "npy-pickle", NPY (HEADER ("|O", "()"), ""), { 0 }, "x holds numbers of type '|O'" },
  { "npy-float16", NPY (HEADER ("<f2", "(1, 1, 2)"), ""), { 0 }, "x holds numbers of type '<f2'" },
  { "npy-records",
    NPY ("{'descr': [('x', '<f4')], 'fortran_order': False, 'shape': (1, 1)}", ""),
    { 0 },
    "x has a damaged header, or is not a plain array" },
  { "npy-half-alone",
    NPY (HEADER ("|u1", "(1, 2)"), "ab"),
    { 0 },
    "x has shape (1, 2); a single map needs shape (H, W, 2), or give the y map as location-y" },
  { "npy-whole-in-a-pair", X_PGM, NPY (HEADER ("|u1", "(1, 2, 2)"), "abcd"),
    "y has shape (1, 2, 2), which holds x and y" },
  { "pgm-alone", X_PGM, { 0 }, "x is a PGM, which holds only x" },
  { "pair-of-two-sizes", X_PGM, RAW ("P2 1 2 9 0 0"), "y is 1x2; a pair must be of one size" },
  { "calibration-in-a-pair", RAW (CAMERA_YAML DISTORTION_YAML), Y_PGM, "x is not a .npy or PGM" },
  { "pgm-header-cut", X_PGM, RAW ("P5 2 1 # "), "y is cut short" },
  { "pgm-header-damaged", RAW ("P5 2 -1 255 "), Y_PGM, "x has a damaged header" },
  { "pgm-side-overflows", RAW ("P5 18446744073709551617 1 255 a"), Y_PGM, "x has a damaged" },
  { "pgm-maximum", RAW ("P2 1 1 65536 0"), Y_PGM, "x has a maximum of 65536" },
  { "pgm-binary-cut", RAW ("P5 2 1 65535\nabc"), Y_PGM, "x is cut short" },
  { "pgm-plain-claims-much", RAW ("P2 16384 16384 9 1"), Y_PGM, "x is cut short: it is too small" },
  { "pgm-plain-cut", RAW ("P2 2 1 999 100 \n"), Y_PGM, "x is cut short: it has 1 of its 2x1" },
  { "pgm-plain-too-long", RAW ("P2 2 1 9 1 2 3"), Y_PGM, "x has more than the 2x1 numbers" },
  { "pgm-plain-fraction", RAW ("P2 2 1 9 1 2.5"), Y_PGM,
    "x has no whole number from 0 to 9 for pixel (1, 0)" },
  { "pgm-plain-past-maximum", RAW ("P2 2 1 9 10 2"), Y_PGM, "x has no whole number from 0 to 9" },
};

static void
test_refusal (gconstpointer data)
{
  const Refusal *row = data;
  g_autofree char *x = save ("map %s x", &row->x), *y = save ("map %s y", &row->y);
  assert_refused (&(HfMapSource) { .location = x, .location_y = y }, "map %s ", row->cause);
}

static void
test_no_file (void)
{
  g_autofree char *missing = g_build_filename (g_get_user_cache_dir (), "missing.npy", NULL);
  assert_refused (&(HfMapSource) { 0 }, "location", "no map");
  assert_refused (&(HfMapSource) { .location = missing }, missing, "No such file");
  assert_refused (&(HfMapSource) { .location = "." }, ".", "is not a regular file");
}

static void
test_rewritten_file (void)
{
  g_autoptr (GBytes) contents = bytes_from_text ("first");
  g_autofree char *path = save_file ("map", contents);
  g_autoptr (HfFile) file = hf_file_open (path, NULL);
  g_autoptr (GError) error = NULL;

  /* A rewrite that keeps the size shows only in the file's time. */
  g_assert_cmpint (g_utime (path, &(struct utimbuf) { 1, 1 }), ==, 0);
  g_assert_null (hf_file_read (file, 5, &error));
  g_assert_nonnull (strstr (error->message, "changed while it was read"));
}

/* The file is sparse, and far larger than any memory. */
static void
test_huge_file (void)
{
  static const char *const cases[][2] = {
    { "a video", "too large for a calibration" },
    { "P5 20000 20000 255\n", "each side must be 1 to 16384" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GBytes) start = bytes_from_text (cases[i][0]);
    g_autofree char *path = save_file ("huge", start);
    g_assert_cmpint (truncate (path, (off_t) 1 << 40), ==, 0);
    assert_refused (&(HfMapSource) { .location = path }, path, cases[i][1]);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ADD_CASES ("/reads", readings, test_reading);
  ADD_CASES ("/rounds", roundings, test_rounding);
  ADD_CASES ("/refuses", refusals, test_refusal);
  g_test_add_func ("/refuses/what-is-no-file", test_no_file);
  g_test_add_func ("/refuses/a-file-that-changes-while-it-is-read", test_rewritten_file);
  g_test_add_func ("/refuses/a-huge-file-by-its-start", test_huge_file);
  return g_test_run ();
}
