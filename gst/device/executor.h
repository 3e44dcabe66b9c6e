/* Where an element's pixels are worked on: its device or the CPU, the back end there, and buffers
 * as that back end sees them. A frame goes
 *
 *   hf_executor_begin, hf_executor_read and hf_executor_write, the plan's run, hf_executor_finish
 *
 * on the streaming thread, which is the only one that may call unless a function says otherwise. */
#pragma once

#include "common/passes.h"
#include "gst/device/selection.h"
#include "gst/element/message.h"
#include "gst/element/video.h"
#include "gst/memory/branches.h"
#include "gst/memory/staging.h"

G_BEGIN_DECLS

/* The properties of properties.h, under the element's lock. */
typedef struct {
  bool is_hip; /* never changes */
  HfDeviceRequest request;
  guint n_threads;
  GQuark device_name;
} HfDeviceSettings;

/* The fields down to `gpu` may be read. */
typedef struct {
  GstElement *element;
  HfSelection selection;
  HfWarnings warnings; /* those posted since it started */
  HfDeviceSettings *settings;

  /* Between starting and stopping. The last four are NULL on the CPU. */
  HfProducer *producer;
  HfBackend *backend;
  HfPasses *passes;
  GstHfContext *gpu;
  HfStaging *staging;
  GstAllocator *allocator; /* for `branches` */
  HfEvent *checkpoint;

  HfBranches *branches;   /* NULL unless it is a hip element behind a tee */
  const GstBuffer *frame; /* as last given to hf_executor_begin; only to compare with */
  int frames_since_checkpoint;
  bool has_new_output; /* set when the caps of a source pad may have changed */
  GArray *uses;        /* the buffers mapped for the current frame */
} HfExecutor;

/* For instance_init of a type that is registered as twins. The element owns the executor. */
HfExecutor *hf_executor_new (GstElement *element);
/* On any thread. */
HfExecutor *hf_executor_of (gpointer element);

/* From READY to PAUSED: chooses the device, or posts the warning or error that says why not. */
gboolean hf_executor_start (HfExecutor *self);
/* From PAUSED to READY, once streaming has stopped. */
void hf_executor_stop (HfExecutor *self);

/* Moves to where the output must be, or else to the device that holds `frame`, if there is one and
 * the properties allow. Gives an empty list of passes on the back end there; plans may be kept from
 * one to the next. */
HfPasses *hf_executor_begin (HfExecutor *self, GstBuffer *frame);
/* Whether the back end can use the buffer where it is. */
gboolean hf_executor_reaches (HfExecutor *self, GstBuffer *buffer);

/* Each of these gives an image that is valid until hf_executor_finish, following the buffer's video
 * and crop metas; a crop meta decides the image's size. A buffer that is too small is an error.
 * One that is read is held until then, and so is not writable. */
gboolean hf_executor_read (HfExecutor *self, GstBuffer *buffer, const HfVideo *video,
                           HfImage *image, GError **error);
/* The buffer comes from an HfSrcAllocation, and the caller keeps it until then. GST_MAP_WRITE
 * promises to write every pixel; GST_MAP_READWRITE keeps them. */
gboolean hf_executor_write (HfExecutor *self, GstBuffer *buffer, const HfVideo *video,
                            GstMapFlags flags, HfImage *image, GError **error);
/* `host`, which may be of floats, must stay valid until hf_executor_finish. */
gboolean hf_executor_read_host (HfExecutor *self, const HfImage *host, HfImage *image,
                                GError **error);

/* Lets go of every image, to be called after a failure too; it leaves an error that is already
 * set. The buffers may be pushed at once: whoever maps them waits for the work. */
gboolean hf_executor_finish (HfExecutor *self, GError **error);

G_END_DECLS
