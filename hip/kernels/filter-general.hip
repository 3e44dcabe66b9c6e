/* Any separable filter, however long. One launch filters across into device memory, and a second
 * filters down. Several lanes share each output: they take its quads of taps in turn, and add their
 * sums up through shared memory. So a few outputs of many taps fill the GPU as well as many of few.
 *
 *   source quads   | 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9 |
 *   output 0         a   b   c   d   a   b   c                  a to d: its four lanes
 *   output 1                     a   b   c   d   a   b   c
 */
#include "hip/kernels/quads.h"

#include "hip/kernels/filter-general.h"

enum Samples {
  PLAIN,
  WEIGHTED, /* by alpha */
  DEEP,
};

template <int CHANNELS, Samples SAMPLES> using Quad = PackedQuad<CHANNELS << (SAMPLES == DEEP)>;

/* One channel's sums in four rows. */
template <typename Sum> struct alignas (16) RowSums {
  Sum row[QUAD];
};

/* A thread's share of an output's quads. */
struct Share {
  int lane, lanes;
  int first_quad;
  const Vector<QUAD> *weights;
};

HF_INLINE Share
find_share (const HfGeneralAxis &axis, int output, int lane)
{
  return { lane, 1 << axis.lane_shift, axis.outputs[output].first_quad,
           (const Vector<QUAD> *) axis.weights + ((output << axis.lane_shift) + lane) };
}

HF_INLINE int
source_quad (const HfGeneralAxis &axis, int quad)
{
  return quad < axis.source_quads ? quad : quad - axis.source_quads;
}

/* A pixel's channels as the sums take them. */
template <int CHANNELS, Samples SAMPLES>
HF_INLINE void
take_samples (const HfGeneralStrip &strip, const Quad<CHANNELS, SAMPLES> &quad, int index,
              int32_t samples[CHANNELS])
{
  int32_t opacity = SAMPLES == WEIGHTED ? unpack_pixel (quad, index) >> 8 * strip.alpha & 255 : 1;
  int32_t alpha_gain = strip.wide ? 1 : 1 << HF_PREMULTIPLIED_ALPHA_SHIFT;
  for (int c = 0; c < CHANNELS; c++) {
    bool is_alpha = SAMPLES == WEIGHTED && (c == 0 || c == CHANNELS - 1) && c == strip.alpha;
    samples[c] = SAMPLES == DEEP
                     ? unpack_level (strip.src, quad.word, index * CHANNELS + c)
                     : unpack_channel (quad, index, c) * (is_alpha ? alpha_gain : opacity);
  }
}

HF_INLINE void
add_product (int32_t &sum, int32_t weight, int32_t sample)
{
  sum += multiply_signed_24 (weight, sample);
}

HF_INLINE void
add_product (int64_t &sum, int32_t weight, int32_t sample)
{
  sum += (int64_t) weight * sample;
}

template <int CHANNELS, typename Sum, Samples SAMPLES>
HF_INLINE void
add_quads (const HfGeneralStrip &strip, const Quad<CHANNELS, SAMPLES> quads[QUAD],
           Vector<QUAD> weights, RowSums<Sum> sums[CHANNELS])
{
  HF_UNROLL
  for (int row = 0; row < QUAD; row++) {
    for (int i = 0; i < QUAD; i++) {
      int32_t samples[CHANNELS];
      take_samples<CHANNELS, SAMPLES> (strip, quads[row], i, samples);
      for (int c = 0; c < CHANNELS; c++)
        add_product (sums[c].row[row], weights.word[i], samples[c]);
    }
  }
}

