#include "tests/check/support/support.h"

enum {
  HANG_SECONDS = 300
};

/* GLib drops a table that it makes as it loads. A suppression could name it only if every
 * allocation's stack were unwound the slow way, so LeakSanitizer looks away while libraries load.
 */
#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>

__attribute__ ((used, section (".preinit_array"))) static void (*before) (void) = __lsan_disable;
__attribute__ ((used, section (".init_array"))) static void (*after) (void) = __lsan_enable;
#endif

static guint32
number_from_environment (const char *name, guint32 fallback)
{
  const char *text = g_getenv (name);
  guint64 number = fallback;
  if (text && !g_ascii_string_to_unsigned (text, 10, 0, G_MAXINT32, &number, NULL))
    g_error ("%s is \"%s\"; it must be a whole number", name, text);
  return number;
}

TCase *
hf_test_case_new (Suite *suite, const char *name)
{
  TCase *tcase = tcase_create (name);
  tcase_set_timeout (tcase, (double) HANG_SECONDS * hf_test_rounds (1));
  suite_add_tcase (suite, tcase);
  return tcase;
}

gboolean
hf_test_has_gpu (void)
{
  static gint said;
  if (g_strcmp0 (g_getenv ("HIPFILTERS_REQUIRE_GPU"), "1") == 0)
    return TRUE;
  if (g_atomic_int_compare_and_exchange (&said, FALSE, TRUE))
    g_print ("Skipping the hip elements: HIPFILTERS_REQUIRE_GPU is not 1\n");
  return FALSE;
}

gboolean
hf_test_has_real_gpu (void)
{
  return hf_test_has_gpu () && !number_from_environment ("HF_TEST_STAND_IN", 0);
}

GRand *
hf_test_rand_new (guint32 stream)
{
  guint32 seed[] = { number_from_environment ("HF_TEST_SEED", 0), stream };
  return g_rand_new_with_seed_array (seed, G_N_ELEMENTS (seed));
}

int
hf_test_rounds (int quick)
{
  return quick * (int) MAX (number_from_environment ("HF_TEST_ROUNDS", 1), 1);
}
