#include "gst/device/properties.h"

#include "gst/device/executor.h"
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
set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  HfExecutor *executor = hf_executor_of (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICE_ID:
      executor->request.device_id = g_value_get_int (value);
      break;
    case PROP_VENDOR:
      executor->request.vendor = g_value_get_enum (value);
      break;
    case PROP_REQUIRE_GPU:
      executor->request.require_gpu = g_value_get_boolean (value);
      break;
    case PROP_N_THREADS:
      g_atomic_int_set (&executor->n_threads, g_value_get_uint (value));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static void
get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  HfExecutor *executor = hf_executor_of (object);

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_DEVICE_ID:
      g_value_set_int (value, executor->request.device_id);
      break;
    case PROP_VENDOR:
      g_value_set_enum (value, executor->request.vendor);
      break;
    case PROP_REQUIRE_GPU:
      g_value_set_boolean (value, executor->request.require_gpu);
      break;
    case PROP_DEVICE_NAME:
      g_value_set_string (value, g_atomic_pointer_get (&executor->device_name));
      break;
    case PROP_N_THREADS:
      g_value_set_uint (value, g_atomic_int_get (&executor->n_threads));
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

void
hf_install_device_properties (GObjectClass *klass)
{
  klass->set_property = set_property;
  klass->get_property = get_property;
  g_object_class_install_property (
      klass, PROP_DEVICE_NAME,
      g_param_spec_string ("device-name", "Device name",
                           "What does the work, once the element has started", NULL,
                           G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (
      klass, PROP_N_THREADS,
      g_param_spec_uint ("n-threads", "Threads", "How many CPU threads to use; 0 is every core", 0,
                         G_MAXINT, 0, HF_PARAM_CONTROLLABLE));
}

void
hf_install_gpu_properties (GObjectClass *klass)
{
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

void
hf_init_gpu_properties (GTypeInstance *element, gpointer klass)
{
  HfExecutor *executor = hf_executor_of (element);

  executor->is_hip = true;
  executor->request.device_id = -1;
  executor->request.require_gpu = g_strcmp0 (g_getenv ("HIPFILTERS_REQUIRE_GPU"), "1") == 0;
}
