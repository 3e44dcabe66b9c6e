/* What only a real GPU and some patience can show. It needs the GPU to itself, since it judges by
 * the device's free memory and at one point takes all of it.
 *
 *   soak [--frames=N] [--restarts=N] [PART...]     parts: frames restarts largest exhaustion */
#include "hip/device-private.h"
#include "tests/benchmarks/pipelines/metas.h"
#include "tests/benchmarks/pipelines/race.h"

#include <gst/app/gstappsink.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SMALL_CHAIN                          \
  HF_SOURCE ("RGBA", "width=256,height=144") \
  HF_REPLAY HF_FIVE_FILTERS ("width=192,height=108") "queue max-size-buffers=3 ! " HF_SINK
#define ENLARGE(n_frames)                                                                    \
  "videotestsrc num-buffers=" #n_frames " ! video/x-raw,format=RGBA,width=256,height=256 ! " \
  "@scale ! video/x-raw,width=16384,height=16384 ! "

enum {
  LAPS = 10,
  KIB = 1024,
  /* What may be gained from the first reading to the last: the heap's and the driver's slack. */
  SLACK_KIB = 4 * KIB,
};

typedef struct {
  gint64 host_kib, device_kib;
} Usage;

static HfDevice *device;
static int n_frames = 1000000, n_restarts = 200;

static Usage
print_usage (const char *what, int count)
{
  g_autofree char *statm = NULL;
  size_t available = 0, total = 0;

  malloc_trim (0);
  if (!g_file_get_contents ("/proc/self/statm", &statm, NULL, NULL) ||
      !HF_DEVICE_CALL (&device->handle, NULL, get_memory, &available, &total))
    g_error ("Cannot read the memory in use");
  gint64 resident_pages = g_ascii_strtoll (strchr (statm, ' '), NULL, 10);
  Usage usage = { resident_pages * getpagesize () / KIB, (total - available) / KIB };
  g_print ("  %7d %s: host %" G_GINT64_FORMAT " KiB, device %" G_GINT64_FORMAT " KiB\n", count,
           what, usage.host_kib, usage.device_kib);
  return usage;
}

static gboolean
require (gboolean condition, const char *complaint, GError **error)
{
  if (!condition)
    g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, complaint);
  return condition;
}

static gboolean
check_flat (Usage first, Usage last, GError **error)
{
  return require (last.host_kib - first.host_kib <= SLACK_KIB, "Host memory grew", error) &&
         require (last.device_kib - first.device_kib <= SLACK_KIB, "Device memory grew", error);
}

static HfRace
small_chain (guint n_laps, guint lap_frames)
{
  return (HfRace) {
    .line = SMALL_CHAIN,
    .mode = HF_REPLAY_REWRITTEN,
    .add_metas = hf_add_layer,
    .to_host = TRUE,
    .n_laps = n_laps,
    .lap_frames = GST_ROUND_UP_N (lap_frames, HF_SOURCE_FRAMES),
  };
}

static void
note_lap (guint lap, gpointer usages)
{
  ((Usage *) usages)[lap] = print_usage ("tenths", lap + 1);
}

static gboolean
many_frames (GError **error)
{
  HfRace race = small_chain (LAPS, MAX (n_frames / LAPS, 1));
  Usage usages[LAPS];
  HfOutcome outcome;

  race.on_lap = note_lap;
  race.data = usages;
  if (!hf_race_run (&race, &outcome, error))
    return FALSE;
  g_print ("  %u frames, each uploaded and downloaded, %.1f us a frame\n", LAPS * race.lap_frames,
           outcome.microseconds);
  return check_flat (usages[0], usages[LAPS - 1], error) &&
         hf_race_check (&race, &outcome, FALSE, error);
}

static gboolean
run_briefly (GError **error)
{
  HfRace race = small_chain (1, HF_SOURCE_FRAMES);
  HfOutcome outcome;

  return hf_race_run (&race, &outcome, error) && hf_race_check (&race, &outcome, FALSE, error);
}

