/* What the launchers of the kernels that paste share. */
#pragma once

#include "hip/kernels/paste.h"
#include "hip/launchers/launchers.h"

/* One kernel that finds its layers in its arguments, and its twin that finds them in a table. */
typedef struct {
  const HfModule *module;
  const char *few, *many;
  int n_few;
  gsize few_offset; /* in the arguments */
  gsize layer_size;
} HfPasteKernels;

/* `tiles` is all zeros, and begins the kernels' arguments. `layers` are the job's, in their form.
 */
gboolean hf_paste_launch (HfStream *stream, const HfPasteKernels *kernels, HfPasteTiles *tiles,
                          const HfPasteJob *job, const void *layers, GError **error);

/* The fast kernels, for a job of which every layer is the usual kind. */
bool hf_paste_rgb_suits (const HfPasteJob *job);
gboolean hf_paste_rgb (HfStream *stream, const HfPasteJob *job, GError **error);