/* Leaves the thread's sums for one column of four rows in `partial`. */
template <int CHANNELS, typename Sum, Samples SAMPLES = PLAIN>
HF_INLINE void
sum_across (const HfGeneralStrip &strip, int column, int y, int lane, RowSums<Sum> *partial)
{
  constexpr int AHEAD = HF_MAX_CHANNELS / CHANNELS; /* quads of each row in flight */
  const HfGeneralAxis &axis = strip.x;
  Share share = find_share (axis, column, lane);
  Sum border_weight = lane == 0 ? axis.outputs[column].border_weight : 0;
  RowSums<Sum> sums[CHANNELS];
  for (int c = 0; c < CHANNELS; c++)
    for (int row = 0; row < QUAD; row++)
      sums[c].row[row] = border_weight * strip.border_samples[c];

  HF_NO_UNROLL
  for (int quad = lane; quad < axis.quads;) {
    Vector<QUAD> weights[AHEAD] = {};
    Quad<CHANNELS, SAMPLES> quads[AHEAD][QUAD] = {};
    HF_UNROLL
    for (int j = 0; j < AHEAD;
         j++, quad += share.lanes, share.weights += axis.size << axis.lane_shift) {
      if (j == 0 || quad < axis.quads) {
        weights[j] = *share.weights;
        load_quads<CHANNELS << (SAMPLES == DEEP), QUAD> (
            strip.src, QUAD * source_quad (axis, share.first_quad + quad), y, quads[j]);
      }
    }
    HF_UNROLL
    for (int j = 0; j < AHEAD; j++)
      add_quads<CHANNELS, Sum, SAMPLES> (strip, quads[j], weights[j], sums);
  }
  for (int c = 0; c < CHANNELS; c++)
    partial[c] = sums[c];
}

/* An item is one column of four rows. Blocks take them in the order of `between`. */
template <int CHANNELS, typename Sum, Samples SAMPLES = PLAIN>
HF_INLINE void
filter_items (const HfGeneralStrip &strip)
{
  int shift = strip.x.lane_shift, first_item = block_index ().x * (HF_GENERAL_THREADS >> shift);
  int items = hf_min (HF_GENERAL_THREADS >> shift, strip.quads * strip.dst.width - first_item);
  RowSums<Sum> *partial = (RowSums<Sum> *) shared_memory (); /* [item][lane][channel] */

  if (thread_index () >> shift < items) {
    uint32_t item = first_item + (thread_index () >> shift), width = strip.dst.width;
    sum_across<CHANNELS, Sum, SAMPLES> (
        strip, strip.left + item % width, QUAD * (strip.first_quad + item / width),
        thread_index () & ((1 << shift) - 1), partial + thread_index () * CHANNELS);
  }
  barrier ();

  for (uint32_t i = thread_index (); (int) i < items * CHANNELS; i += HF_GENERAL_THREADS) {
    const RowSums<Sum> *lanes = partial + (i / CHANNELS << shift) * CHANNELS + i % CHANNELS;
    RowSums<Sum> total = {};
    HF_NO_UNROLL
    for (int lane = 0; lane < 1 << shift; lane++)
      for (int row = 0; row < QUAD; row++)
        total.row[row] += lanes[lane * CHANNELS].row[row];

    Vector<QUAD> values;
    for (int row = 0; row < QUAD; row++)
      values.word[row] = hf_round_away_wide (total.row[row], strip.between_shift);
    ((Vector<QUAD> *) strip.between)[first_item * CHANNELS + i] = values;
  }
}

template <typename Sum>
HF_INLINE void
filter_across (const HfGeneralArgs &args)
{
  const HfGeneralStrip &strip = args.strips[block_index ().z];
  if (strip.src.channels == 1)
    filter_items<1, Sum> (strip);
  else if (strip.src.channels == 2)
    filter_items<2, Sum> (strip);
  else if (strip.src.channels == 3)
    filter_items<3, Sum> (strip);
  else if (strip.alpha == HF_NO_ALPHA)
    filter_items<4, Sum> (strip);
  else
    filter_items<4, Sum, WEIGHTED> (strip);
}

HF_INLINE void
filter_across_deep (const HfGeneralArgs &args)
{
  const HfGeneralStrip &strip = args.strips[block_index ().z];
  if (strip.src.channels == 1)
    filter_items<1, int64_t, DEEP> (strip);
  else if (strip.src.channels == 2)
    filter_items<2, int64_t, DEEP> (strip);
  else
    filter_items<4, int64_t, DEEP> (strip);
}

