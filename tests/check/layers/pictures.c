#include "tests/check/layers/pictures.h"

GstHfLayer *
hf_test_layer_new (GstSample *picture, double x, double y)
{
  GstVideoInfo info = hf_test_frame_info (picture);
  GstHfLayer *layer =
      gst_hf_layer_new (gst_sample_get_buffer (picture), GST_VIDEO_INFO_FORMAT (&info),
                        GST_HF_SAMPLE_TYPE_UINT8, info.width, info.height);
  gst_hf_layer_set_matrix (layer, (double[]) { 1, 0, -x, 0, 1, -y }, 6);
  gst_sample_unref (picture);
  return layer;
}

void
hf_test_layer_set_mask (GstHfLayer *layer, GstSample *mask)
{
  GstVideoInfo info = hf_test_frame_info (mask);
  gst_hf_layer_set_mask (layer, gst_sample_get_buffer (mask), GST_HF_SAMPLE_TYPE_UINT8, info.width,
                         info.height);
  gst_sample_unref (mask);
}

GstSample *
hf_test_uniform_new (const char *format, int width, int height, guint8 value)
{
  return hf_test_frame_new (format, width, height, &value, 1);
}

GstSample *
hf_test_frame_with (GstSample *frame, const GstHfLayer *layer)
{
  g_autoptr (GstBuffer) buffer = gst_buffer_copy_deep (gst_sample_get_buffer (frame));
  gst_hf_layer_attach (layer, buffer);
  return gst_sample_new (buffer, gst_sample_get_caps (frame), NULL, NULL);
}
