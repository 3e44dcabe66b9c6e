/* What a host build of the kernels, such as the tests' stand-in for a GPU, must supply. There each
 * kernel is a C function under its own name that takes a pointer to its arguments, and is called
 * once for every thread, with a block's threads taking turns on one system thread. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct {
  int thread;
  int block[3];
  uint8_t *shared; /* the launch's shared bytes, aligned to 16 and undefined at first */
} HfHostThread;

const HfHostThread *hf_host_thread (void);
/* Returns when every thread of the block that has not ended has called it. */
void hf_host_barrier (void);

/* A thread's background copies, as in ampere.h. Both ends of one are aligned to its size. */
void hf_host_start_copy (uint8_t *to, const uint8_t *from, int bytes);
void hf_host_end_copy_batch (void);
void hf_host_wait_for_copies (int pending_batches);

/* Beside each kernel NAME lies `const unsigned NAME_argument_bytes`. */
typedef void (*HfHostKernel) (const void *args);

#ifdef __cplusplus
}
#endif
