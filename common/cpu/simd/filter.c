/* Narrow separable filters. The output is made in strips of columns. Source rows are filtered
 * across four at a time, which shares the loads of the tables, into a ring whose lanes each hold a
 * sample of two rows; an output row is then a dot product down the ring. */
#include "common/cpu/simd/filter-rows.h"

enum {
  BATCH_ROWS = 4,
  BATCH_PAIRS = BATCH_ROWS / 2,
  RING_BYTES = 28 * 1024, /* within the first-level cache */
  MIN_STRIP_BLOCKS = 4,
};

typedef struct {
  const HfFilterJob *job;
  const Across *across;
  const Down *down;
  int begin, end; /* vectors of an output row's samples */
  int n_slots, slot_size;
  Ints *ring;
  Ints *parts;    /* BATCH_ROWS sums for each group, where samples are split */
  uint8_t *lines; /* BATCH_ROWS stretches of the extended source */
  int line_size;
} Strip;

/* Where the groups' windows count from, for each row of a batch. */
typedef struct {
  const uint8_t *rows[BATCH_ROWS];
  ptrdiff_t ahead; /* from these rows to those of a later batch */
  Ints *slots[BATCH_PAIRS];
} Batch;

static Ints *
ring_slot (const Strip *strip, int pair)
{
  return strip->ring + (gsize) (pair % strip->n_slots) * strip->slot_size;
}

HF_INLINE void
add_taps (const Batch *batch, const Group *group, int offset, const Ints *patterns,
          const Ints *weights, int n_pairs, Ints sums[BATCH_ROWS])
{
  UNROLL
  for (int r = 0; r < BATCH_ROWS; r++) {
    Ints windows = load_windows (batch->rows[r] + offset, group->windows);
    UNROLL
    for (int k = 0; k < n_pairs; k++)
      sums[r] = dot_pairs (sums[r], pick_words (windows, patterns[k]), weights[k]);
  }
}

HF_INLINE void
filter_groups (const Strip *strip, Batch batch, int begin, int end, int n_pairs, int pairs_per_load,
               bool is_split)
{
  const Across across = *strip->across;
  int pair_bytes = 2 * across.split * strip->job->filter->channels;
  int first_group = strip->begin * across.split;

  for (int g = begin; g < end; g++) {
    Group group = across.groups[g];
    const Ints *table = across.vectors + group.table;
    Ints patterns[2] = { table[0], table[0] + pair_bytes * 0x10001 }, sums[BATCH_ROWS];
    UNROLL
    for (int r = 0; r < BATCH_ROWS; r++) {
      prefetch (batch.rows[r], batch.ahead + group.windows[0]);
      sums[r] = splat (is_split ? 0 : HF_BETWEEN_HALF);
    }

    int pair = 0;
    for (; pair + pairs_per_load <= n_pairs; pair += pairs_per_load)
      add_taps (&batch, &group, pair * pair_bytes, patterns, table + 1 + pair, pairs_per_load,
                sums);
    if (pairs_per_load > 1 && pair < n_pairs)
      add_taps (&batch, &group, pair * pair_bytes, patterns, table + 1 + pair, 1, sums);

    if (is_split) {
      UNROLL
      for (int r = 0; r < BATCH_ROWS; r++)
        strip->parts[(g - first_group) * BATCH_ROWS + r] = sums[r];
    } else {
      UNROLL
      for (int p = 0; p < BATCH_PAIRS; p++)
        batch.slots[p][g - first_group] = pair_rows (sums[2 * p], sums[2 * p + 1]);
    }
  }
}

/* Adds up the lanes that share a sample. */
static void
join_parts (const Strip *strip, Ints *const slots[BATCH_PAIRS])
{
  Ints (*parts)[BATCH_ROWS] = (Ints (*)[BATCH_ROWS]) strip->parts;
  int count = strip->end - strip->begin;
  for (int split = strip->across->split / 2; split > 0; split /= 2) {
    for (int i = 0; i < count * split; i++) {
      UNROLL
      for (int r = 0; r < BATCH_ROWS; r++) {
        Ints a = parts[2 * i][r], b = parts[2 * i + 1][r];
        parts[i][r] = every_other (a, b, 0) + every_other (a, b, 1);
      }
    }
  }
  for (int i = 0; i < count; i++)
    for (int p = 0; p < BATCH_PAIRS; p++)
      slots[p][i] =
          pair_rows (parts[i][2 * p] + HF_BETWEEN_HALF, parts[i][2 * p + 1] + HF_BETWEEN_HALF);
}

static void
filter_stretch (const Strip *strip, Batch *batch, int first_row, int begin, int end)
{
  const HfFilter *filter = strip->job->filter;
  const Across *across = strip->across;
  if (begin >= end)
    return;

  Stretch stretch = find_stretch (filter, across, begin, end);
  const int32_t *rows = strip->down->rows;
  int last = strip->down->n_rows - 1;
  for (int r = 0; r < BATCH_ROWS; r++)
    batch->rows[r] = find_row (strip->job, stretch, rows[MIN (first_row + r, last)],
                               strip->lines + (gsize) r * strip->line_size);
  int rows_ahead = rows[MIN (first_row + BATCH_ROWS, last)] - rows[first_row];
  batch->ahead = stretch.inner ? (ptrdiff_t) rows_ahead * strip->job->src.stride : 0;

  if (across->split > 1)
    filter_groups (strip, *batch, begin, end, across->n_pairs, 1, true);
  else if (across->n_pairs == 1)
    filter_groups (strip, *batch, begin, end, 1, 1, false);
  else if (across->pairs_per_load == 1)
    filter_groups (strip, *batch, begin, end, across->n_pairs, 1, false);
  else if (across->n_pairs == 2)
    filter_groups (strip, *batch, begin, end, 2, 2, false);
  else if (across->n_pairs == 3)
    filter_groups (strip, *batch, begin, end, 3, 2, false);
  else
    filter_groups (strip, *batch, begin, end, across->n_pairs, 2, false);
}

