/* Narrow separable filters as products of byte matrices, which leaves little to do but move the
 * frame. A block marches down a band of the output, while the source rows ahead of it arrive in a
 * ring of chunks in shared memory.
 *
 * Across, a warp multiplies its span's weights by a chunk; the ratio and the border both lie in
 * those weights. The results never leave the registers: split into digits, which are their bytes,
 * they are already in the layout of the next product's operand. Down, the last few chunks' results
 * times a group's weights give up to eight rows of output. */
#include "hip/kernels/mma-staging.h"
#include "hip/kernels/quads.h"

#include "common/pixel/filter.h"

enum {
  HALVES = 2, /* of a chunk, each the eight columns of a product */
  HIGH = HF_MMA_HIGH,
  LOW = HF_MMA_LOW,
};

/* One row of HF_MMA_KERNELS, and what a thread of it holds. The constant border has kernels of its
 * own, since merely testing for it costs the others up to 7%. */
template <int SAMPLE_, int PARTS_, int STEPS_, int DEPTH_, bool CONSTANT_> struct Shape {
  static constexpr bool CONSTANT = CONSTANT_;
  static constexpr int SAMPLE = SAMPLE_, PARTS = PARTS_, STEPS = STEPS_, DEPTH = DEPTH_;
  static constexpr int MATRICES = HF_MMA_COUNT (SAMPLE), SETS = HF_MMA_SETS (SAMPLE);
  static constexpr bool DEEP = SAMPLE == 2;
  static constexpr int LEVEL_BYTES = 1 + DEEP,
                       DIGITS = 2 + DEEP; /* the latter between the passes */
  static constexpr int SPAN_BYTES = MATRICES * HF_MMA_ROWS * LEVEL_BYTES;
  static constexpr int STEP_BYTES = HF_MMA_STEP * SAMPLE;

  typedef Vector<4> Weights[STEPS][SETS][PARTS];
  /* A chunk's sums across, before they are shifted. */
  typedef Sums ChunkSums[HALVES][MATRICES];
  /* The values between the passes for the last chunks, the newest first. Two pad an odd depth. */
  typedef uint32_t Window[MATRICES][DIGITS][2 * DEPTH + 2];
  /* Its output in one row. */
  typedef Vector<MATRICES / 2 * LEVEL_BYTES> Piece;
};

template <typename S>
HF_INLINE void
load_weights (const HfStepWeights *table, int steps, typename S::Weights weights)
{
  HF_UNROLL
  for (int step = 0; step < S::STEPS; step++) {
    for (int i = 0; i < S::PARTS * S::SETS; i++) {
      int set = i / S::PARTS, part = i % S::PARTS;
      weights[step][set][part] = {};
      if (step < steps)
        weights[step][set][part] =
            *(const Vector<4> *) table[step * S::SETS + set].bytes[part][thread_index () % WARP];
    }
  }
}

/* The bits that are rounded away after the first pass. Deep levels are filtered where they lie in
 * their words. */
template <typename S>
HF_INLINE int
between_shift (const HfPlane &src)
{
  return S::DEEP ? hf_between_shift (src.depth) + src.shift : HF_BETWEEN_SHIFT;
}

/* One word of operand b for each of a sample's bytes. Neighbouring lanes read neighbouring words.
 */
template <typename S>
HF_INLINE void
load_samples (const HfPlane &src, const uint8_t *staged, uint32_t words[S::SAMPLE])
{
  uint32_t loaded[S::SAMPLE];
  uint32_t levels = S::DEEP ? (hf_plane_max_level (&src) << src.shift) * 0x10001u : ~0u;
  for (int i = 0; i < S::SAMPLE; i++)
    loaded[i] = ((const uint32_t *) staged)[4 * i] & levels;
  split_quad<S::SAMPLE> (loaded, words);
}

