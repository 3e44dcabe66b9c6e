/* The device memory of GStreamer's own libraries: memory:CUDAMemory and memory:HIPMemory. Each
 * library is loaded at run time if it is installed, and its types are opaque here: a "context" is a
 * GstCudaContext or a GstHipDevice, and a "stream" a GstCudaStream or a GstHipStream.
 * Any thread may call. */
#pragma once

#include "gst/element/video.h"
#include "hip/device.h"

G_BEGIN_DECLS

/* Maps such memory on its device. Other libraries give the same bit other meanings. */
#define HF_MAP_STOCK_DEVICE ((GstMapFlags) (GST_MAP_FLAG_LAST << 1))

/* The caps feature's name, such as "memory:CUDAMemory". */
const char *hf_feature_name (HfFeature feature);
/* HF_FEATURE_NONE unless the features name such memory: ANY does not. */
HfFeature hf_feature_of (const GstCapsFeatures *features);
/* HF_FEATURE_NONE for any other memory. */
HfFeature hf_feature_of_memory (GstMemory *memory);

/* Takes plain caps, and appends what of them the installed libraries' memory can hold. */
GstCaps *hf_caps_add_stock_memory (GstCaps *caps);

/* From here on, `feature` is not HF_FEATURE_NONE. */

const char *hf_stock_context_type (HfFeature feature);
/* A reference, or NULL if `shared` holds no context that we can use. */
GstObject *hf_stock_context_unwrap (HfFeature feature, const GstContext *shared);
GstContext *hf_stock_context_wrap (HfFeature feature, GstObject *context);
/* A context on the GPU that `device` is on, or NULL if the library cannot make one there. */
GstObject *hf_stock_context_new (HfFeature feature, const HfDevice *device);
HfDevice *hf_stock_context_open (HfFeature feature, GstObject *context, GError **error);
/* A reference to a stream for new memory; NULL before GStreamer 1.24. */
GstMiniObject *hf_stock_context_get_stream (HfFeature feature, GstObject *context);

gpointer hf_stock_stream_get_handle (HfFeature feature, GstMiniObject *stream);

/* Both are borrowed. All use of the memory is ordered by its stream; where it has none, each user
 * finishes its work before letting go. */
GstObject *hf_stock_memory_get_context (GstMemory *memory);
GstMiniObject *hf_stock_memory_get_stream (HfFeature feature, GstMemory *memory);
/* Tells those who use other streams that the memory's own now holds a write to it. */
gboolean hf_stock_memory_note_write (HfFeature feature, GstMemory *memory, GError **error);

GstBufferPool *hf_stock_pool_new (HfFeature feature, GstObject *context);
/* Does nothing if `stream` is NULL. */
void hf_stock_pool_config_set_stream (HfFeature feature, GstStructure *config,
                                      GstMiniObject *stream);

G_END_DECLS
