#include "gst/layers/caps.h"

void
hf_caps_get_size (const GstCaps *caps, int *width, int *height)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  *width = *height = 0;
  gst_structure_get_int (structure, "width", width);
  gst_structure_get_int (structure, "height", height);
}

gboolean
hf_answer_caps_from (GstPad *pad, GstPad *opposite, GstQuery *query)
{
  GstCaps *filter;
  gst_query_parse_caps (query, &filter);
  g_autoptr (GstCaps) ours = gst_pad_get_pad_template_caps (pad);
  g_autoptr (GstCaps) asked =
      gst_caps_intersect_full (filter ? filter : ours, ours, GST_CAPS_INTERSECT_FIRST);
  g_autoptr (GstCaps) caps = gst_pad_peer_query_caps (opposite, asked);
  gst_query_set_caps_result (query, caps);
  return TRUE;
}
