/* How the installed library reaches the plugin's device memory without linking the plugin: the
 * allocator of such memory carries a table of functions. Any thread may call. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

#define HF_DEVICE_ABI_KEY "hipfilters-device-abi"

/* A buffer's visible picture on the device. */
typedef struct {
  int n_planes;
  guint8 *data[GST_VIDEO_MAX_PLANES];
  int strides[GST_VIDEO_MAX_PLANES];
} HfDevicePlanes;

/* `stream` is a hipStream_t or CUstream on the memory's device; NULL is the default one. Neither
 * call waits for the GPU. With GST_MAP_WRITE in `flags` the caller has checked that the memory is
 * writable; its contents are kept either way. */
typedef struct {
  /* For a buffer of one memory. The planes are good for work queued on `stream` from now on. */
  gboolean (*borrow) (GstBuffer *buffer, const GstCaps *caps, GstMapFlags flags, gpointer stream,
                      HfDevicePlanes *planes, GError **error);
  /* The same for reading a whole memory; NULL on an error. */
  guint8 *(*borrow_bytes) (GstMemory *memory, gpointer stream, GError **error);
  /* Orders every later use of the memory behind what `stream` holds now. */
  gboolean (*give_back) (GstMemory *memory, GstMapFlags flags, gpointer stream, GError **error);
  /* The GPU's number, and its CUcontext on NVIDIA or NULL on AMD. */
  void (*locate) (GstMemory *memory, int *device_id, gpointer *cuda_context);
} HfDeviceAbi;

/* NULL for memory that is not ours. */
static inline const HfDeviceAbi *
hf_device_abi_of (GstMemory *memory)
{
  return memory->allocator ? g_object_get_data (G_OBJECT (memory->allocator), HF_DEVICE_ABI_KEY)
                           : NULL;
}

G_END_DECLS
