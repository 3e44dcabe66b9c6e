/* The GPU back end gives the bytes of plain C, on the stand-in and on a real GPU. Each plane has an
 * allocation to itself, and many end with it, so that a memory checker sees any stray access.
 *
 * With HF_TEST_PORTABLE set, an NVIDIA card runs only the kernels that an AMD card has. */
#include "hip/launchers/launchers.h"
#include "hip/module.h"
#include "tests/core/target.h"
#include "tests/stand-in/stand-in.h"

static Target gpu;

static void
transfer (HfStream *stream, HfDirection direction, const uint8_t *src, uint8_t *dst, gsize size)
{
  g_autoptr (GError) error = NULL;
  HfTransfer copy = { .direction = direction, .src = src, .dst = dst, .bytes = size };
  if (!hf_stream_copy (stream, &copy, &error) || !hf_stream_finish (stream, &error))
    g_error ("%s; --verbose shows the case", error->message);
}

static uint8_t *
lend (const Target *self, const Block *block)
{
  g_autoptr (GError) error = NULL;
  uint8_t *copy =
      hf_device_alloc (hf_stream_get_device (self->stream), HF_MEMORY_DEVICE, block->size, &error);
  if (!copy)
    g_error ("%s", error->message);
  transfer (self->stream, HF_UPLOAD, block->bytes, copy, block->size);
  return copy;
}

static void
reclaim (const Target *self, Block *block, uint8_t *copy)
{
  transfer (self->stream, HF_DOWNLOAD, copy, block->bytes, block->size);
  hf_device_free (hf_stream_get_device (self->stream), HF_MEMORY_DEVICE, copy);
}

static void
small_frames_match (const Operation *operation, gconstpointer count)
{
  target_check_parity (&gpu, operation, GPOINTER_TO_INT (count), 0);
}

static void
large_frames_match (const Operation *operation, gconstpointer count)
{
  target_check_parity (&gpu, operation, GPOINTER_TO_INT (count), CASE_LARGE);
}

/* meson.build defines each as a list of modules. */
extern const HfModule COMMON_MODULES, AMPERE_MODULES;

/* Only the stand-in knows what was launched, and the kernels' names are read from their PTX. */
static bool
can_list_launches (void)
{
  return hf_stand_in_get () && hf_module_copy.nvidia && !g_getenv ("HF_TEST_CASE");
}

static void
assert_all_launched (const HfModule *modules, gsize n_modules)
{
  for (gsize i = 0; i < n_modules; i++) {
    g_auto (GStrv) entries = g_strsplit (modules[i].nvidia, ".entry ", -1);
    g_assert_nonnull (entries[1]);
    for (char **entry = entries + 1; *entry; entry++) {
      g_autofree char *name = g_strndup (*entry, strcspn (*entry, "("));
      if (!hf_stand_in_get ()->has_launched (name)) {
        g_test_message ("No case launched %s", name);
        g_test_fail ();
      }
    }
  }
}

/* Judges the tests that ran before it. */
static void
cases_reached_every_kernel (void)
{
  const HfModule modules[] = { COMMON_MODULES };
  assert_all_launched (modules, G_N_ELEMENTS (modules));
}

/* An array that leaves the registers can make a kernel ten times slower, and changes no byte. */
static void
no_kernel_has_a_stack (void)
{
  const HfModule modules[] = { COMMON_MODULES, AMPERE_MODULES };
  for (gsize i = 0; i < G_N_ELEMENTS (modules); i++)
    g_assert_null (strstr (modules[i].nvidia, "__local_depot"));
}

static void
rare_scalings_match (void)
{
  const HfModule modules[] = { AMPERE_MODULES };
  target_check_parity (&gpu, &rare_scale_operation, 2 * n_rare_scalings, 0);
  if (can_list_launches () && hf_gpu_uses_mma (gpu.backend))
    assert_all_launched (modules, G_N_ELEMENTS (modules));
}

static void
tied_colors_match (void)
{
  target_check_parity (&gpu, &tied_composite_operation, 60, 0);
}

/* Enough of them to meet unaligned words whose spare bits are set. */
static void
many_turns_match (void)
{
  target_check_parity (&gpu, &turn_operation, 600, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  g_autoptr (GError) error = NULL;
  g_autoptr (HfDevice) device = hf_device_open (HF_VENDOR_ANY, -1, &error);
  g_autoptr (HfStream) stream = device ? hf_stream_new (device, &error) : NULL;
  if (!stream) {
    g_printerr ("%s\n", error->message);
    return g_strcmp0 (g_getenv ("HIPFILTERS_REQUIRE_GPU"), "1") == 0 ? 1 : 77;
  }
  g_autoptr (HfBackend) backend = g_getenv ("HF_TEST_PORTABLE")
                                      ? hf_gpu_backend_new_portable (stream)
                                      : hf_gpu_backend_new (stream);
  gpu = (Target) { backend, lend, reclaim, stream };

  bool is_real = hf_stand_in_get () == NULL;
  g_test_message ("On %s", hf_device_get_name (device));
  case_add_tests ("small", small_frames_match, GINT_TO_POINTER (is_real ? 300 : 60));
  if (is_real || case_rounds () > 1)
    case_add_tests ("large", large_frames_match, GINT_TO_POINTER (is_real ? 24 : 1));
  g_test_add_func ("/small/rare", rare_scalings_match);
  g_test_add_func ("/small/composite-ties", tied_colors_match);
  g_test_add_func ("/small/many-turns", many_turns_match);
  if (hf_module_copy.nvidia)
    g_test_add_func ("/code/no-stack", no_kernel_has_a_stack);
  if (can_list_launches () && !g_getenv ("HF_TEST_SEED"))
    g_test_add_func ("/coverage/every-kernel", cases_reached_every_kernel);
  return g_test_run ();
}
