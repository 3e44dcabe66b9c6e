/* What the library and the plugin share of tensors and batches. Not installed. */
#pragma once

#include "gst/library/hipfilters.h"

#include <dlpack/dlpack.h>

G_BEGIN_DECLS

enum {
  GST_HF_DIMENSIONS = 4,
  GST_HF_MAX_RESULT_SIDE = 16384,
};

/* It never changes. It is either ours, in `memory`, or `foreign`. */
struct _GstHfTensor {
  DLTensor view; /* ours has data only on the host */
  gint64 shape[GST_HF_DIMENSIONS];
  GstMemory *memory;
  GstMapInfo map;
  DLManagedTensor *foreign;
};

/* `view` describes the memory, and has no data. For the CPU the memory is mapped, which may fail.
 */
GstHfTensor *gst_hf_tensor_new_for_memory (GstMemory *memory, const DLTensor *view, GError **error);

static inline gboolean
gst_hf_device_is_host (DLDevice device)
{
  return device.device_type == kDLCPU || device.device_type == kDLCUDAHost ||
         device.device_type == kDLROCMHost;
}

typedef struct {
  GstElement *element;
  GstClockTime timestamp;
  double matrix[6];
  gboolean has_region;
  GstHfRegion region;
} GstHfSlot;

/* A region that the model has found, in its slot's pixels. */
typedef struct {
  guint slot;
  GQuark type;
  double x, y, width, height, confidence;
  double *landmarks;
  int n_values;
} GstHfFinding;

struct _GstHfBatch {
  /* Set by the plugin before anyone else sees the batch. */
  GArray *slots; /* GstHfSlot, each with a reference to its element */
  GstMemory *memory;
  DLTensor view; /* of `memory` as the application gets it, without data */
  gint64 shape[GST_HF_DIMENSIONS];
  gboolean is_interleaved;
  guint64 stream;

  /* Under the lock while it is open. The tensors are foreign, and have been checked. */
  GMutex lock;
  gboolean is_open;
  GArray *findings; /* GstHfFinding */
  GstHfTensor *pictures, *masks, *frame_masks;
  char *failure;
};

/* Open, and with no slot. */
GstHfBatch *gst_hf_batch_new (void);
void gst_hf_batch_close (GstHfBatch *batch);
void gst_hf_batch_attach (GstHfBatch *batch, GstBuffer *frame);

G_END_DECLS
