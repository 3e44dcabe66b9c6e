/* What the tests of gst/base share. Anything that goes wrong fails the test. */
#pragma once

#include "tests/check/support/support.h"
#include "tests/stand-in/stand-in.h"

G_BEGIN_DECLS

/* Runs `test` with __i__ from 0 to `n_cases` - 1, if the GPU is the stand-in. */
#define hf_test_add_stand_in(tcase, test, n_cases) \
  if (hf_test_has_stand_in ())                     \
  tcase_add_loop_test (tcase, test, 0, (int) (n_cases))

/* Says once when there is none. */
gboolean hf_test_has_stand_in (void);

/* The stand-in's counts since the last call; those of what is held now are not differences. */
HfStandInCounts hf_test_take_counts (void);

/* hf_test_pipe_new for a line that takes no arguments. */
HfTestPipe *hf_test_pipe_from_line (HfTestTwin twin, const char *line);

/* The buffer under the caps of `like`. Takes the buffer. */
GstSample *hf_test_frame_wrap (GstBuffer *buffer, GstSample *like);
/* Copies the pixels of `frame` into `buffer`, following both layouts. */
void hf_test_buffer_fill (GstBuffer *buffer, GstSample *frame);
/* Fails unless `out` is what the cpu twins in `line` make of `in`. */
void hf_test_assert_as_on_cpu (GstSample *out, GstSample *in, const char *line);

G_END_DECLS
