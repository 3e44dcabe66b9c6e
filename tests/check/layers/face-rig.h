/* A whole face pipeline whose frames say which they are, so that a face that lands on the wrong
 * frame or in the wrong place fails the test.
 *
 * A frame is a grid of 64 cells, and face n is cell n. Each cell holds the frame's number and its
 * own. The "model" inverts a crop, so a cell comes out either as it was or inverted. */
#pragma once

#include "tests/check/support/support.h"

G_BEGIN_DECLS

/* Launch lines, in which '@' is the twin. NULL is the plainest that works. */
typedef struct {
  const char *source; /* properties of a videotestsrc at 25 frames a second */
  const char *frames; /* from hipfacecrop to the mux */
  const char *before_model, *after_model;
  const char *mux;       /* properties */
  gboolean through_app;  /* crops leave by an appsink and return by an appsrc */
  gboolean by_hand;      /* and the test carries them from one to the other */
  gboolean strips_metas; /* the model makes new buffers, with timestamps alone */
  int (*n_faces) (int frame);
  gboolean (*drops) (int frame, int face); /* without a word; optional */
} HfFaceSetup;

typedef struct {
  int frame;
  guint64 pasted; /* a bit for each face */
} HfFaceResult;

typedef struct {
  HfTestPipe *pipe; /* with elements named f, m and composite */
  HfFaceSetup setup;
  int first_frame;      /* -1 until there is one; a live source starts at the time that it finds */
  int video;            /* added to the number that a frame shows; set it while stopped */
  GAsyncQueue *results; /* since the last flush */
} HfFaceRig;

#define HF_FACE_PERIOD (40 * GST_MSECOND)

HfFaceRig *hf_face_rig_new (HfTestTwin twin, const HfFaceSetup *setup);
void hf_face_rig_free (HfFaceRig *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfFaceRig, hf_face_rig_free)

/* Waits for the next frame that comes out. */
HfFaceResult hf_face_rig_pop (HfFaceRig *self);
/* With `by_hand`: wait for the model's next result, and hand one, which is taken, to the mux. */
GstSample *hf_face_rig_pull_result (HfFaceRig *self);
void hf_face_rig_push_result (HfFaceRig *self, GstSample *result);
/* The faces of a frame that the model gives back. */
guint64 hf_face_rig_returned (const HfFaceRig *self, int frame);
/* Fails unless the next frames are those from `first` to `last`, in either direction, with all that
 * the model gives back pasted. */
void hf_face_rig_expect (HfFaceRig *self, int first, int last);

/* Takes the warnings that contain `words`, leaves the others, and returns how many it took. */
int hf_face_rig_take_warnings (HfFaceRig *self, const char *words);

G_END_DECLS
