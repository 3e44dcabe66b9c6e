/* Devices, streams, events and device buffers: on the stand-in posing as each vendor, or on a real
 * GPU with HIPFILTERS_REQUIRE_GPU=1. */
#include "hip/kernels/copy.h"
#include "hip/launch.h"
#include "hip/module.h"
#include "hip/ptx.h"
#include "hip/runtime.h"
#include "hip/stream.h"
#include "tests/stand-in/stand-in.h"

#include <string.h>
#include <sys/prctl.h>

enum {
  SIZE = 4096,
  LARGE_BUFFER = 5 << 20,
};

extern const HfModule hf_module_copy, hf_module_probe;

static const HfStandIn *stand_in;

typedef struct {
  HfVendor vendor;
  gint64 objects_before;
  HfDevice *device;
  HfStream *stream;
  uint8_t *on_device, *sent, *received;
} Fixture;

typedef struct {
  const char *name;
  void (*run) (Fixture *self);
  gboolean needs_stand_in;
} Case;

typedef struct {
  const Case *test;
  HfVendor vendor;
} Run;

static void
copy (HfStream *stream, HfDirection direction, const uint8_t *src, uint8_t *dst, gsize size)
{
  g_assert_true (
      hf_stream_copy (stream, &(HfTransfer) { direction, src, dst, .bytes = size }, NULL));
}

static void
assert_message (const GError *error, HfError code, const char *pattern)
{
  g_assert_error (error, HF_ERROR, (int) code);
  if (!g_pattern_match_simple (pattern, error->message))
    g_error ("'%s' does not match '%s'", error->message, pattern);
}

static void
devices_are_shared (Fixture *self)
{
  g_autoptr (HfDevice) again = hf_device_open (self->vendor, 0, NULL);
  g_autoptr (HfDevice) first = hf_device_open (HF_VENDOR_ANY, -1, NULL);

  g_assert_true (again == self->device && first == self->device);
  g_assert_cmpint (hf_stream_get_traits (self->stream)->compute_units, >, 0);
}

static void
missing_device_is_named (Fixture *self)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (hf_device_open (self->vendor, 99, &error));
  assert_message (error, HF_ERROR_NO_DEVICE, "*there is no GPU 99; * found*");
}

static void
device_without_code_is_refused (Fixture *self)
{
  g_autoptr (GError) error = NULL;

  stand_in->set_fault (&(HfStandInFault) { "hipModuleLoadData", .result = HF_STAND_IN_NO_CODE });
  g_assert_null (hf_device_open (self->vendor, 1, &error));
  assert_message (error, HF_ERROR_NO_DEVICE, "*GPU 1 does not take our code*ModuleLoadData*");
}

static void
device_with_a_wrong_primitive_is_refused (Fixture *self)
{
  const char *name = hf_stream_get_traits (self->stream)->has_mma ? "start_word_copy" : "dot_bytes";
  g_autofree char *pattern = g_strdup_printf ("*GPU 1 gives wrong results for %s; *", name);
  g_autoptr (GError) error = NULL;

  stand_in->break_primitive (name);
  g_assert_null (hf_device_open (self->vendor, 1, &error));
  stand_in->break_primitive (NULL);
  assert_message (error, HF_ERROR_NO_DEVICE, pattern);
}

static void
full_device_is_not_blamed_on_the_build (Fixture *self)
{
  g_autoptr (GError) error = NULL;

  stand_in->set_fault (
      &(HfStandInFault) { "hipModuleLoadData", .result = HF_STAND_IN_OUT_OF_MEMORY });
  g_assert_null (hf_device_open (self->vendor, 1, &error));
  assert_message (error, HF_ERROR_NO_DEVICE, "*GPU 1: Cannot load the kernel *out of memory*");
}

static void
too_much_memory_is_refused (Fixture *self)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (hf_device_alloc (self->device, HF_MEMORY_DEVICE, G_MAXSIZE >> 20, &error));
  assert_message (error, HF_ERROR_NO_MEMORY, "Cannot get * bytes of device memory*lloc*failed: *");
}

