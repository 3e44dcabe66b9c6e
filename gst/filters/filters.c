#include "gst/filters/filters.h"

#include "gst/base/twins.h"

gboolean
hf_register_filters (GstPlugin *plugin)
{
  return hf_register_twins (plugin, "scale", GST_TYPE_HF_SCALE) &&
         hf_register_twins (plugin, "blur", GST_TYPE_HF_BLUR) &&
         hf_register_twins (plugin, "warp", GST_TYPE_HF_WARP) &&
         hf_register_twins (plugin, "remap", GST_TYPE_HF_REMAP);
}
