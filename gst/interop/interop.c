#include "gst/interop/interop.h"

#include <gmodule.h>

/* Those of our formats that the libraries can allocate, in every version. */
#define STOCK_FORMATS "{ RGBA, BGRA, ARGB, ABGR, RGBx, BGRx, RGB, BGR, NV12, I420 }"

/* How GstCudaMemory and GstHipMemory both begin. */
typedef struct {
  GstMemory memory;
  GstObject *context;
} StockMemory;

typedef struct {
  GstContext *(*wrap) (GstObject *context);
  GstBufferPool *(*pool_new) (GstObject *context);
  GstMiniObject *(*memory_get_stream) (GstMemory *memory);
  gpointer (*stream_get_handle) (GstMiniObject *stream);

  gboolean (*cuda_load) (void);
  GstObject *(*cuda_context_new) (guint id);
  gpointer (*cuda_context_get_handle) (GstObject *context);
  GstMiniObject *(*cuda_stream_new) (GstObject *context);
  void (*cuda_config_set_stream) (GstStructure *config, GstMiniObject *stream);

  /* GstHipVendor has the values of HfVendor. */
  GstObject *(*hip_device_new) (HfVendor vendor, guint id);
  HfVendor (*hip_device_get_vendor) (GstObject *device);
  guint (*hip_device_get_id) (GstObject *device);
  GstMiniObject *(*hip_device_get_stream) (GstObject *device);
  gboolean (*hip_stream_record) (GstMiniObject *stream, GstMiniObject **event);
  void (*hip_memory_set_event) (GstMemory *memory, GstMiniObject *event);
} Library;

typedef struct {
  const char *name;
  gsize offset;
  gboolean is_optional;
} Symbol;

#define NEEDED(member, name) { name, offsetof (Library, member), FALSE }
#define SINCE_1_24(member, name) { name, offsetof (Library, member), TRUE }

static const Symbol cuda_symbols[] = {
  NEEDED (wrap, "gst_context_new_cuda_context"),
  NEEDED (pool_new, "gst_cuda_buffer_pool_new"),
  NEEDED (cuda_load, "gst_cuda_load_library"),
  NEEDED (cuda_context_new, "gst_cuda_context_new"),
  NEEDED (cuda_context_get_handle, "gst_cuda_context_get_handle"),
  SINCE_1_24 (memory_get_stream, "gst_cuda_memory_get_stream"),
  SINCE_1_24 (stream_get_handle, "gst_cuda_stream_get_handle"),
  SINCE_1_24 (cuda_stream_new, "gst_cuda_stream_new"),
  SINCE_1_24 (cuda_config_set_stream, "gst_buffer_pool_config_set_cuda_stream"),
  { 0 },
};

static const Symbol hip_symbols[] = {
  NEEDED (wrap, "gst_context_new_hip_device"),
  NEEDED (pool_new, "gst_hip_buffer_pool_new"),
  NEEDED (memory_get_stream, "gst_hip_memory_get_stream"),
  NEEDED (stream_get_handle, "gst_hip_stream_get_handle"),
  NEEDED (hip_device_new, "gst_hip_device_new"),
  NEEDED (hip_device_get_vendor, "gst_hip_device_get_vendor"),
  NEEDED (hip_device_get_id, "gst_hip_device_get_device_id"),
  NEEDED (hip_device_get_stream, "gst_hip_device_get_stream"),
  NEEDED (hip_stream_record, "gst_hip_stream_record_event"),
  NEEDED (hip_memory_set_event, "gst_hip_memory_set_event"),
  { 0 },
};

static const struct {
  const char *feature, *memory_type, *context_type, *context_field;
  const char *files[3];
  const Symbol *symbols;
} kinds[HF_N_FEATURES] = {
  [HF_FEATURE_NONE] = { .feature = GST_CAPS_FEATURE_MEMORY_SYSTEM_MEMORY },
  [HF_FEATURE_CUDA] = {
      .feature = "memory:CUDAMemory",
      .memory_type = "gst.cuda.memory",
      .context_type = "gst.cuda.context",
      .context_field = "gst.cuda.context",
      .files = { "libgstcuda-1.0.so.0" },
      .symbols = cuda_symbols,
  },
  [HF_FEATURE_HIP] = {
      .feature = "memory:HIPMemory",
      .memory_type = "HIPMemory",
      .context_type = "gst.hip.device",
      .context_field = "device",
      .files = { "libgsthip-1.0.so.0", "libgsthip.so.0" },
      .symbols = hip_symbols,
  },
};

