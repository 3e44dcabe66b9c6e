#pragma once

#include "common/pixel/plane.h"

enum {
  HF_COPY_THREADS = 256,
  HF_COPY_TILE_BYTES = 512,
  HF_COPY_TILE_HEIGHT = 32,
  HF_COPY_MAX_RECTS = 16,
  HF_COPY_PATTERN_WORDS = 6, /* a whole number of pixels, whatever their size */
};

typedef struct {
  const uint8_t *src; /* NULL to fill with `pattern` */
  uint8_t *dst;
  int32_t src_stride, dst_stride;
  int32_t row_bytes, height;
  int32_t alignment; /* of both addresses and strides: 16, 4 or 1 */
  uint32_t pattern[HF_COPY_PATTERN_WORDS];
} HfCopyRect;

typedef struct {
  HfCopyRect rects[HF_COPY_MAX_RECTS]; /* one for each layer of blocks */
} HfCopyArgs;
