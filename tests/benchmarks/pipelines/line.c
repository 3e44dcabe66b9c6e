#include "tests/benchmarks/pipelines/line.h"

#include <gst/app/gstappsink.h>
#include <gst/video/video.h>

static const char calibration[] =
    "image_width: 1920\n"
    "image_height: 1080\n"
    "camera_matrix: { rows: 3, cols: 3, data: [1100, 0, 959.5, 0, 1100, 539.5, 0, 0, 1] }\n"
    "distortion_coefficients: { rows: 1, cols: 5, data: [-0.1, 0, 0, 0, 0] }\n";

GstElement *
hf_line_parse (const char *line, gboolean on_cpu, GError **error)
{
  g_autoptr (GString) text = g_string_new (line);

  if (!on_cpu)
    g_string_replace (text, "@scale", "hipresize", 0); /* hipscale may be GStreamer's own */
  g_string_replace (text, "@", on_cpu ? "cpu" : "hip", 0);
  GstElement *pipeline =
      gst_parse_launch_full (text->str, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (!pipeline)
    return NULL;

  g_autoptr (GstElement) lens = gst_bin_get_by_name (GST_BIN (pipeline), "lens");
  g_autoptr (GBytes) data = g_bytes_new_static (calibration, sizeof calibration - 1);
  if (lens)
    g_object_set (lens, "data", data, NULL);
  return gst_object_ref_sink (pipeline);
}

void
hf_line_get_error (GstElement *pipeline, GError **error)
{
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (pipeline->bus, GST_MESSAGE_ERROR);

  if (message)
    gst_message_parse_error (message, error, NULL);
  else
    g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "Frames are missing");
}

GstSample *
hf_line_preroll (GstElement *pipeline, GError **error)
{
  g_autoptr (GstElement) sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  GstSample *frame = NULL;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  if (gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE) == GST_STATE_CHANGE_SUCCESS)
    frame = gst_app_sink_pull_preroll (GST_APP_SINK (sink));
  if (!frame)
    hf_line_get_error (pipeline, error);
  return frame;
}

GstSample *
hf_line_get_frame (const char *line, gboolean on_cpu, GError **error)
{
  g_autoptr (GstElement) pipeline = hf_line_parse (line, on_cpu, error);
  if (!pipeline)
    return NULL;

  GstSample *frame = hf_line_preroll (pipeline, error);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return frame;
}

void
hf_digest_frame (GstBuffer *buffer, GstCaps *caps, HfDigest digest)
{
  g_autoptr (GChecksum) checksum = g_checksum_new (G_CHECKSUM_MD5);
  GstVideoInfo info;
  GstVideoFrame frame;

  digest[0] = '\0';
  if (!gst_video_info_from_caps (&info, caps) ||
      !gst_video_frame_map (&frame, &info, buffer, GST_MAP_READ))
    return;

  /* In our formats, plane n begins with a component of the size of component n. */
  for (guint plane = 0; plane < GST_VIDEO_FRAME_N_PLANES (&frame); plane++) {
    const guint8 *row = GST_VIDEO_FRAME_PLANE_DATA (&frame, plane);
    gssize bytes =
        GST_VIDEO_FRAME_COMP_WIDTH (&frame, plane) * GST_VIDEO_FRAME_COMP_PSTRIDE (&frame, plane);
    for (int y = 0; y < GST_VIDEO_FRAME_COMP_HEIGHT (&frame, plane); y++)
      g_checksum_update (checksum, row + y * GST_VIDEO_FRAME_PLANE_STRIDE (&frame, plane), bytes);
  }
  gst_video_frame_unmap (&frame);
  g_strlcpy (digest, g_checksum_get_string (checksum), sizeof (HfDigest));
}
