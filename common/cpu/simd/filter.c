/* The usual form of a filter, and the choice among the forms. A lane of the ring holds a sample of
 * two rows, in 16 bits each. */
#include "common/cpu/simd/filter-ring.h"

HF_INLINE void
store_rows (const Batch *batch, int i, const Ints sums[BATCH_ROWS], int32_t half)
{
  UNROLL
  for (int p = 0; p < BATCH_PAIRS; p++)
    batch->slots[p][i] = pair_rows (sums[2 * p] + half, sums[2 * p + 1] + half);
}

HF_INLINE void
filter_groups (const Strip *strip, Batch batch, int begin, int end, int n_pairs, int pairs_per_load,
               bool is_split)
{
  const Across across = *strip->across;
  Taps taps = { pairs_per_load, .sample_size = 1, .n_digits = 1 };
  int first_group = strip->begin * across.split;

  for (int g = begin; g < end; g++) {
    Group group = across.groups[g];
    Ints sums[BATCH_ROWS];
    UNROLL
    for (int r = 0; r < BATCH_ROWS; r++)
      sums[r] = splat (is_split ? 0 : HF_BETWEEN_HALF);
    prefetch_batch (&batch, group.windows[0]);
    add_pairs (&across, &batch, &group, taps, 0, n_pairs, sums);

    if (is_split)
      keep_parts (strip, g - first_group, sums, BATCH_ROWS);
    else
      store_rows (&batch, g - first_group, sums, 0);
  }
}

static void
across (const Strip *strip, const Batch *batch, int begin, int end)
{
  int n_pairs = strip->across->n_pairs, pairs_per_load = strip->across->pairs_per_load;
  if (strip->across->split > 1 && pairs_per_load == 1)
    filter_groups (strip, *batch, begin, end, n_pairs, 1, true);
  else if (strip->across->split > 1)
    filter_groups (strip, *batch, begin, end, n_pairs, 2, true);
  else if (n_pairs == 1)
    filter_groups (strip, *batch, begin, end, 1, 1, false);
  else if (pairs_per_load == 1)
    filter_groups (strip, *batch, begin, end, n_pairs, 1, false);
  else if (n_pairs == 2)
    filter_groups (strip, *batch, begin, end, 2, 2, false);
  else if (n_pairs == 3)
    filter_groups (strip, *batch, begin, end, 3, 2, false);
  else
    filter_groups (strip, *batch, begin, end, n_pairs, 2, false);
}

static void
store_parts (const Strip *strip, const Batch *batch)
{
  for (int i = 0; i < strip->end - strip->begin; i++)
    store_rows (batch, i, strip->parts + i * BATCH_ROWS, HF_BETWEEN_HALF);
}

/* Writes `n_blocks`, one or two, from sample `i`. */
HF_INLINE void
down_blocks (Target target, const Ints *const *slots, const int32_t *weights, int n_pairs, int i,
             int n_blocks)
{
  Ints sums[2 * BLOCK];
  UNROLL
  for (int k = 0; k < n_blocks * BLOCK; k++)
    sums[k] = splat (HF_RESULT_HALF);
  add_slots (slots, weights, n_pairs, (unsigned) i / LANES, n_blocks * BLOCK, sums);

  UNROLL
  for (int b = 0; b < n_blocks; b++) {
    prefetch (target.out, i + b * VECTOR_BYTES + target.ahead);
    store_block (target.out, i + b * VECTOR_BYTES, target.n_samples, target.padded,
                 sums + b * BLOCK);
  }
}

/* One block's sums are too few to hide the latency of a long run of dot products. */
HF_INLINE void
down_pairs (const Strip *strip, int y, int n_pairs, bool is_long)
{
  const int32_t *weights = strip->down->weights + strip->down->outputs[y].weights;
  Target target = find_target (strip, y);
  const Ints *slots[n_pairs];
  find_slots (strip, y, n_pairs, slots);

  int i = 0;
  for (; is_long && i + VECTOR_BYTES < target.n_samples; i += 2 * VECTOR_BYTES)
    down_blocks (target, slots, weights, n_pairs, i, 2);
  for (; i < target.n_samples; i += VECTOR_BYTES)
    down_blocks (target, slots, weights, n_pairs, i, 1);
}

static void
down (const Strip *strip, int y)
{
  int n_pairs = strip->down->outputs[y].n_pairs;
  if (n_pairs == 1)
    down_pairs (strip, y, 1, false);
  else if (n_pairs == 2)
    down_pairs (strip, y, 2, false);
  else if (n_pairs == 3)
    down_pairs (strip, y, 3, false);
  else
    down_pairs (strip, y, n_pairs, true);
}

void
LEVEL (filter) (const HfFilterJob *job, HfRows rows)
{
  static const Form usual = { 1, BATCH_ROWS, across, store_parts, down };
  const HfFilter *filter = job->filter;

  if (!filter->derived.data)
    hf_plain_filter (job, rows);
  else if (filter->wide)
    LEVEL (filter_wide) (job, rows);
  else if (takes_words (filter))
    LEVEL (filter_words) (job, rows);
  else if (LEVEL (suits_two_tap) (filter))
    LEVEL (filter_two_tap) (job, rows);
  else
    LEVEL (filter_ring) (job, rows, &usual);
}
