/* Seeded damage to good files of every kind, checked as fuzz.c does. With HF_TEST_CORPUS set, the
 * good files are also saved in that folder, to start a fuzzer from. */
#include "tests/maps/forms.h"
#include "tests/maps/fuzz.h"
#include "tests/maps/samples.h"

enum {
  SEED = 6,
  ROUNDS = 4000
};

typedef struct {
  const char *name;
  const char *text; /* the whole file, or a .npy file's header */
  bool is_npy;
} Sample;

static const Sample samples[] = {
  { "opencv-yaml", sample_opencv_yaml, false },
  { "opencv-xml", sample_opencv_xml, false },
  { "opencv-json", sample_opencv_json, false },
  { "ros", sample_ros, false },
  { "plain-pgm", "P2\n# x\n3 2\n65535\n1 20 300\n4000 50000 6\n", false },
  { "binary-pgm", "P5\n3 2\n65535\nabcdefghijkl", false },
  { "npy", "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 4, 2), }\n", true },
  { "npy-half", "{'descr': '>i8', 'fortran_order': True, 'shape': (4, 3), }\n", true },
};

static void
mutate (GString *file, GRand *random)
{
  static const char *const words[] = { "0",  "1", "9", "-", "16384", "4294967296", "1e308", "nan",
                                       "\n", " ", "[", "]", "{",     "\"",         "<",     ":",
                                       ",",  "#", "*", "%", "\\",    "/*",         "\xff" };
  int at = g_rand_int_range (random, 0, (int) file->len);
  int length = g_rand_int_range (random, 1, 9);

  switch (g_rand_int_range (random, 0, 4)) {
    case 0:
      file->str[at] = (char) g_rand_int (random);
      break;
    case 1:
      g_string_overwrite (file, at, words[g_rand_int (random) % G_N_ELEMENTS (words)]);
      break;
    case 2:
      g_string_insert (file, at, words[g_rand_int (random) % G_N_ELEMENTS (words)]);
      break;
    default:
      g_string_erase (file, at, MIN (length, (int) file->len - at));
  }
}

static void
test_sample (gconstpointer user_data)
{
  const Sample *row = user_data;
  g_autoptr (GRand) random = g_rand_new_with_seed (SEED);
  guint32 numbers[24];
  for (gsize i = 0; i < G_N_ELEMENTS (numbers); i++)
    numbers[i] = g_rand_int (random);

  g_autoptr (GBytes) good =
      row->is_npy ? npy_new (row->text, numbers, sizeof numbers) : bytes_from_text (row->text);
  gsize size;
  const void *data = g_bytes_get_data (good, &size);

  const char *corpus = g_getenv ("HF_TEST_CORPUS");
  if (corpus) {
    g_autofree char *path = g_build_filename (corpus, row->name, NULL);
    g_assert_cmpint (g_mkdir_with_parents (corpus, 0777), ==, 0);
    g_assert_true (g_file_set_contents (path, data, (gssize) size, NULL));
  }

  for (gsize cut = 0; cut <= size; cut++)
    LLVMFuzzerTestOneInput (data, cut);

  for (int round = 0; round < ROUNDS; round++) {
    g_autoptr (GString) file = g_string_new_len (data, (gssize) size);
    for (int i = 0; i <= round % 3; i++)
      mutate (file, random);
    LLVMFuzzerTestOneInput ((const uint8_t *) file->str, file->len);
  }
}

static void
test_form (gconstpointer data)
{
  const Form *form = data;
  test_sample (&(Sample) { form->name, form->text, false });
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  ADD_CASES ("/survives-damage", samples, test_sample);
  ADD_CASES ("/survives-damage", forms, test_form);
  return g_test_run ();
}
