/* The two ends of a filter: where it finds source rows, and how it writes output rows. */
#pragma once

#include "common/cpu/simd/filter-tables.h"

enum {
  BLOCK = 4, /* vectors of sums that make one of bytes */
};

/* Some groups of a row. Inner ones read the source where it lies, and others a copy with the border
 * added. */
typedef struct {
  int left, right; /* the source columns that they weigh */
  bool inner;
} Stretch;

HF_INLINE Stretch
find_stretch (const HfFilter *filter, const Across *across, int begin_group, int end_group)
{
  Stretch stretch = { .inner =
                          begin_group >= across->inner_begin && end_group <= across->inner_end };
  stretch.left = group_columns (&filter->x, across, begin_group, end_group, &stretch.right);
  return stretch;
}

/* The bytes that a copy of one row of a stretch needs, in whole vectors. */
HF_INLINE int
line_size (const HfFilter *filter, const Across *across, Stretch stretch)
{
  int size = (stretch.right - stretch.left) * across->pixel_size + group_overread (filter, across);
  return hf_ceil_div (size, VECTOR_BYTES) * VECTOR_BYTES;
}

/* Where the windows count from in row `y` of the extended source. Any copy goes to `line`. */
HF_INLINE const uint8_t *
find_row (const HfFilterJob *job, Stretch stretch, int y, uint8_t *line)
{
  const HfFilter *filter = job->filter;
  int source_y = stretch.inner ? hf_border_y (filter->border, y, filter->src.height) : HF_OUTSIDE;
  if (source_y != HF_OUTSIDE)
    return hf_plane_at (&job->src, 0, source_y);
  hf_cpu_extend_row (job, stretch.left, y, stretch.right - stretch.left, line);
  return line - stretch.left * hf_plane_pixel_size (&job->src);
}

/* Two rows' sums, which include the half that rounds, as the two halves of each lane. */
HF_INLINE Ints
pair_rows (Ints upper, Ints lower)
{
  return join_halves (upper >> HF_BETWEEN_SHIFT, lower << (16 - HF_BETWEEN_SHIFT));
}

/* Writes a vector of bytes from sample `i` of the `n_samples` at `out`. `padded` says that every
 * fourth is to be left out. */
HF_INLINE void
store_bytes (uint8_t *out, int i, int n_samples, bool padded, Ints bytes)
{
  if (padded)
    store_pixels (out + i / 4 * 3, bytes, MIN ((n_samples - i) / 4, LANES), 3);
  else if (i + VECTOR_BYTES <= n_samples)
    store (out + i, bytes);
  else
    store_part (out + i, bytes, n_samples - i);
}

/* The same from sums of the usual form, which include the half that rounds. */
HF_INLINE void
store_block (uint8_t *out, int i, int n_samples, bool padded, Ints sums[BLOCK])
{
  UNROLL
  for (int k = 0; k < BLOCK; k++)
    sums[k] >>= HF_RESULT_SHIFT;
  store_bytes (out, i, n_samples, padded, pack_bytes (sums));
}

/* As store_bytes, for levels of a plane of words. */
HF_INLINE void
store_levels (const HfPlane *plane, uint8_t *out, int i, int n_samples, const Ints levels[BLOCK])
{
  UNROLL
  for (int k = 0; k < BLOCK; k += 2)
    if (i + k * LANES < n_samples)
      store_bytes (out, 2 * (i + k * LANES), 2 * n_samples, false,
                   pack_words (plane, levels[k], levels[k + 1]));
}
