/* A filter's weights, laid out for filter-ring.h and filter-two-tap.c.
 *
 * Across, the samples of an output row are cut into groups of one vector. A group loads windows of
 * the source row, picks two taps for each lane by its pattern, and multiplies them by a vector of
 * weights; then the windows move on. Ratios, phases and channels are all in these tables.
 *
 * Down, the source rows that any output needs are listed in order and taken two by two, so that a
 * lane holds two taps there as well. */
#pragma once

#include "common/cpu/simd/simd.h"

enum {
  /* Across, a wide weight is (high << LOW_DIGIT_BITS) + low, and each pair of taps has a vector of
   * either digit. */
  WIDE_DIGITS = 2,
  LOW_DIGIT_BITS = 8,
};

typedef struct {
  int32_t windows[WINDOWS]; /* bytes from the start of a source row */
  int32_t table;            /* the index of the pattern in `vectors`; the weights follow it */
} Group;

typedef struct {
  int pixel_size; /* bytes in the rows that the windows read: see takes_words */
  /* Samples to a pixel: the channels, or four for three where pixels must not straddle windows. */
  int pitch;
  /* Lanes that share one sample's taps. Strong reductions need more than one, because their
   * samples lie too far apart for a window to feed a sample in every lane. */
  int split;
  int pairs_per_load; /* 1 or 2 */
  int n_pairs;        /* in each lane */
  int n_groups;
  int inner_begin, inner_end; /* the groups whose windows stay inside the source row */
  Group *groups;
  Ints *vectors;
} Across;

typedef struct {
  int32_t first_pair, n_pairs;
  int32_t weights; /* an index */
} OutputRow;

typedef struct {
  int n_rows;
  int32_t *rows; /* of the extended source */
  int max_pairs;
  OutputRow *outputs;
  int32_t *weights; /* one for each pair of rows, or two if they are wide */
} Down;

/* The filters that convert-420.c can run inside a conversion. */
typedef enum {
  CHROMA_OTHER,
  CHROMA_DOUBLES,
  CHROMA_HALVES,
} ChromaFilter;

ChromaFilter LEVEL (classify_chroma_filter) (const HfFilter *filter);

typedef struct {
  Across across;
  Down down;
  ChromaFilter chroma_filter;
} FilterTables;

/* Whether the samples that it multiplies are words: a plane's, or premultiplied ones. */
HF_INLINE bool
takes_words (const HfFilter *filter)
{
  return filter->src.type == HF_SAMPLE_UINT16 || filter->alpha != HF_NO_ALPHA;
}

/* Taps beyond the filter's own weigh nothing. */
HF_INLINE int32_t
weight_at (const HfAxis *axis, int output, int tap)
{
  gsize row = axis->uniform ? 0 : MIN (output, axis->size - 1);
  return tap >= 0 && tap < axis->taps ? axis->weights[row * axis->taps + tap] : 0;
}

HF_INLINE int32_t
pack_pair (int32_t first, int32_t second)
{
  return (int32_t) ((uint32_t) second << 16 | (uint16_t) first);
}

HF_INLINE int32_t
weight_pair (const HfAxis *axis, int output, int tap)
{
  return pack_pair (weight_at (axis, output, tap), weight_at (axis, output, tap + 1));
}

/* The first source column of a pixel, which may lie past the output's end. */
HF_INLINE int
first_column (const HfAxis *axis, int x)
{
  return axis->uniform ? axis->first[0] + x : axis->first[MIN (x, axis->size - 1)];
}

/* The source columns that some groups weigh: from the result to just before `end`. */
HF_INLINE int
group_columns (const HfAxis *axis, const Across *across, int begin_group, int end_group, int *end)
{
  int lanes_per_pixel = across->pitch * across->split;
  *end = first_column (axis, (end_group * LANES - 1) / lanes_per_pixel) + axis->taps;
  return first_column (axis, begin_group * LANES / lanes_per_pixel);
}

/* How many bytes past those columns the windows may read. */
HF_INLINE int
group_overread (const HfFilter *filter, const Across *across)
{
  int last_load =
      2 * across->split * ((across->n_pairs - 1) / across->pairs_per_load * across->pairs_per_load);
  return hf_max ((last_load + 1 - filter->x.taps) * across->pixel_size + WINDOW_BYTES, 0);
}
