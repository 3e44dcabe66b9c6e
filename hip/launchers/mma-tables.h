/* A narrow filter's weights as the operands of kernels/filter-mma.h. */
#pragma once

#include "common/filter.h"
#include "hip/kernels/filter-mma.h"

/* The spans and groups that the filter falls into. */
typedef struct {
  int sample; /* its bytes */
  int parts;  /* 1 if no weight has a low byte, else 2 */
  int n_spans, steps;
  int inner, inner_end; /* as in HfMmaPlane, once the tables are built */
  HfMmaSpan *spans;     /* their weights are known only once the tables are built */
  int n_groups, group_rows, depth, period;
  HfMmaGroup *groups;
} HfMmaLayout;

void hf_mma_layout_init (HfMmaLayout *self, const HfFilter *filter, int sample);
void hf_mma_layout_clear (HfMmaLayout *self);

/* Where each table begins; the weights across come first. */
typedef struct {
  gsize down, margins, spans, groups, advances;
} HfMmaOffsets;

GByteArray *hf_mma_tables_build (HfMmaLayout *layout, const HfFilter *filter,
                                 HfMmaOffsets *offsets);