HF_INLINE void
shift_up (Sums &sums, int32_t addend)
{
  for (int i = 0; i < 4; i++)
    sums.at[i] = (int32_t) ((uint32_t) sums.at[i] * 256 + addend);
}

/* Adds the products of one byte of the samples and a matrix's weights. The sums count 256 times
 * as much as their final unit when it begins, and `addend` joins them on the way. */
template <typename S>
HF_INLINE void
multiply_steps (const typename S::Weights weights, int set, const uint32_t samples[2 * S::STEPS],
                int32_t addend, Sums &sums)
{
  for (int step = 0; step < S::STEPS; step++)
    multiply_add<int8_t, uint8_t, 32> (weights[step][set][HIGH].word, samples + 2 * step, sums);
  shift_up (sums, addend);
  for (int step = 0; S::PARTS == 2 && step < S::STEPS; step++)
    multiply_add<uint8_t, uint8_t, 32> (weights[step][set][S::PARTS - 1].word, samples + 2 * step,
                                        sums);
}

template <typename S>
HF_INLINE void
filter_across (const HfPlane &src, const typename S::Weights weights, const uint8_t *staged,
               int pitch, typename S::ChunkSums sums)
{
  HF_UNROLL
  for (int half = 0; half < HALVES; half++) {
    uint32_t samples[S::SAMPLE][2 * S::STEPS];
    HF_UNROLL
    for (int i = 0; i < 2 * S::STEPS; i++) {
      uint32_t words[S::SAMPLE];
      load_samples<S> (src, staged + 8 * half * pitch + i * S::STEP_BYTES / 2, words);
      for (int byte = 0; byte < S::SAMPLE; byte++)
        samples[byte][i] = words[byte];
    }

    HF_UNROLL
    for (int m = 0; m < S::MATRICES; m++) {
      sums[half][m] = {};
      if constexpr (S::DEEP)
        multiply_steps<S> (weights, m, samples[1], 0, sums[half][m]);
      multiply_steps<S> (weights, m % S::SETS, samples[S::SAMPLE == 4 ? m : 0],
                         1 << (between_shift<S> (src) - 1), sums[half][m]);
    }
  }
}

/* A lane's sums are those of the output levels in a row that write_span gives it. */
template <typename S>
HF_INLINE void
add_margins (const HfMmaPlane &plane, int span, typename S::ChunkSums sums)
{
  uint32_t row = opaque (thread_index ()) % WARP / 4;
  const int32_t *margins = plane.margins + (span * (WARP / 4) + row) * 2 * S::MATRICES;
  for (int m = 0; m < S::MATRICES; m++)
    for (int i = 0; i < 4 * HALVES; i++)
      sums[i / 4][m].at[i % 4] += margins[S::SAMPLE < 4 ? 2 * m + i / 2 % 2 : i / 2 % 2 * 4 + m];
}

/* Gives the first warp of a span that is split the sums of them all. */
template <typename S>
HF_INLINE void
join_parts (const HfMmaArgs &args, const HfPlane &src, int part, typename S::ChunkSums sums)
{
  Sums *own = (Sums *) (shared_memory () + args.exchange_offset) + thread_index ();
  for (int i = 0; i < HALVES * S::MATRICES; i++)
    if (part > 0)
      own[i * THREADS] = sums[i % HALVES][i / HALVES];
  barrier ();

  HF_NO_UNROLL
  for (int other = 1; part == 0 && other < 1 << args.split_shift; other++) {
    for (int i = 0; i < HALVES * S::MATRICES; i++) {
      Sums theirs = own[i * THREADS + other * WARP];
      for (int j = 0; j < 4; j++)
        sums[i % HALVES][i / HALVES].at[j] += theirs.at[j] - (1 << (between_shift<S> (src) - 1));
    }
  }
}

