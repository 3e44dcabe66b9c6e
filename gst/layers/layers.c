#include "gst/layers/layers.h"

#include "gst/base/twins.h"

gboolean
hf_register_layers (GstPlugin *plugin)
{
  return hf_register_twins (plugin, "composite", gst_hf_composite_get_type ()) &&
         hf_register_twins (plugin, "facecrop", gst_hf_face_crop_get_type ()) &&
         hf_register_single (plugin, "hiplayermux", gst_hf_layer_mux_get_type ());
}
