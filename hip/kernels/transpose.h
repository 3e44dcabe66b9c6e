#pragma once

#include "hip/kernels/stack.h"

enum {
  HF_TRANSPOSE_THREADS = 256
};

/* A tile of the output, whose rows and columns should each fill a line of the cache. */
#define HF_TRANSPOSE_WIDTH(pixel_bytes) ((pixel_bytes) == 1 ? 128 : 64)
#define HF_TRANSPOSE_HEIGHT(pixel_bytes) ((pixel_bytes) <= 2 ? 128 : 64)
/* One word more than the pixels spreads the rows over the banks. */
#define HF_TRANSPOSE_ROW_BYTES(pixel_bytes) (HF_TRANSPOSE_WIDTH (pixel_bytes) * (pixel_bytes) + 4)

/* Column x of the output is row first_row + x * row_step of the source, and row y is column
 * first_column + y * column_step. The steps are 1 or -1, and a pixel has at most four bytes. */
typedef struct {
  HfPlane src, dst;
  int32_t first_row, row_step, first_column, column_step;
} HfTransposePlane;

typedef struct {
  HfStack stack;
  HfTransposePlane planes[HF_MAX_PLANES];
} HfTransposeArgs;
