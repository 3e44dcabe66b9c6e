/* hipcomposite's own layer, which comes from picture files. */
#include "tests/check/layers/pictures.h"
#include "tests/stand-in/stand-in.h"

#include <gdk-pixbuf/gdk-pixbuf.h>
#include <glib/gstdio.h>

static HfTestPipe *
pipe_new (HfTestTwin twin, const char *properties, const char *location, const char *mask_location)
{
  HfTestPipe *pipe = hf_test_pipe_new (twin, "@composite name=it %s", properties);
  g_object_set (hf_test_pipe_get (pipe, "it"), "location", location, "mask-location", mask_location,
                NULL);
  return pipe;
}

static void
expect_row (HfTestPipe *pipe, const guint8 row[6])
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 6, 1, 0);
  g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
  hf_test_assert_bytes (result, row, 6, 0, "the row");
}

static const struct {
  const char *properties;
  guint8 row[6];
} placements[] = {
  { "", { 100, 200 } },
  { "xpos=3", { 0, 0, 0, 100, 200 } },
  { "xpos=-1", { 200 } },
  { "ypos=1", { 0 } },
  { "width=4", { 100, 125, 175, 200 } },
  { "alpha=0.25", { 25, 50 } },
  { "xpos=9 matrix=\"<1,0,-1.5,0,1,0>\"", { 0, 50, 150, 100 } },
  { "region=\"<1,0,5,1>\"", { 0, 200 } },
};

GST_START_TEST (test_properties_place_the_picture)
{
  g_autoptr (HfTestFile) path =
      hf_test_png_new (hf_test_frame_new ("GRAY8", 2, 1, (guint8[]) { 100, 200 }, 2), 1);
  g_autoptr (HfTestPipe) pipe =
      pipe_new (HF_TEST_TWIN, placements[HF_TEST_CASE].properties, path, NULL);
  expect_row (pipe, placements[HF_TEST_CASE].row);
}
GST_END_TEST

GST_START_TEST (test_the_pictures_alpha_and_a_colour_mask_both_count)
{
  static const guint8 pixels[] = { 200, 200, 200, 255, 200, 200, 200, 51, 200, 200, 200, 255 };
  static const guint8 shades[] = { 255, 255, 255, 255, 255, 255, 0, 0, 0 };
  g_autoptr (HfTestFile) picture =
      hf_test_png_new (hf_test_frame_new ("RGBA", 3, 1, pixels, sizeof pixels), 1);
  g_autoptr (HfTestFile) mask =
      hf_test_png_new (hf_test_frame_new ("RGB", 3, 1, shades, sizeof shades), 1);
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "", picture, mask);
  expect_row (pipe, (guint8[6]) { 200, 40, 0 });
}
GST_END_TEST

GST_START_TEST (test_the_picture_lies_below_attached_layers)
{
  g_autoptr (HfTestFile) path = hf_test_png_new (hf_test_uniform_new ("GRAY8", 2, 1, 1), 1);
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "", path, NULL);
  g_autoptr (GstHfLayer) layer = hf_test_layer_new (hf_test_uniform_new ("GRAY8", 2, 1, 2), 1, 0);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 4, 1, 0);
  gst_hf_layer_attach (layer, hf_test_frame_buffer (frame));
  g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
  hf_test_assert_bytes (result, (guint8[]) { 1, 2, 2, 0 }, 4, 0, "both");
}
GST_END_TEST

GST_START_TEST (test_files_change_while_playing)
{
  g_autoptr (HfTestFile) first = hf_test_png_new (hf_test_uniform_new ("GRAY8", 1, 1, 1), 1);
  g_autoptr (HfTestFile) second = hf_test_png_new (hf_test_uniform_new ("GRAY8", 2, 1, 2), 1);
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "", first, NULL);
  GstElement *element = hf_test_pipe_get (pipe, "it");
  for (int i = 0; i < 12; i++)
    expect_row (pipe, (guint8[6]) { 1 });

  g_object_set (element, "location", second, "xpos", 1, NULL);
  expect_row (pipe, (guint8[6]) { 0, 2, 2 });
  g_object_set (element, "location", "no such picture", NULL);
  expect_row (pipe, (guint8[6]) { 0, 2, 2 });
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, "location \"no such picture\""), 1);
  g_object_set (element, "location", NULL, NULL);
  expect_row (pipe, (guint8[6]) { 0 });
}
GST_END_TEST

