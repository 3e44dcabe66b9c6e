/* Where an element's pixels are worked on: its device or the CPU, the back end there, and buffers
 * as that back end sees them. A frame goes
 *
 *   hf_executor_begin, hf_executor_read and hf_executor_write, the plan's run, hf_executor_finish
 *
 * on the streaming thread, which is the only one that may call unless a function says otherwise. */
#pragma once

#include "common/backend.h"
#include "gst/element/video.h"

G_BEGIN_DECLS

typedef struct HfExecutor HfExecutor;

/* For instance_init of a type given to hf_register_twins. The element owns the executor. */
HfExecutor *hf_executor_new (GstElement *element);

/* From READY to PAUSED: chooses the device, or posts the warning or error that says why not. */
gboolean hf_executor_start (HfExecutor *self);
/* From PAUSED to READY, once streaming has stopped. */
void hf_executor_stop (HfExecutor *self);

/* For the query function of every pad, on any thread: true if it has answered a context query. */
gboolean hf_executor_answer_query (HfExecutor *self, GstQuery *query);
/* Answers upstream's allocation query on `pad` with our pool and the video and crop metas. */
gboolean hf_executor_propose_allocation (HfExecutor *self, GstPad *pad, GstQuery *query);

/* Moves to the device that holds `frame` if the properties allow, and gives the back end for this
 * frame. Plans may be kept from one back end to the next. */
HfBackend *hf_executor_begin (HfExecutor *self, GstBuffer *frame);

/* Each of these gives an image that is valid until hf_executor_finish, following the buffer's video
 * and crop metas; a crop meta decides the image's size. A buffer that is too small is an error.
 * One that is read is held until then, and so is not writable. */
gboolean hf_executor_read (HfExecutor *self, GstBuffer *buffer, const HfVideo *video,
                           HfImage *image, GError **error);
/* The buffer comes from an HfSrcAllocation. GST_MAP_WRITE promises to write every pixel;
 * GST_MAP_READWRITE keeps them. */
gboolean hf_executor_write (HfExecutor *self, GstBuffer *buffer, const HfVideo *video,
                            GstMapFlags flags, HfImage *image, GError **error);
/* `host`, which may be of floats, must stay valid until hf_executor_finish. */
gboolean hf_executor_read_host (HfExecutor *self, const HfImage *host, HfImage *image,
                                GError **error);

/* Lets go of every image, to be called after a failure too; it leaves an error that is already
 * set. The buffers may be pushed at once: whoever maps them waits for the work. */
gboolean hf_executor_finish (HfExecutor *self, GError **error);

G_END_DECLS
