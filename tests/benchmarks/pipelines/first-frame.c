/* Times a process's first frame through the five filters, beyond creating the GPU's context: with
 * the driver's cache of compiled code empty, and then warm. Prints rows as bench-pipelines does. */
#include "hip/device.h"
#include "tests/benchmarks/pipelines/line.h"

#include <hipfilters.h>
#include <stdlib.h>

#define LINE                                         \
  "videotestsrc ! video/x-raw,format=RGBA," HF_1080P \
  " ! " HF_FIVE_FILTERS (HF_720P) "appsink name=sink"

static GstPadProbeReturn
add_layer (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  enum {
    SIDE = 256,
    BYTES = SIDE * SIDE * 4
  };
  g_autoptr (GstBuffer) picture = gst_buffer_new_wrapped (g_malloc0 (BYTES), BYTES);
  g_autoptr (GstHfLayer) layer =
      gst_hf_layer_new (picture, GST_VIDEO_FORMAT_RGBA, GST_HF_SAMPLE_TYPE_UINT8, SIDE, SIDE);

  gst_hf_layer_attach (layer, GST_PAD_PROBE_INFO_BUFFER (info));
  return GST_PAD_PROBE_OK;
}

static gboolean
time_first_frame (const char *cache, GError **error)
{
  gst_init (NULL, NULL);
  g_autoptr (HfDevice) device = hf_device_open (HF_VENDOR_ANY, -1, error);
  if (!device)
    return FALSE;

  gint64 start = g_get_monotonic_time ();
  g_autoptr (GstElement) pipeline = hf_line_parse (LINE, FALSE, error);
  if (!pipeline)
    return FALSE;
  g_autoptr (GstElement) lens = gst_bin_get_by_name (GST_BIN (pipeline), "lens");
  gst_pad_add_probe (lens->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER, add_layer, NULL, NULL);
  g_autoptr (GstSample) frame = hf_line_preroll (pipeline, error);
  GstMapInfo map;
  gboolean mapped = frame && gst_buffer_map (gst_sample_get_buffer (frame), &map, GST_MAP_READ);
  gint64 time = g_get_monotonic_time () - start;

  if (mapped) {
    gst_buffer_unmap (gst_sample_get_buffer (frame), &map);
    g_print ("pipelines\tfirst frame through five filters, %s driver cache\t%" G_GINT64_FORMAT
             "\t\t\n",
             cache, time);
  } else if (frame) {
    hf_line_get_error (pipeline, error);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return mapped;
}

static gboolean
run (const char *program, const char *first, const char *second, GError **error)
{
  const char *arguments[] = { program, first, second, NULL };
  int status;

  return g_spawn_sync (NULL, (char **) arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                       &status, error) &&
         g_spawn_check_wait_status (status, error);
}

static gboolean
run_twice (const char *program, GError **error)
{
  g_autofree char *cache = g_dir_make_tmp ("hipfilters-cache-XXXXXX", error);
  if (!cache)
    return FALSE;

  g_setenv ("CUDA_CACHE_PATH", cache, TRUE);
  gboolean done = run (program, "empty", NULL, error) && run (program, "warm", NULL, error);
  run ("rm", "-r", cache, NULL);
  return done;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  g_setenv ("HIPFILTERS_REQUIRE_GPU", "1", TRUE);
  if (argc > 1 ? time_first_frame (argv[1], &error) : run_twice (argv[0], &error))
    return EXIT_SUCCESS;
  g_printerr ("%s\n", error->message);
  return EXIT_FAILURE;
}
