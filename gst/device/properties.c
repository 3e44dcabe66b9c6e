#include "gst/device/properties.h"

#include "gst/element/property.h"

#define PARAM_UNTIL_READY (G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY)

#define FIELD(klass, member) \
  hf_field_within (settings_of (klass), HF_FIELD (HfDeviceSettings, member))

static HfField
settings_of (gpointer klass)
{
  GTypeQuery parent;

  g_type_query (g_type_parent (G_TYPE_FROM_CLASS (klass)), &parent);
  return (HfField) { parent.instance_size, sizeof (HfDeviceSettings) };
}

void
hf_device_properties_install (GObjectClass *klass, gboolean is_hip)
{
  static const GEnumValue vendors[] = {
    { HF_VENDOR_ANY, "AMD if there is such a GPU, else NVIDIA", "auto" },
    { HF_VENDOR_AMD, "AMD", "amd" },
    { HF_VENDOR_NVIDIA, "NVIDIA", "nvidia" },
    { HF_VENDOR_ANY, "The same as auto", "unknown" },
    /* GLib names a value by its first entry, but gst-inspect names the default by its last. */
    { HF_VENDOR_ANY, "The default", "auto" },
    { 0 },
  };

  hf_property_install (klass, FIELD (klass, device_name),
                       g_param_spec_string ("device-name", "Device name",
                                            "What does the work, once the element has started",
                                            NULL, G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  hf_property_install (klass, FIELD (klass, n_threads),
                       g_param_spec_uint ("n-threads", "Threads",
                                          "How many CPU threads to use; 0 is every core", 0,
                                          G_MAXINT, 0, HF_PARAM_MUTABLE));
  if (!is_hip)
    return;

  hf_property_install (klass, FIELD (klass, request.device_id),
                       g_param_spec_int ("device-id", "Device ID",
                                         "Which GPU; -1 takes a neighbour's, else the first", -1,
                                         G_MAXINT, -1, PARAM_UNTIL_READY));
  hf_property_install (klass, FIELD (klass, request.vendor),
                       g_param_spec_enum ("vendor", "Vendor", "Whose GPU to use",
                                          hf_enum_type ("GstHfVendor", vendors), HF_VENDOR_ANY,
                                          PARAM_UNTIL_READY));
  /* Not set on construction, since the environment gives its default. */
  g_object_class_install_property (
      klass, hf_property_id (FIELD (klass, request.require_gpu)),
      g_param_spec_boolean ("require-gpu", "Require GPU",
                            "Fail if there is no usable GPU, rather than run on the CPU; "
                            "HIPFILTERS_REQUIRE_GPU=1 makes this the default",
                            FALSE, PARAM_UNTIL_READY));
}

void
hf_device_properties_init (GTypeInstance *element, gpointer klass)
{
  HfDeviceSettings *settings = G_STRUCT_MEMBER_P (element, settings_of (klass).offset);

  settings->is_hip = g_object_class_find_property (klass, "device-id") != NULL;
  settings->request.require_gpu = g_strcmp0 (g_getenv ("HIPFILTERS_REQUIRE_GPU"), "1") == 0;
  hf_executor_of (element)->settings = settings;
}
