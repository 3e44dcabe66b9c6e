/* Formats whose components share 32-bit little-endian words, and the planes that they unpack to.
 * A group is the fewest pixels that fill whole words:
 *
 *   packing      a group, from its lowest bits               unpacked
 *   YUY2         Y Cb Y Cr                                   luma; Cb and Cr
 *   UYVY         Cb Y Cr Y                                   likewise
 *   V210         three of UYVY's, three levels to a word     likewise, as words of 10 bits
 *   10_10_10_2   three levels of 10 bits, and two of alpha   four channels, as words of 10 bits
 *
 * Where a row ends within a group, packing repeats its last samples. pack.h has the arithmetic. */
#pragma once

#include "common/pixel/plane.h"

typedef enum {
  HF_PACKING_NONE,
  HF_PACKING_YUY2,
  HF_PACKING_UYVY,
  HF_PACKING_V210,
  HF_PACKING_10_10_10_2,
} HfPacking;

enum {
  HF_MAX_GROUP_WORDS = 4
};

typedef struct {
  HfPacking packing;
  bool unpacks;
  HfPlane packed;    /* each word is a pixel of four bytes */
  HfPlane planes[2]; /* with no shift */
} HfPackJob;

HF_INLINE int
hf_group_pixels (HfPacking packing)
{
  return packing == HF_PACKING_V210 ? 6 : packing == HF_PACKING_10_10_10_2 ? 1 : 2;
}

HF_INLINE int
hf_group_words (HfPacking packing)
{
  return packing == HF_PACKING_V210 ? HF_MAX_GROUP_WORDS : 1;
}
