/* The plugin and its library share structs, so one of another version must be refused. */
#include <gst/gst.h>

/* A program's definition takes the place of the library's. */
const char *const gst_hf_library_version = "0.0.1";

/* AddressSanitizer would take that for a mistake. */
const char *__asan_default_options (void);

const char *
__asan_default_options (void)
{
  return "detect_odr_violation=0";
}

static void
test_a_library_of_another_version_is_refused (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (gst_plugin_load_file (g_getenv ("HF_TEST_PLUGIN"), &error));
  g_assert_nonnull (g_strrstr (error->message, "failed to initialize"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  gst_init (NULL, NULL);
  g_test_add_func ("/library/another-version-is-refused",
                   test_a_library_of_another_version_is_refused);
  return g_test_run ();
}
