/* Which runtime library is loaded, and which GPU is opened. A library stays loaded, so each test
 * has a process to itself. HF_TEST_SECOND_STAND_IN names a copy of the stand-in that is not on the
 * loader's path, as the HIP that comes with PyTorch is not. */
#include "hip/module.h"
#include "tests/stand-in/stand-in.h"

#include <dlfcn.h>
#include <glib/gstdio.h>
#include <string.h>

extern const HfModule hf_module_probe;

static const char *const hip_files[] = { "libamdhip64.so.7", "libamdhip64.so.6",
                                         "libamdhip64.so.5" };

/* Whether this is the process that is to run the test. The other checks that it passed. */
static gboolean
is_own_process (void)
{
  if (g_test_subprocess ())
    return TRUE;
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
  return FALSE;
}

static const HfStandIn *
load_second_stand_in (void)
{
  const HfStandIn *self =
      dlsym (dlopen (g_getenv ("HF_TEST_SECOND_STAND_IN"), RTLD_LAZY), "hf_stand_in");
  self->set_vendor (HF_VENDOR_AMD);
  return self;
}

static void
runtime_that_is_loaded_is_the_only_one (void)
{
  if (!is_own_process ())
    return;

  const HfStandIn *second = load_second_stand_in ();
  g_autoptr (HfDevice) device = hf_device_open (HF_VENDOR_AMD, 0, NULL);
  g_assert_nonnull (device);
  g_assert_cmpuint (second->get_counts ().calls, >, 0);
  g_assert_null (dlopen (hip_files[0], RTLD_LAZY | RTLD_NOLOAD));
}

static void
assert_each_library_is_blamed (void)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (hf_device_open (HF_VENDOR_AMD, 0, &error));
  for (gsize i = 0; i < G_N_ELEMENTS (hip_files); i++) {
    g_autofree char *reason = g_strconcat (hip_files[i], ": file too short", NULL);
    if (!strstr (error->message, reason))
      g_error ("'%s' lacks '%s'", error->message, reason);
  }
}

static void
each_library_that_fails_gives_its_reason (void)
{
  if (g_file_test ("/opt/rocm/lib", G_FILE_TEST_EXISTS)) {
    g_test_skip ("the HIP in /opt/rocm/lib would load");
    return;
  }
  if (g_test_subprocess ()) {
    assert_each_library_is_blamed ();
    return;
  }

  g_autofree char *folder = g_dir_make_tmp (NULL, NULL);
  g_auto (GStrv) paths = g_new0 (char *, G_N_ELEMENTS (hip_files) + 1);
  for (gsize i = 0; i < G_N_ELEMENTS (hip_files); i++) {
    paths[i] = g_build_filename (folder, hip_files[i], NULL);
    g_assert_true (g_file_set_contents (paths[i], "", 0, NULL));
  }
  g_setenv ("LD_LIBRARY_PATH", folder, TRUE);
  is_own_process ();
  for (char **path = paths; *path; path++)
    g_remove (*path);
  g_rmdir (folder);
}

typedef struct {
  const char *name;
  int n_integrated;    /* of AMD's two GPUs */
  HfVendor other_card; /* HF_VENDOR_ANY for none */
  HfVendor vendor;
  int id;
} Machine;

static const Machine machines[] = {
  { "amd_card_beats_integrated_gpu", 1, HF_VENDOR_ANY, HF_VENDOR_AMD, 1 },
  { "nvidia_card_beats_integrated_gpu", 2, HF_VENDOR_NVIDIA, HF_VENDOR_NVIDIA, 0 },
  { "amd_card_comes_before_nvidia_card", 1, HF_VENDOR_NVIDIA, HF_VENDOR_AMD, 1 },
  { "integrated_gpu_serves_alone", 2, HF_VENDOR_ANY, HF_VENDOR_AMD, 0 },
};

static void
best_gpu_is_chosen (gconstpointer data)
{
  const Machine *machine = data;

  if (machine->other_card == HF_VENDOR_NVIDIA && !hf_module_probe.nvidia) {
    g_test_skip ("this build has no code for NVIDIA");
    return;
  }
  if (!is_own_process ())
    return;

  load_second_stand_in ()->set_integrated (machine->n_integrated);
  hf_stand_in_get ()->set_vendor (machine->other_card);
  g_autoptr (HfDevice) best = hf_device_open (HF_VENDOR_ANY, -1, NULL);
  g_assert_cmpint (hf_device_get_vendor (best), ==, machine->vendor);
  g_assert_cmpint (hf_device_get_id (best), ==, machine->id);

  g_autoptr (HfDevice) named = hf_device_open (HF_VENDOR_AMD, 0, NULL);
  g_assert_cmpint (hf_device_get_id (named), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  if (!g_getenv ("LD_LIBRARY_PATH")) {
    g_print ("1..0 # SKIP needs the stand-in\n");
    return 0;
  }
  for (gsize i = 0; i < G_N_ELEMENTS (machines); i++) {
    g_autofree char *path = g_strconcat ("/gpu/", machines[i].name, NULL);
    g_test_add_data_func (path, &machines[i], best_gpu_is_chosen);
  }
  g_test_add_func ("/library/runtime_that_is_loaded_is_the_only_one",
                   runtime_that_is_loaded_is_the_only_one);
  /* The last, since it changes the loader's path. */
  g_test_add_func ("/library/each_library_that_fails_gives_its_reason",
                   each_library_that_fails_gives_its_reason);
  return g_test_run ();
}
