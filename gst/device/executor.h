/* Where an element's pixels are worked on: its device or the CPU, the back end there, and buffers
 * as that back end sees them. A frame goes
 *
 *   hf_engine_begin, hf_engine_read and hf_engine_write, the plan's run, hf_engine_finish
 *
 * on the streaming thread, which is the only one that may call unless a function says otherwise. */
#pragma once

#include "common/backend.h"
#include "gst/element/video.h"

G_BEGIN_DECLS

typedef struct HfEngine HfEngine;

/* For instance_init of a type given to hf_register_twins. The element owns the engine. */
HfEngine *hf_engine_new (GstElement *element);

/* From READY to PAUSED: chooses the device, or posts the warning or error that says why not. */
gboolean hf_engine_start (HfEngine *self);
/* From PAUSED to READY, once streaming has stopped. */
void hf_engine_stop (HfEngine *self);

/* For the query function of every pad, on any thread: true if it has answered a context query. */
gboolean hf_engine_answer_query (HfEngine *self, GstQuery *query);
/* Answers upstream's allocation query on `pad` with our pool and the video and crop metas. */
gboolean hf_engine_propose_allocation (HfEngine *self, GstPad *pad, GstQuery *query);

/* Moves to the device that holds `frame` if the properties allow, and gives the back end for this
 * frame. Plans may be kept from one back end to the next. */
HfBackend *hf_engine_begin (HfEngine *self, GstBuffer *frame);

/* Each of these gives an image that is valid until hf_engine_finish, following the buffer's video
 * and crop metas; a crop meta decides the image's size. A buffer that is too small is an error.
 * One that is read is held until then, and so is not writable. */
gboolean hf_engine_read (HfEngine *self, GstBuffer *buffer, const HfVideo *video, HfImage *image,
                         GError **error);
/* The buffer comes from an HfOutlet. GST_MAP_WRITE promises to write every pixel;
 * GST_MAP_READWRITE keeps them. */
gboolean hf_engine_write (HfEngine *self, GstBuffer *buffer, const HfVideo *video,
                          GstMapFlags flags, HfImage *image, GError **error);
/* `host`, which may be of floats, must stay valid until hf_engine_finish. */
gboolean hf_engine_read_host (HfEngine *self, const HfImage *host, HfImage *image, GError **error);

/* Lets go of every image, to be called after a failure too; it leaves an error that is already
 * set. The buffers may be pushed at once: whoever maps them waits for the work. */
gboolean hf_engine_finish (HfEngine *self, GError **error);

G_END_DECLS