/* Each of a matrix's two rows in this thread gives a word of each digit. */
template <typename S>
HF_INLINE void
push_chunk (const HfPlane &src, typename S::Window window, const typename S::ChunkSums sums)
{
  static_assert (HF_BETWEEN_SHIFT == 8, "for bytes, the shift is a choice of bytes");
  HF_UNROLL
  for (int m = 0; m < S::MATRICES; m++) {
    for (int i = 2 * S::DEPTH - 1; i >= 2; i--)
      for (int digit = 0; digit < S::DIGITS; digit++)
        window[m][digit][i] = window[m][digit][i - 2];

    for (int row = 0; row < 2; row++) {
      uint32_t values[QUAD], digits[HF_MAX_CHANNELS];
      for (int i = 0; i < QUAD; i++)
        values[i] = sums[i / 2][m].at[2 * row + i % 2] >> (S::DEEP ? between_shift<S> (src) : 0);
      transpose_quad (values, digits, !S::DEEP);
      for (int digit = 0; digit < S::DIGITS; digit++)
        window[m][digit][row] = digits[digit];
    }
  }
}

template <int DEPTH> struct Group {
  Vector<4> weights[(DEPTH + 1) / 2];
  int advance;
};

template <int DEPTH>
HF_INLINE Group<DEPTH>
load_group (const HfMmaArgs &args, const HfMmaPlane &plane, int index)
{
  int pairs = DEPTH <= 2 ? 1 : hf_mma_chunk_pairs (plane.depth);
  const Vector<4> *weights =
      (const Vector<4> *) (shared_memory () + args.down_offset) + thread_index () % WARP;
  Group<DEPTH> group = { {}, ((const int32_t *) (shared_memory () + args.advances_offset))[index] };

  HF_UNROLL
  for (int i = 0; i < (DEPTH + 1) / 2; i++)
    if (i == 0 || i < pairs)
      group.weights[i] = weights[(index * pairs + i) * WARP];
  return group;
}

/* Adds the products of one digit of the window's values and one byte of the weights. */
template <typename Value, typename Weight, int DEPTH>
HF_INLINE void
multiply_window (const uint32_t digit[2 * DEPTH + 2], const Group<DEPTH> &group, Sums &sums)
{
  constexpr int WEIGHT = (Weight) -1 < 0 ? HIGH : LOW;
  HF_UNROLL
  for (int age = 0; age < DEPTH; age += 2) {
    const uint32_t *values = digit + 2 * age;
    const uint32_t *weights = group.weights[age / 2].word + 2 * WEIGHT;
    if (age + 1 < DEPTH)
      multiply_add<Value, Weight, 32> (values, weights, sums);
    else
      multiply_add<Value, Weight, 16> (values, weights, sums);
  }
}

/* One matrix's sums with `half`, over 256 if the weights have no low bytes. Only the highest digit
 * is signed. */
template <typename S>
HF_INLINE Sums
sum_down (const uint32_t window[S::DIGITS][2 * S::DEPTH + 2], const Group<S::DEPTH> &group,
          int32_t half)
{
  Sums upper = {}, lowest = {};

  multiply_window<int8_t, int8_t> (window[S::DIGITS - 1], group, upper);
  if (S::PARTS == 2)
    multiply_window<uint8_t, uint8_t> (window[0], group, lowest);
  HF_UNROLL
  for (int digit = S::DIGITS - 1; digit > 0; digit--) {
    shift_up (upper, digit == 1 ? half / 256 : 0);
    if (S::PARTS == 2 && digit == S::DIGITS - 1)
      multiply_window<int8_t, uint8_t> (window[digit], group, upper);
    else if (S::PARTS == 2)
      multiply_window<uint8_t, uint8_t> (window[digit], group, upper);
    multiply_window<uint8_t, int8_t> (window[digit - 1], group, upper);
  }
  for (int i = 0; S::PARTS == 2 && i < 4; i++)
    upper.at[i] = (int32_t) ((uint32_t) upper.at[i] * 256 + lowest.at[i]);
  return upper;
}

