/* What the rest of gst/base asks of an executor. */
#pragma once

#include "gst/device/executor.h"
#include "gst/device/selection.h"

G_BEGIN_DECLS

/* The properties that the twins add to an element. */
typedef struct {
  bool is_hip;             /* fixed in instance_init */
  HfDeviceRequest request; /* under the element's lock */
  int n_threads;           /* atomic */
  const char *device_name; /* atomic, and interned; NULL before the first start */
} HfExecutorSettings;

HfExecutorSettings *hf_executor_settings_of (GObject *element);
/* The stock library in whose context the element works now. Any thread may call. */
HfFeature hf_executor_feature_of (GObject *element);

/* The rest is for outlets, on the streaming thread. */

/* The caps of a source pad may have changed. */
void hf_executor_note_new_output (HfExecutor *self);
/* Both are borrowed; the GPU is NULL on the CPU. */
GstHfContext *hf_executor_get_gpu (const HfExecutor *self);
HfBackend *hf_executor_get_backend (const HfExecutor *self);
/* Whether the back end can use the buffer where it is. */
gboolean hf_executor_reaches (HfExecutor *self, GstBuffer *buffer);
/* A configured pool of the memory that the caps promise, with video metas. */
GstBufferPool *hf_executor_create_pool (HfExecutor *self, GstCaps *caps, const HfVideo *video,
                                        GError **error);

G_END_DECLS
