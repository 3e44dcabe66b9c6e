/* The GPU back end gives the bytes of plain C, on the stand-in and on a real GPU. Each plane has an
 * allocation to itself, and many end with it, so that a memory checker sees any stray access. */
#include "hip/launch.h"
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
  g_autoptr (HfBackend) backend = hf_gpu_backend_new (stream);
  gpu = (Target) { backend, lend, reclaim, stream };

  bool is_real = hf_stand_in_get () == NULL;
  g_test_message ("On %s", hf_device_get_name (device));
  case_add_tests ("small", small_frames_match, GINT_TO_POINTER (is_real ? 300 : 60));
  if (is_real || case_rounds () > 1)
    case_add_tests ("large", large_frames_match, GINT_TO_POINTER (is_real ? 24 : 1));
  return g_test_run ();
}
