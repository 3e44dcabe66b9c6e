/* The narrow form of a filter on words: those of a plane, or colours weighted by alpha. Up to 12
 * bits, or without negative weights across, a value between the passes fits 16 bits, and the ring
 * is as in the usual form. Else it takes 18, so the ring is twice as deep: a vector of the upper 16
 * bits, then one of the rest. Up to 12 bits, the bias lies above those 16 and is lost. */
#include "common/cpu/simd/filter-ring.h"

enum {
  LOW_BITS = 16 - HF_WEIGHT_BITS
};

static int
between_shift (const HfFilter *filter)
{
  return filter->alpha != HF_NO_ALPHA ? HF_WEIGHT_BITS : hf_between_shift (filter->src.depth);
}

HF_INLINE void
store_rows (const Batch *batch, int i, const Ints sums[BATCH_ROWS], int32_t half, int shift,
            int depth)
{
  UNROLL
  for (int p = 0; p < BATCH_PAIRS; p++) {
    Ints upper = sums[2 * p] + half, lower = sums[2 * p + 1] + half;
    if (depth == 1) {
      batch->slots[p][i] = join_halves (upper >> shift, lower << (16 - shift));
    } else {
      batch->slots[p][2 * i] = join_halves (upper >> 16, lower);
      batch->slots[p][2 * i + 1] =
          (Ints) ((Words) join_halves (upper, lower << 16) >> HF_WEIGHT_BITS);
    }
  }
}

HF_INLINE void
filter_groups (const Strip *strip, Batch batch, int begin, int end, int pairs_per_load,
               bool is_deep)
{
  const HfPlane src = strip->job->filter->src;
  const Across across = *strip->across;
  Taps taps = { pairs_per_load, .sample_size = 2, .n_digits = 1, .words = is_deep ? &src : NULL };
  int first_group = strip->begin * across.split, depth = strip->form->depth;
  int shift = between_shift (strip->job->filter);

  for (int g = begin; g < end; g++) {
    Group group = across.groups[g];
    Ints sums[BATCH_ROWS];
    UNROLL
    for (int r = 0; r < BATCH_ROWS; r++)
      sums[r] = splat (across.split > 1 ? 0 : 1 << (shift - 1));
    if (is_deep)
      prefetch_batch (&batch, group.windows[0]);
    add_pairs (&across, &batch, &group, taps, 0, across.n_pairs, sums);

    if (across.split > 1)
      keep_parts (strip, g - first_group, sums, BATCH_ROWS);
    else
      store_rows (&batch, g - first_group, sums, 0, shift, depth);
  }
}

static void
across (const Strip *strip, const Batch *batch, int begin, int end)
{
  bool is_deep = strip->job->filter->src.type == HF_SAMPLE_UINT16;
  if (strip->across->pairs_per_load == 1 && is_deep)
    filter_groups (strip, *batch, begin, end, 1, true);
  else if (strip->across->pairs_per_load == 1)
    filter_groups (strip, *batch, begin, end, 1, false);
  else if (is_deep)
    filter_groups (strip, *batch, begin, end, 2, true);
  else
    filter_groups (strip, *batch, begin, end, 2, false);
}

static void
store_parts (const Strip *strip, const Batch *batch)
{
  int shift = between_shift (strip->job->filter);
  for (int i = 0; i < strip->end - strip->begin; i++)
    store_rows (batch, i, strip->parts + i * BATCH_ROWS, 1 << (shift - 1), shift,
                strip->form->depth);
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
  const HfPlane dst = strip->job->dst;
  int shift = 2 * HF_WEIGHT_BITS - between_shift (strip->job->filter);
  int32_t start = (shift == HF_WEIGHT_BITS ? WORD_BIAS << HF_WEIGHT_BITS : 0) +
                  (alpha == HF_NO_ALPHA ? 1 << (shift - 1) : 0);
  const Ints *slots[n_pairs];
  find_slots (strip, y, n_pairs, slots);

  for (int i = 0; i < target.n_samples; i += VECTOR_BYTES) {
    Ints sums[2 * BLOCK];
    UNROLL
    for (int k = 0; k < depth * BLOCK; k++)
      sums[k] = splat (k % depth == depth - 1 ? start : 0);
    add_slots (slots, weights, n_pairs, depth * i / LANES, depth * BLOCK, sums);
    if (depth == 2) {
      UNROLL
      for (int k = 0; k < BLOCK; k++)
        sums[k] = (sums[2 * k] << LOW_BITS) + sums[2 * k + 1];
    }

    if (alpha != HF_NO_ALPHA) {
      prefetch (target.out, i + target.ahead);
      store_bytes (target.out, i, target.n_samples, false, unpremultiply (sums, alpha));
      continue;
    }
    UNROLL
    for (int k = 0; k < BLOCK; k++)
      sums[k] >>= shift;
    prefetch (target.out, 2 * i + target.ahead);
    prefetch (target.out, 2 * i + target.ahead + VECTOR_BYTES);
    store_levels (&dst, target.out, i, target.n_samples, sums);
  }
}

/* Alpha is a pixel's first or last channel. */
HF_INLINE void
down_at_depth (const Strip *strip, int y, int depth)
{
  if (strip->job->filter->alpha == HF_NO_ALPHA)
    down_blocks (strip, y, depth, HF_NO_ALPHA);
  else if (strip->job->filter->alpha == 0)
    down_blocks (strip, y, depth, 0);
  else
    down_blocks (strip, y, depth, 3);
}

static void
down (const Strip *strip, int y)
{
  if (strip->form->depth == 1)
    down_at_depth (strip, y, 1);
  else
    down_at_depth (strip, y, 2);
}

void
LEVEL (filter_words) (const HfFilterJob *job, HfRows rows)
{
  bool is_long =
      between_shift (job->filter) == HF_WEIGHT_BITS && job->filter->x.has_negative_weights;
  Form form = { is_long ? 2 : 1, BATCH_ROWS, across, store_parts, down };
  LEVEL (filter_ring) (job, rows, &form);
}
