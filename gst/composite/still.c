#include "gst/composite/still.h"

#include "common/error.h"
#include "common/pixel/plane.h"

enum {
  PATIENCE_SECONDS = 30
};

static GstElement *
decoder_new (const char *path, const char *formats, GError **error)
{
  g_autofree char *description =
      g_strdup_printf ("filesrc name=file ! decodebin ! videoconvert ! "
                       "video/x-raw,format=%s,width=[1,%d],height=[1,%d] ! fakesink name=sink",
                       formats, HF_MAX_SIZE, HF_MAX_SIZE);
  GstElement *pipeline =
      gst_parse_launch_full (description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);
  if (pipeline)
    gst_child_proxy_set (GST_CHILD_PROXY (pipeline), "file::location", path, NULL);
  return pipeline ? gst_object_ref_sink (pipeline) : NULL;
}

static GstSample *
decode (const char *path, const char *formats, GError **error)
{
  g_autoptr (GstElement) pipeline = decoder_new (path, formats, error);
  if (!pipeline)
    return NULL;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_autoptr (GstMessage) message =
      gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), PATIENCE_SECONDS * GST_SECOND,
                                  GST_MESSAGE_ASYNC_DONE | GST_MESSAGE_ERROR);
  GstSample *sample = NULL;
  if (message && GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR)
    gst_message_parse_error (message, error, NULL);
  else
    gst_child_proxy_get (GST_CHILD_PROXY (pipeline), "sink::last-sample", &sample, NULL);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return sample;
}

static gboolean
load (GstHfPicture *picture, const char *property, const char *path, const char *formats,
      GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GstSample) sample = decode (path, formats, &cause);
  if (!sample) {
    g_set_error (error, HF_ERROR, HF_ERROR_FILE,
                 "%s \"%s\" must be a picture that GStreamer can decode, of at most %d pixels a "
                 "side: %s",
                 property, path, HF_MAX_SIZE, cause ? cause->message : "It gave no frame.");
    return FALSE;
  }
  *picture = (GstHfPicture) { .buffer = gst_buffer_ref (gst_sample_get_buffer (sample)),
                              .caps = gst_caps_ref (gst_sample_get_caps (sample)),
                              .may_repeat = TRUE };
  return TRUE;
}

GstHfLayer *
hf_still_load (const char *location, const char *mask_location, GError **error)
{
  g_autoptr (GstHfLayer) layer = g_new0 (GstHfLayer, 1);
  if (!load (&layer->picture, "location", location, "{RGBA,RGB,GRAY8}", error) ||
      (mask_location && !load (&layer->mask, "mask-location", mask_location, "GRAY8", error)))
    return NULL;
  return g_steal_pointer (&layer);
}
