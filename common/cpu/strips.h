/* The frame of a separable filter whose values between the passes take 32 bits. The output is made
 * in strips of columns, each narrow enough that a ring of its rows, filtered across, stays in the
 * cache. */
#pragma once

#include "common/cpu/routines.h"

enum {
  /* A pass may read and write this many samples past the end of any array of a strip. */
  HF_STRIP_SLACK = 16
};

typedef struct {
  const HfFilter *filter;
  int left, width;  /* output pixels */
  int source_width; /* pixels in `line` */
  uint8_t *line;    /* the source row that is to be filtered across, with its border */
  int64_t *spare;   /* four for each pixel of the source or the output, whichever has more */
} HfStrip;

typedef struct {
  void (*across) (const HfStrip *strip, int32_t *between);
  /* There is one of `rows` for each tap of output row y. */
  void (*down) (const HfStrip *strip, const int32_t *const *rows, int y, uint8_t *out);
} HfStripRoutines;

void hf_cpu_filter_strips (const HfFilterJob *job, HfRows rows, const HfStripRoutines *passes);
