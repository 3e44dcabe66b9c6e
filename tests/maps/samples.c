#include "tests/maps/samples.h"

const char sample_opencv_yaml[] =
    "%YAML:1.0\n"
    "---\n"
    "calibration_time: \"Mon 3 Feb, the lab\\'s bench\"\n" SIZE_YAML "# flags: +fix_aspect_ratio\n"
    "camera_matrix: !!opencv-matrix\n"
    "   rows: 3\n"
    "   cols: 3\n"
    "   dt: d\n"
    "   data: [ " CAMERA_LIST " ]\n"
    "distortion_coefficients: !!opencv-matrix\n"
    "   rows: 5\n"
    "   cols: 1\n"
    "   dt: d\n"
    "   data: [\n"
    "       " DISTORTION_LIST " ]\n"
    "corners:\n"
    "   - { x:167, y:49, bits:[ 1, 0 ] }\n";

const char sample_opencv_xml[] =
    "<?xml version=\"1.0\"?>\n"
    "<opencv_storage>\n"
    "<!-- flags: +fix_aspect_ratio -->\n"
    "<cameraResolution>\n  640 480</cameraResolution>\n"
    "<cameraMatrix type_id=\"opencv-matrix\">\n"
    "  <rows>3</rows><cols>3</cols><dt>d</dt>\n"
    "  <data>\n"
    "    535.91573396 0. 342.28315473 0.\n"
    "    535.91573396 235.57082910 0. 0. 1.</data></cameraMatrix>\n"
    "<dist_coeffs type_id=\"opencv-matrix\">\n"
    "  <rows>1</rows><cols>5</cols><dt>d</dt>\n"
    "  <data>-0.26637260910 -0.03858889892 0.00178319470 -2.81221e-04 0.23839153081</data>\n"
    "</dist_coeffs>\n"
    "</opencv_storage>\n";

const char sample_opencv_json[] =
    "{\n"
    "    // flags: +fix_aspect_ratio\n"
    "    \"source\": \"file://C:\\\\boards\\\\\\ud83d\\udcf7\",\n"
    "    \"image_width\": 640,\n"
    "    \"image_height\": 480,\n"
    "    \"camera_matrix\": {\n"
    "        \"type_id\": \"opencv-matrix\", \"rows\": 3, \"cols\": 3, \"dt\": \"d\",\n"
    "        \"data\": [ " CAMERA_LIST " ]\n"
    "    },\n"
    "    \"distCoeffs\": {\n"
    "        \"type_id\": \"opencv-matrix\", \"rows\": 5, \"cols\": 1, \"dt\": \"d\",\n"
    "        \"data\": [ " DISTORTION_LIST " ]\n"
    "    }\n"
    "}\n";

const char sample_ros[] = SIZE_YAML
    "camera_name: narrow_stereo\n"
    "camera_matrix:\n  rows: 3\n  cols: 3\n  data: [" CAMERA_LIST "]\n"
    "distortion_model: plumb_bob\n"
    "distortion_coefficients:\n  rows: 1\n  cols: 5\n  data: [" DISTORTION_LIST "]\n"
    "rectification_matrix:\n  rows: 3\n  cols: 3\n  data: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n"
    "projection_matrix:\n  rows: 3\n  cols: 4\n"
    "  data: [535.91573396, 0, 342.28315473, -40, 0, 535.91573396, 235.57082910, 0, 0, 0, 1, 0]\n";

GBytes *
bytes_from_text (const char *text)
{
  return g_bytes_new (text, strlen (text));
}

GBytes *
npy_new (const char *header, const void *numbers, gsize size)
{
  GByteArray *file = g_byte_array_new ();
  gsize length = strlen (header);
  guint8 start[] = { 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, length & 0xff, length >> 8 };

  g_byte_array_append (file, start, sizeof start);
  g_byte_array_append (file, (const guint8 *) header, length);
  g_byte_array_append (file, numbers, size);
  return g_byte_array_free_to_bytes (file);
}

GBytes *
npy_from_points (const double *points, int width, int height)
{
  g_autofree char *header = g_strdup_printf (
      "{'descr': '=f8', 'fortran_order': False, 'shape': (%d, %d, 2), }\n", height, width);
  return npy_new (header, points, sizeof *points * 2 * width * height);
}

char *
save_file (const char *name, GBytes *contents)
{
  /* G_TEST_OPTION_ISOLATE_DIRS gives each test its own. */
  const char *folder = g_get_user_cache_dir ();
  char *path = g_build_filename (folder, name, NULL);
  gsize size;
  const char *data = g_bytes_get_data (contents, &size);

  g_assert_cmpint (g_mkdir_with_parents (folder, 0700), ==, 0);
  g_assert_true (g_file_set_contents (path, data, (gssize) size, NULL));
  return path;
}

void
assert_refused (const HfMapSource *source, const char *name, const char *cause)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HfMap) map = hf_map_load (source, &error);

  g_assert_null (map);
  g_assert_nonnull (error);
  if (!strstr (error->message, name) || !strstr (error->message, cause))
    g_test_fail_printf ("\"%s\" lacks \"%s\" or \"%s\"", error->message, name, cause);
}
