/* Running workers on the GPU. Frames hold random pixels and rotate through more memory than any
 * cache. None may be larger than 4K RGBA. */
#pragma once

#include "hip/stream.h"
#include "tests/benchmarks/work.h"

typedef struct {
  Worker *worker;
  HfFormat in, out;
} Contender;

/* Makes the frames, which last as long as the program. */
void timing_init (HfStream *given, int launches);

/* Takes the back end. */
Contender our_contender (const Work *work, const char *in, const char *out, HfBackend *backend);

/* Microseconds a frame: the median of several runs of launches back to back. Frees the worker. */
double measure (Contender contender);

/* What a worker of the CPU back end makes of the first frame. Frees the worker. */
uint8_t *run_on_cpu (Contender on_cpu);
/* Whether a worker of the GPU back end makes the same. */
bool gives_on_gpu (Contender ours, const uint8_t *expected);