/* Gives this thread's piece of each of its two rows. */
template <typename S>
HF_INLINE void
filter_down (const HfPlane &dst, const typename S::Window window, const Group<S::DEPTH> &group,
             typename S::Piece rows[2])
{
  int shift = S::DEEP ? 2 * HF_WEIGHT_BITS - hf_between_shift (dst.depth) : HF_RESULT_SHIFT;
  int32_t levels[2][2 * S::MATRICES];

  HF_UNROLL
  for (int m = 0; m < S::MATRICES; m++) {
    Sums sums = sum_down<S> (window[m], group, 1 << (shift - 1));
    for (int i = 0; i < 4; i++)
      levels[i % 2][S::SAMPLE < 4 ? 2 * m + i / 2 : m + i / 2 * S::SAMPLE] =
          sums.at[i] >> (S::PARTS == 2 ? shift : shift - 8);
  }
  for (int row = 0; row < 2; row++)
    for (int i = 0; i < (int) sizeof *rows / 4; i++)
      rows[row].word[i] =
          S::DEEP ? pack_levels (dst, levels[row] + 2 * i) : pack_clamped (levels[row] + 4 * i);
}

/* Where a thread writes in the next group. Its row i is written while `rows` is above stop[i]. */
struct Writer {
  uint8_t *out;
  int bytes; /* from there to the row's end */
  int rows;  /* that the band has left */
  int stop[2];
  bool is_whole; /* whether every piece in the block is whole and aligned */
};

template <typename S>
HF_INLINE Writer
start_writer (const HfMmaPlane &plane, int span, int last_span, int part, int top, int rows)
{
  constexpr int PIECE = sizeof (typename S::Piece);
  int lane = thread_index () % WARP, x = span * S::SPAN_BYTES + lane / 4 * PIECE,
      row = lane % 4 * 2;
  int row_bytes = plane.dst.width * plane.dst.channels * S::LEVEL_BYTES;
  int end = hf_min ((last_span + 1) * S::SPAN_BYTES, row_bytes);
  Writer writer = { plane.dst.data + (size_t) (top + row) * plane.dst.stride + x,
                    row_bytes - x,
                    rows,
                    {},
                    ((uintptr_t) plane.dst.data | plane.dst.stride | end) % PIECE == 0 };

  for (int i = 0; i < 2; i++)
    writer.stop[i] =
        opaque (part == 0 && x < end && row + i < plane.group_rows ? row + i : HF_MAX_SIZE * 2);
  return writer;
}

template <typename Piece>
HF_INLINE void
write_group (Writer &writer, uint32_t stride, uint32_t group_rows, const Piece rows[2])
{
  if (writer.is_whole) {
    for (int i = 0; i < 2; i++)
      if (writer.rows > writer.stop[i])
        *(Piece *) (writer.out + i * stride) = rows[i];
  } else {
    for (int i = 0; i < 2; i++)
      for (int byte = 0; byte < (int) sizeof (Piece); byte += 4)
        if (writer.rows > writer.stop[i])
          store_bytes (writer.out + i * stride + byte, writer.bytes - byte, rows[i].word[byte / 4]);
  }
  writer.out += group_rows * stride;
  writer.rows -= group_rows;
}