static void
missing_kernel_is_named (Fixture *self)
{
  g_autoptr (GError) error = NULL;
  HfLaunch launch = { &hf_module_probe, "absent", { 1, 1, 1 }, .threads = 1 };

  g_assert_false (hf_stream_launch (self->stream, &launch, &launch, &error));
  assert_message (error, HF_ERROR_DEVICE, "*kernel absent*ModuleGetFunction failed: *");
}

static void
rows_keep_their_strides (Fixture *self)
{
  enum {
    BYTES = 13,
    ROWS = 9,
  };
  uint8_t *second = self->on_device + SIZE / 2;
  const HfTransfer transfers[] = {
    { HF_UPLOAD, self->sent, self->on_device, BYTES, ROWS, 17, 64 },
    { HF_ON_DEVICE, self->on_device, second, BYTES, ROWS, 64, BYTES },
    { HF_DOWNLOAD, second, self->received, BYTES, ROWS, BYTES, 21 },
  };
  uint8_t expected[SIZE] = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (transfers); i++)
    g_assert_true (hf_stream_copy (self->stream, &transfers[i], NULL));
  g_assert_true (hf_stream_finish (self->stream, NULL));

  for (int row = 0; row < ROWS; row++)
    memcpy (expected + row * 21, self->sent + row * 17, BYTES);
  g_assert_cmpmem (self->received, SIZE, expected, SIZE);
}

static void
event_orders_another_stream (Fixture *self)
{
  g_autoptr (HfStream) other = hf_stream_new (self->device, NULL);

  copy (self->stream, HF_UPLOAD, self->sent, self->on_device, SIZE);
  HfEvent *uploaded = hf_stream_record (self->stream, NULL);
  g_assert_true (hf_stream_wait (other, uploaded, NULL));
  hf_event_unref (uploaded); /* so that the next recording takes the same event again */

  copy (other, HF_DOWNLOAD, self->on_device, self->received, SIZE);
  g_autoptr (HfEvent) downloaded = hf_stream_record (other, NULL);
  g_assert_true (hf_event_wait (downloaded, NULL));
  g_assert_true (hf_event_is_reached (downloaded));
  g_assert_cmpmem (self->received, SIZE, self->sent, SIZE);
}

static void
event_outlives_its_stream (Fixture *self)
{
  HfStream *other = hf_stream_new (self->device, NULL);

  copy (other, HF_UPLOAD, self->sent, self->on_device, SIZE);
  g_autoptr (HfEvent) uploaded = hf_stream_record (other, NULL);
  hf_stream_unref (other);
  g_assert_true (hf_stream_wait (self->stream, uploaded, NULL));
  g_assert_true (hf_event_wait (uploaded, NULL));
}

static void
missing_wait_shows (Fixture *self)
{
  g_autoptr (HfStream) other = hf_stream_new (self->device, NULL);

  copy (self->stream, HF_UPLOAD, self->sent, self->on_device, SIZE);
  g_autoptr (HfEvent) uploaded = hf_stream_record (self->stream, NULL);
  copy (other, HF_DOWNLOAD, self->on_device, self->received, SIZE);
  g_assert_true (hf_stream_finish (other, NULL));

  g_assert_false (hf_event_is_reached (uploaded));
  g_assert_cmpint (memcmp (self->received, self->sent, SIZE), !=, 0);
}

/* A thread that spun would ask millions of times, and a slow machine only asks less often. */
static void
waiting_thread_does_not_spin (Fixture *self)
{
  for (int is_event = 0; is_event < 2; is_event++) {
    copy (self->stream, HF_UPLOAD, self->sent, self->on_device, SIZE);
    g_autoptr (HfEvent) uploaded = hf_stream_record (self->stream, NULL);
    HfStandInCounts before = stand_in->get_counts ();

    stand_in->stay_busy (G_USEC_PER_SEC / 5);
    g_assert_true (is_event ? hf_event_wait (uploaded, NULL)
                            : hf_stream_finish (self->stream, NULL));
    stand_in->stay_busy (0);

    HfStandInCounts after = stand_in->get_counts ();
    g_assert_cmpuint (after.host_waits, ==, before.host_waits + 1);
    g_assert_cmpuint (after.spinning_waits, ==, before.spinning_waits);
    g_assert_cmpuint (after.calls - before.calls, <, 50000);
  }
}

