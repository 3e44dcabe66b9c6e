#pragma once

#include "hip/kernels/stack.h"

enum {
  HF_MMA_LANES = 32,
  HF_MMA_WARP_SHIFT = 2,
  HF_MMA_THREADS = HF_MMA_LANES << HF_MMA_WARP_SHIFT,
  HF_MMA_ROWS = 16,   /* output samples across that one matrix makes */
  HF_MMA_STEP = 32,   /* source samples across that one product takes */
  HF_MMA_CHUNK = 16,  /* source rows that are staged and filtered across together */
  HF_MMA_GROUP = 8,   /* output rows that one product makes, at most */
  HF_MMA_STAGES = 3,  /* chunks in shared memory */
  HF_MMA_UNIT = 16,   /* bytes that a thread stages at a time */
  HF_MMA_SECTOR = 32, /* what a block's source columns are aligned to */
  HF_MMA_EXCHANGE_BYTES = 64 * HF_MMA_THREADS, /* for the sums of spans that are split */
};

/* Across, a sample is a byte or a deep level of two, so that any channels fit: a warp's span is two
 * matrices with weights of their own. Or it is a pixel of four bytes, which wastes fewer products
 * on zeros: the span is then a matrix for each channel, all with the same weights. */
#define HF_MMA_COUNT(sample) ((sample) < 4 ? 2 : 4)
#define HF_MMA_SETS(sample) ((sample) < 4 ? 2 : 1)
/* The greatest split_shift. Deep levels that would need more are faster in the tiled kernel. */
#define HF_MMA_MAX_SPLIT(sample, steps, depth) \
  ((steps) < 3 ? 0 : (sample) == 1 ? (int) HF_MMA_WARP_SHIFT : (sample) == 2 && (depth) == 2)
/* The most units of a row that one thread stages. */
#define HF_MMA_ROW_UNITS(sample, steps) ((sample) < 4 ? (sample) * ((steps) + 1) : 4 * (steps))

/* Every kernel as (sample, parts, steps, depth, resident): a sample's bytes; 1 if it
 * leaves out the weights' low bytes, which simple ratios make zero, and else 2; the steps whose
 * weights a warp holds; the most chunks that a group may read; and how many blocks
 * its registers leave room for. */
#define HF_MMA_KERNELS(KERNEL) \
  KERNEL (1, 1, 1, 2, 6)       \
  KERNEL (1, 1, 3, 2, 5)       \
  KERNEL (1, 1, 5, 2, 4)       \
  KERNEL (1, 2, 1, 2, 6)       \
  KERNEL (1, 2, 2, 2, 5)       \
  KERNEL (1, 2, 3, 2, 4)       \
  KERNEL (1, 2, 4, 2, 3)       \
  KERNEL (1, 2, 2, 3, 4)       \
  KERNEL (1, 2, 3, 4, 3)       \
  KERNEL (1, 2, 5, 3, 3)       \
  KERNEL (1, 2, 4, 5, 3)       \
  KERNEL (1, 2, 5, 9, 2)       \
  KERNEL (2, 1, 1, 2, 5)       \
  KERNEL (2, 1, 3, 2, 4)       \
  KERNEL (2, 2, 1, 2, 5)       \
  KERNEL (2, 2, 2, 2, 4)       \
  KERNEL (2, 2, 3, 2, 3)       \
  KERNEL (2, 2, 4, 2, 3)       \
  KERNEL (2, 2, 2, 3, 3)       \
  KERNEL (2, 2, 3, 4, 3)       \
  KERNEL (2, 2, 5, 3, 2)       \
  KERNEL (4, 1, 1, 2, 5)       \
  KERNEL (4, 2, 1, 2, 3)       \
  KERNEL (4, 2, 2, 2, 4)       \
  KERNEL (4, 2, 2, 3, 3)       \
  KERNEL (4, 2, 2, 4, 3)

/* A weight is 256 times a signed high byte, plus an unsigned low one. */
enum {
  HF_MMA_HIGH,
  HF_MMA_LOW
};

/* One matrix's weights for one step, as the lanes hold them in operand a of ampere.h. */
typedef struct __attribute__ ((aligned (16))) {
  uint8_t bytes[2][HF_MMA_LANES][4][4]; /* [high or low][lane][word][byte] */
} HfStepWeights;

/* A group's weights for two chunks, the newer first, as the lanes hold them in operand b. */
typedef struct __attribute__ ((aligned (16))) {
  uint8_t bytes[HF_MMA_LANES][2][2][4]; /* [lane][high or low][chunk][byte] */
} HfChunkWeights;

typedef struct __attribute__ ((aligned (8))) {
  int32_t offset;  /* of its first step in a source row: a multiple of 4 that never decreases */
  int32_t weights; /* the index of its first, with each step's sets in a row */
} HfMmaSpan;

typedef struct {
  int32_t last_chunk;
  int32_t top, end; /* the source rows that it reads */
} HfMmaGroup;

typedef struct {
  HfPlane src, dst;
  HfBorder border;      /* down; the weights take care of it across */
  HfPixel border_color; /* repeated to fill all its bytes */
  /* What a constant border adds to the sums across, for each level of a row. Spans from `inner` to
   * just before `inner_end` need none. */
  const int32_t *margins;
  int32_t inner, inner_end;

  int32_t n_spans, steps;
  const HfMmaSpan *spans;
  const HfStepWeights *across;

  int32_t n_groups, group_rows, depth;
  int32_t first_row;          /* of chunk 0 */
  int32_t period;             /* groups after which the two tables below repeat, or n_groups */
  const int32_t *advances;    /* from each group's last chunk to the next one's */
  const HfChunkWeights *down; /* for each group, enough for `depth` chunks back from its last */
  const HfMmaGroup *groups;
} HfMmaPlane;

/* Shared memory holds the ring of chunks, a band's `down`, its `advances`, and then the exchange.
 */
typedef struct {
  HfStack stack;
  int32_t split_shift; /* 1 << split_shift warps share the steps of one span */
  int32_t band_groups;
  int32_t pitch; /* of a chunk's rows: an odd multiple of 16, to spread them over the banks */
  int32_t down_offset, advances_offset, exchange_offset;
  HfMmaPlane planes[HF_MAX_PLANES];
} HfMmaArgs;

/* How many HfChunkWeights a group has. */
HF_INLINE int
hf_mma_chunk_pairs (int depth)
{
  return (depth + 1) / 2;
}
