#include "gst/element/message.h"
#include "gst/element/twins.h"
#include "gst/elements.h"
#include "gst/filters/scale-name.h"
#include "gst/library/metas.h"
#include "gst/package.h"

static const struct {
  const char *hip, *cpu;
  GType (*get_type) (void);
} twins[] = {
  { "hipresize", "cpuscale", gst_hf_scale_get_type },
  { "hipblur", "cpublur", gst_hf_blur_get_type },
  { "hipwarp", "cpuwarp", gst_hf_warp_get_type },
  { "hipremap", "cpuremap", gst_hf_remap_get_type },
  { "hipcomposite", "cpucomposite", gst_hf_composite_get_type },
  { "hipfacecrop", "cpufacecrop", gst_hf_face_crop_get_type },
  { "hipmixer", "cpumixer", gst_hf_mixer_get_type },
  { "hiptensor", "cputensor", gst_hf_tensor_filter_get_type },
};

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

  /* hipresize is always ours; hipscale is left to GStreamer's hip plugin where that provides it. */
  if (hf_scale_name_is_free (plugin)) {
    if (!hf_register_element (plugin, "hipscale", gst_hf_scale_get_type (), TRUE))
      return FALSE;
    hf_scale_name_keep_factory ();
  }
  for (gsize i = 0; i < G_N_ELEMENTS (twins); i++)
    if (!hf_register_element (plugin, twins[i].hip, twins[i].get_type (), TRUE) ||
        !hf_register_element (plugin, twins[i].cpu, twins[i].get_type (), TRUE))
      return FALSE;
  return hf_register_element (plugin, "hiplayermux", gst_hf_layer_mux_get_type (), FALSE);
}

GST_PLUGIN_DEFINE (GST_VERSION_MAJOR, GST_VERSION_MINOR, hipfilters,
                   "Scale, blur, warp, remap and composite video on a GPU or the CPU", plugin_init,
                   VERSION, "LGPL", PACKAGE, ORIGIN)