GST_START_TEST (test_the_call_that_names_a_file_reads_it)
{
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "", NULL, NULL);
  expect_row (pipe, (guint8[6]) { 0 });

  HfTestFile *path = hf_test_png_new (hf_test_uniform_new ("GRAY8", 2, 1, 2), 1);
  g_object_set (hf_test_pipe_get (pipe, "it"), "location", path, NULL);
  hf_test_file_free (path);
  expect_row (pipe, (guint8[6]) { 2, 2 });
}
GST_END_TEST

/* Files in base64. Each but PNG_HUGE, a header of 60000x50000, is one pixel of 220, 60, 30. */
#define PNG_16                                                                                   \
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABEAIAAADA54+dAAAAD0lEQVR4nGO4I2ijJGcMAAdJAZ3IZWUjAAAAAElFTkSu" \
  "QmCC"
#define PNG_HUGE \
  "iVBORw0KGgoAAAANSUhEUgAA6mAAAMNQCAIAAABR75n3AAAACUlEQVR4nGMAAAABAAFe/335AAAAAElFTkSuQmCC"
#define JPEG_CMYK                                                                                \
  "/9j/7gAOQWRvYmUAZAAAAAAA/9sAQwABAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEBAQEB" \
  "AQEBAQEBAQEBAQEBAQEBAQEB/8AAFAgAAQABBEMRAE0RAFkRAEsRAP/EABQAAQAAAAAAAAAAAAAAAAAAAAr/xAAUEAEA" \
  "AAAAAAAAAAAAAAAAAAAA/9oADgRDAE0AWQBLAAA/AFwDvh3n8P/Z"
#define WEBP "UklGRh4AAABXRUJQVlA4TBEAAAAvAAAAAAdQnnLXo/+BiOh/AAA="
#define BMP "Qk06AAAAAAAAADYAAAAoAAAAAQAAAAEAAAABABgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAHjzcAA=="
#define TIFF                                                                                     \
  "SUkqAAwAAADcPB4ACwAAAQMAAQAAAAEAAAABAQMAAQAAAAEAAAACAQMAAwAAAJYAAAADAQMAAQAAAAEAAAAGAQMAAQAA" \
  "AAIAAAARAQQAAQAAAAgAAAAVAQMAAQAAAAMAAAAWAQMAAQAAAAEAAAAXAQQAAQAAAAMAAAAcAQMAAQAAAAEAAABTAQMA" \
  "AwAAAJwAAAAAAAAACAAIAAgAAQABAAEA"
#define GIF "R0lGODlhAQABAIAAANw8HgAAACwAAAAAAQABAAACAkQBADs="
#define TGA "AAACAAAAAAAAAAAAAQABABgAHjzc"
#define SVG                                                                                  \
  "PHN2ZyB4bWxucz0iaHR0cDovL3d3dy53My5vcmcvMjAwMC9zdmciIHdpZHRoPSIxIiBoZWlnaHQ9IjEiPjxyZWN0" \
  "IHdpZHRoPSIxIiBoZWlnaHQ9IjEiIGZpbGw9IiNkYzNjMWUiLz48L3N2Zz4="
#define PPM "UDYgMSAxIDI1NQrcPB4="

static HfTestFile *
base64_file_new (const char *text, gsize bytes_left_off)
{
  gsize size;
  g_autofree guchar *data = g_base64_decode (text, &size);
  return hf_test_file_new (data, size - bytes_left_off);
}

static const struct {
  const char *name, *contents;
  const char *loader; /* where it is a module, which may be missing */
} formats[] = {
  { "a 16-bit PNG", PNG_16, NULL },
  { "a CMYK JPEG", JPEG_CMYK, NULL },
  { "BMP", BMP, "bmp" },
  { "GIF", GIF, "gif" },
  { "PPM", PPM, "pnm" },
  { "TGA", TGA, "tga" },
  { "TIFF", TIFF, "tiff" },
  { "SVG", SVG, "svg" },
  { "WebP", WEBP, "webp" },
};

static gboolean
has_loader (const char *loader)
{
  g_autoptr (GSList) known = gdk_pixbuf_get_formats ();
  for (const GSList *link = known; link; link = link->next) {
    g_autofree char *name = gdk_pixbuf_format_get_name (link->data);
    if (g_str_equal (name, loader))
      return TRUE;
  }
  g_print ("Skipping a test: gdk-pixbuf has no %s loader.\n", loader);
  return FALSE;
}

