/* Calibration files. The expected positions are OpenCV's; peers.py compares whole maps with it. */
#include "common/maps/document.h"
#include "common/matrix.h"
#include "tests/maps/positions.h"
#include "tests/maps/samples.h"

#define PLAIN_YAML CAMERA_YAML DISTORTION_YAML SIZE_YAML
#define FISHEYE_YAML                                                             \
  "K: [302.45305983, 0, 496.64001463, 0, 320.74618594, 331.19980984, 0, 0, 1]\n" \
  "D: [-0.0437356016, 0.0216925230, -0.0263888390, 0.0084123127]\n"              \
  "resolution: [960, 640]\n"
#define IDEAL_YAML "K: [100, 0, 50, 0, 100, 30, 0, 0, 1]\nD: [0, 0, 0, 0, 0]\n"
#define SCALARS_YAML "fx: 500\nfy: 500\ncx: 320\ncy: 240\n"
#define ROS_YAML IDEAL_YAML "distortion_model: plumb_bob\n"

typedef struct {
  int width, height;
  HfPoint first, last; /* what the frame's first and last pixels sample */
} Corners;

#define PINHOLE_CORNERS { 640, 480, { 42.179, 29.666 }, { 605.306, 451.910 } }
#define FISHEYE_CORNERS { 960, 640, { 230.161, 153.490 }, { 756.797, 504.390 } }
#define IDEAL_CORNERS { 101, 61, { 0, 0 }, { 100, 60 } }

static GBytes *
load_positions (GBytes *file, HfLensModel model, double zoom, int width, int height)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (HfMap) map =
      hf_map_load (&(HfMapSource) { .data = file, .lens_model = model }, &error);
  g_assert_no_error (error);
  g_assert_false (hf_map_get_size (map, &width, &height));

  GBytes *positions = find_positions (map, width, height, (HfLook) { .zoom = zoom }, &error);
  g_assert_no_error (error);
  return positions;
}

static void
assert_near (HfPosition position, HfPoint expected)
{
  g_assert_cmpfloat_with_epsilon ((double) position.x / HF_POSITION_ONE, expected.x, 0.002);
  g_assert_cmpfloat_with_epsilon ((double) position.y / HF_POSITION_ONE, expected.y, 0.002);
}

static void
assert_corners (GBytes *file, HfLensModel model, double zoom, Corners corners)
{
  g_autoptr (GBytes) bytes = load_positions (file, model, zoom, corners.width, corners.height);
  const HfPosition *positions = g_bytes_get_data (bytes, NULL);
  assert_near (positions[0], corners.first);
  assert_near (positions[corners.width * corners.height - 1], corners.last);
}

typedef struct {
  const char *name, *text;
} Spelling;

