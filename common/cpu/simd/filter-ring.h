/* The frame of every vectorised filter but the two-tap reductions. The output is made in strips of
 * columns. Source rows are filtered across four at a time, which shares the loads of the tables,
 * into a ring that holds them two by two. An output row is then a dot product down the ring.
 *
 * Each form of pixel/filter.h gives the frame its arithmetic as a Form, made of the inline pieces
 * here: the usual one in filter.c, and the others in filter-words.c and filter-wide.c. */
#pragma once

#include "common/cpu/simd/filter-rows.h"

enum {
  BATCH_ROWS = 4,
  BATCH_PAIRS = BATCH_ROWS / 2,
};

typedef struct Form Form;

typedef struct {
  const HfFilterJob *job;
  const Form *form;
  const Across *across;
  const Down *down;
  int begin, end; /* vectors of an output row's samples */
  int n_slots;    /* each holds two rows */
  int slot_size;  /* vectors */
  Ints *ring;
  Ints *parts;    /* where samples are split, the form's `n_sums` for each group */
  uint8_t *lines; /* BATCH_ROWS stretches of the extended source, then the same premultiplied */
  int line_size;
} Strip;

typedef struct {
  const uint8_t *rows[BATCH_ROWS]; /* where the groups' windows count from */
  ptrdiff_t ahead;                 /* from these rows to those of a later batch */
  Ints *slots[BATCH_PAIRS];
} Batch;

struct Form {
  int depth;  /* the vectors of a slot that hold one vector of samples, from each of two rows */
  int n_sums; /* the vectors that a group sums a batch into */
  /* Filters groups into the batch's slots, or into the strip's `parts` where samples are split. */
  void (*across) (const Strip *strip, const Batch *batch, int begin, int end);
  /* Moves `parts`, which then has the sums of one vector of samples in each place, to the slots. */
  void (*store_parts) (const Strip *strip, const Batch *batch);
  void (*down) (const Strip *strip, int y);
};

void LEVEL (filter_ring) (const HfFilterJob *job, HfRows rows, const Form *form);

HF_INLINE Ints *
ring_slot (const Strip *strip, int pair)
{
  return strip->ring + (gsize) (pair % strip->n_slots) * strip->slot_size;
}

/* What the loop across is specialised for. Constant members make for faster code. */
typedef struct {
  int pairs_per_load;
  int sample_size;      /* bytes */
  int n_digits;         /* of a weight */
  const HfPlane *words; /* where they are a plane's, which have yet to become biased levels */
} Taps;

/* Adds the `n_pairs` that one load of each row feeds. */
HF_INLINE void
add_load (const Batch *batch, const Group *group, int offset, const Ints *patterns,
          const Ints *weights, Taps taps, int n_pairs, Ints *sums)
{
  UNROLL
  for (int r = 0; r < BATCH_ROWS; r++) {
    Ints windows = load_windows (batch->rows[r] + offset, group->windows);
    if (taps.words)
      windows = (Ints) (words_to_levels (taps.words, windows) - WORD_BIAS);
    UNROLL
    for (int k = 0; k < n_pairs; k++) {
      Ints pairs = taps.sample_size == 1 ? pick_words (windows, patterns[k])
                                         : pick_in_windows (windows, patterns[k]);
      UNROLL
      for (int d = 0; d < taps.n_digits; d++) {
        Ints *sum = &sums[d * BATCH_ROWS + r];
        *sum = dot_pairs (*sum, pairs, weights[k * taps.n_digits + d]);
      }
    }
  }
}

/* Adds a group's pairs of taps, from `pair` to just before `end`, to the sums of each digit and
 * row. `pair` is a multiple of the pairs per load. */
HF_INLINE void
add_pairs (const Across *across, const Batch *batch, const Group *group, Taps taps, int pair,
           int end, Ints *sums)
{
  const Ints *table = across->vectors + group->table, *weights = table + 1;
  int pair_bytes = 2 * across->split * across->pixel_size;
  int each_byte = taps.sample_size == 1 ? 0x00010001 : 0x01010101;
  Ints patterns[] = { table[0], table[0] + pair_bytes * each_byte };

  for (; pair + taps.pairs_per_load <= end; pair += taps.pairs_per_load)
    add_load (batch, group, pair * pair_bytes, patterns, weights + pair * taps.n_digits, taps,
              taps.pairs_per_load, sums);
  if (taps.pairs_per_load > 1 && pair < end)
    add_load (batch, group, pair * pair_bytes, patterns, weights + pair * taps.n_digits, taps, 1,
              sums);
}

HF_INLINE void
prefetch_batch (const Batch *batch, int offset)
{
  UNROLL
  for (int r = 0; r < BATCH_ROWS; r++)
    prefetch (batch->rows[r], batch->ahead + offset);
}

HF_INLINE void
keep_parts (const Strip *strip, int group, const Ints *sums, int n_sums)
{
  UNROLL
  for (int s = 0; s < n_sums; s++)
    strip->parts[group * n_sums + s] = sums[s];
}

/* The part of an output row that a strip writes. */
typedef struct {
  uint8_t *out;
  int n_samples;
  bool padded;     /* every fourth sample is to be left out */
  ptrdiff_t ahead; /* to a row that is worth prefetching */
} Target;

HF_INLINE Target
find_target (const Strip *strip, int y)
{
  const HfPlane *dst = &strip->job->dst;
  int start = strip->begin * LANES;
  bool padded = strip->across->pitch != dst->channels;
  return (Target) { hf_plane_at (dst, 0, y) + (padded ? start / 4 * 3 : start << dst->type),
                    MIN (strip->end * LANES, dst->width * strip->across->pitch) - start, padded,
                    2 * dst->stride };
}

HF_INLINE int
next_slot (const Strip *strip, int slot)
{
  return slot + 1 < strip->n_slots ? slot + 1 : 0;
}

HF_INLINE void
find_slots (const Strip *strip, int y, int n_pairs, const Ints **slots)
{
  int slot = strip->down->outputs[y].first_pair % strip->n_slots;
  for (int pair = 0; pair < n_pairs; pair++, slot = next_slot (strip, slot))
    slots[pair] = strip->ring + (gsize) slot * strip->slot_size;
}

/* Adds the dot products down the ring of `count` vectors, from vector `first` of each slot. */
HF_INLINE void
add_slots (const Ints *const *slots, const int32_t *weights, int n_pairs, int first, int count,
           Ints *sums)
{
  for (int pair = 0; pair < n_pairs; pair++) {
    UNROLL
    for (int k = 0; k < count; k++)
      sums[k] = dot_pairs (sums[k], slots[pair][first + k], splat (weights[pair]));
  }
}
