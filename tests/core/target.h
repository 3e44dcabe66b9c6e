/* A back end, with a way to put a case's pictures where it reaches them. */
#pragma once

#include "common/cpu/cpu.h"
#include "hip/stream.h"
#include "tests/core/case.h"

typedef struct Target Target;

struct Target {
  HfBackend *backend;
  /* Gives a copy of the block, and later takes the copy back into it. */
  uint8_t *(*lend) (const Target *self, const Block *block);
  void (*reclaim) (const Target *self, Block *block, uint8_t *copy);
  HfStream *stream; /* a GPU's */
};

/* Every plane has an unmapped page on each side, which catches the stray reads of vector code that
 * sanitizers do not see. The caller frees the back end. */
Target target_for_cpu (HfCpuLevel level, int n_threads);

/* Returns all of the case's pictures as the operation leaves them. */
GPtrArray *target_run (const Target *self, const Case *test_case);
/* Fails the test unless the target gives the plain back end's bytes, guards included. */
void target_check_parity (const Target *self, const Operation *operation, int count,
                          CaseFlags flags);