static const Spelling spellings[] = {
  { "opencv-yaml", sample_opencv_yaml },
  { "opencv-xml", sample_opencv_xml },
  { "opencv-json", sample_opencv_json },
  { "ros", sample_ros },
  { "no-size", CAMERA_YAML DISTORTION_YAML },
  { "opencv-2-has-no-document-start", "%YAML:1.0\n" PLAIN_YAML },
  { "opencv-appended", "%YAML:1.0\n---\n" CAMERA_YAML "...\n---\n" DISTORTION_YAML SIZE_YAML },
  { "no-blank-after-keys", "K:[" CAMERA_LIST "]\nD:[" DISTORTION_LIST "]\nfps:30\n" },
  { "tab-indents", "camera:\n\t" CAMERA_YAML "\t" DISTORTION_YAML },
  { "pasted-from-a-web-page", "K:\xc2\xa0[" CAMERA_LIST "]\nD:\n\xc2\xa0 [" DISTORTION_LIST "]" },
  { "other-case", "CAMERA_MATRIX: [" CAMERA_LIST "]\nDistCoeffs: [" DISTORTION_LIST "]\n" },
  { "other-code-page", "# M\xe4rz\nplace: B\xfcro\n" PLAIN_YAML },
  { "other-keys-with-short-names", "k: 3\nd: x\nwidth: 9\nheight: 6\nboard: {K: [1], D: [2]}\n"
                                   "camera_matrix: [" CAMERA_LIST "]\n"
                                   "dist_coeffs: [" DISTORTION_LIST "]\n" SIZE_YAML },
  { "other-yaml-constructs", "a: &x [1]\nb: *x\n? [c, d]\n: e\nnote: |\n  K: 1\n" PLAIN_YAML },
  { "pose-is-no-rectification", PLAIN_YAML "R: [0, 1, 0, -1, 0, 0, 0, 0, 1]\n"
                                           "P: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]\n" },
  { "keys-that-change-nothing",
    PLAIN_YAML "xi: 0\nskew: 0.0\ninput_vertical_stretch: 1\ndigital_lens: null\n"
               "camera_model: HERO9\nfisheye: false\np1: 0.0018\nbinning_x: 1\nbinning_y: 0\n"
               "roi: {x_offset: 0, y_offset: 0, width: 640, height: 480}\n" },
  { "projection-with-a-pose",
    PLAIN_YAML "projection_matrix: [1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3]" },
  { "under-a-key", "k: 1\nrig:\n  front:\n    " CAMERA_YAML "    " DISTORTION_YAML },
  { "python-lists-as-json",
    "{\"mtx\":[[535.91573396,0,342.28315473],[0,535.91573396,235.57082910],[0,0,1]],\n"
    "\t\"dist\":[[" DISTORTION_LIST "]], /* \" */ \"image_size\":{\"width\":640,\"height\":480}}" },
  { "ros-topic-without-r-and-p",
    "height: 480\nwidth: 640\ndistortion_model: \"plumb_bob\"\nd: [" DISTORTION_LIST "]\n"
    "k: [" CAMERA_LIST "]\nr: [0,0,0,0,0,0,0,0,0]\np: [0,0,0,0,0,0,0,0,0,0,0,0]\n"
    "roi: {height: 0, width: 0}\n---\nheight: 480\nk: [" CAMERA_LIST "]\n---\n" },
};

static void
test_spelling (gconstpointer data)
{
  const Spelling *row = data;
  g_auto (GStrv) lines = g_strsplit (row->text, "\n", -1);
  g_autofree char *crlf = g_strjoinv ("\r\n", lines);
  g_autofree char *windows = g_strconcat (HF_BYTE_ORDER_MARK, crlf, NULL);
  g_autofree char *valid = g_utf8_make_valid (windows, -1);
  gsize size;
  char *wide = g_convert (valid, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);

  GBytes *files[] = { bytes_from_text (row->text), bytes_from_text (windows),
                      g_bytes_new_take (wide, size) };
  for (gsize i = 0; i < G_N_ELEMENTS (files); i++) {
    assert_corners (files[i], HF_LENS_AUTO, 1, (Corners) PINHOLE_CORNERS);
    g_bytes_unref (files[i]);
  }
}

typedef struct {
  const char *name, *text;
  HfLensModel model;
  double zoom;
  Corners corners;
} Geometry;

static const Geometry geometries[] = {
  { "fisheye-by-property", FISHEYE_YAML, HF_LENS_FISHEYE, 1, FISHEYE_CORNERS },
  { "fisheye-by-ros-name", FISHEYE_YAML "distortion_model: Equidistant", HF_LENS_AUTO, 1,
    FISHEYE_CORNERS },
  { "fisheye-by-opencv-flag", FISHEYE_YAML "fisheye_model: 1", HF_LENS_AUTO, 1, FISHEYE_CORNERS },
  { "property-overrides-the-name", FISHEYE_YAML "distortion_model: plumb_bob", HF_LENS_FISHEYE, 1,
    FISHEYE_CORNERS },
  { "pinhole-of-four-coefficients",
    "K: [100,0,50, 0,100,30, 0,0,1]\nD: [0.1, 0, 0, 0]",
    HF_LENS_PINHOLE,
    1,
    { 101, 61, { -1.7, -1.02 }, { 101.7, 61.02 } } },
  { "rational-divides", "K: [100,0,50, 0,100,30, 0,0,1]\nD: [0.1, 0, 0, 0, 0, 0.1, 0, 0]",
    HF_LENS_AUTO, 1, IDEAL_CORNERS },
  { "zoom-below-one-shows-more",
    IDEAL_YAML,
    HF_LENS_AUTO,
    0.5,
    { 101, 61, { -50, -30 }, { 150, 90 } } },
  { "ros-p-is-the-output-camera",
    ROS_YAML "P: [200,0,0,0, 0,200,0,0, 0,0,1,0]",
    HF_LENS_AUTO,
    1,
    { 101, 61, { 50, 30 }, { 100, 60 } } },
  { "ros-r-turns-the-view",
    ROS_YAML "R: [0,-1,0, 1,0,0, 0,0,1]\nP: [100,0,50,0,0,100,30,0,0,0,1,0]",
    HF_LENS_AUTO,
    1,
    { 101, 61, { 20, 80 }, { 80, -20 } } },
  { "commas-with-no-blanks", "K: [100,0,50,0,100,30,0,0,1]\nD: [0.0,0,1e-9,0,0]", HF_LENS_AUTO, 1,
    IDEAL_CORNERS },
  { "fisheye-by-another-key", FISHEYE_YAML "camera_model: OPENCV_FISHEYE", HF_LENS_AUTO, 1,
    FISHEYE_CORNERS },
  { "new-camera-matrix-is-the-output-camera",
    IDEAL_YAML "newcameramtx: [200,0,0, 0,200,0, 0,0,1]\nroi: [2, 2, 90, 50]",
    HF_LENS_AUTO,
    1,
    { 101, 61, { 50, 30 }, { 100, 60 } } },
  { "projection-alone-is-the-output-camera",
    IDEAL_YAML "projection_matrix: [200,0,0,0, 0,200,0,0, 0,0,1,0]",
    HF_LENS_AUTO,
    1,
    { 101, 61, { 50, 30 }, { 100, 60 } } },
  { "size-rounded-by-scaling",
    IDEAL_YAML "resolution: [1920, 1080]",
    HF_LENS_AUTO,
    1,
    { 854, 480, { 0, 0 }, { 853, 479 } } },
};

