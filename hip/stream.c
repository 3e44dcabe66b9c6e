#include "hip/stream-private.h"

HfNativeStream *
hf_native_stream_ref (HfNativeStream *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
native_stream_clear (gpointer data)
{
  HfNativeStream *self = data;

  if (self->release)
    self->release (self->owner);
  else if (!self->is_borrowed)
    HF_DEVICE_RELEASE (&self->device->handle, destroy_stream, self->handle);
  hf_device_unref (self->device);
}

void
hf_native_stream_unref (HfNativeStream *self)
{
  g_atomic_rc_box_release_full (self, native_stream_clear);
}

static HfStream *
stream_new (HfNativeStream *native)
{
  HfStream *self = g_atomic_rc_box_new0 (HfStream);
  self->native = g_atomic_rc_box_dup (sizeof *native, native);
  self->device = hf_device_ref (native->device);
  return self;
}

HfStream *
hf_stream_new (HfDevice *device, GError **error)
{
  HfStreamHandle handle = NULL;

  if (!HF_DEVICE_CALL (&device->handle, error, create_stream, &handle, HF_STREAM_NON_BLOCKING))
    return NULL;
  return stream_new (&(HfNativeStream) { .device = device, .handle = handle });
}

HfStream *
hf_stream_wrap (HfDevice *device, gpointer handle)
{
  return stream_new (&(HfNativeStream) { device, handle, .is_borrowed = TRUE });
}

HfStream *
hf_stream_adopt (HfDevice *device, gpointer handle, gpointer owner, GDestroyNotify release)
{
  return stream_new (&(HfNativeStream) { device, handle, .owner = owner, .release = release });
}

HfStream *
hf_stream_ref (HfStream *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
stream_clear (gpointer data)
{
  HfStream *self = data;

  if (!self->native->is_borrowed)
    hf_stream_finish (self, NULL);
  if (self->store)
    self->free_store (self->store, self->device);
  hf_native_stream_unref (self->native);
}

void
hf_stream_unref (HfStream *self)
{
  g_atomic_rc_box_release_full (self, stream_clear);
}

HfDevice *
hf_stream_get_device (const HfStream *self)
{
  return self->device;
}

gpointer
hf_stream_get_handle (const HfStream *self)
{
  return self->native->handle;
}

const HfGpuTraits *
hf_stream_get_traits (HfStream *self)
{
  return &self->device->traits;
}

gboolean
hf_stream_finish (HfStream *self, GError **error)
{
  return HF_DEVICE_FINISH (&self->device->handle, error, query_stream, finish_stream,
                           self->native->handle);
}

static gboolean
copy_run (HfStream *self, const HfTransfer *transfer, gsize size, GError **error)
{
  gpointer src = (gpointer) transfer->src, dst = transfer->dst;

  switch (transfer->direction) {
    case HF_UPLOAD:
      return HF_DEVICE_CALL (&self->device->handle, error, upload, dst, src, size,
                             self->native->handle);
    case HF_DOWNLOAD:
      return HF_DEVICE_CALL (&self->device->handle, error, download, dst, src, size,
                             self->native->handle);
    default:
      return HF_DEVICE_CALL (&self->device->handle, error, copy, dst, src, size,
                             self->native->handle);
  }
}

static gboolean
copy_rows_amd (HfStream *self, const HfTransfer *transfer, GError **error)
{
  static const unsigned directions[] = {
    [HF_UPLOAD] = HF_HIP_HOST_TO_DEVICE,
    [HF_DOWNLOAD] = HF_HIP_DEVICE_TO_HOST,
    [HF_ON_DEVICE] = HF_HIP_DEVICE_TO_DEVICE,
  };
  return HF_DEVICE_CALL (&self->device->handle, error, hipMemcpy2DAsync, transfer->dst,
                         transfer->dst_stride, transfer->src, transfer->src_stride, transfer->bytes,
                         transfer->rows, directions[transfer->direction], self->native->handle);
}

static HfCudaCopyEnd
cuda_copy_end (const uint8_t *data, gsize stride, gboolean on_host)
{
  if (on_host)
    return (HfCudaCopyEnd) { .memory_type = HF_CUDA_HOST_MEMORY, .host = data, .stride = stride };
  return (HfCudaCopyEnd) { .memory_type = HF_CUDA_DEVICE_MEMORY, .device = data, .stride = stride };
}

static gboolean
copy_rows_nvidia (HfStream *self, const HfTransfer *transfer, GError **error)
{
  HfCudaCopy copy = {
    .src = cuda_copy_end (transfer->src, transfer->src_stride, transfer->direction == HF_UPLOAD),
    .dst = cuda_copy_end (transfer->dst, transfer->dst_stride, transfer->direction == HF_DOWNLOAD),
    .bytes = transfer->bytes,
    .rows = transfer->rows,
  };
  return HF_DEVICE_CALL (&self->device->handle, error, cuMemcpy2DAsync_v2, &copy,
                         self->native->handle);
}

gboolean
hf_stream_copy (HfStream *self, const HfTransfer *transfer, GError **error)
{
  gsize bytes = transfer->bytes;

  if (transfer->rows <= 1 || (transfer->src_stride == bytes && transfer->dst_stride == bytes))
    return copy_run (self, transfer, bytes * MAX (transfer->rows, 1), error);
  if (self->device->handle.runtime->vendor == HF_VENDOR_AMD)
    return copy_rows_amd (self, transfer, error);
  return copy_rows_nvidia (self, transfer, error);
}

gboolean
hf_stream_launch (HfStream *self, const HfLaunch *launch, const void *args, GError **error)
{
  HfKernelHandle kernel =
      hf_kernel_cache_get (self->device->kernels, launch->module, launch->kernel, error);
  if (!kernel)
    return FALSE;

  gpointer arguments[] = { (gpointer) args };
  if (HF_DEVICE_CALL (&self->device->handle, error, launch, kernel, launch->blocks[0],
                      MAX (launch->blocks[1], 1), MAX (launch->blocks[2], 1), launch->threads, 1, 1,
                      launch->shared_bytes, self->native->handle, arguments, NULL))
    return TRUE;
  g_prefix_error (error, "Cannot run the kernel %s: ", launch->kernel);
  return FALSE;
}