static gboolean
many_restarts (GError **error)
{
  int lap_restarts = MAX (n_restarts / LAPS, 1);
  Usage usages[LAPS];

  for (int lap = 0; lap < LAPS; lap++) {
    for (int i = 0; i < lap_restarts; i++)
      if (!run_briefly (error))
        return FALSE;
    usages[lap] = print_usage ("restarts", (lap + 1) * lap_restarts);
  }
  return check_flat (usages[0], usages[LAPS - 1], error);
}

static gboolean
digest_largest_frame (gboolean on_cpu, HfDigest digest, GError **error)
{
  g_autoptr (GstSample) frame = hf_line_get_frame (
      ENLARGE (1) "@blur sigma=2 ! @warp rotation=10 ! appsink name=sink", on_cpu, error);
  if (!frame)
    return FALSE;

  hf_digest_frame (gst_sample_get_buffer (frame), gst_sample_get_caps (frame), digest);
  g_print ("  16384x16384 RGBA on the %s: %s\n", on_cpu ? "CPU" : "GPU", digest);
  return require (digest[0], "The frame cannot be mapped", error);
}

static gboolean
largest_frame (GError **error)
{
  HfDigest on_gpu, on_cpu;

  return digest_largest_frame (FALSE, on_gpu, error) &&
         digest_largest_frame (TRUE, on_cpu, error) &&
         require (g_str_equal (on_gpu, on_cpu), "The pixels differ", error);
}

/* Frames of 1 GiB pile up in a sink that nobody empties. */
static gboolean
exhaustion (GError **error)
{
  Usage before = print_usage ("frames held", 0);
  g_autoptr (GError) refusal = NULL;
  g_autoptr (GstElement) pipeline =
      hf_line_parse (ENLARGE (1000) "appsink name=sink sync=false wait-on-eos=false", FALSE, error);
  if (!pipeline)
    return FALSE;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end = gst_bus_timed_pop_filtered (pipeline->bus, GST_CLOCK_TIME_NONE,
                                                           GST_MESSAGE_ERROR | GST_MESSAGE_EOS);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (end, &refusal, NULL);
    g_print ("  on the bus: %s\n", refusal->message);
  }
  print_usage ("pipeline stopped by it", 1);
  gst_element_set_state (pipeline, GST_STATE_NULL);

  return require (g_error_matches (refusal, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT),
                  "No error said that memory ran out", error) &&
         run_briefly (error) &&
         require (print_usage ("new pipeline run", 1).device_kib - before.device_kib <= SLACK_KIB,
                  "Device memory was not given back", error);
}

static const struct {
  const char *name;
  gboolean (*run) (GError **error);
} parts[] = {
  { "frames", many_frames },
  { "restarts", many_restarts },
  { "largest", largest_frame },
  { "exhaustion", exhaustion },
};

int
main (int argc, char **argv)
{
  const GOptionEntry options[] = {
    { "frames", 0, 0, G_OPTION_ARG_INT, &n_frames, "Frames through one pipeline", "1000000" },
    { "restarts", 0, 0, G_OPTION_ARG_INT, &n_restarts, "Pipelines, one after another", "200" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context =
      g_option_context_new ("[frames] [restarts] [largest] [exhaustion]");
  g_autoptr (GError) error = NULL;
  int n_run = 0, n_failed = 0;

  g_setenv ("HIPFILTERS_REQUIRE_GPU", "1", TRUE);
  gst_init (NULL, NULL);
  g_option_context_add_main_entries (context, options, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error) ||
      !(device = hf_device_open (HF_VENDOR_ANY, -1, &error)) || !hf_metas_start (&error)) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  for (gsize i = 0; i < G_N_ELEMENTS (parts); i++) {
    if (argc > 1 && !g_strv_contains ((const char *const *) argv + 1, parts[i].name))
      continue;
    g_print ("%s, on %s\n", parts[i].name, hf_device_get_name (device));
    n_run++;
    n_failed += !parts[i].run (&error);
    g_print ("  %s%s\n", error ? "FAILED: " : "passed", error ? error->message : "");
    g_clear_error (&error);
  }
  hf_metas_stop ();
  hf_device_unref (device);
  g_print ("%d passed, %d failed\n", n_run - n_failed, n_failed);
  return n_run > 0 && n_failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
