/* What the GPU is timed on besides `works`. Each list ends with an entry that has no name. */
#pragma once

#include "tests/benchmarks/work.h"

/* The elements' default settings. */
extern const Work default_works[];
/* Shapes that a kernel tuned for the common cases alone would stumble on. */
extern const Work awkward_works[];
/* Settings that leave the usual kernels, and the cases to compare them with. */
extern const Work rare_works[];

typedef struct {
  const char *column, *in, *out; /* formats: that which it is listed under, and its own */
  Work work;
} Conversion;

extern const Conversion conversions[];
