/* What every gst-check test includes: suites that run on both twins of an element, frames
 * (frame.h), files (file.h), and launch lines to send them through (pipe.h).
 *
 * The environment alone says where the plugin and the GPU runtime are, so a test program can be
 * copied to another machine:
 *
 *   HIPFILTERS_REQUIRE_GPU=1   run the hip twins too; without it they are skipped
 *   HF_TEST_STAND_IN=1         the GPU is the stand-in, so keep frames small
 *   HF_TEST_SEED=n             draw other random cases
 *   HF_TEST_ROUNDS=n           run n times as many of them */
#pragma once

#include "tests/check/support/file.h"
#include "tests/check/support/frame.h"
#include "tests/check/support/pipe.h"

#include <gst/check/gstcheck.h>

G_BEGIN_DECLS

/* In a test added by hf_test_add_twins: the twin to run, and the case to run on it. */
#define HF_TEST_TWIN ((HfTestTwin) (__i__ % HF_TEST_N_TWINS))
#define HF_TEST_CASE (__i__ / HF_TEST_N_TWINS)

/* Runs `test` for each of `n_cases` cases on the cpu twin, and on the hip twin too if there is a
 * GPU. */
#define hf_test_add_twins(tcase, test, n_cases)                     \
  for (int run = 0; run < HF_TEST_N_TWINS * (int) (n_cases); run++) \
    if (run % HF_TEST_N_TWINS == HF_TEST_CPU || hf_test_has_gpu ()) \
  tcase_add_loop_test (tcase, test, run, run + 1)

/* Runs `test` with __i__ from 0 to `n_cases` - 1, if there is a GPU. */
#define hf_test_add_gpu(tcase, test, n_cases) \
  if (hf_test_has_gpu ())                     \
  tcase_add_loop_test (tcase, test, 0, (int) (n_cases))

/* Adds a test case to `suite`, with a time limit that only a hang reaches. */
TCase *hf_test_case_new (Suite *suite, const char *name);

/* Whether the hip twins are run, on the stand-in or on a card. Says once when they are skipped. */
gboolean hf_test_has_gpu (void);
gboolean hf_test_has_real_gpu (void);

/* The same numbers for the same `stream` (a case's index, say) and HF_TEST_SEED. */
GRand *hf_test_rand_new (guint32 stream);
/* `quick` times HF_TEST_ROUNDS. */
int hf_test_rounds (int quick);

/* A random element of an array. */
#define HF_TEST_PICK(rand, array) ((array)[g_rand_int_range ((rand), 0, G_N_ELEMENTS (array))])

G_END_DECLS
