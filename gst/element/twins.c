#include "gst/element/twins.h"

#include "gst/device/executor-private.h"
#include "gst/element/negotiation.h"
#include "gst/element/property.h"

#define PARAM_UNTIL_READY (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)

enum {
  PROP_DEVICE_ID = 1,
  PROP_VENDOR,
  PROP_REQUIRE_GPU,
  PROP_DEVICE_NAME,
  PROP_N_THREADS,
};

static GType
vendor_get_type (void)
{
  static const GEnumValue values[] = {
    { HF_VENDOR_ANY, "AMD if there is such a GPU, else NVIDIA", "auto" },
    { HF_VENDOR_AMD, "AMD", "amd" },
    { HF_VENDOR_NVIDIA, "NVIDIA", "nvidia" },
    { HF_VENDOR_ANY, "The same as auto", "unknown" },
    { 0 },
  };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, g_enum_register_static ("GstHfVendor", values));
  return type;
}

static void
twin_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  HfExecutorSettings *settings = hf_executor_settings_of (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICE_ID:
      settings->request.device_id = g_value_get_int (value);
      break;
    case PROP_VENDOR:
      settings->request.vendor = g_value_get_enum (value);
      break;
    case PROP_REQUIRE_GPU:
      settings->request.require_gpu = g_value_get_boolean (value);
      break;
    case PROP_N_THREADS:
      g_atomic_int_set (&settings->n_threads, g_value_get_uint (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
twin_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  HfExecutorSettings *settings = hf_executor_settings_of (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICE_ID:
      g_value_set_int (value, settings->request.device_id);
      break;
    case PROP_VENDOR:
      g_value_set_enum (value, settings->request.vendor);
      break;
    case PROP_REQUIRE_GPU:
      g_value_set_boolean (value, settings->request.require_gpu);
      break;
    case PROP_DEVICE_NAME:
      g_value_set_string (value, g_atomic_pointer_get (&settings->device_name));
      break;
    case PROP_N_THREADS:
      g_value_set_uint (value, g_atomic_int_get (&settings->n_threads));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
twin_class_init (gpointer klass, const char *where)
{
  GObjectClass *object_class = klass;
  g_autofree char *long_name =
      g_strconcat (gst_element_class_get_metadata (klass, GST_ELEMENT_METADATA_LONGNAME),
                   " on the ", where, NULL);

  gst_element_class_add_metadata (klass, GST_ELEMENT_METADATA_LONGNAME, long_name);
  if (GST_IS_BASE_TRANSFORM_CLASS (klass))
    hf_negotiation_wrap (klass);

  object_class->set_property = twin_set_property;
  object_class->get_property = twin_get_property;
  g_object_class_install_property (
      object_class, PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "Device name",
                           "What does the work, once the element has started", NULL,
                           G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      object_class, PROP_N_THREADS,
      g_param_spec_uint ("n-threads", "Threads", "How many CPU threads to use; 0 is every core", 0,
                         G_MAXINT, 0, HF_PARAM_CONTROLLABLE));
}

static void
cpu_class_init (gpointer klass, gpointer unused)
{
  twin_class_init (klass, "CPU");
}

static void
add_stock_memory_to_templates (GstElementClass *klass)
{
  g_autoptr (GList) templates = g_list_copy (gst_element_class_get_pad_template_list (klass));

  for (const GList *link = templates; link; link = link->next) {
    GstPadTemplate *plain = link->data;
    g_autoptr (GstCaps) caps = hf_caps_add_stock_memory (gst_pad_template_get_caps (plain));
    gst_element_class_add_pad_template (
        klass,
        gst_pad_template_new (plain->name_template, plain->direction, plain->presence, caps));
  }
}

static void
hip_class_init (gpointer klass, gpointer unused)
{
  twin_class_init (klass, "GPU");
  add_stock_memory_to_templates (klass);
  g_object_class_install_property (
      klass, PROP_DEVICE_ID,
      g_param_spec_int ("device-id", "Device ID",
                        "Which GPU; -1 takes a neighbour's, else the first", -1, G_MAXINT, -1,
                        PARAM_UNTIL_READY));
  g_object_class_install_property (klass, PROP_VENDOR,
                                   g_param_spec_enum ("vendor", "Vendor", "Whose GPU to use",
                                                      vendor_get_type (), HF_VENDOR_ANY,
                                                      PARAM_UNTIL_READY));
  g_object_class_install_property (
      klass, PROP_REQUIRE_GPU,
      g_param_spec_boolean ("require-gpu", "Require GPU",
                            "Fail if there is no usable GPU, rather than run on the CPU; "
                            "HIPFILTERS_REQUIRE_GPU=1 makes this the default",
                            FALSE, PARAM_UNTIL_READY));
}

static void
hip_init (GTypeInstance *instance, gpointer klass)
{
  HfExecutorSettings *settings = hf_executor_settings_of (G_OBJECT (instance));

  settings->is_hip = true;
  settings->request.device_id = -1;
  settings->request.require_gpu = g_strcmp0 (g_getenv ("HIPFILTERS_REQUIRE_GPU"), "1") == 0;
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
  return register_subtype (plugin, element_name, type, hip_class_init, hip_init);
}

gboolean
hf_register_cpu_twin (GstPlugin *plugin, const char *name, GType type)
{
  g_autofree char *element_name = g_strconcat ("cpu", name, NULL);
  return register_subtype (plugin, element_name, type, cpu_class_init, NULL);
}