GST_START_TEST (test_each_format_has_its_colours)
{
  if (formats[HF_TEST_CASE].loader && !has_loader (formats[HF_TEST_CASE].loader))
    return;
  g_autoptr (HfTestFile) path = base64_file_new (formats[HF_TEST_CASE].contents, 0);
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "", path, NULL);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("RGB", 1, 1, 0);
  g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
  hf_test_assert_bytes (result, (guint8[]) { 220, 60, 30 }, 3, 0, formats[HF_TEST_CASE].name);
}
GST_END_TEST

/* Stored 16x8 with a white left half, which orientation 6 turns to the top of 8x16. */
static HfTestFile *
sideways_jpeg_new (void)
{
  static const char exif[] = "\xff\xe1\0\x22"
                             "Exif\0\0"
                             "MM\0*\0\0\0\x08"
                             "\0\1\x01\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0";
  guint8 row[16] = { 255, 255, 255, 255, 255, 255, 255, 255 };
  g_autoptr (GstSample) picture = hf_test_frame_new ("GRAY8", 16, 8, row, sizeof row);
  g_autoptr (GstSample) jpeg = hf_test_process (HF_TEST_CPU, picture, "jpegenc quality=100");
  g_autofree gpointer data = NULL;
  gsize size;
  gst_buffer_extract_dup (gst_sample_get_buffer (jpeg), 0, -1, &data, &size);

  g_autoptr (GString) file = g_string_new_len (data, (gssize) size);
  g_string_insert_len (file, 2, exif, sizeof exif - 1);
  return hf_test_file_new (file->str, file->len);
}

GST_START_TEST (test_a_photograph_is_turned_upright)
{
  g_autoptr (HfTestFile) path = sideways_jpeg_new ();
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "", path, HF_TEST_CASE ? path : NULL);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 16, 16, 100);
  g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
  fail_unless_equals_int (hf_test_frame_at (result, 0, 4, 4), 255);
  fail_unless_equals_int (hf_test_frame_at (result, 0, 12, 4), 100);
  fail_unless_equals_int (hf_test_frame_at (result, 0, 4, 12), HF_TEST_CASE ? 100 : 0);
}
GST_END_TEST

GST_START_TEST (test_a_mask_keeps_every_grey)
{
  guint8 greys[255];
  for (gsize i = 0; i < sizeof greys; i++)
    greys[i] = i + 1;
  g_autoptr (HfTestFile) white = hf_test_png_new (hf_test_uniform_new ("GRAY8", 17, 15, 255), 1);
  g_autoptr (HfTestFile) mask =
      hf_test_png_new (hf_test_frame_new ("GRAY8", 17, 15, greys, sizeof greys), 1);
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "", white, mask);
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 17, 15, 0);
  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) result = hf_test_pipe_process (pipe, frame);
    hf_test_assert_bytes (result, greys, sizeof greys, 0, "the mask");
  }
}
GST_END_TEST

static void
expect_error (HfTestPipe *pipe, const char *words)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("GRAY8", 6, 1, 0);
  fail_unless (hf_test_pipe_push (pipe, frame) < GST_FLOW_EOS);
  hf_test_pipe_take_errors (pipe, words);
  hf_test_pipe_free (pipe);
}

GST_START_TEST (test_a_bad_file_is_an_error_that_names_it)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (HfTestFile) sound = hf_test_png_new (hf_test_uniform_new ("GRAY8", 1, 1, 1), 1);
  HfTestFile *bad[] = {
    hf_test_file_new ("", 0),
    hf_test_file_new ("no picture, but a line of text", 30),
    hf_test_png_new (hf_test_frame_new_random (rand, "RGB", 64, 64), 0.5),
    hf_test_png_new (hf_test_uniform_new ("GRAY8", 16385, 1, 1), 1),
    g_strdup ("missing.png"),
  };
  for (gsize i = 0; i < G_N_ELEMENTS (bad); i++) {
    expect_error (pipe_new (HF_TEST_TWIN, "", bad[i], NULL), bad[i]);
    expect_error (pipe_new (HF_TEST_TWIN, "", sound, bad[i]), "mask-location");
    hf_test_file_free (bad[i]);
  }
}
GST_END_TEST

/* Before the first frame it is an error. Later it is a warning, and frames go on. */
static void
expect_refusal (HfTestTwin twin, const char *path, const char *words)
{
  g_autoptr (HfTestFile) sound = hf_test_png_new (hf_test_uniform_new ("GRAY8", 1, 1, 255), 1);
  expect_error (pipe_new (twin, "", path, NULL), words);
  expect_error (pipe_new (twin, "", sound, path), words);

  g_autoptr (HfTestPipe) pipe = pipe_new (twin, "", sound, NULL);
  expect_row (pipe, (guint8[6]) { 255 });
  hf_test_pipe_set (pipe, "it", "mask-location", path);
  hf_test_pipe_set (pipe, "it", "location", path);
  expect_row (pipe, (guint8[6]) { 255 });
  fail_unless_equals_int (hf_test_pipe_take_warnings (pipe, words), 2);
}