static void
test_geometry (gconstpointer data)
{
  const Geometry *row = data;
  g_autoptr (GBytes) file = bytes_from_text (row->text);
  assert_corners (file, row->model, row->zoom, row->corners);
}

/* f / 2 and (c + 1/2) / 2 - 1/2. */
static void
test_rescaling (void)
{
  g_autoptr (GBytes) large = bytes_from_text (sample_opencv_yaml);
  g_autoptr (GBytes) small =
      bytes_from_text ("K: [267.95786698, 0, 170.891577365, 0, 267.95786698, 117.53541455, 0, 0, "
                       "1]\n" DISTORTION_YAML);
  g_autoptr (GBytes) rescaled = load_positions (large, HF_LENS_AUTO, 1, 320, 240);
  g_autoptr (GBytes) direct = load_positions (small, HF_LENS_AUTO, 1, 320, 240);
  const HfPosition *a = g_bytes_get_data (rescaled, NULL), *b = g_bytes_get_data (direct, NULL);

  for (int i = 0; i < 320 * 240; i++)
    g_assert_cmpint (ABS (a[i].x - b[i].x) + ABS (a[i].y - b[i].y), <=, 1);
}

#define LENS_YAML CAMERA_YAML DISTORTION_YAML

static const Spelling sizes[] = {
  { "gyroflow", "calib_dimension: {w: 640, h: 480}\noutput_dimension: {w: 640, h: 360}\n"
                "fisheye_params:\n " CAMERA_YAML " " DISTORTION_YAML },
  { "between-the-root-and-the-camera",
    "fps: 30\nrig:\n resolution: [640, 480]\n lens:\n  " CAMERA_YAML "  " DISTORTION_YAML },
  { "ros-binning", LENS_YAML "width: 640\nheight: 480\nbinning_x: 20\nbinning_y: 20" },
  { "w-and-h", LENS_YAML "w: 640.0\nh: 480.0" },
  { "dim", LENS_YAML "DIM: [640, 480]" },
  { "numpy-shape", LENS_YAML "img_shape: [480, 640, 3]" },
  { "under-image", LENS_YAML "image: {width: 640, height: 480}" },
  { "beside-the-chessboard",
    LENS_YAML "size: [9, 6]\nw: 9\nh: 6\nframeWidth: 640\nframeHeight: 480" },
};

static void
test_size (gconstpointer data)
{
  g_autoptr (GBytes) usual = bytes_from_text (PLAIN_YAML);
  g_autoptr (GBytes) other = bytes_from_text (((const Spelling *) data)->text);
  g_autoptr (GBytes) expected = load_positions (usual, HF_LENS_AUTO, 1, 32, 24);
  g_autoptr (GBytes) found = load_positions (other, HF_LENS_AUTO, 1, 32, 24);
  g_assert_true (g_bytes_equal (found, expected));
}

