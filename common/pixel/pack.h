/* The arithmetic of an HfPackJob, with a group in each of the lanes of values.h. */
#pragma once

#include "common/pixel/packing.h"
#include "common/pixel/values.h"

enum {
  HF_TEN_BITS = 1023,
  HF_TWO_BIT_STEP = HF_TEN_BITS / 3,
};

/* YUY2 and UYVY, for `count` whole groups. */
HF_INLINE void
hf_pack_422 (const HfPackJob *job, int group, int y, int count)
{
  uint8_t *packed = hf_plane_at (&job->packed, group, y);
  uint8_t *planes[] = { hf_plane_at (&job->planes[0], 2 * group, y),
                        hf_plane_at (&job->planes[1], group, y) };
  Pixels words = { splat (0), splat (0) };
  if (job->unpacks)
    words = load_sized (packed, count, 4);

  UNROLL
  for (int p = 0; p < 2; p++) {
    int shift = p == (job->packing == HF_PACKING_YUY2) ? 8 : 0;
    if (job->unpacks) {
      Ints bytes = words.low >> shift;
      store_sized (planes[p], (Pixels) { (bytes & 0xff) | (bytes >> 8 & 0xff00), bytes }, count, 2);
    } else {
      Ints bytes = load_sized (planes[p], count, 2).low;
      words.low |= shift_left ((bytes & 0xff) | (bytes & 0xff00) << 8, shift);
    }
  }
  if (!job->unpacks)
    store_sized (packed, words, count, 4);
}

HF_INLINE void
hf_pack_10_10_10_2 (const HfPackJob *job, int x, int y, int count)
{
  uint8_t *packed = hf_plane_at (&job->packed, x, y), *unpacked = hf_plane_at (job->planes, x, y);
  if (job->unpacks) {
    Ints word = load_sized (packed, count, 4).low;
    Pixels pixels = { (word & HF_TEN_BITS) | (word >> 10 & HF_TEN_BITS) << 16,
                      (word >> 20 & HF_TEN_BITS) | (word >> 30 & 3) * HF_TWO_BIT_STEP << 16 };
    store_sized (unpacked, pixels, count, 8);
    return;
  }
  Pixels pixels = load_sized (unpacked, count, 8);
  /* Times 3 / 1024, which rounds as a division by the step does. */
  Ints alpha = ((pixels.high >> 16 & HF_TEN_BITS) * 3 + 512) >> 10;
  pixels.low = (pixels.low & HF_TEN_BITS) | (pixels.low >> 16 & HF_TEN_BITS) << 10 |
               (pixels.high & HF_TEN_BITS) << 20 | shift_left (alpha, 30);
  store_sized (packed, pixels, count, 4);
}

/* One group of any packing of 4:2:2, sample by sample. It may be a row's last. `packing` repeats
 * the job's, so that a caller can make it a constant. */
HF_INLINE void
hf_pack_one_group (const HfPackJob *job, HfPacking packing, int group, int y)
{
  bool is_v210 = packing == HF_PACKING_V210;
  int to_a_word = is_v210 ? 3 : 4, bits = 32 / to_a_word;
  int type = is_v210 ? HF_SAMPLE_UINT16 : HF_SAMPLE_UINT8;

  UNROLL
  for (int w = 0; w < hf_group_words (packing); w++) {
    uint8_t *packed = hf_plane_at (&job->packed, group * hf_group_words (packing) + w, y);
    uint32_t word = 0;
    if (job->unpacks)
      __builtin_memcpy (&word, packed, sizeof word);
    UNROLL
    for (int i = w * to_a_word; i < (w + 1) * to_a_word; i++) {
      bool is_chroma = i % 2 == (packing == HF_PACKING_YUY2);
      const HfPlane *plane = &job->planes[is_chroma];
      int x = (group * hf_group_pixels (packing) + i / 2) >> is_chroma, bit = i % to_a_word * bits;
      int channel = is_chroma ? i / 2 % 2 : 0;
      uint8_t *pixel = hf_plane_at (plane, hf_min (x, plane->width - 1), y);
      if (!job->unpacks)
        word |= (uint32_t) hf_level_load (plane, type, pixel, channel) << bit;
      else if (x < plane->width)
        hf_level_store (plane, type, pixel, channel, (int32_t) (word >> bit) & ((1 << bits) - 1));
    }
    if (!job->unpacks)
      __builtin_memcpy (packed, &word, sizeof word);
  }
}

/* Up to LANES groups of a row. */
HF_INLINE void
hf_pack_groups (const HfPackJob *job, int group, int y, int count)
{
  if (job->packing == HF_PACKING_10_10_10_2) {
    hf_pack_10_10_10_2 (job, group, y, count);
  } else if (job->packing == HF_PACKING_V210) {
    for (int i = 0; i < count; i++)
      hf_pack_one_group (job, HF_PACKING_V210, group + i, y);
  } else {
    int whole = hf_min (count, job->planes[0].width / 2 - group);
    if (whole > 0)
      hf_pack_422 (job, group, y, whole);
    if (whole < count)
      hf_pack_one_group (job, job->packing == HF_PACKING_YUY2 ? HF_PACKING_YUY2 : HF_PACKING_UYVY,
                         group + whole, y);
  }
}
