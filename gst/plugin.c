#include "gst/base/message.h"
#include "gst/filters/filters.h"
#include "gst/layers/layers.h"

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (hf_debug, "hipfilters", 0, "Devices, memory and copies of hipfilters");
  return hf_register_filters (plugin) && hf_register_layers (plugin);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, hipfilters,
                   "Scale, blur, warp, remap and composite video on a GPU or the CPU", plugin_init,
                   VERSION, "LGPL", PACKAGE, "Unknown package origin")