static void
filter_across (const Strip *strip, int first_pair)
{
  const Across *across = strip->across;
  int begin = strip->begin * across->split, end = strip->end * across->split;
  int inner_begin = hf_clamp (across->inner_begin, begin, end);
  int inner_end = hf_clamp (across->inner_end, inner_begin, end);

  Batch batch;
  for (int p = 0; p < BATCH_PAIRS; p++)
    batch.slots[p] = ring_slot (strip, first_pair + p);
  filter_stretch (strip, &batch, 2 * first_pair, begin, inner_begin);
  filter_stretch (strip, &batch, 2 * first_pair, inner_begin, inner_end);
  filter_stretch (strip, &batch, 2 * first_pair, inner_end, end);
  if (across->split > 1)
    join_parts (strip, batch.slots);
}

HF_INLINE void
filter_down_pairs (const Strip *strip, int y, int n_pairs)
{
  const HfPlane *dst = &strip->job->dst;
  const OutputRow *output = &strip->down->outputs[y];
  const int32_t *weights = strip->down->weights + output->weights;
  const Ints *slots[n_pairs];
  for (int pair = 0; pair < n_pairs; pair++)
    slots[pair] = ring_slot (strip, output->first_pair + pair);

  bool padded = strip->across->pitch != dst->channels;
  int start = strip->begin * LANES;
  int n_samples = MIN (strip->end * LANES, dst->width * strip->across->pitch) - start;
  uint8_t *out = hf_plane_at (dst, 0, y) + (padded ? start / 4 * 3 : start);
  ptrdiff_t ahead = 2 * dst->stride;

  for (int i = 0; i < n_samples; i += VECTOR_BYTES) {
    Ints sums[BLOCK];
    UNROLL
    for (int k = 0; k < BLOCK; k++)
      sums[k] = splat (HF_RESULT_HALF);
    for (int pair = 0; pair < n_pairs; pair++) {
      UNROLL
      for (int k = 0; k < BLOCK; k++)
        sums[k] = dot_pairs (sums[k], slots[pair][(unsigned) i / LANES + k], splat (weights[pair]));
    }
    prefetch (out, i + ahead);
    store_block (out, i, n_samples, padded, sums);
  }
}

static void
filter_down (const Strip *strip, int y)
{
  int n_pairs = strip->down->outputs[y].n_pairs;
  if (n_pairs == 1)
    filter_down_pairs (strip, y, 1);
  else if (n_pairs == 2)
    filter_down_pairs (strip, y, 2);
  else if (n_pairs == 3)
    filter_down_pairs (strip, y, 3);
  else
    filter_down_pairs (strip, y, n_pairs);
}

static void
filter_strip (Strip *strip, HfRows rows)
{
  const HfFilter *filter = strip->job->filter;
  int split = strip->across->split;
  Stretch stretch = find_stretch (filter, strip->across, strip->begin * split, strip->end * split);
  gsize ring_size = (gsize) strip->n_slots * strip->slot_size;
  gsize n_parts = split > 1 ? (gsize) BATCH_ROWS * strip->slot_size * split : 0;
  strip->line_size = line_size (filter, strip->across, stretch);
  strip->ring = hf_cpu_workspace ((ring_size + n_parts) * sizeof (Ints) +
                                  (gsize) BATCH_ROWS * strip->line_size);
  strip->parts = strip->ring + ring_size;
  strip->lines = (uint8_t *) (strip->parts + n_parts);

  int next_pair = strip->down->outputs[rows.top].first_pair;
  for (int y = rows.top; y < rows.bottom; y++) {
    const OutputRow *output = &strip->down->outputs[y];
    for (; next_pair < output->first_pair + output->n_pairs; next_pair += BATCH_PAIRS)
      filter_across (strip, next_pair);
    filter_down (strip, y);
  }
}

void
LEVEL (filter) (const HfFilterJob *job, HfRows rows)
{
  if (!hf_filter_is_usual (job->filter)) {
    LEVEL (filter_wide) (job, rows);
    return;
  }
  if (LEVEL (suits_two_tap) (job->filter)) {
    LEVEL (filter_two_tap) (job, rows);
    return;
  }

  const FilterTables *tables = job->filter->derived.data;
  Strip strip = { .job = job, .across = &tables->across, .down = &tables->down };
  strip.n_slots = tables->down.max_pairs + BATCH_PAIRS - 1;

  int n_vectors = tables->across.n_groups / tables->across.split;
  int n_blocks = hf_ceil_div (n_vectors, BLOCK);
  int max_blocks = hf_max (RING_BYTES / (strip.n_slots * BLOCK * VECTOR_BYTES), MIN_STRIP_BLOCKS);
  strip.slot_size = BLOCK * hf_ceil_div (n_blocks, hf_ceil_div (n_blocks, max_blocks));
  for (; strip.begin < n_vectors; strip.begin = strip.end) {
    strip.end = MIN (strip.begin + strip.slot_size, n_vectors);
    filter_strip (&strip, rows);
  }
}
