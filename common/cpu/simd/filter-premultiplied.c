/* The narrow form of a filter whose colours are weighted by alpha. Without negative weights across,
 * a biased value between the passes fits 16 bits, and the ring is as in the usual form. With them
 * it takes 18, so the ring is twice as deep: a vector of the upper 16 bits, then one of the rest.
 */
#include "common/cpu/simd/filter-ring.h"

enum {
  HALF = 1 << (HF_WEIGHT_BITS - 1),
  LOW_BITS = 16 - HF_WEIGHT_BITS,
};

HF_INLINE void
store_rows (const Batch *batch, int i, const Ints sums[BATCH_ROWS], int32_t half, int depth)
{
  UNROLL
  for (int p = 0; p < BATCH_PAIRS; p++) {
    Ints upper = sums[2 * p] + half, lower = sums[2 * p + 1] + half;
    if (depth == 1) {
      batch->slots[p][i] = join_halves (upper >> HF_WEIGHT_BITS, lower << LOW_BITS);
    } else {
      batch->slots[p][2 * i] = join_halves (upper >> 16, lower);
      batch->slots[p][2 * i + 1] =
          (Ints) ((Words) join_halves (upper, lower << 16) >> HF_WEIGHT_BITS);
    }
  }
}

HF_INLINE void
filter_groups (const Strip *strip, Batch batch, int begin, int end, int pairs_per_load)
{
  const Across across = *strip->across;
  Taps taps = { pairs_per_load, .sample_size = 2, .n_digits = 1 };
  int first_group = strip->begin * across.split, depth = strip->form->depth;

  for (int g = begin; g < end; g++) {
    Group group = across.groups[g];
    Ints sums[BATCH_ROWS];
    UNROLL
    for (int r = 0; r < BATCH_ROWS; r++)
      sums[r] = splat (across.split > 1 ? 0 : HALF);
    add_pairs (&across, &batch, &group, taps, 0, across.n_pairs, sums);

    if (across.split > 1)
      keep_parts (strip, g - first_group, sums, BATCH_ROWS);
    else
      store_rows (&batch, g - first_group, sums, 0, depth);
  }
}

static void
across (const Strip *strip, const Batch *batch, int begin, int end)
{
  if (strip->across->pairs_per_load == 1)
    filter_groups (strip, *batch, begin, end, 1);
  else
    filter_groups (strip, *batch, begin, end, 2);
}

static void
store_parts (const Strip *strip, const Batch *batch)
{
  for (int i = 0; i < strip->end - strip->begin; i++)
    store_rows (batch, i, strip->parts + i * BATCH_ROWS, HALF, strip->form->depth);
}

/* As hf_premultiplied_result for a block of sums, with one division for all its pixels. */
HF_INLINE Ints
unpremultiply (Ints sums[BLOCK], int alpha)
{
  transpose_records (sums, HF_MAX_CHANNELS);
  Ints alpha_sums = sums[alpha];
  Floats quotients = splat_float (1 << HF_PREMULTIPLIED_ALPHA_SHIFT) / to_floats (alpha_sums);
  Floats factors = (Floats) ((Ints) quotients & (alpha_sums > 0));

  UNROLL
  for (int c = 0; c < HF_MAX_CHANNELS; c++) {
    Floats color = fma_floats (to_floats (sums[c]), factors, splat_float (0.5f));
    sums[c] = to_ints (min_floats (color, splat_float (255)));
  }
  sums[alpha] =
      (alpha_sums + (1 << (HF_PREMULTIPLIED_RESULT_SHIFT - 1))) >> HF_PREMULTIPLIED_RESULT_SHIFT;
  return permute (pack_pixels (sums), LANE % QUADS * 4 + LANE / QUADS);
}

HF_INLINE void
down_blocks (const Strip *strip, int y, int depth, int alpha)
{
  const OutputRow *output = &strip->down->outputs[y];
  const int32_t *weights = strip->down->weights + output->weights;
  int n_pairs = output->n_pairs;
  Target target = find_target (strip, y);
  const Ints *slots[n_pairs];
  find_slots (strip, y, n_pairs, slots);

  for (int i = 0; i < target.n_samples; i += VECTOR_BYTES) {
    Ints sums[2 * BLOCK];
    UNROLL
    for (int k = 0; k < depth * BLOCK; k++)
      sums[k] = splat (k % depth == depth - 1 ? PREMULTIPLIED_BIAS << HF_WEIGHT_BITS : 0);
    add_slots (slots, weights, n_pairs, depth * i / LANES, depth * BLOCK, sums);
    if (depth == 2) {
      UNROLL
      for (int k = 0; k < BLOCK; k++)
        sums[k] = (sums[2 * k] << LOW_BITS) + sums[2 * k + 1];
    }

    prefetch (target.out, i + target.ahead);
    store_bytes (target.out, i, target.n_samples, false, unpremultiply (sums, alpha));
  }
}

static void
down (const Strip *strip, int y)
{
  /* Alpha is a pixel's first or last channel. */
  bool alpha_leads = strip->job->filter->alpha == 0;
  if (strip->form->depth == 1 && alpha_leads)
    down_blocks (strip, y, 1, 0);
  else if (strip->form->depth == 1)
    down_blocks (strip, y, 1, 3);
  else if (alpha_leads)
    down_blocks (strip, y, 2, 0);
  else
    down_blocks (strip, y, 2, 3);
}

void
LEVEL (filter_premultiplied) (const HfFilterJob *job, HfRows rows)
{
  Form form = { job->filter->x.has_negative_weights ? 2 : 1, BATCH_ROWS, across, store_parts,
                down };
  LEVEL (filter_ring) (job, rows, &form);
}
