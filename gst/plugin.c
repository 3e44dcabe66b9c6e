#include "gst/element/message.h"
#include "gst/element/twins.h"
#include "gst/elements.h"
#include "gst/filters/scale-name.h"
#include "gst/library/metas.h"

/* hipresize is always ours; hipscale is left to GStreamer's hip plugin where that provides it. */
static gboolean
register_scale (GstPlugin *plugin)
{
  GType type = gst_hf_scale_get_type ();

  if (hf_scale_name_is_free (plugin)) {
    if (!hf_register_hip_twin (plugin, "scale", type))
      return FALSE;
    hf_scale_name_keep_factory ();
  }
  return hf_register_hip_twin (plugin, "resize", type) &&
         hf_register_cpu_twin (plugin, "scale", type);
}

static gboolean
register_twins (GstPlugin *plugin, const char *name, GType type)
{
  return hf_register_cpu_twin (plugin, name, type) && hf_register_hip_twin (plugin, name, type);
}

static gboolean
plugin_init (GstPlugin *plugin)
{
  GST_DEBUG_CATEGORY_INIT (hf_debug, "hipfilters", 0, "Devices, memory and copies of hipfilters");
  if (!g_str_equal (gst_hf_library_version, VERSION)) {
    g_printerr (
        "The hipfilters plugin %s cannot use libgsthipfilters %s. Install one version of both.\n",
        VERSION, gst_hf_library_version);
    return FALSE;
  }
  return register_scale (plugin) && register_twins (plugin, "blur", gst_hf_blur_get_type ()) &&
         register_twins (plugin, "warp", gst_hf_warp_get_type ()) &&
         register_twins (plugin, "remap", gst_hf_remap_get_type ()) &&
         register_twins (plugin, "composite", gst_hf_composite_get_type ()) &&
         register_twins (plugin, "facecrop", gst_hf_face_crop_get_type ()) &&
         hf_register_single (plugin, "hiplayermux", gst_hf_layer_mux_get_type ());
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, hipfilters,
                   "Scale, blur, warp, remap and composite video on a GPU or the CPU", plugin_init,
                   VERSION, "LGPL", PACKAGE, "Unknown package origin")
