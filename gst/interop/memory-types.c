#include "gst/interop/memory-types.h"

/* Those of our formats that GStreamer's libraries can allocate, by their version. */
#define FORMATS_OF_1_22                                                                            \
  "RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, RGB, BGR, NV12, I420, YV12, NV21, Y42B, Y444, YUY2, UYVY, " \
  "RGBP, BGRP, GBR, "                                                                              \
  "P010_10LE, P016_LE, I420_10LE, I422_10LE, I422_12LE, Y444_16LE, RGB10A2_LE, BGR10A2_LE"
#define FORMATS_OF_1_24 FORMATS_OF_1_22 ", P012_LE, I420_12LE, Y444_10LE, Y444_12LE"
#define FORMATS_OF_1_28 FORMATS_OF_1_24 ", VUYA"
#define CAPS(formats) "video/x-raw, format = (string) { " formats " }"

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

static GstCaps *
get_interop_formats (void)
{
  static GstStaticCaps by_version[] = { GST_STATIC_CAPS (CAPS (FORMATS_OF_1_22)),
                                        GST_STATIC_CAPS (CAPS (FORMATS_OF_1_24)),
                                        GST_STATIC_CAPS (CAPS (FORMATS_OF_1_28)) };
  guint major, minor, micro, nano;

  gst_version (&major, &minor, &micro, &nano);
  return gst_static_caps_get (&by_version[(minor >= 24) + (minor >= 28)]);
}

GstCaps *
hf_caps_add_memory_types (GstCaps *caps)
{
  g_autoptr (GstCaps) formats = get_interop_formats ();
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
