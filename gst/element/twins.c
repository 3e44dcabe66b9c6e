#include "gst/element/twins.h"

#include "gst/device/properties.h"
#include "gst/element/negotiation.h"
#include "gst/interop/memory-types.h"

static void
add_memory_types_to_templates (GstElementClass *klass)
{
  g_autoptr (GList) templates = g_list_copy (gst_element_class_get_pad_template_list (klass));

  for (const GList *link = templates; link; link = link->next) {
    GstPadTemplate *plain = link->data;
    g_autoptr (GstCaps) caps = hf_caps_add_memory_types (gst_pad_template_get_caps (plain));
    gst_element_class_add_pad_template (
        klass,
        gst_pad_template_new (plain->name_template, plain->direction, plain->presence, caps));
  }
}

static void
twin_class_init (gpointer klass, gpointer unused)
{
  gboolean is_hip = g_str_has_prefix (G_OBJECT_CLASS_NAME (klass), "hip");
  g_autofree char *long_name =
      g_strconcat (gst_element_class_get_metadata (klass, GST_ELEMENT_METADATA_LONGNAME),
                   is_hip ? " on the GPU" : " on the CPU", NULL);

  gst_element_class_add_metadata (klass, GST_ELEMENT_METADATA_LONGNAME, long_name);
  hf_device_properties_install (klass, is_hip);
  if (GST_IS_BASE_TRANSFORM_CLASS (klass))
    hf_negotiation_wrap (klass);
  if (is_hip)
    add_memory_types_to_templates (klass);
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