/* Whether this is the process that is to crash. The other checks its last words. */
static gboolean
is_to_crash (const char *pattern)
{
  if (g_test_subprocess ()) {
    prctl (PR_SET_DUMPABLE, 0);
    return TRUE;
  }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_DEFAULT);
  g_test_trap_assert_failed ();
  g_test_trap_assert_stderr (pattern);
  return FALSE;
}

static void
copy_by_kernel (Fixture *self, const uint8_t *src)
{
  HfCopyArgs args = { { { src, self->on_device, .row_bytes = 16, .height = 1, .alignment = 1 } } };
  HfLaunch launch = { &hf_module_copy, "hf_copy", { 1, 1, 1 }, .threads = HF_COPY_THREADS };

  g_assert_true (hf_stream_launch (self->stream, &launch, &args, NULL));
  g_assert_true (hf_stream_finish (self->stream, NULL));
}

static void
host_cannot_read_device_memory (Fixture *self)
{
  copy_by_kernel (self, self->on_device + SIZE / 2);
  if (is_to_crash ("*Host code touched device memory*"))
    self->received[0] = *(volatile uint8_t *) self->on_device;
}

static void
kernel_cannot_read_host_memory (Fixture *self)
{
  const uint8_t pageable[16] = { 1 };

  if (is_to_crash ("*kernel hf_copy followed a host pointer*"))
    copy_by_kernel (self, pageable);
}

static void
kernel_cannot_read_another_devices_memory (Fixture *self)
{
  g_autoptr (HfDevice) second = hf_device_open (self->vendor, 1, NULL);

  if (is_to_crash ("*kernel hf_copy touched the memory of another context*"))
    copy_by_kernel (self, hf_device_alloc (second, HF_MEMORY_DEVICE, SIZE, NULL));
}

static void
event_of_another_device_is_waited_for (Fixture *self)
{
  g_autoptr (HfDevice) second = hf_device_open (self->vendor, 1, NULL);
  g_autoptr (HfStream) other = hf_stream_new (second, NULL);

  copy (self->stream, HF_UPLOAD, self->sent, self->on_device, SIZE);
  g_autoptr (HfEvent) uploaded = hf_stream_record (self->stream, NULL);
  g_assert_true (hf_stream_wait (other, uploaded, NULL));
  g_assert_true (hf_event_is_reached (uploaded));
}

static void
callers_device_stays_current (Fixture *self)
{
  const HfRuntime *runtime = hf_runtime_get (self->vendor, NULL);
  gpointer context = stand_in->context_new (1), after = NULL;
  int id = -1;

  if (self->vendor == HF_VENDOR_AMD) {
    runtime->hipSetDevice (1);
    copy (self->stream, HF_UPLOAD, self->sent, self->on_device, SIZE);
    runtime->hipGetDevice (&id);
    g_assert_cmpint (id, ==, 1);
  } else {
    runtime->cuCtxPushCurrent_v2 (context);
    copy (self->stream, HF_UPLOAD, self->sent, self->on_device, SIZE);
    runtime->cuCtxPopCurrent_v2 (&after);
    g_assert_true (after == context);
  }
  stand_in->context_free (context);
}

static void
count_release (gpointer releases)
{
  ++*(int *) releases;
}

static void
foreign_context_is_held_while_used (Fixture *self)
{
  gpointer context = stand_in->context_new (1);
  int releases = 0;
  HfDevice *device = hf_device_adopt (context, &releases, count_release, NULL);

  if (self->vendor == HF_VENDOR_AMD) {
    g_assert_null (device);
    g_assert_cmpint (releases, ==, 1);
  } else {
    HfDevice *again = hf_device_adopt (context, &releases, count_release, NULL);
    g_autoptr (HfDevice) primary = hf_device_open (self->vendor, 1, NULL);
    g_assert_true (again == device && primary != device);
    g_assert_cmpint (hf_device_get_id (device), ==, 1);

    HfStream *stream = hf_stream_new (device, NULL);
    hf_device_unref (again);
    hf_device_unref (device);
    g_assert_cmpint (releases, ==, 1);
    hf_stream_unref (stream);
    g_assert_cmpint (releases, ==, 2);
  }
  stand_in->context_free (context);
}

