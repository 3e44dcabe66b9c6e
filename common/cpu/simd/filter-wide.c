/* The wide form of a filter. Across, a weight is two digits that each fit a word, and each digit
 * has its own 32-bit sum. The ring holds each row's samples in 32 bits, and the sums down take 64.
 */
#include "common/cpu/simd/filter-ring.h"

typedef int64_t Longs __attribute__ ((vector_size (VECTOR_BYTES)));
typedef float HalfFloats __attribute__ ((vector_size (VECTOR_BYTES / 2)));

enum {
  N_SUMS = WIDE_DIGITS * BATCH_ROWS, /* those of the high digit come first */
  /* The low digit's sum holds twice this many pairs of words. */
  PAIRS_PER_CARRY = 128,
};

/* So the high digit's sum, with the low one's carry, is the value between the passes. */
G_STATIC_ASSERT ((int) LOW_DIGIT_BITS == HF_WIDE_BETWEEN_SHIFT);

HF_INLINE void
carry (Ints sums[N_SUMS])
{
  UNROLL
  for (int r = 0; r < BATCH_ROWS; r++) {
    sums[r] += sums[BATCH_ROWS + r] >> LOW_DIGIT_BITS;
    sums[BATCH_ROWS + r] &= (1 << LOW_DIGIT_BITS) - 1;
  }
}

HF_INLINE void
store_rows (const Batch *batch, int i, const Ints sums[N_SUMS], bool is_biased)
{
  int32_t half = 1 << (HF_WIDE_BETWEEN_SHIFT - 1);
  int32_t bias = is_biased ? WORD_BIAS << (HF_WIDE_WEIGHT_BITS - LOW_DIGIT_BITS) : 0;
  UNROLL
  for (int r = 0; r < BATCH_ROWS; r++)
    batch->slots[r / 2][2 * i + r % 2] =
        sums[r] + ((sums[BATCH_ROWS + r] + half) >> LOW_DIGIT_BITS) + bias;
}

HF_INLINE void
filter_groups (const Strip *strip, Batch batch, int begin, int end, int pairs_per_load,
               int sample_size, bool is_deep)
{
  const HfPlane src = strip->job->filter->src;
  const Across across = *strip->across;
  Taps taps = { pairs_per_load, sample_size, WIDE_DIGITS, is_deep ? &src : NULL };
  int first_group = strip->begin * across.split, fetched = across.groups[begin].windows[0];
  int reach = 2 * across.n_pairs * across.split * across.pixel_size;

  for (int g = begin; g < end; g++) {
    Group group = across.groups[g];
    Ints sums[N_SUMS] = { 0 };
    for (; (sample_size == 1 || is_deep) && fetched < group.windows[0] + reach;
         fetched += CACHE_LINE)
      prefetch_batch (&batch, fetched);
    for (int pair = 0; pair < across.n_pairs; pair += PAIRS_PER_CARRY) {
      add_pairs (&across, &batch, &group, taps, pair, MIN (pair + PAIRS_PER_CARRY, across.n_pairs),
                 sums);
      if (sample_size > 1)
        carry (sums);
    }

    if (across.split > 1)
      keep_parts (strip, g - first_group, sums, N_SUMS);
    else
      store_rows (&batch, g - first_group, sums, sample_size > 1);
  }
}

static void
across (const Strip *strip, const Batch *batch, int begin, int end)
{
  if (strip->job->filter->src.type == HF_SAMPLE_UINT16)
    filter_groups (strip, *batch, begin, end, 1, 2, true);
  else if (strip->job->filter->alpha != HF_NO_ALPHA)
    filter_groups (strip, *batch, begin, end, 1, 2, false);
  else if (strip->across->pairs_per_load == 1)
    filter_groups (strip, *batch, begin, end, 1, 1, false);
  else
    filter_groups (strip, *batch, begin, end, 2, 1, false);
}

static void
store_parts (const Strip *strip, const Batch *batch)
{
  for (int i = 0; i < strip->end - strip->begin; i++)
    store_rows (batch, i, strip->parts + i * N_SUMS, takes_words (strip->job->filter));
}

/* As hf_filter_wide_result, from the sums of the even and of the odd samples. */
HF_INLINE Ints
wide_results (Longs even, Longs odd, int alpha)
{
  int64_t half = (int64_t) 1 << (HF_WIDE_RESULT_SHIFT - 1);
  Ints plain =
      every_other ((Ints) (even + half), (Ints) (odd + half), 1) >> (HF_WIDE_RESULT_SHIFT - 32);
  Ints in_order = LANE / 2 + LANE % 2 * (LANES / 2);
  plain = permute (plain, in_order);
  if (alpha == HF_NO_ALPHA)
    return plain;

  HalfFloats halves[] = { __builtin_convertvector (even, HalfFloats),
                          __builtin_convertvector (odd, HalfFloats) };
  Ints sums = permute (load (halves), in_order);
  Floats opacity = (Floats) permute (sums, LANE / 4 * 4 + alpha);
  return choose_equal (LANE % 4, splat (alpha), plain, weighted_result ((Floats) sums, opacity));
}

static void
down (const Strip *strip, int y)
{
  const OutputRow *output = &strip->down->outputs[y];
  const int32_t *weights = strip->down->weights + output->weights;
  int n_pairs = output->n_pairs;
  Target target = find_target (strip, y);

  for (int i = 0; i < target.n_samples; i += VECTOR_BYTES) {
    Longs even[BLOCK] = { 0 }, odd[BLOCK] = { 0 };
    for (int pair = 0, slot = output->first_pair % strip->n_slots; pair < n_pairs; pair++) {
      const Ints *vectors = strip->ring + (gsize) slot * strip->slot_size + 2 * i / LANES;
      slot = next_slot (strip, slot);
      UNROLL
      for (int v = 0; v < 2 * BLOCK; v++) {
        Native samples = (Native) vectors[v], weight = (Native) splat (weights[2 * pair + v % 2]);
        even[v / 2] += (Longs) INTRINSIC (mul_epi32) (samples, weight);
        odd[v / 2] += (Longs) INTRINSIC (mul_epi32) (INTRINSIC (srli_epi64) (samples, 32), weight);
      }
    }

    Ints results[BLOCK];
    UNROLL
    for (int k = 0; k < BLOCK; k++)
      results[k] = wide_results (even[k], odd[k], strip->job->filter->alpha);
    if (strip->job->dst.type == HF_SAMPLE_UINT16)
      store_levels (&strip->job->dst, target.out, i, target.n_samples, results);
    else
      store_bytes (target.out, i, target.n_samples, target.padded, pack_bytes (results));
  }
}

void
LEVEL (filter_wide) (const HfFilterJob *job, HfRows rows)
{
  static const Form wide = { 2, N_SUMS, across, store_parts, down };
  LEVEL (filter_ring) (job, rows, &wide);
}
