/* One buffer mapped for one frame's work, on the host or on a GPU, and the methods by which each
 * type of memory does that. gst/interop has the types. A map is for one thread; any may call a
 * type's other methods. */
#pragma once

#include "gst/interop/library.h"
#include "gst/memory/layout.h"
#include "gst/memory/mirror.h"

G_BEGIN_DECLS

typedef struct {
  const HfMemoryType *type;
  /* A reader holds a reference, or the buffer's pool would hand it to a writer. A writer holds
   * none, so that the buffer stays writable, and its owner keeps it until the map is released. */
  GstBuffer *buffer;
  GstMapFlags flags;
  GstHfContext *gpu; /* borrowed; on whose work stream the memory is used */
  HfImage image;
  bool needs_event; /* others will use the memory from other streams, behind the frame's work */

  /* For the memory type. */
  GstMapInfo maps[HF_MAX_PLANES];
  int n_maps;
  GstVideoMeta *meta; /* through which the planes are mapped */
  HfStream *stream;   /* the memory's own, if it has one and the work is on another */
} HfFrameMap;

struct HfMemoryType {
  const char *caps_feature; /* NULL if its buffers travel under plain caps */
  HfLibrary *library;       /* optional; no method is called unless it loads */

  /* Whether the buffer is of this type, and can be used as it lies. */
  gboolean (*accepts) (GstBuffer *buffer);
  /* Sets the addresses of the map's image. `release` follows even if it fails. */
  gboolean (*acquire) (HfFrameMap *map, const HfBufferLayout *layout, GError **error);
  /* `done` follows the frame's work, or is NULL if that has been waited for or no map needs it. */
  gboolean (*release) (HfFrameMap *map, HfEvent *done, HfProducer *producer, GError **error);
  /* Still to be configured. `context` is of this type, or NULL if the type has none. */
  GstBufferPool *(*create_pool) (GstObject *context, HfProducer *producer);

  /* The rest is optional. These two are for memory that belongs to a context on one GPU;
   * `open_device` is needed unless that is a GstHfContext. */
  HfPlace (*locate) (GstBuffer *buffer);
  HfDevice *(*open_device) (GstObject *context, GError **error);

  /* For contexts that a pipeline shares through GstContext: its type, and the field for them. */
  const char *context_type, *context_field;
  /* On the GPU that `device` is on; NULL if there can be none. */
  GstObject *(*create_context) (const HfDevice *device);
  /* One for `device` itself, which other libraries share; NULL if there can be none. */
  GstObject *(*ref_common_context) (HfDevice *device);
  GstContext *(*wrap_context) (GstObject *context);

  /* For memory whose every use is ordered by a stream. `ref_stream` gives one for new memory. */
  GstMiniObject *(*ref_stream) (GstObject *context);
  gpointer (*get_stream_handle) (GstMiniObject *stream);
  void (*set_pool_stream) (GstStructure *config, GstMiniObject *stream);
};

/* `self` has its type, buffer, flags and GPU, and is otherwise zero. It must be released even if
 * this fails. */
gboolean hf_frame_map_acquire (HfFrameMap *self, const HfBufferLayout *layout, GError **error);
gboolean hf_frame_map_release (HfFrameMap *self, HfEvent *done, HfProducer *producer,
                               GError **error);

/* The rest is for memory types. */

gboolean hf_buffer_is_one_memory_of (GstBuffer *buffer, const char *memory_type);
/* Points the planes into a buffer whose bytes are all at `data`. */
void hf_frame_map_set_base (HfFrameMap *self, const HfBufferLayout *layout, uint8_t *data);
/* Sets the error for a buffer that cannot be mapped, and returns FALSE. */
gboolean hf_frame_map_fail (const HfFrameMap *self, GError **error);

/* `acquire` and `release` for memory that gives its device address when mapped with the first
 * private flag, as GStreamer's CUDA and HIP memory do. Where it has no stream, each user finishes
 * its work before letting go. */
gboolean hf_frame_map_acquire_on_stream (HfFrameMap *self, const HfBufferLayout *layout,
                                         GError **error);
gboolean hf_frame_map_release_on_stream (HfFrameMap *self, HfEvent *done, HfProducer *producer,
                                         GError **error);

G_END_DECLS
