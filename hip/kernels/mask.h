#pragma once

#include "common/pixel/mask-jobs.h"
#include "hip/kernels/rows.h"

/* Each layer of blocks covers one plane. */
typedef struct {
  HfMaskJob jobs[HF_MAX_PLANES];
} HfMaskArgs;
