#pragma once

#include "common/pixel/tensor-jobs.h"
#include "hip/kernels/rows.h"

enum {
  HF_TENSOR_FEW = 13 /* so many slots travel with the launch; more go through a table */
};

/* Each layer of blocks covers one slot. */
typedef struct {
  HfTensorView first;
  const HfSlot *many;
  HfSlot few[HF_TENSOR_FEW];
} HfTensorArgs;
