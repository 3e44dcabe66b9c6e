/* Embeds hipcomposite, and moves a soft white square across a test pattern while it plays.
 *
 *   cc moving-layer.c $(pkg-config --cflags --libs gstreamer-hipfilters-1.0) -o moving-layer
 *   ./moving-layer ['videoconvert ! autovideosink'] */
#include <hipfilters.h>

enum {
  SIDE = 48,
  STEP = 4, /* pixels a frame */
};

static GstHfLayer *
square_new (void)
{
  gsize size = SIDE * SIDE * 3;
  g_autoptr (GstBuffer) pixels = gst_buffer_new_allocate (NULL, size, NULL);
  gst_buffer_memset (pixels, 0, 255, size);

  GstHfLayer *layer =
      gst_hf_layer_new (pixels, GST_VIDEO_FORMAT_RGB, GST_HF_SAMPLE_TYPE_UINT8, SIDE, SIDE);
  gst_hf_layer_set_feather (layer, 0.3);
  return layer;
}

static GstPadProbeReturn
attach_square (GstPad *pad, GstPadProbeInfo *info, gpointer square)
{
  GstBuffer *frame = info->data = gst_buffer_make_writable (info->data);
  double x = (double) GST_BUFFER_OFFSET (frame) * STEP, y = 96;

  /* The matrix takes the frame's pixels to the layer's. */
  gst_hf_layer_set_matrix (square, (double[]) { 1, 0, -x, 0, 1, -y }, 6);
  gst_hf_layer_attach (square, frame);
  return GST_PAD_PROBE_OK;
}

static void
play (GstElement *pipeline, GError **error)
{
  g_autoptr (GstBus) bus = gst_element_get_bus (pipeline);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_autoptr (GstMessage) end =
      gst_bus_timed_pop_filtered (bus, GST_CLOCK_TIME_NONE, GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  if (GST_MESSAGE_TYPE (end) == GST_MESSAGE_ERROR)
    gst_message_parse_error (end, error, NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);

  g_autoptr (GError) error = NULL;
  g_autofree char *description = g_strconcat (
      "videotestsrc num-buffers=60 pattern=blue ! video/x-raw,format=RGB,width=320,height=240 ! "
      "hipcomposite name=composite ! ",
      argc > 1 ? argv[1] : "videoconvert ! autovideosink", NULL);
  g_autoptr (GstElement) pipeline = gst_parse_launch (description, &error);

  if (!error) {
    g_autoptr (GstElement) composite = gst_bin_get_by_name (GST_BIN (pipeline), "composite");
    g_autoptr (GstPad) pad = gst_element_get_static_pad (composite, "sink");
    gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, attach_square, square_new (),
                       (GDestroyNotify) gst_hf_layer_free);
    play (pipeline, &error);
  }
  if (error)
    g_printerr ("%s\n", error->message);
  return error != NULL;
}
