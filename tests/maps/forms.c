/* The forms in which tools save a calibration, and typing one in. */
#include "tests/maps/forms.h"

#include "tests/maps/samples.h"

#include <math.h>

static void
assert_lens (const HfMapSource *source, HfLensModel model)
{
  static const double matrix[] = { 500, 0, 322, 0, 510, 238, 0, 0, 1 };
  static const double terms[HF_LENS_MAX_COEFFICIENTS] = { -0.2, 0.05, 0.002, -0.001 };
  g_autoptr (GError) error = NULL;
  g_autoptr (HfMap) map = hf_map_load (source, &error);
  g_assert_no_error (error);

  const HfLens *lens = hf_map_get_lens (map);
  g_assert_cmpint (lens->model, ==, model);
  g_assert_cmpmem (lens->camera.m, sizeof matrix, matrix, sizeof matrix);
  g_assert_cmpmem (lens->coefficients, sizeof terms, terms, sizeof terms);
  g_assert_cmpfloat (lens->xi, ==, model == HF_LENS_OMNIDIRECTIONAL ? 1.2 : 0);
  g_assert_cmpfloat (lens->unrectify.m[0], ==, 1);
  g_assert_true (lens->width == 640 && lens->height == 480);
}

static void
test_form (gconstpointer data)
{
  const Form *form = data;
  g_autoptr (GBytes) file = bytes_from_text (form->text);
  g_autoptr (GBytes) shouted =
      g_bytes_new_take (g_ascii_strup (form->text, -1), strlen (form->text));

  assert_lens (&(HfMapSource) { .data = file, .camera = form->camera }, form->model);
  assert_lens (&(HfMapSource) { .data = shouted, .camera = form->camera }, form->model);
}

static void
test_choice (void)
{
  g_autoptr (GBytes) rig = bytes_from_text (FORM_RIG),
                     pair = bytes_from_text (FORM_STEREO ("1", "2"));

  assert_refused (&(HfMapSource) { .data = pair }, "several cameras", "0 is M1, 1 is M2");
  assert_refused (&(HfMapSource) { .data = rig, .camera = "2" }, "\"2\"", "1 is cameras.Front");
  assert_refused (&(HfMapSource) { .data = rig, .camera = "cameras" }, "no one camera", "rear");
}

static void
test_rectified_pair (void)
{
  g_autoptr (GBytes) file = bytes_from_text (FORM_STEREO (
      "1", "2") "R2: [0, -1, 0, 1, 0, 0, 0, 0, 1]\nP2: [200, 0, 0, -9, 0, 200, 0, 0, 0, 0, 1, 0]");
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = file, .camera = "M2" }, NULL);

  g_assert_cmpfloat (hf_map_get_lens (map)->unrectify.m[1], ==, 1);
  g_assert_cmpfloat_with_epsilon (hf_map_get_lens (map)->output_to_ray.m[0], 1 / 200.0, 1e-12);
}

static GArray *
doubles_new (const double *values, guint count)
{
  return g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (double)), values, count);
}

static void
test_typed (void)
{
  g_autoptr (GArray) intrinsics = doubles_new ((double[]) { 500, 510, 322, 238 }, 4),
                     distortion = doubles_new ((double[]) { -0.2, 0.05, 0.002, -0.001 }, 4),
                     size = doubles_new ((double[]) { 640, 480 }, 2);
  g_autoptr (GBytes) file = bytes_from_text (FORM_KEYS ("") FORM_RADTAN (""));
  HfMapSource source = { .intrinsics = intrinsics,
                         .distortion = distortion,
                         .calibration_size = size };

  assert_refused (&source, "The typed calibration", "set lens-model");
  source.lens_model = HF_LENS_FISHEYE;
  assert_lens (&source, HF_LENS_FISHEYE);
  source.xi = 1.2;
  assert_refused (&source, "xi", "lens-model=omnidirectional");
  source.lens_model = HF_LENS_AUTO;
  assert_lens (&source, HF_LENS_OMNIDIRECTIONAL);
  g_array_index (size, double, 0) = NAN;
  assert_refused (&source, "size", "must be whole");
  g_array_index (size, double, 0) = 640;

  assert_lens (&(HfMapSource) { .data = file, .calibration_size = size }, HF_LENS_PINHOLE);
  assert_refused (&(HfMapSource) { .intrinsics = size }, "2 numbers", "<fx,fy,cx,cy>");
  assert_refused (&(HfMapSource) { .data = file, .distortion = distortion }, "distortion",
                  "unset it");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_CASES ("/reads", forms, test_form);
  g_test_add_func ("/camera/must-be-one", test_choice);
  g_test_add_func ("/camera/of-a-pair-is-rectified", test_rectified_pair);
  g_test_add_func ("/typed", test_typed);
  return g_test_run ();
}