static void
test_centre (void)
{
  static const struct {
    int width, height;
    bool fits;
  } frames[] = { { 640, 480, true },   { 640, 300, true },  { 320, 240, false },
                 { 1280, 720, false }, { 480, 320, false }, { 320, 480, false } };
  g_autoptr (GBytes) file = bytes_from_text (LENS_YAML);
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = file }, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (frames); i++) {
    g_autoptr (GError) error = NULL;
    g_autoptr (GBytes) positions =
        find_positions (map, frames[i].width, frames[i].height, (HfLook) { .zoom = 1 }, &error);
    g_assert_cmpint (positions != NULL, ==, frames[i].fits);
    g_assert_true (positions || strstr (error->message, "add the size"));
  }
}

static void
test_other_aspect (void)
{
  const char *texts[] = { sample_opencv_yaml, sample_opencv_xml, sample_opencv_json, sample_ros };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++) {
    g_autoptr (GBytes) file = bytes_from_text (texts[i]);
    g_autofree char *path = save_file ("camera", file);
    g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .location = path }, NULL);
    g_autoptr (GError) error = NULL;

    g_assert_null (find_positions (map, 1280, 720, (HfLook) { .zoom = 1 }, &error));
    g_assert_true (g_pattern_match_simple ("*camera *640x480*1280x720*", error->message));
  }
}

static void
test_lacked_model (void)
{
  g_autoptr (GBytes) file = bytes_from_text (FISHEYE_YAML "camera_model: eucm");
  assert_refused (&(HfMapSource) { .data = file, .lens_model = HF_LENS_PINHOLE }, "data", "eucm");
}

static void
test_behind_the_camera (void)
{
  g_autoptr (GBytes) file =
      bytes_from_text (ROS_YAML "R: [-1,0,0, 0,1,0, 0,0,-1]\nP: [100,0,50,0,0,100,30,0,0,0,1,0]");
  g_autoptr (GBytes) bytes = load_positions (file, HF_LENS_AUTO, 1, 101, 61);
  g_assert_cmpint (((const HfPosition *) g_bytes_get_data (bytes, NULL))->x, ==, HF_POSITION_NONE);
}

typedef struct {
  const char *name, *text, *cause;
  int repeats;
} Refusal;

