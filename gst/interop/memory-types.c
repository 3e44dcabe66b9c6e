#include "gst/interop/memory-types.h"

/* Those of our formats that GStreamer's libraries can allocate, in every version. */
#define INTEROP_FORMATS "{ RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, RGB, BGR, NV12, I420 }"

const HfMemoryType *const hf_memory_types[] = {
  &hf_mirrored_memory, &hf_cuda_memory, &hf_hip_memory, &hf_host_memory, NULL,
};

gboolean
hf_memory_type_is_installed (const HfMemoryType *type)
{
  return !type->library || hf_library_load (type->library);
}

const char *
hf_memory_type_get_name (const HfMemoryType *type)
{
  return type->caps_feature ? type->caps_feature : GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY;
}

const HfMemoryType *
hf_memory_type_of_buffer (GstBuffer *buffer)
{
  const HfMemoryType *const *type = hf_memory_types;
  while (*type != &hf_host_memory &&
         !(hf_memory_type_is_installed (*type) && (*type)->accepts (buffer)))
    type++;
  return *type;
}

const HfMemoryType *
hf_memory_type_of_caps (const GstCaps *caps, guint index)
{
  const GstCapsFeatures *features = gst_caps_get_features (caps, index);

  for (const HfMemoryType *const *type = hf_memory_types; *type; type++)
    if ((*type)->caps_feature && !gst_caps_features_is_any (features) &&
        gst_caps_features_contains (features, (*type)->caps_feature) &&
        hf_memory_type_is_installed (*type))
      return *type;
  return &hf_host_memory;
}

GstCaps *
hf_caps_add_memory_types (GstCaps *caps)
{
  g_autoptr (GstCaps) formats = gst_caps_from_string ("video/x-raw, format = " INTEROP_FORMATS);
  g_autoptr (GstCaps) plain = gst_caps_intersect_full (caps, formats, GST_CAPS_INTERSECT_FIRST);

  for (const HfMemoryType *const *type = hf_memory_types; *type; type++) {
    if (!(*type)->caps_feature || !hf_memory_type_is_installed (*type))
      continue;
    GstCaps *more = gst_caps_copy (plain);
    gst_caps_set_features_simple (more, gst_caps_features_from_string ((*type)->caps_feature));
    caps = gst_caps_merge (caps, more);
  }
  return caps;
}
