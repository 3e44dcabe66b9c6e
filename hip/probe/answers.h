/* What the probe's kernels, the host's answers and the code that compares them agree on. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
  HF_PROBE_THREADS = 128, /* more than one wave of any GPU */
  /* Only the last block works, so it must know all three of its numbers. */
  HF_PROBE_BLOCKS_X = 2,
  HF_PROBE_BLOCKS_Y = 3,
  HF_PROBE_BLOCKS_Z = 4,
};

/* One thread's random words. */
typedef struct __attribute__ ((aligned (16))) {
  uint32_t words[4];
} HfProbeInput;

/* One check's result in each thread. */
typedef struct {
  uint32_t words[HF_PROBE_THREADS];
} HfProbeRow;

/* A block has as much shared memory as `inputs` takes. */
typedef struct {
  const HfProbeInput *inputs;
  HfProbeRow *rows;
} HfProbeArgs;

/* The primitive of each check. The kernel hf_probe makes the first hf_n_portable_checks, and
 * hf_probe_ampere all, since its compiler has other instructions for those too. */
extern const char *const hf_check_names[];
extern const int hf_n_portable_checks, hf_n_checks;

/* Fills the first `n_checks` rows, in host memory; `n_checks` is one of those two numbers. */
void hf_probe_answer (const HfProbeArgs *args, int n_checks);

#ifdef __cplusplus
}
#endif
