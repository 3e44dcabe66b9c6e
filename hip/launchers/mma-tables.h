/* A narrow filter's weights as the operands of kernels/filter-matrix.h. */
#pragma once

#include "common/filter.h"
#include "hip/kernels/filter-mma.h"

/* The spans and groups that the filter falls into. The border must not be constant. */
typedef struct {
  int sample; /* its bytes */
  int parts;  /* 1 if no weight has a low byte, else 2 */
  int n_spans, steps;
  HfMatrixSpan *spans; /* their weights are known only once the tables are built */
  int n_groups, group_rows, depth, period;
  HfMatrixGroup *groups;
} HfMatrixLayout;

void hf_matrix_layout_init (HfMatrixLayout *self, const HfFilter *filter, int sample);
void hf_matrix_layout_clear (HfMatrixLayout *self);

/* Where each table begins; the weights across come first. */
typedef struct {
  gsize down, spans, groups, advances;
} HfMatrixOffsets;

GByteArray *hf_matrix_tables_build (HfMatrixLayout *layout, const HfFilter *filter,
                                    HfMatrixOffsets *offsets);
