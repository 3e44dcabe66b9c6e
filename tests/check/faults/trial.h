/* One run of a whole pipeline whose every frame is held against the cpu twins'.
 *
 * The line's sink is HF_TRIAL_SINK. Frames that leave an element named "faces" get two regions,
 * and one named "lens" gets a calibration. */
#pragma once

#include "tests/check/support/support.h"

G_BEGIN_DECLS

#define HF_TRIAL_SOURCE(format)                                          \
  "videotestsrc pattern=zone-plate kx2=20 ky2=30 kt=40 num-buffers=3 ! " \
  "video/x-raw,format=" format ",width=32,height=24 ! "
#define HF_TRIAL_SINK "fakesink name=sink signal-handoffs=true sync=false"

typedef struct {
  HfTestPipe *pipe;
  GPtrArray *expected; /* of GBytes, by frame number */
  /* Written by the sink; read them once the pipeline has stopped. */
  guint n_right, n_unmappable;
  guint n_wrong, n_wrong_unannounced; /* the latter with no error on the bus before them */
} HfTrial;

/* What the cpu twins make of `line`. */
GPtrArray *hf_trial_expect (const char *line);

/* In the NULL state. */
HfTrial *hf_trial_new (const char *line, GPtrArray *expected);
void hf_trial_free (HfTrial *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfTrial, hf_trial_free)

/* Plays until the end or an error, and goes back to NULL. Reports whether all frames came right. */
gboolean hf_trial_run (HfTrial *self);

G_END_DECLS
