#pragma once

#include "common/pixel/tensor-jobs.h"
#include "hip/kernels/rows.h"

enum {
  HF_TENSOR_FEW = 21
};

/* Each layer of blocks covers one slot. A few slots with the same colours travel with the launch,
 * which spares it the wait for the upload of a table. */
typedef struct {
  HfTensorView first;
  const HfSlot *many;
  HfSlotColors colors;
  HfSlotSource few[HF_TENSOR_FEW];
} HfTensorArgs;
