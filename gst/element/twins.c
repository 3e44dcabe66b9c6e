#include "gst/element/twins.h"

#include "gst/device/properties.h"
#include "gst/element/base-transform.h"
#include "gst/element/negotiation.h"
#include "gst/interop/memory-types.h"

static void
add_features_to_templates (GstElementClass *klass, gboolean is_hip, HfOverlayUse overlays)
{
  g_autoptr (GList) templates = g_list_copy (gst_element_class_get_pad_template_list (klass));

  for (const GList *link = templates; link; link = link->next) {
    GstPadTemplate *plain = link->data;
    g_autoptr (GstCaps) caps = gst_pad_template_get_caps (plain);
    if (is_hip)
      caps = hf_caps_add_memory_types (caps);
    if (overlays == HF_OVERLAYS_PASS_ON ||
        (overlays == HF_OVERLAYS_DRAW && plain->direction == GST_PAD_SINK))
      caps = hf_caps_allow_overlays (caps);
    GstPadTemplate *template =
        gst_pad_template_new (plain->name_template, plain->direction, plain->presence, caps);
    GST_PAD_TEMPLATE_GTYPE (template) = GST_PAD_TEMPLATE_GTYPE (plain);
    gst_element_class_add_pad_template (klass, template);
  }
}

static void
twin_class_init (gpointer klass, gpointer unused)
{
  gboolean is_hip = g_str_has_prefix (G_OBJECT_CLASS_NAME (klass), "hip");
  gboolean is_filter = GST_IS_HF_BASE_TRANSFORM_CLASS (klass);
  g_autofree char *long_name =
      g_strconcat (gst_element_class_get_metadata (klass, GST_ELEMENT_METADATA_LONGNAME),
                   is_hip ? " on the GPU" : " on the CPU", NULL);

  gst_element_class_add_metadata (klass, GST_ELEMENT_METADATA_LONGNAME, long_name);
  hf_device_properties_install (klass, is_hip);
  if (is_filter)
    hf_negotiation_wrap (klass);
  add_features_to_templates (klass, is_hip,
                             is_filter ? GST_HF_BASE_TRANSFORM_CLASS (klass)->overlays
                                       : HF_OVERLAYS_REFUSE);
}

/* Every name has a type of its own, since a class points to its one factory. The type has the
 * factory's name, because GStreamer names new elements after their type. */
gboolean
hf_register_element (GstPlugin *plugin, const char *name, GType parent, gboolean is_twin)
{
  GTypeQuery sizes;

  g_type_query (parent, &sizes);
  GType type = g_type_register_static_simple (
      parent, name, sizes.class_size, is_twin ? twin_class_init : NULL,
      sizes.instance_size + sizeof (HfDeviceSettings), is_twin ? hf_device_properties_init : NULL,
      G_TYPE_FLAG_FINAL);
  return gst_element_register (plugin, name, GST_RANK_NONE, type);
}
