/* Launch lines under test, with the errors and warnings that they post.
 *
 * A line is a printf format in which each '@' becomes "cpu" or "hip": "@blur sigma=%d". Anything
 * that goes wrong, unless a function says that it reports it, fails the test. Messages may be
 * posted from any thread; one thread at a time pushes and pulls. */
#pragma once

#include <gst/check/gstharness.h>

G_BEGIN_DECLS

typedef enum {
  HF_TEST_CPU,
  HF_TEST_HIP,
  HF_TEST_N_TWINS,
} HfTestTwin;

typedef struct {
  GstElement *bin;
  /* For events and queries. NULL in a whole pipeline, and where the line failed to start. */
  GstHarness *harness;
  GAsyncQueue *errors, *warnings; /* of strings */
  GAsyncQueue *ends;              /* of end-of-stream and error messages */
} HfTestPipe;

/* A playing line with one free sink pad, into which the test pushes; it may end in caps:
 * "@scale name=it ! video/x-raw,width=8". Without a queue in it, a push does all its work before
 * it returns. A line that fails to start leaves its error to be taken. */
HfTestPipe *hf_test_pipe_new (HfTestTwin twin, const char *line, ...) G_GNUC_PRINTF (2, 3);
/* A whole pipeline, with its own sources and sinks, in the NULL state. */
HfTestPipe *hf_test_pipeline_new (HfTestTwin twin, const char *line, ...) G_GNUC_PRINTF (2, 3);
/* Stops it, and fails if an error or a warning was posted and not taken. */
void hf_test_pipe_free (HfTestPipe *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfTestPipe, hf_test_pipe_free)

/* The element of that name, borrowed. */
GstElement *hf_test_pipe_get (HfTestPipe *self, const char *name);
/* Sets a property of the element of that name, from text as gst-launch reads it. */
void hf_test_pipe_set (HfTestPipe *self, const char *name, const char *property, const char *value);

/* Sends the frame's caps if they are new, then a reference to its buffer, which is therefore not
 * writable. Reports the flow. */
GstFlowReturn hf_test_pipe_push (HfTestPipe *self, GstSample *frame);
/* Likewise, but takes the frame, so that elements may work in place. */
GstFlowReturn hf_test_pipe_give (HfTestPipe *self, GstSample *frame);
/* Waits for a frame, and gives it with the latest caps. It is not mapped. */
GstSample *hf_test_pipe_pull (HfTestPipe *self);
/* A push that must succeed, and a pull. */
GstSample *hf_test_pipe_process (HfTestPipe *self, GstSample *frame);
/* One frame through a line made for it. */
GstSample *hf_test_process (HfTestTwin twin, GstSample *frame, const char *line, ...)
    G_GNUC_PRINTF (3, 4);

/* Plays a whole pipeline until it ends or posts an error, and reports whether it ended. */
gboolean hf_test_pipeline_run (HfTestPipe *self);

/* Takes all the errors, or all the warnings, posted so far, and fails unless the first one's
 * message (not its debug text) contains `words`. Returns how many there were. */
int hf_test_pipe_take_errors (HfTestPipe *self, const char *words);
int hf_test_pipe_take_warnings (HfTestPipe *self, const char *words);

G_END_DECLS
