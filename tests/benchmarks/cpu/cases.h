/* The CPU's cases beyond `works`, which every back end is timed on. */
#pragma once

#include "tests/benchmarks/work.h"

typedef struct {
  const char *in_format;
  Work work;
  const char *out_format;   /* where it is not `in_format` */
  Work usual;               /* for a rare setting, the ordinary one that it is timed beside */
  const char *usual_format; /* or the ordinary input, or both */
} CpuCase;

/* The last of each has no format. */
extern const CpuCase libyuv_cases[], zimg_cases[], rare_cases[], format_cases[];
