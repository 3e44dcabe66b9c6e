#include "gst/element/twins.h"

#include "gst/device/properties.h"
#include "gst/element/negotiation.h"
#include "gst/interop/memory-types.h"

static void
twin_class_init (gpointer klass, const char *where)
{
  g_autofree char *long_name =
      g_strconcat (gst_element_class_get_metadata (klass, GST_ELEMENT_METADATA_LONGNAME),
                   " on the ", where, NULL);

  gst_element_class_add_metadata (klass, GST_ELEMENT_METADATA_LONGNAME, long_name);
  if (GST_IS_BASE_TRANSFORM_CLASS (klass))
    hf_negotiation_wrap (klass);

  hf_install_device_properties (klass);
}

static void
cpu_class_init (gpointer klass, gpointer unused)
{
  twin_class_init (klass, "CPU");
}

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
hip_class_init (gpointer klass, gpointer unused)
{
  twin_class_init (klass, "GPU");
  add_memory_types_to_templates (klass);
  hf_install_gpu_properties (klass);
}

/* Every name has a type of its own, since a class points to its one factory. The type has the
 * factory's name, because GStreamer names new elements after their type. */
static gboolean
register_subtype (GstPlugin *plugin, const char *name, GType parent, GClassInitFunc class_init,
                  GInstanceInitFunc init)
{
  GTypeQuery sizes;

  g_type_query (parent, &sizes);
  GType type = g_type_register_static_simple (parent, name, sizes.class_size, class_init,
                                              sizes.instance_size, init, G_TYPE_FLAG_FINAL);
  return gst_element_register (plugin, name, GST_RANK_NONE, type);
}

gboolean
hf_register_single (GstPlugin *plugin, const char *name, GType type)
{
  return register_subtype (plugin, name, type, NULL, NULL);
}

gboolean
hf_register_hip_twin (GstPlugin *plugin, const char *name, GType type)
{
  g_autofree char *element_name = g_strconcat ("hip", name, NULL);
  return register_subtype (plugin, element_name, type, hip_class_init, hf_init_gpu_properties);
}

gboolean
hf_register_cpu_twin (GstPlugin *plugin, const char *name, GType type)
{
  g_autofree char *element_name = g_strconcat ("cpu", name, NULL);
  return register_subtype (plugin, element_name, type, cpu_class_init, NULL);
}