/* Each buffer is freed, and its source overwritten, before any of the work need have run. */
static void
buffers_are_reused_in_stream_order (Fixture *self)
{
  uint8_t contents[SIZE / 8];

  for (gsize offset = 0; offset < SIZE; offset += sizeof contents) {
    memcpy (contents, self->sent + offset, sizeof contents);
    g_autoptr (HfDeviceBuffer) buffer =
        hf_device_buffer_new (self->stream, contents, sizeof contents, NULL);
    copy (self->stream, HF_DOWNLOAD, hf_device_buffer_get_address (buffer), self->received + offset,
          sizeof contents);
  }
  g_assert_true (hf_stream_finish (self->stream, NULL));
  g_assert_cmpmem (self->received, SIZE, self->sent, SIZE);
}

static void
warm_buffers_neither_allocate_nor_wait (Fixture *self)
{
  buffers_are_reused_in_stream_order (self);
  HfStandInCounts before = stand_in->get_counts ();
  buffers_are_reused_in_stream_order (self);
  HfStandInCounts after = stand_in->get_counts ();

  g_assert_cmpint (after.objects, ==, before.objects);
  g_assert_cmpuint (after.device_allocations, ==, before.device_allocations);
  g_assert_cmpuint (after.pinned_allocations, ==, before.pinned_allocations);
  g_assert_cmpuint (after.host_waits, ==, before.host_waits + 1);
}

static void
large_buffer_outlasts_its_readers (Fixture *self)
{
  uint8_t *contents = g_malloc0 (LARGE_BUFFER);

  memcpy (contents + LARGE_BUFFER - SIZE, self->sent, SIZE);
  HfDeviceBuffer *buffer = hf_device_buffer_new (self->stream, contents, LARGE_BUFFER, NULL);
  g_free (contents);
  copy (self->stream, HF_DOWNLOAD, hf_device_buffer_get_address (buffer) + LARGE_BUFFER - SIZE,
        self->received, SIZE);
  hf_device_buffer_free (buffer);

  g_assert_true (hf_stream_finish (self->stream, NULL));
  g_assert_cmpmem (self->received, SIZE, self->sent, SIZE);
}

static gpointer
open_and_close (gpointer fixture)
{
  const Fixture *self = fixture;

  for (int i = 0; i < 200; i++) {
    g_autoptr (HfDevice) device = hf_device_open (self->vendor, i % HF_STAND_IN_DEVICES, NULL);
    g_autoptr (HfStream) stream = hf_stream_new (device, NULL);
    g_autoptr (HfDeviceBuffer) buffer = hf_device_buffer_new (self->stream, &i, sizeof i, NULL);
    g_autoptr (HfEvent) event = hf_stream_record (self->stream, NULL);
    g_assert_true (buffer && event && hf_stream_wait (stream, event, NULL));
  }
  return NULL;
}

static void
threads_share_devices_and_streams (Fixture *self)
{
  GThread *threads[4];

  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    threads[i] = g_thread_new (NULL, open_and_close, self);
  for (gsize i = 0; i < G_N_ELEMENTS (threads); i++)
    g_thread_join (threads[i]);
}

#define ENTRY(name) ".visible .entry " name "(\n)\n{\n{ }\n// -- End function\n}"

static void
ptx_loses_only_other_kernels (void)
{
  g_autofree char *kept = hf_ptx_keep_kernel (
      "head " ENTRY ("blur_2") " table " ENTRY ("blur") " " ENTRY ("blu") " tail", "blur");

  g_assert_cmpstr (kept, ==, "head  table " ENTRY ("blur") "  tail");
}

#define ANYWHERE(test) { #test, test, FALSE }
#define ON_STAND_IN(test) { #test, test, TRUE }

