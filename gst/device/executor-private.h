/* What the rest of gst/base asks of an engine. */
#pragma once

#include "gst/device/executor.h"
#include "gst/device/selection.h"

G_BEGIN_DECLS

/* The properties that the twins add to an element. */
typedef struct {
  bool is_hip;             /* fixed in instance_init */
  HfWish wish;             /* under the element's lock */
  int n_threads;           /* atomic */
  const char *device_name; /* atomic, and interned; NULL before the first start */
} HfEngineSettings;

HfEngineSettings *hf_engine_settings_of (GObject *element);
/* The stock library in whose context the element works now. Any thread may call. */
HfFeature hf_engine_feature_of (GObject *element);

/* The rest is for outlets, on the streaming thread. */

/* The caps of a source pad may have changed. */
void hf_engine_note_new_output (HfEngine *self);
/* Both are borrowed; the GPU is NULL on the CPU. */
GstHfGpu *hf_engine_get_gpu (const HfEngine *self);
HfBackend *hf_engine_get_backend (const HfEngine *self);
/* Whether the back end can use the buffer where it is. */
gboolean hf_engine_reaches (HfEngine *self, GstBuffer *buffer);
/* A configured pool of the memory that the caps promise, with video metas. */
GstBufferPool *hf_engine_create_pool (HfEngine *self, GstCaps *caps, const HfVideo *video,
                                      GError **error);

G_END_DECLS