static gpointer
load (gpointer data)
{
  static Library libraries[HF_N_FEATURES];
  HfFeature feature = GPOINTER_TO_INT (data);
  GModule *module = NULL;

  for (const char *const *file = kinds[feature].files; *file && !module; file++)
    module = g_module_open (*file, G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  if (!module)
    return NULL;
  g_module_make_resident (module);

  Library *library = &libraries[feature];
  for (const Symbol *symbol = kinds[feature].symbols; symbol->name; symbol++)
    if (!g_module_symbol (module, symbol->name, G_STRUCT_MEMBER_P (library, symbol->offset)) &&
        !symbol->is_optional)
      return NULL;
  return library;
}

/* NULL if it is not installed. */
static const Library *
library_for (HfFeature feature)
{
  static GOnce once[HF_N_FEATURES];
  return g_once (&once[feature], load, GINT_TO_POINTER (feature));
}

const char *
hf_feature_name (HfFeature feature)
{
  return kinds[feature].feature;
}

HfFeature
hf_feature_of (const GstCapsFeatures *features)
{
  if (gst_caps_features_is_any (features))
    return HF_FEATURE_NONE;
  for (HfFeature feature = HF_FEATURE_NONE + 1; feature < HF_N_FEATURES; feature++)
    if (gst_caps_features_contains (features, kinds[feature].feature) && library_for (feature))
      return feature;
  return HF_FEATURE_NONE;
}

HfFeature
hf_feature_of_memory (GstMemory *memory)
{
  for (HfFeature feature = HF_FEATURE_NONE + 1; feature < HF_N_FEATURES; feature++)
    if (memory->allocator && gst_memory_is_type (memory, kinds[feature].memory_type) &&
        library_for (feature))
      return feature;
  return HF_FEATURE_NONE;
}

GstCaps *
hf_caps_add_stock_memory (GstCaps *caps)
{
  g_autoptr (GstCaps) formats = gst_caps_from_string ("video/x-raw, format = " STOCK_FORMATS);
  g_autoptr (GstCaps) plain = gst_caps_intersect_full (caps, formats, GST_CAPS_INTERSECT_FIRST);

  for (HfFeature feature = HF_FEATURE_NONE + 1; feature < HF_N_FEATURES; feature++) {
    if (!library_for (feature))
      continue;
    GstCaps *more = gst_caps_copy (plain);
    gst_caps_set_features_simple (more, gst_caps_features_from_string (kinds[feature].feature));
    caps = gst_caps_merge (caps, more);
  }
  return caps;
}

const char *
hf_stock_context_type (HfFeature feature)
{
  return kinds[feature].context_type;
}

GstObject *
hf_stock_context_unwrap (HfFeature feature, const GstContext *shared)
{
  const GValue *value =
      gst_structure_get_value (gst_context_get_structure (shared), kinds[feature].context_field);
  return value && G_VALUE_HOLDS_OBJECT (value) && library_for (feature) ? g_value_dup_object (value)
                                                                        : NULL;
}

GstContext *
hf_stock_context_wrap (HfFeature feature, GstObject *context)
{
  return library_for (feature)->wrap (context);
}

GstObject *
hf_stock_context_new (HfFeature feature, const HfDevice *device)
{
  const Library *library = library_for (feature);
  HfVendor vendor = hf_device_get_vendor (device);

  if (feature == HF_FEATURE_HIP)
    return library->hip_device_new (vendor, hf_device_get_id (device));
  if (vendor != HF_VENDOR_NVIDIA || !library->cuda_load ())
    return NULL;
  return library->cuda_context_new (hf_device_get_id (device));
}

HfDevice *
hf_stock_context_open (HfFeature feature, GstObject *context, GError **error)
{
  const Library *library = library_for (feature);

  if (feature == HF_FEATURE_HIP)
    return hf_device_open (library->hip_device_get_vendor (context),
                           (int) library->hip_device_get_id (context), error);
  return hf_device_adopt (library->cuda_context_get_handle (context), gst_object_ref (context),
                          gst_object_unref, error);
}

GstMiniObject *
hf_stock_context_get_stream (HfFeature feature, GstObject *context)
{
  const Library *library = library_for (feature);

  if (feature == HF_FEATURE_HIP)
    return gst_mini_object_ref (library->hip_device_get_stream (context));
  return library->cuda_stream_new ? library->cuda_stream_new (context) : NULL;
}

gpointer
hf_stock_stream_get_handle (HfFeature feature, GstMiniObject *stream)
{
  return library_for (feature)->stream_get_handle (stream);
}

GstObject *
hf_stock_memory_get_context (GstMemory *memory)
{
  return ((StockMemory *) memory)->context;
}

GstMiniObject *
hf_stock_memory_get_stream (HfFeature feature, GstMemory *memory)
{
  const Library *library = library_for (feature);
  return library->memory_get_stream ? library->memory_get_stream (memory) : NULL;
}

gboolean
hf_stock_memory_note_write (HfFeature feature, GstMemory *memory, GError **error)
{
  const Library *library = library_for (feature);
  GstMiniObject *event = NULL;

  /* CUDA memory notes it by itself, when it is mapped. */
  if (feature != HF_FEATURE_HIP)
    return TRUE;
  if (!library->hip_stream_record (library->memory_get_stream (memory), &event)) {
    g_set_error_literal (error, HF_ERROR, HF_ERROR_DEVICE, "gst_hip_stream_record_event failed.");
    return FALSE;
  }
  library->hip_memory_set_event (memory, event);
  gst_mini_object_unref (event);
  return TRUE;
}

GstBufferPool *
hf_stock_pool_new (HfFeature feature, GstObject *context)
{
  return library_for (feature)->pool_new (context);
}

void
hf_stock_pool_config_set_stream (HfFeature feature, GstStructure *config, GstMiniObject *stream)
{
  /* HIP memory always has its device's stream. */
  if (feature == HF_FEATURE_CUDA && stream)
    library_for (feature)->cuda_config_set_stream (config, stream);
}
