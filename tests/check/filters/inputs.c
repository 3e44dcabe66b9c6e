#include "tests/check/filters/inputs.h"

#include <math.h>

GBytes *
npy_new (const char *type, const char *shape, const void *numbers, gsize size)
{
  g_autofree char *header =
      g_strdup_printf ("{'descr': '%c%s', 'fortran_order': False, 'shape': %s, }\n",
                       G_BYTE_ORDER == G_LITTLE_ENDIAN ? '<' : '>', type, shape);
  GString *file = g_string_new_len ("\x93NUMPY\1\0\0\0", 10);
  file->str[8] = (char) strlen (header);
  g_string_append (file, header);
  g_string_append_len (file, numbers, size);
  return g_string_free_to_bytes (file);
}

static GBytes *
map_from_points (const float *points, int width, int height)
{
  g_autofree char *shape = g_strdup_printf ("(%d, %d, 2)", height, width);
  return npy_new ("f4", shape, points, 2 * sizeof (float) * width * height);
}

GBytes *
map_new (int width, int height, double scale, double shift_x, double shift_y)
{
  g_autofree float *points = g_new (float, 2 * width * height);
  for (int y = 0, i = 0; y < height; y++)
    for (int x = 0; x < width; x++) {
      points[i++] = x * scale + shift_x;
      points[i++] = y * scale + shift_y;
    }
  return map_from_points (points, width, height);
}

GBytes *
map_new_random (GRand *rand, int width, int height, int frame_width, int frame_height)
{
  static const double scatters[] = { 0.5, 3, 400 };
  static const float oddities[] = { NAN, INFINITY, -INFINITY, 1e30f, -70000 };
  double scatter = HF_TEST_PICK (rand, scatters);
  gboolean has_oddities = g_rand_boolean (rand);

  g_autofree float *points = g_new (float, 2 * width * height);
  for (int i = 0; i < 2 * width * height; i++) {
    int x = i / 2 % width, y = i / 2 / width;
    double even = i % 2 ? (double) y * frame_height / height : (double) x * frame_width / width;
    points[i] = even + g_rand_double_range (rand, -scatter, scatter);
    if (has_oddities && g_rand_int_range (rand, 0, 200) == 0)
      points[i] = HF_TEST_PICK (rand, oddities);
  }
  return map_from_points (points, width, height);
}

GstVideoRegionOfInterestMeta *
add_region (GstSample *frame, const char *type, GstVideoRectangle area)
{
  return gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), type, area.x,
                                                       area.y, area.w, area.h);
}

void
add_random_regions (GstSample *frame, GRand *rand)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  for (int left = g_rand_int_range (rand, 0, 5); left > 0; left--) {
    GstVideoRectangle area;
    area.x = g_rand_int_range (rand, -4, info.width);
    area.y = g_rand_int_range (rand, -4, info.height);
    area.w = g_rand_int_range (rand, 1, info.width + 4);
    area.h = g_rand_int_range (rand, 1, info.height + 4);
    add_region (frame, "face", area);
  }
}

/* `values` are separated by spaces. */
static void
add_choice (GString *settings, GRand *rand, const char *property, const char *values)
{
  g_auto (GStrv) words = g_strsplit (values, " ", 0);
  g_string_append_printf (settings, "%s%s=%s", settings->len ? " " : "", property,
                          words[g_rand_int_range (rand, 0, (int) g_strv_length (words))]);
}

/* Each order of magnitude is as likely as any other. */
static void
add_magnitude (GString *settings, GRand *rand, const char *property, double low, double high)
{
  g_string_append_printf (settings, " %s=%.4f", property,
                          exp (g_rand_double_range (rand, log (low), log (high))));
}

static void
add_warp_geometry (GString *settings, GRand *rand, int width, int height)
{
  double tilt = g_rand_boolean (rand) ? 0 : 1.5 / MAX (width, height);
  const double identity[] = { 1, 0, 0, 0, 1, 0, 0, 0 };
  const double spreads[] = { 0.3, 0.3, width / 4.0, 0.3, 0.3, height / 4.0, tilt, tilt };

  g_string_append (settings, " matrix=<");
  for (gsize i = 0; i < G_N_ELEMENTS (identity); i++)
    g_string_append_printf (settings, "%.6f,",
                            identity[i] + spreads[i] * g_rand_double_range (rand, -1, 1));
  g_string_append (settings, "1>");
  add_choice (settings, rand, "direction", "output-to-input input-to-output");
  add_choice (settings, rand, "rotation", "0 0 90 -7.5 133");
  add_magnitude (settings, rand, "zoom", 0.2, 4);

  int inset = g_rand_boolean (rand) ? 0 : g_rand_int_range (rand, 0, MIN (width, height)) / 2;
  g_string_append_printf (settings, " source-rect=<%d,%d,%d,%d>", inset, inset, width - 2 * inset,
                          height - 2 * inset);
}

#define BORDERS "replicate constant reflect wrap wrap-x"

char *
settings_new_random (GRand *rand, const char *filter, int width, int height)
{
  GString *settings = g_string_new (NULL);
  gboolean is_scale = g_str_equal (filter, "scale");

  add_choice (settings, rand, "alpha-mode", "independent independent weighted");
  add_choice (settings, rand, "border", is_scale ? BORDERS " renormalize" : BORDERS);
  if (is_scale) {
    add_choice (settings, rand, "method", "nearest bilinear area bicubic mitchell lanczos");
    add_choice (settings, rand, "antialias", "true false");
    add_choice (settings, rand, "cubic-a", "-0.5 -0.75 -1 0");
    add_choice (settings, rand, "coordinates", "half-pixel align-corners asymmetric");
    add_choice (settings, rand, "add-borders", "true false");
  } else if (g_str_equal (filter, "blur")) {
    add_magnitude (settings, rand, "sigma", 0.2, 60);
    add_choice (settings, rand, "radius", "0 0 0 0 1 2 7 15 64");
    add_choice (settings, rand, "regions", "all all inside outside");
    add_choice (settings, rand, "region-sigma", "0 0.1 0.4");
    add_choice (settings, rand, "style", "gaussian gaussian gaussian gaussian pixelate fill");
  } else {
    add_choice (settings, rand, "method", "nearest bilinear bicubic lanczos");
    if (g_str_equal (filter, "warp"))
      add_warp_geometry (settings, rand, width, height);
  }
  return g_string_free (settings, FALSE);
}

char *
format_new_random (GRand *rand, const char *format)
{
  static const char *const colors[] = { "bt601", "bt709", "bt2020", "1:4:0:0", "1:3:0:0" };
  static const char *const sites[] = { "jpeg", "mpeg2", "cosited" };

  if (!g_str_equal (format, "NV12") && !g_str_equal (format, "I420"))
    return g_strdup (format);
  const char *color = HF_TEST_PICK (rand, colors);
  return g_strdup_printf ("%s,colorimetry=%s,chroma-site=%s", format, color,
                          HF_TEST_PICK (rand, sites));
}