static const Refusal refusals[] = {
  { "four-coefficients-are-ambiguous", FISHEYE_YAML, "set lens-model to pinhole or fisheye", 1 },
  { "five-for-a-fisheye", PLAIN_YAML "distortion_model: fisheye", "a fisheye has 4", 1 },
  { "six-coefficients", CAMERA_YAML "D: [1, 2, 3, 4, 5, 6]", "has 6 numbers in D", 1 },
  { "many-coefficients", CAMERA_YAML "D: [" CAMERA_LIST ", " CAMERA_LIST "]", "has 18 numbers", 1 },
  { "unknown-model", PLAIN_YAML "distortion_model: mine", "distortion_model \"mine\"", 1 },
  { "no-camera", "fps: 30", "no camera_matrix", 1 },
  { "prose", "Dear reader,\nthis is a letter.", "no camera_matrix", 1 },
  { "no-distortion", CAMERA_YAML, "no distortion_coefficients", 1 },
  { "short-matrix", "K: [1, 2, 3]", "has 3 numbers in K, which needs 9", 1 },
  { "rows-disagree", CAMERA_YAML "D: {rows: 1, cols: 8, data: [1,2,3,4,5]}", "say 1x8", 1 },
  { "not-a-number", CAMERA_YAML "D: [0, .Nan, 0, 0, 0]", "\".Nan\" in D", 1 },
  { "infinite", CAMERA_YAML "D: [0, 1e999, 0, 0, 0]", "\"1e999\" in D", 1 },
  { "transposed", "K: [9, 0, 0, 0, 9, 0, 4, 3, 1]", "transposed", 1 },
  { "zero-focal-length", "K: [0, 0, 4, 0, 0, 3, 0, 0, 1]", "not calibrated", 1 },
  { "contradiction", PLAIN_YAML "D: [0, 0, 0, 0, 0]", "gives D twice", 1 },
  { "two-models", FISHEYE_YAML "distortion_model: plumb_bob\ndistortion_model: equidistant",
    "gives distortion_model twice", 1 },
  { "coefficient-left-out", CAMERA_YAML "distortion_model: plumb_bob\nD:\n- 1\n-\n- 3\n- 4\n- 5",
    "\"null\" in D", 1 },
  { "size-of-the-chessboard", CAMERA_YAML DISTORTION_YAML "width: 8\nheight: 6",
    "8x6, far too small", 1 },
  { "stereo", "left:\n " CAMERA_YAML "right:\n " CAMERA_YAML, "0 is left, 1 is right", 1 },
  { "half-a-size", IDEAL_YAML "image_width: 640", "not the picture's height", 1 },
  { "size-past-the-limit", IDEAL_YAML "resolution: [1e10, 480]", "1e+10x480", 1 },
  { "size-of-zero", IDEAL_YAML "resolution: [0, 0]", "0x0", 1 },
  { "singular-r", ROS_YAML "R: [1,1,1,1,1,1,1,1,1]\nP: [1,0,0,0,0,1,0,0,0,0,1,0]", "singular R",
    1 },
  { "ros-cut-before-p", ROS_YAML "rectification_matrix: [1,0,0,0,1,0,0,0,1]", "cut short", 1 },
  { "decimal-commas-one-a-line", CAMERA_YAML "D:\n- -0,28\n- 0,07\n- 0\n- 0\n- 0,01",
    "\"-0,28\" in D, which may be one number with a decimal comma", 1 },
  { "decimal-commas-in-a-list", CAMERA_YAML "D: [-0,28, 0,07, 0, 0, 0,01]", "\"-0,28\" in D", 1 },
  { "decimal-commas-with-no-blanks", CAMERA_YAML "D: [-0,28,0,0,0]", "\"-0,28\" in D", 1 },
  { "decimal-commas-and-exponents", CAMERA_YAML "D: [-2,8e-01, 0, 0, 0]", "\"-2,8e-01\" in D", 1 },
  { "decimal-comma-among-points", CAMERA_YAML "D: [-0.28, 0,07, 0, 0]", "\"0,07\" in D", 1 },
  { "decimal-commas-in-xml", "<a><K>" CAMERA_LIST "</K><D>-0,28\n0,07\n0\n0\n0,01</D></a>",
    "\"-0,28\" in D", 1 },
  { "decimal-commas-in-the-camera", "K: [535,9, 0, 342,3, 0, 535,9, 235,6, 0, 0, 1]",
    "\"535,9\" in K", 1 },
  { "xi-of-a-fisheye", FISHEYE_YAML "xi: 1.2\ndistortion_model: equi", "is omnidirectional", 1 },
  { "xi-below-0", PLAIN_YAML "xi: -1", "needs an xi above 0", 1 },
  { "unknown-model-of-scalars", SCALARS_YAML "k1: 0\nmodel: splined", "model \"splined\"", 1 },
  { "realsense-inverse", SCALARS_YAML "model: distortion.inverse_brown_conrady", "inverse_brown",
    1 },
  { "no-centre", "fx: 500\nfy: 500\nk1: 0", "has no cx", 1 },
  { "four-terms-are-ambiguous", SCALARS_YAML "k1: 1\nk2: 1\nk3: 1\nk4: 1", "set lens-model", 1 },
  { "nerfstudio-k4", SCALARS_YAML "k1: 1\np1: 0\nk4: 1", "coefficient k4", 1 },
  { "p1-of-a-fisheye", SCALARS_YAML "k1: 1\np1: 1\nmodel: fisheye", "coefficient p1", 1 },
  { "double-sphere-unnamed", SCALARS_YAML "k1: 0\nxi: 0.2\nalpha: 0.6", "coefficient alpha", 1 },
  { "five-intrinsics", "intrinsics: [1.2, 500, 500, 320, 240]", "5 numbers in intrinsics", 1 },
  { "r1-without-p1", "M1: [" CAMERA_LIST "]\nD1: [0,0,0,0,0]\nR1: [0,1,0,-1,0,0,0,0,1]",
    "has R1 but no P", 1 },
  { "colmap", "# Camera list\n1 OPENCV 640 480 535.9 536.2 342.8 236.1 0 0 0 0", "intrinsics=", 1 },
  { "kitti", "S_00: 640 480\nK_00: 9 0 3 0 9 2 0 0 1\nD_00: 0 0 0 0 0", "intrinsics=", 1 },
  { "ost-txt", "# oST\n[image]\n\nwidth\n640\n\n[narrow_stereo]\n", "intrinsics=", 1 },
  { "skew", PLAIN_YAML "skew: 0.4", "has skew", 1 },
  { "stretch", PLAIN_YAML "input_horizontal_stretch: 1.33", "has input_horizontal_stretch", 1 },
  { "digital-lens", PLAIN_YAML "digital_lens: gopro_superview", "has digital_lens", 1 },
  { "lacked-camera-model", PLAIN_YAML "camera_model: ds\ndistortion_model: radtan",
    "camera_model \"ds\"", 1 },
  { "mei-without-xi", PLAIN_YAML "model_type: MEI", "needs an xi", 1 },
  { "lacked-model-above-the-camera",
    "distortion_model: poly5\nlens:\n " CAMERA_YAML " " DISTORTION_YAML, "\"poly5\"", 1 },
  { "model-as-a-number", PLAIN_YAML "distortion_model: 2", "distortion_model \"2\"", 1 },
  { "five-for-a-fisheye-by-flag", PLAIN_YAML "is_fisheye: true", "a fisheye has 4", 1 },
  { "five-for-a-fisheye-by-type", PLAIN_YAML "model_type: KANNALA_BRANDT", "a fisheye has 4", 1 },
  { "ros-roi", PLAIN_YAML "roi: {x_offset: 160, y_offset: 120, height: 240, width: 320}",
    "roi of 320x240 at (160, 120)", 1 },
  { "roi-as-a-list", PLAIN_YAML "roi: [0, 0, 320, 240]", "roi of 320x240 at (0, 0)", 1 },
  { "uneven-binning", PLAIN_YAML "binning_x: 2\nbinning_y: 0", "binning of 2x1", 1 },
  { "binning-with-no-size", IDEAL_YAML "binning_x: 2\nbinning_y: 2", "binning of 2x2", 1 },
  { "stereo-rectification", PLAIN_YAML "R1: [1, 0, 0, 0, 1, 0, 0, 0, 1]", "has R1", 1 },
  { "ros-r-without-p", ROS_YAML "R: [0,-1,0, 1,0,0, 0,0,1]", "has R but no P", 1 },
  { "yaml-cut", CAMERA_YAML "D: [0.1, 0.2, 0, 0, 0.", "cut short: did not find expected", 1 },
  { "tabs-among-spaces", "K:\n\trows: 3\n  cols: 3", "both tabs and spaces", 1 },
  { "json-cut", "{\"K\": [" CAMERA_LIST "], \"D\": [0, 0, 0, 0, 0]", "cut short", 1 },
  { "xml-cut", "<opencv_storage><K>1 0 0", "is not valid XML", 1 },
  { "yaml-too-deep", "[", "nested more than 32 levels", 100000 },
  { "yaml-keys-too-deep", "? ", "nested more than 32 levels", 100000 },
  { "xml-too-deep", "<a>", "nested more than 32 levels", 100000 },
  { "too-many-keys", "a: 1\n", "more than 65536 keys", HF_DOCUMENT_MAX_KEYS + 1 },
  { "too-large", "# 4567\n\n", "limit is 4 MiB", HF_DOCUMENT_MAX_SIZE / 8 + 1 },
};

static void
test_refusal (gconstpointer data)
{
  const Refusal *row = data;
  g_autoptr (GString) text = g_string_new (NULL);
  for (int i = 0; i < row->repeats; i++)
    g_string_append (text, row->text);

  g_autoptr (GBytes) file = bytes_from_text (text->str);
  g_autofree char *path = save_file ("camera.yml", file);
  assert_refused (&(HfMapSource) { .location = path }, path, row->cause);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  ADD_CASES ("/same-map", spellings, test_spelling);
  ADD_CASES ("/geometry", geometries, test_geometry);
  g_test_add_func ("/geometry/rescaled-to-the-frame", test_rescaling);
  g_test_add_func ("/geometry/nothing-behind-the-camera", test_behind_the_camera);
  ADD_CASES ("/size", sizes, test_size);
  g_test_add_func ("/size/if-none-the-centre-must-fit-the-frames", test_centre);
  ADD_CASES ("/refuses", refusals, test_refusal);
  g_test_add_func ("/refuses/another-aspect", test_other_aspect);
  g_test_add_func ("/refuses/a-lacked-model-whatever-the-property", test_lacked_model);
  return g_test_run ();
}
