/* filter-tiled.hip explains quads, cells, lines and slots. */
#pragma once

#include "common/pixel/resample.h"
#include "hip/kernels/stack.h"

enum {
  HF_TILED_MAX_THREADS = 256,
  HF_TILED_RESIDENT = 3, /* the largest blocks that a compute unit's registers hold */
  HF_TILED_CELL_BYTES = 16,
};

typedef enum {
  HF_TILED_BYTES,
  HF_TILED_DEEP,    /* samples of two bytes, whose values between the passes fit two as well */
  HF_TILED_DEEPEST, /* 16 bits and their overshoot need three */
  HF_TILED_PREMULTIPLIED,
} HfTiledKind;

/* The bytes of a sample as it is multiplied, and of a value between the passes. */
#define HF_TILED_SAMPLE_DIGITS(kind) ((kind) == HF_TILED_BYTES ? 1 : 2)
#define HF_TILED_BETWEEN_DIGITS(kind, parts) ((kind) <= HF_TILED_DEEP ? 2 : 1 + (parts))

/* How many a thread fetches of each of four rows. */
#define HF_TILED_FETCHED_QUADS(pixel_bytes) ((pixel_bytes) < 4 ? 4 / (pixel_bytes) : 1)

/* A weight has one part, an unsigned byte that is shifted left, or two: 256 times a signed byte,
 * plus another. A group is the neighbouring outputs that a thread makes together. */
#define HF_TILED_GROUP(parts) (4 / (parts))

/* A group's weights for one quad. */
typedef struct __attribute__ ((aligned (16))) {
  uint8_t bytes[4][4]; /* [output * parts + part][sample], the low part first */
} HfTiledWeights;

typedef struct __attribute__ ((aligned (8))) {
  uint16_t start;                /* the offset of its first cell in a line, or slot in the ring */
  uint16_t end_quad;             /* counted from the block's first quad */
  uint16_t weights, weights_end; /* offsets in shared memory */
} HfTiledGroup;

/* What a block takes of one axis: across, a strip, and down, a band. Its table is this, then its
 * groups, and then their weights. */
typedef struct __attribute__ ((aligned (16))) {
  int32_t position, quads; /* what it reads of the source, as the border extends it */
  int32_t n_groups;
} HfTiledRange;

typedef struct {
  const HfTiledRange *tables;
  int32_t table_units;  /* the size of each, in units of HfTiledRange */
  int32_t table_offset; /* in shared memory */
  int32_t n_ranges, range_groups;
  int32_t weight_shift; /* for weights of one part */
} HfTiledAxis;

/* A block's threads sit in `rounds` rounds of `places` each, and a few may be left over. */
typedef struct {
  int32_t places, rounds;
  int32_t reciprocal; /* of `places`, in 16 fraction bits and rounded up */
} HfTiledSeating;

/* Shared memory holds the chunk, the ring, the strip's table and the band's, in that order. */
typedef struct {
  HfSampler source;
  HfBorder border_y; /* for fetching rows: any row stands in for a constant */
  HfPlane dst;
  HfTiledAxis x, y;
  HfTiledSeating fetchers; /* a round takes a quad of the chunk's rows */
  HfTiledSeating lines;    /* a round takes a group across */
  HfTiledSeating columns;  /* a round takes a group down */
  int32_t threads;
  int32_t alignment;               /* of the source's quads in memory: a power of two up to 16 */
  int32_t chunk_quads;             /* down */
  int32_t line_bytes, digit_bytes; /* in the chunk, which has all its lines for each digit */
  int32_t slot_bytes, slot_digit_bytes, ring_offset, ring_bytes;
} HfTiledPlane;

typedef struct {
  HfStack stack;
  HfTiledPlane planes[HF_MAX_PLANES];
} HfTiledArgs;