static const Case cases[] = {
  ANYWHERE (devices_are_shared),
  ANYWHERE (missing_device_is_named),
  ON_STAND_IN (device_without_code_is_refused),
  ON_STAND_IN (device_with_a_wrong_primitive_is_refused),
  ON_STAND_IN (full_device_is_not_blamed_on_the_build),
  ANYWHERE (too_much_memory_is_refused),
  ANYWHERE (missing_kernel_is_named),
  ANYWHERE (rows_keep_their_strides),
  ANYWHERE (event_orders_another_stream),
  ANYWHERE (event_outlives_its_stream),
  ON_STAND_IN (missing_wait_shows),
  ON_STAND_IN (waiting_thread_does_not_spin),
  ON_STAND_IN (host_cannot_read_device_memory),
  ON_STAND_IN (kernel_cannot_read_host_memory),
  ON_STAND_IN (kernel_cannot_read_another_devices_memory),
  ON_STAND_IN (event_of_another_device_is_waited_for),
  ON_STAND_IN (callers_device_stays_current),
  ON_STAND_IN (foreign_context_is_held_while_used),
  ANYWHERE (buffers_are_reused_in_stream_order),
  ON_STAND_IN (warm_buffers_neither_allocate_nor_wait),
  ANYWHERE (large_buffer_outlasts_its_readers),
  ON_STAND_IN (threads_share_devices_and_streams),
};

static void
set_up (Fixture *self, HfVendor vendor)
{
  g_autoptr (GError) error = NULL;

  if (stand_in) {
    stand_in->set_vendor (vendor);
    self->objects_before = stand_in->get_counts ().objects;
  }
  self->device = hf_device_open (vendor, 0, &error);
  g_assert_no_error (error);
  self->vendor = hf_device_get_vendor (self->device);
  self->stream = hf_stream_new (self->device, NULL);
  self->on_device = hf_device_alloc (self->device, HF_MEMORY_DEVICE, SIZE, NULL);
  self->sent = hf_device_alloc (self->device, HF_MEMORY_PINNED, SIZE, NULL);
  self->received = hf_device_alloc (self->device, HF_MEMORY_PINNED, SIZE, NULL);
  for (int i = 0; i < SIZE; i++) {
    self->sent[i] = g_test_rand_int ();
    self->received[i] = 0;
  }
}

static void
tear_down (Fixture *self)
{
  hf_stream_unref (self->stream);
  hf_device_free (self->device, HF_MEMORY_DEVICE, self->on_device);
  hf_device_free (self->device, HF_MEMORY_PINNED, self->sent);
  hf_device_free (self->device, HF_MEMORY_PINNED, self->received);
  hf_device_unref (self->device);
  if (stand_in) {
    stand_in->set_fault (NULL);
    g_assert_cmpint (stand_in->get_counts ().objects, ==, self->objects_before);
  }
}

static void
run_case (gconstpointer data)
{
  const Run *run = data;
  Fixture fixture = { 0 };

  if (run->test->needs_stand_in && !stand_in) {
    g_test_skip ("needs the stand-in");
    return;
  }
  set_up (&fixture, run->vendor);
  run->test->run (&fixture);
  tear_down (&fixture);
}

static void
add_cases (const char *group, HfVendor vendor)
{
  static Run runs[2 * G_N_ELEMENTS (cases)];
  static gsize n_runs;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree char *path = g_strdup_printf ("/%s/%s", group, cases[i].name);
    runs[n_runs] = (Run) { &cases[i], vendor };
    g_test_add_data_func (path, &runs[n_runs++], run_case);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/ptx_loses_only_other_kernels", ptx_loses_only_other_kernels);
  stand_in = hf_stand_in_get ();
  if (!stand_in)
    add_cases ("gpu", HF_VENDOR_ANY);
  if (stand_in && hf_module_probe.amd)
    add_cases ("amd", HF_VENDOR_AMD);
  if (stand_in && hf_module_probe.nvidia)
    add_cases ("nvidia", HF_VENDOR_NVIDIA);
  return g_test_run ();
}