GST_START_TEST (test_only_regular_files_are_read)
{
  g_autoptr (HfTestFile) fifo = hf_test_file_new ("", 0);
  fail_unless (g_unlink (fifo) == 0 && mkfifo (fifo, 0600) == 0);
  const char *paths[] = { fifo, "/dev/zero", "/" };
  expect_refusal (HF_TEST_TWIN, paths[HF_TEST_CASE], "not a regular file");
}
GST_END_TEST

GST_START_TEST (test_an_oversized_picture_is_refused_by_its_header)
{
  g_autoptr (HfTestFile) path = base64_file_new (PNG_HUGE, 0);
  expect_refusal (HF_TEST_TWIN, path, "60000x50000");
}
GST_END_TEST

GST_START_TEST (test_a_webp_that_is_cut_short_is_refused)
{
  g_autoptr (HfTestFile) path = base64_file_new (WEBP, 4);
  expect_refusal (HF_TEST_TWIN, path, "cut short");
}
GST_END_TEST

static const char *const bad_properties[][2] = {
  { "matrix=\"<1,0,0,0,1>\"", "matrix" },
  { "matrix=\"<1,2,0,2,4,0>\"", "matrix is singular" },
  { "region=\"<0,0,0,5>\"", "region" },
};

GST_START_TEST (test_a_bad_property_is_an_error_that_names_it)
{
  g_autoptr (HfTestFile) path = hf_test_png_new (hf_test_uniform_new ("GRAY8", 1, 1, 1), 1);
  expect_error (pipe_new (HF_TEST_TWIN, bad_properties[HF_TEST_CASE][0], path, NULL),
                bad_properties[HF_TEST_CASE][1]);
}
GST_END_TEST

GST_START_TEST (test_the_picture_stays_on_the_device)
{
  enum {
    SIDE = 256,
    N_FRAMES = 20
  };
  g_autoptr (HfTestFile) path = hf_test_png_new (hf_test_uniform_new ("GRAY8", SIDE, SIDE, 7), 1);
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_HIP, "", path, NULL);
  guint64 uploaded = 0;
  for (int i = 0; i < 2 * N_FRAMES; i++) {
    if (i == N_FRAMES)
      uploaded = hf_stand_in_get ()->get_counts ().upload_bytes;
    expect_row (pipe, (guint8[]) { 7, 7, 7, 7, 7, 7 });
  }
  fail_unless (hf_stand_in_get ()->get_counts ().upload_bytes - uploaded < SIDE * SIDE);
}
GST_END_TEST

static Suite *
composite_files_suite (void)
{
  Suite *suite = suite_create ("composite-files");
  TCase *tcase = hf_test_case_new (suite, "files");
  hf_test_add_twins (tcase, test_properties_place_the_picture, G_N_ELEMENTS (placements));
  hf_test_add_twins (tcase, test_the_pictures_alpha_and_a_colour_mask_both_count, 1);
  hf_test_add_twins (tcase, test_the_picture_lies_below_attached_layers, 1);
  hf_test_add_twins (tcase, test_files_change_while_playing, 1);
  hf_test_add_twins (tcase, test_the_call_that_names_a_file_reads_it, 1);
  hf_test_add_twins (tcase, test_each_format_has_its_colours, G_N_ELEMENTS (formats));
  hf_test_add_twins (tcase, test_a_photograph_is_turned_upright, 2);
  hf_test_add_twins (tcase, test_a_mask_keeps_every_grey, 1);
  hf_test_add_twins (tcase, test_only_regular_files_are_read, 3);
  hf_test_add_twins (tcase, test_an_oversized_picture_is_refused_by_its_header, 1);
  hf_test_add_twins (tcase, test_a_webp_that_is_cut_short_is_refused, 1);
  hf_test_add_twins (tcase, test_a_bad_file_is_an_error_that_names_it, 1);
  hf_test_add_twins (tcase, test_a_bad_property_is_an_error_that_names_it,
                     G_N_ELEMENTS (bad_properties));
  if (hf_test_has_gpu () && !hf_test_has_real_gpu ())
    tcase_add_test (tcase, test_the_picture_stays_on_the_device);
  return suite;
}

GST_CHECK_MAIN (composite_files)
