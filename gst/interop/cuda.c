/* memory:CUDAMemory, through libgstcuda. A context is a GstCudaContext, and a stream is a
 * GstCudaStream; there are none before GStreamer 1.24. */
#include "gst/memory/frame-map.h"

/* How GstCudaMemory begins. */
typedef struct {
  GstMemory memory;
  GstObject *context;
} CudaMemory;

static struct {
  gboolean (*gst_cuda_load_library) (void);
  GstObject *(*gst_cuda_context_new) (guint id);
  GstObject *(*gst_cuda_context_new_wrapped) (gpointer handle, int id);
  gpointer (*gst_cuda_context_get_handle) (GstObject *context);
  GstBufferPool *(*gst_cuda_buffer_pool_new) (GstObject *context);
  GstMiniObject *(*gst_cuda_memory_get_stream) (GstMemory *memory);
} cuda;

/* Some of the functions are methods as they stand. */
extern HfMemoryType hf_cuda_memory;
static const HfSymbol symbols[] = {
  HF_SYMBOL (cuda, gst_cuda_load_library),
  HF_SYMBOL (cuda, gst_cuda_context_new),
  HF_OPTIONAL_SYMBOL (cuda, gst_cuda_context_new_wrapped),
  HF_SYMBOL (cuda, gst_cuda_context_get_handle),
  { "gst_context_new_cuda_context", &hf_cuda_memory.wrap_context, false },
  HF_SYMBOL (cuda, gst_cuda_buffer_pool_new),
  HF_OPTIONAL_SYMBOL (cuda, gst_cuda_memory_get_stream),
  { "gst_cuda_stream_new", &hf_cuda_memory.ref_stream, true },
  { "gst_cuda_stream_get_handle", &hf_cuda_memory.get_stream_handle, true },
  { "gst_buffer_pool_config_set_cuda_stream", &hf_cuda_memory.set_pool_stream, true },
  { 0 },
};

static HfLibrary library = { .files = { "libgstcuda-1.0.so.0" }, .symbols = symbols };

static gboolean
cuda_accepts (GstBuffer *buffer)
{
  return hf_buffer_is_one_memory_of (buffer, "gst.cuda.memory");
}

static GstBufferPool *
cuda_create_pool (GstObject *context, HfProducer *producer)
{
  return cuda.gst_cuda_buffer_pool_new (context);
}

static HfPlace
cuda_locate (GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  return (HfPlace) { ((CudaMemory *) memory)->context,
                     cuda.gst_cuda_memory_get_stream ? cuda.gst_cuda_memory_get_stream (memory)
                                                     : NULL };
}

static HfDevice *
cuda_open_device (GstObject *context, GError **error)
{
  return hf_device_adopt (cuda.gst_cuda_context_get_handle (context), gst_object_ref (context),
                          gst_object_unref, error);
}

static GstObject *
cuda_create_context (const HfDevice *device)
{
  if (hf_device_get_vendor (device) != HF_VENDOR_NVIDIA || !cuda.gst_cuda_load_library ())
    return NULL;
  return cuda.gst_cuda_context_new (hf_device_get_id (device));
}

/* It is kept for good, with its device: some versions of GStreamer would destroy the handle with
 * it. */
static GstObject *
cuda_ref_common_context (HfDevice *device)
{
  static GHashTable *contexts;
  G_LOCK_DEFINE_STATIC (contexts);

  if (hf_device_get_vendor (device) != HF_VENDOR_NVIDIA || !cuda.gst_cuda_context_new_wrapped ||
      !cuda.gst_cuda_load_library ())
    return NULL;
  G_LOCK (contexts);
  if (!contexts)
    contexts = g_hash_table_new (NULL, NULL);
  GstObject *context = g_hash_table_lookup (contexts, device);
  if (!context && (context = cuda.gst_cuda_context_new_wrapped (hf_device_get_context (device),
                                                                hf_device_get_id (device)))) {
    GST_OBJECT_FLAG_SET (context, GST_OBJECT_FLAG_MAY_BE_LEAKED);
    g_hash_table_insert (contexts, hf_device_ref (device), context);
  }
  G_UNLOCK (contexts);
  return context ? gst_object_ref (context) : NULL;
}

HfMemoryType hf_cuda_memory = {
  .caps_feature = "memory:CUDAMemory",
  .library = &library,
  .accepts = cuda_accepts,
  .acquire = hf_frame_map_acquire_on_stream,
  .release = hf_frame_map_release_on_stream,
  .create_pool = cuda_create_pool,
  .locate = cuda_locate,
  .open_device = cuda_open_device,
  .context_type = "gst.cuda.context",
  .context_field = "gst.cuda.context",
  .create_context = cuda_create_context,
  .ref_common_context = cuda_ref_common_context,
};
