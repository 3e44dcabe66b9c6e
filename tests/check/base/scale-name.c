/* Who has the name hipscale, as plugins are installed and removed in every order. Each look is a
 * new process, this program with the argument "look", on the registry that the last one left. */
#include <glib/gstdio.h>
#include <gst/gst.h>
#include <unistd.h>

#define OURS "libgsthipfilters.so"
#define STOCK "libgsthip.so"

static const char *program;

/* Makes both elements in either order, and prints the plugin that hipscale came from. */
static int
look (gboolean ours_first)
{
  gst_init (NULL, NULL);
  g_autoptr (GstElement) early = ours_first ? gst_element_factory_make ("hipresize", NULL) : NULL;
  g_autoptr (GstElement) scale = gst_element_factory_make ("hipscale", NULL);
  g_autoptr (GstElement) late = gst_element_factory_make ("hipresize", NULL);
  g_autoptr (GstPlugin) stock = gst_plugin_load_by_name ("hip");
  g_autoptr (GstElement) again = gst_element_factory_make ("hipscale", NULL);

  if (!scale) {
    g_print ("nobody");
    return 0;
  }
  g_assert_cmpstr (G_OBJECT_TYPE_NAME (again), ==, G_OBJECT_TYPE_NAME (scale));
  if (late)
    g_assert_cmpstr (G_OBJECT_TYPE_NAME (late), ==, "hipresize");
  g_print ("%s", gst_plugin_feature_get_plugin_name (
                     GST_PLUGIN_FEATURE (gst_element_get_factory (scale))));
  return 0;
}

typedef struct {
  const char *ours, *stock; /* the folder that each is in, or NULL */
  const char *owner;
} Step;

typedef struct {
  const char *name;
  gboolean is_gpu_unsuited;
  Step steps[4];
} Story;

static const Story stories[] = {
  { "alone", FALSE, { { "first", NULL, "hipfilters" } } },
  { "ours-scanned-first", FALSE, { { "first", "second", "hip" } } },
  { "stock-scanned-first", FALSE, { { "second", "first", "hip" } } },
  { "ours-installed-later", FALSE, { { NULL, "first", "hip" }, { "second", "first", "hip" } } },
  { "ours-installed-ahead", FALSE, { { NULL, "second", "hip" }, { "first", "second", "hip" } } },
  { "stock-comes-and-goes",
    FALSE,
    { { "first", NULL, "hipfilters" },
      { "first", "second", "hip" },
      { "first", NULL, "hipfilters" } } },
  { "stock-comes-ahead",
    FALSE,
    { { "second", NULL, "hipfilters" }, { "second", "first", "hip" }, { NULL, "first", "hip" } } },
  { "unsuited-gpu-ours-first", TRUE, { { "first", "second", "hipfilters" } } },
  { "unsuited-gpu-ours-later",
    TRUE,
    { { NULL, "first", "nobody" }, { "second", "first", "hipfilters" } } },
};

typedef struct {
  const Story *story;
  gboolean uses_scanner;
} Case;

/* Leaves the file alone where it is already, so that it is not scanned again. */
static void
install (const char *root, const char *folder, const char *name, const char *built)
{
  for (const char *const *each = (const char *[]) { "first", "second", NULL }; *each; each++) {
    g_autofree char *parent = g_build_filename (root, *each, NULL);
    g_autofree char *path = g_build_filename (parent, name, NULL);
    g_mkdir_with_parents (parent, 0700);
    if (g_strcmp0 (folder, *each) != 0)
      g_remove (path);
    else if (!g_file_test (path, G_FILE_TEST_EXISTS))
      g_assert_no_errno (symlink (built, path));
  }
}

static void
assert_owner (const char *order, const char *expected)
{
  const char *arguments[] = { program, "look", order, NULL };
  g_autofree char *owner = NULL;
  int status;

  g_assert_true (g_spawn_sync (NULL, (char **) arguments, NULL, G_SPAWN_DEFAULT, NULL, NULL, &owner,
                               NULL, &status, NULL));
  g_assert_cmpint (status, ==, 0);
  g_assert_cmpstr (owner, ==, expected);
}

static void
test_story (gconstpointer data)
{
  const Case *test = data;
  const char *root = g_get_user_cache_dir ();
  g_autofree char *first = g_build_filename (root, "first", NULL);
  g_autofree char *second = g_build_filename (root, "second", NULL);
  g_autofree char *registry = g_build_filename (root, "registry.bin", NULL);

#ifdef __SANITIZE_ADDRESS__
  if (test->uses_scanner) {
    g_test_skip ("The system's scanner cannot load a plugin that was built with a sanitizer");
    return;
  }
#endif
  g_setenv ("GST_PLUGIN_PATH_1_0", first, TRUE);
  g_setenv ("GST_PLUGIN_SYSTEM_PATH_1_0", second, TRUE);
  g_setenv ("GST_REGISTRY_1_0", registry, TRUE);
  g_setenv ("GST_REGISTRY_FORK", test->uses_scanner ? "yes" : "no", TRUE);
  g_setenv ("G_DEBUG", "fatal-warnings", TRUE);
  if (test->story->is_gpu_unsuited)
    g_setenv ("HF_TEST_UNSUITED_GPU", "1", TRUE);
  else
    g_unsetenv ("HF_TEST_UNSUITED_GPU");

  for (const Step *step = test->story->steps; step->owner; step++) {
    install (root, step->ours, OURS, g_getenv ("HF_TEST_PLUGIN"));
    install (root, step->stock, STOCK, g_getenv ("HF_TEST_STOCK_PLUGIN"));
    assert_owner ("ours-first", step->owner);
    assert_owner ("ours-first", step->owner);
    assert_owner ("stock-first", step->owner);
  }
}

int
main (int argc, char **argv)
{
  static Case cases[2 * G_N_ELEMENTS (stories)];

  if (argc == 3 && g_str_equal (argv[1], "look"))
    return look (g_str_equal (argv[2], "ours-first"));

  program = argv[0];
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    cases[i] = (Case) { &stories[i / 2], i % 2 };
    g_autofree char *path = g_strdup_printf (
        "/%s/%s", cases[i].uses_scanner ? "scanner" : "in-process", cases[i].story->name);
    g_test_add_data_func (path, &cases[i], test_story);
  }
  return g_test_run ();
}