/* The thread's share of the sum for `sample` of output row `y`. */
HF_INLINE int64_t
sum_down (const HfGeneralStrip &strip, int sample, int y, int lane)
{
  enum {
    AHEAD = 4 /* loads in flight */
  };
  const HfGeneralAxis &axis = strip.y;
  Share share = find_share (axis, y, lane);
  const Vector<QUAD> *column = (const Vector<QUAD> *) strip.between + sample;
  int pitch = strip.dst.width * strip.dst.channels;
  int64_t sum = 0;

  HF_NO_UNROLL
  for (int quad = lane; quad < axis.quads;) {
    Vector<QUAD> weights[AHEAD] = {}, values[AHEAD] = {};
    HF_UNROLL
    for (int j = 0; j < AHEAD;
         j++, quad += share.lanes, share.weights += axis.size << axis.lane_shift) {
      if (quad < axis.quads) {
        weights[j] = *share.weights;
        values[j] =
            column[(source_quad (axis, share.first_quad + quad) - strip.first_quad) * pitch];
      }
    }
    for (int j = 0; j < AHEAD; j++)
      for (int row = 0; row < QUAD; row++)
        sum += (int64_t) (int32_t) weights[j].word[row] * (int32_t) values[j].word[row];
  }
  return sum;
}

/* Adds up the lanes' sums for one sample, and the rows of the border colour. */
HF_INLINE int64_t
total_down (const HfGeneralStrip &strip, const int64_t *partial, int channel, int y)
{
  int64_t total = (int64_t) strip.y.outputs[y].border_weight * strip.border_between[channel];
  for (int i = 0; i < HF_GENERAL_THREADS; i += HF_GENERAL_THREADS >> strip.y.lane_shift)
    total += partial[i];
  return total;
}

/* A block makes a few samples of one row. */
HF_INLINE void
filter_down (const HfGeneralArgs &args)
{
  const HfGeneralStrip &strip = args.strips[block_index ().z];
  int samples = HF_GENERAL_THREADS >> strip.y.lane_shift, y = block_index ().y;
  int sample = block_index ().x * samples + (thread_index () & (samples - 1));
  int lane = (thread_index () << strip.y.lane_shift) / HF_GENERAL_THREADS;
  bool is_inside = y < strip.dst.height && sample < strip.dst.width * strip.dst.channels;
  int64_t *partial = (int64_t *) shared_memory () + thread_index (); /* [lane][sample] */

  if (is_inside)
    *partial = sum_down (strip, sample, y, lane);
  barrier ();
  if (!is_inside || lane > 0)
    return;

  int channel = (uint32_t) sample % strip.dst.channels;
  int64_t total = total_down (strip, partial, channel, y);
  uint8_t *row = hf_plane_at (&strip.dst, 0, y), *out = row + sample;
  if (strip.alpha == HF_NO_ALPHA) {
    hf_level_store (&strip.dst, strip.dst.type, row, sample,
                    hf_filter_word_result (total, strip.dst.depth, strip.wide));
    return;
  }
  int64_t sums[] = { total, total_down (strip, partial + strip.alpha - channel, strip.alpha, y) };
  if (strip.wide)
    *out = channel == strip.alpha ? hf_filter_wide_result (sums, 0, HF_NO_ALPHA)
                                  : hf_weighted_result (sums[0], sums[1]);
  else
    *out = hf_premultiplied_result ((int32_t) sums[0], (int32_t) sums[1], channel == strip.alpha);
}

HF_KERNEL (hf_filter_general_across_32, HfGeneralArgs, HF_GENERAL_THREADS, 6,
           filter_across<int32_t>)
HF_KERNEL (hf_filter_general_across_64, HfGeneralArgs, HF_GENERAL_THREADS, 4,
           filter_across<int64_t>)
HF_KERNEL (hf_filter_general_across_deep, HfGeneralArgs, HF_GENERAL_THREADS, 4, filter_across_deep)
HF_KERNEL (hf_filter_general_down, HfGeneralArgs, HF_GENERAL_THREADS, 8, filter_down)
