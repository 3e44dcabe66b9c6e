/* GStreamer's libgstcuda: that of 1.24 and later if HAS_STREAMS is 1, and else that of 1.22. */
#include "hip/runtime.h"
#include "tests/check/base/fake-memory.h"

#include <gmodule.h>

static struct {
  HfResult (*create_context) (void **context, unsigned flags, int id);
  HfResult (*destroy_context) (void *context);
} driver;

static gpointer
load_driver (gpointer unused)
{
  const HfRuntime *runtime = hf_runtime_get (HF_VENDOR_NVIDIA, NULL);
  if (!runtime || runtime->init (0) != HF_RESULT_SUCCESS)
    return NULL;

  GModule *module = g_module_open ("libcuda.so.1", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  g_module_symbol (module, "cuCtxCreate_v2", (gpointer *) &driver.create_context);
  g_module_symbol (module, "cuCtxDestroy_v2", (gpointer *) &driver.destroy_context);
  return module;
}

gboolean
gst_cuda_load_library (void)
{
  static GOnce once = G_ONCE_INIT;
  return g_once (&once, load_driver, NULL) != NULL;
}

static void
destroy_context (gpointer context)
{
  driver.destroy_context (context);
}

static HfDevice *
open_device (HfVendor vendor, guint id)
{
  gpointer context;

  if (!gst_cuda_load_library () ||
      driver.create_context (&context, 0, (int) id) != HF_RESULT_SUCCESS)
    return NULL;
  hf_runtime_get (HF_VENDOR_NVIDIA, NULL)->cuCtxPopCurrent_v2 (&context);
  return hf_device_adopt (context, context, destroy_context, NULL);
}

const HfFakeLibrary hf_fake_library = {
  .feature = "memory:CUDAMemory",
  .memory_type = "gst.cuda.memory",
  .context_type = "gst.cuda.context",
  .context_field = "gst.cuda.context",
  .has_streams = HAS_STREAMS,
  .open = open_device,
};

GstObject *
gst_cuda_context_new (guint id)
{
  return hf_fake_context_new (HF_VENDOR_NVIDIA, id);
}

gpointer
gst_cuda_context_get_handle (HfFakeContext *context)
{
  return hf_device_get_context (context->device);
}

GstContext *
gst_context_new_cuda_context (GstObject *context)
{
  return hf_fake_context_wrap (context);
}

GstBufferPool *
gst_cuda_buffer_pool_new (GstObject *context)
{
  return hf_fake_pool_new (context, NULL);
}

#if HAS_STREAMS

GstMiniObject *
gst_cuda_stream_new (GstObject *context)
{
  return hf_fake_stream_new (context);
}

gpointer
gst_cuda_stream_get_handle (HfFakeHandle *stream)
{
  return stream ? hf_stream_get_handle (stream->inner) : NULL;
}

GstMiniObject *
gst_cuda_memory_get_stream (HfFakeMemory *memory)
{
  return memory->stream;
}

void
gst_buffer_pool_config_set_cuda_stream (GstStructure *config, GstMiniObject *stream)
{
  g_return_if_fail (stream);
  gst_structure_set (config, HF_FAKE_POOL_STREAM, hf_fake_handle_get_type (), stream, NULL);
}

#endif