template <typename S>
HF_INLINE void
filter_band (const HfMmaArgs &args, const HfMmaPlane &plane, int first_span, int first_group)
{
  constexpr int UNITS = HF_MMA_ROW_UNITS (S::SAMPLE, S::STEPS);
  int lane = thread_index () % WARP, warp = thread_index () / WARP;
  int span = first_span + (warp >> args.split_shift), part = warp & ((1 << args.split_shift) - 1);
  int last_span = hf_min (first_span + (THREADS / WARP >> args.split_shift), plane.n_spans) - 1;
  int groups = hf_min (args.band_groups, plane.n_groups - first_group);
  int period = hf_min (plane.period, groups), top = first_group * plane.group_rows;

  HfMmaSpan own = plane.spans[hf_min (span, last_span)];
  int left = plane.spans[first_span].offset & -HF_MMA_SECTOR;
  Stager stager = start_stager (plane, args.pitch, left,
                                plane.spans[last_span].offset + plane.steps * S::STEP_BYTES,
                                plane.groups[first_group], plane.groups[first_group + groups - 1]);
  uint32_t chunk_bytes = HF_MMA_CHUNK * args.pitch, oldest = 0, vacant = 0;
  stage_groups (args, plane, first_group, period);
  HF_NO_UNROLL
  for (int ahead = 1; ahead < HF_MMA_STAGES; ahead++, vacant += chunk_bytes)
    stage_chunk<UNITS, S::CONSTANT> (plane, args.pitch, stager, vacant);

  typename S::Weights weights;
  load_weights<S> (plane.across + own.weights + part * S::STEPS * S::SETS,
                   plane.steps - part * S::STEPS, weights);
  uint32_t staged = opaque (lane / 4 * args.pitch + skew_of (plane, lane / 4) + lane % 4 * 4 +
                            own.offset - left + part * S::STEPS * S::STEP_BYTES);
  Writer writer = start_writer<S> (plane, span, last_span, part, top,
                                   hf_min (groups * plane.group_rows, plane.dst.height - top));
  bool meets_constant = S::CONSTANT && (span < plane.inner || span >= plane.inner_end);
  typename S::Window window = {};

  for (int missing = plane.depth, phase = 0; writer.rows > 0;) {
    HF_NO_UNROLL
    for (; missing > 0; missing--) {
      wait_for_copies<HF_MMA_STAGES - 2> ();
      barrier ();
      stage_chunk<UNITS, S::CONSTANT> (plane, args.pitch, stager, vacant);

      typename S::ChunkSums sums;
      filter_across<S> (plane.src, weights, shared_memory () + staged + oldest, args.pitch, sums);
      if (HF_MMA_MAX_SPLIT (S::SAMPLE, S::STEPS, S::DEPTH) > 0 && args.split_shift > 0)
        join_parts<S> (args, plane.src, part, sums);
      if (meets_constant)
        add_margins<S> (plane,
                        hf_min (first_span + (opaque (thread_index ()) / WARP >> args.split_shift),
                                plane.n_spans - 1),
                        sums);
      push_chunk<S> (plane.src, window, sums);
      vacant = oldest;
      oldest = oldest + chunk_bytes == (uint32_t) args.down_offset ? 0 : oldest + chunk_bytes;
    }

    Group<S::DEPTH> group = load_group<S::DEPTH> (args, plane, phase);
    typename S::Piece rows[2];
    filter_down<S> (plane.dst, window, group, rows);
    write_group (writer, plane.dst.stride, plane.group_rows, rows);
    missing = group.advance;
    phase = phase + 1 == period ? 0 : phase + 1;
  }
}

template <typename S>
HF_INLINE void
filter (const HfMmaArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y);
  int first_span = block.x << (HF_MMA_WARP_SHIFT - args.split_shift);
  const HfMmaPlane &plane = args.planes[index];

  if (first_span < plane.n_spans)
    filter_band<S> (args, plane, first_span,
                    (block.y - args.stack.first_row[index]) * args.band_groups);
}

#define KERNEL(name, resident, ...) \
  HF_KERNEL (hf_filter_mma_##name, HfMmaArgs, THREADS, resident, filter<Shape<__VA_ARGS__>>)
#define KERNELS(sample, parts, steps, depth, resident)                                            \
  KERNEL (sample##_##parts##_##steps##_##depth, resident, sample, parts, steps, depth, false)     \
  KERNEL (sample##_##parts##_##steps##_##depth##_constant, resident, sample, parts, steps, depth, \
          true)
HF_MMA_KERNELS (KERNELS)
