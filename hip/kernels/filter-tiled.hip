/* Narrow separable filters on any GPU, with both passes as dot products of four bytes. A block owns
 * a strip of the output's columns and a band of its rows. It walks down the source a chunk of rows
 * at a time, and the next chunk is on its way into registers while this one is filtered.
 *
 * A quad is four neighbouring samples, across or down. A cell is a quad of one channel in each of
 * four rows, with a word for each row.
 *
 *   source                  chunk                             ring                    output
 *   RGBARGBA...          line 0: R cell cell ...           slot 0: low words
 *   RGBARGBA...  stage   line 1: G cell cell ...  across           high words  down   RGBARGBA...
 *   RGBARGBA...  ---->   line 2: B cell cell ...  ----->                       --->   RGBARGBA...
 *   RGBARGBA...          line 3: A cell cell ...
 *   four more rows       lines 4 to 7                      slot 1
 *
 * Across, a thread takes a line and makes a group of pixels. Each gets four values, one for each
 * row, whose low bytes make one word of a slot and whose high bytes make another. So each part of a
 * slot has a word for every sample of the strip. Down, a thread takes a column of four such samples
 * through the slots that a group of rows reads.
 *
 * Samples of two bytes have a set of lines for each, and tiled-form.h says what else differs. */
#include "hip/kernels/tiled-staging.h"

#include "common/pixel/filter.h"

enum {
  WEIGHTS_BYTES = sizeof (HfTiledWeights)
};

/* The sums of a group of outputs, each in four rows or columns. They are kept apart for each power
 * of 256 that a part of a weight and a digit make together, from the lowest. */
template <typename F, int DIGITS> struct Sums {
  uint32_t at[F::GROUP][F::PARTS + DIGITS - 1][QUAD];
};

/* `flipped` counts the digits that are held less 128. */
template <typename F, int DIGITS>
HF_INLINE Sums<F, DIGITS>
start_sums (const HfTiledAxis &axis, uint32_t half, int flipped)
{
  uint32_t bias = (F::FLIP & ((1 << 8 * flipped) - 1)) << HF_WEIGHT_BITS;
  Sums<F, DIGITS> sums = {};
  for (int i = 0; i < F::GROUP; i++)
    for (uint32_t &sum : sums.at[i][0])
      sum = F::PARTS == 2 ? bias + half : half >> axis.weight_shift;
  return sums;
}

/* Adds one quad of taps, whose digits lie `pitch` bytes apart. */
template <typename F, int DIGITS>
HF_INLINE void
add_quad (uint32_t address, uint32_t pitch, uint32_t weights_address, Sums<F, DIGITS> &sums)
{
  auto weights = shared_at<Whole<4>::Words> (weights_address);
  HF_UNROLL
  for (int digit = 0; digit < DIGITS; digit++) {
    auto values = shared_at<Whole<QUAD>::Words> (address + digit * pitch);
    HF_UNROLL
    for (int i = 0; i < 4; i++) {
      uint32_t *each = sums.at[i / F::PARTS][i % F::PARTS + digit];
      for (int j = 0; j < QUAD; j++)
        each[j] = F::PARTS == 2 ? dot_bytes (weights[i], values[j], each[j])
                                : dot_unsigned_bytes (weights[i], values[j], each[j]);
    }
  }
}

/* One output's whole sums. */
template <typename F, int DIGITS>
HF_INLINE void
join_powers (const HfTiledAxis &axis, const Sums<F, DIGITS> &sums, int output, uint32_t whole[QUAD])
{
  for (int j = 0; j < QUAD; j++) {
    whole[j] = 0;
    for (int power = F::PARTS + DIGITS - 2; power >= 0; power--)
      whole[j] = (whole[j] << 8) + sums.at[output][power][j];
    whole[j] <<= F::PARTS == 1 ? axis.weight_shift : 0;
  }
}

/* An HfTiledGroup, with addresses for its weights. */
struct Group {
  uint32_t start, weights, weights_end;
  int end_quad;
};

HF_INLINE Group
load_group (const HfTiledAxis &axis, int index)
{
  auto words = shared_at<Whole<2>::Words> (
      shared_address (axis.table_offset + sizeof (HfTiledRange) + index * sizeof (HfTiledGroup)));
  auto group =
      __builtin_bit_cast (HfTiledGroup, Vector<2>{ { opaque (words[0]), opaque (words[1]) } });
  return { group.start, opaque (shared_address (group.weights)),
           opaque (shared_address (group.weights_end)), group.end_quad };
}

/* A thread's line of each chunk. */
struct Line {
  int row_quad, first_group;
  uint32_t cells;
  uint32_t words; /* where its channel begins in the ring, for the next chunk */
};

template <typename F>
HF_INLINE Line
start_line (const HfTiledPlane &plane)
{
  Seat seat = find_seat (plane.lines);
  uint32_t row_quad = (uint32_t) seat.place / F::CHANNELS;
  return { (int) row_quad, seat.round,
           opaque (shared_address (multiply_24 (seat.place, plane.line_bytes))),
           multiply_24 (row_quad, plane.slot_bytes) + 4 * (seat.place - row_quad * F::CHANNELS) };
}

/* Filters a group of pixels in one line of the chunk, into the ring at `to`. */
template <typename F>
HF_INLINE void
filter_across (const HfTiledPlane &plane, Group group, uint32_t line, uint32_t to)
{
  constexpr int DIGITS = F::SAMPLE_DIGITS;
  uint32_t half = 1 << (between_shift<F> (plane) - 1);
  Sums<F, DIGITS> sums = start_sums<F, DIGITS> (plane.x, half, DIGITS);
  uint32_t cell = line + group.start;

  add_quad (cell, plane.digit_bytes, group.weights, sums);
  HF_NO_UNROLL
  for (uint32_t at = group.weights + WEIGHTS_BYTES; at != group.weights_end; at += WEIGHTS_BYTES)
    add_quad (cell += CELL_BYTES, plane.digit_bytes, at, sums);

  uint32_t whole[QUAD], digits[F::GROUP][HF_MAX_CHANNELS];
  for (int i = 0; i < F::GROUP; i++) {
    join_powers (plane.x, sums, i, whole);
    split_between<F> (plane, whole, digits[i]);
  }
  for (int digit = 0; digit < F::BETWEEN_DIGITS; digit++, to += plane.slot_digit_bytes) {
    typename Whole<F::GROUP>::Words words;
    for (int i = 0; i < F::GROUP; i++)
      words[i] = digits[i][digit];
    if (F::CHANNELS == 1)
      shared_at<typename Whole<F::GROUP>::Words> (to) = words;
    for (int i = 0; F::CHANNELS > 1 && i < F::GROUP; i++)
      shared_at<uint32_t> (to + i * 4 * F::CHANNELS) = words[i];
  }
}

template <typename F>
HF_INLINE void
filter_line (const HfTiledPlane &plane, const Line &line, int groups)
{
  HF_NO_UNROLL
  for (int index = line.first_group; index < groups; index += plane.lines.rounds)
    filter_across<F> (plane, load_group (plane.x, index), line.cells,
                      shared_address (plane.ring_offset + line.words) +
                          multiply_24 (index, F::GROUP * 4 * F::CHANNELS));
}

/* A thread's four samples of the strip, and its next group of rows. */
struct Column {
  uint32_t words; /* in the first slot */
  int byte;       /* in an output row */
  int group;
  int whole_groups; /* those of the band that it can write as words */
};

template <typename F>
HF_INLINE Column
start_column (const HfTiledPlane &plane, int strip, int first_row)
{
  const HfPlane &dst = plane.dst;
  Seat seat = find_seat (plane.columns);
  constexpr int SIZE = sizeof (Results<F>);
  int byte = (strip * plane.columns.places + seat.place) * SIZE;
  int bytes = dst.width * F::PIXEL_BYTES - byte;
  bool is_whole = bytes >= SIZE && ((uint32_t) (uintptr_t) dst.data | dst.stride) % SIZE == 0;
  return { opaque (shared_address (plane.ring_offset + seat.place * QUAD * 4)), byte,
           bytes > 0 ? seat.round : NO_ROUND, is_whole ? (dst.height - first_row) / F::GROUP : 0 };
}

template <typename F>
HF_INLINE void
filter_down (const HfTiledPlane &plane, Group group, const Column &column,
             Results<F> rows[F::GROUP])
{
  constexpr int DIGITS = F::BETWEEN_DIGITS;
  uint32_t half = F::KIND == HF_TILED_PREMULTIPLIED ? 0 : 1 << (result_shift<F> (plane) - 1);
  Sums<F, DIGITS> sums = start_sums<F, DIGITS> (plane.y, half, DIGITS - 1);
  uint32_t words = column.words + group.start, whole[QUAD];

  add_quad (words, plane.slot_digit_bytes, group.weights, sums);
  HF_NO_UNROLL
  for (uint32_t at = group.weights + WEIGHTS_BYTES; at != group.weights_end; at += WEIGHTS_BYTES) {
    words += plane.slot_bytes;
    words = words == column.words + plane.ring_bytes ? column.words : words;
    add_quad (words, plane.slot_digit_bytes, at, sums);
  }
  for (int row = 0; row < F::GROUP; row++) {
    join_powers (plane.y, sums, row, whole);
    rows[row] = pack_results<F> (plane, whole);
  }
}

template <typename F>
HF_INLINE void
write_rows (const HfPlane &dst, const Column &column, int y, const Results<F> rows[F::GROUP])
{
  uint32_t stride = dst.stride;
  uint8_t *out = dst.data + (y * stride + column.byte);
  if (column.group < column.whole_groups) {
    for (int row = 0; row < F::GROUP; row++, out += stride)
      *(Results<F> *) out = rows[row];
    return;
  }
  HF_NO_UNROLL
  for (int i = 0; i < hf_min (dst.width * F::PIXEL_BYTES - column.byte, sizeof *rows); i++)
    for (int row = 0; row < F::GROUP; row++)
      if (y + row < dst.height)
        out[row * stride + i] = (uint8_t) (rows[row] >> 8 * i);
}

/* Makes the column's groups that read nothing from quad `end` on. */
template <typename F>
HF_INLINE void
filter_column (const HfTiledPlane &plane, Column &column, int groups, int first_row, int end)
{
  HF_NO_UNROLL
  for (; column.group < groups; column.group += plane.columns.rounds) {
    Group group = load_group (plane.y, column.group);
    if (group.end_quad > end)
      break;
    Results<F> rows[F::GROUP];
    filter_down<F> (plane, group, column, rows);
    write_rows<F> (plane.dst, column, first_row + column.group * F::GROUP, rows);
  }
}

template <typename F>
HF_INLINE void
filter_block (const HfTiledPlane &plane, int block_x, int block_y)
{
  const HfTiledRange *across = plane.x.tables + block_x * plane.x.table_units;
  const HfTiledRange *down = plane.y.tables + block_y * plane.y.table_units;
  HfTiledRange strip = *across, band = *down;
  int first_row = block_y * plane.y.range_groups * F::GROUP, chunk = plane.chunk_quads;
  Fetcher<F> fetcher = start_fetcher<F> (plane, strip);
  Line line = start_line<F> (plane);
  Column column = start_column<F> (plane, block_x, first_row);
  int y = band.position + fetcher.row_quad * QUAD, bottom = band.position + band.quads * QUAD;

  if (y < bottom)
    fetch (plane, fetcher, y);
  stage_tables (plane, across, down);

  for (int top = 0; top < band.quads; top += chunk) {
    if (y < bottom) {
      stage (plane, fetcher, strip, y);
      if ((y += chunk * QUAD) < bottom)
        fetch (plane, fetcher, y);
    }
    barrier ();

    if (top + line.row_quad < band.quads)
      filter_line<F> (plane, line, strip.n_groups);
    line.words += chunk * plane.slot_bytes;
    line.words -= line.words >= (uint32_t) plane.ring_bytes ? plane.ring_bytes : 0;
    barrier ();

    filter_column<F> (plane, column, band.n_groups, first_row, top + chunk);
  }
}

/* A plane of three or four channels has the launch to itself. */
template <HfTiledKind KIND, int PARTS, int CHANNELS>
HF_INLINE void
filter_packed (const HfTiledArgs &args)
{
  filter_block<Form<KIND, PARTS, CHANNELS>> (args.planes[0], block_index ().x, block_index ().y);
}

template <HfTiledKind KIND, int PARTS>
HF_INLINE void
filter_planar (const HfTiledArgs &args)
{
  Block block = block_index ();
  int index = hf_stack_plane (&args.stack, block.y), band = block.y - args.stack.first_row[index];
  const HfTiledPlane &plane = args.planes[index];

  if (block.x >= plane.x.n_ranges)
    return;
  if (plane.dst.channels == 1)
    filter_block<Form<KIND, PARTS, 1>> (plane, block.x, band);
  else
    filter_block<Form<KIND, PARTS, 2>> (plane, block.x, band);
}

#define KERNEL(name, ...)                                                                  \
  HF_KERNEL (hf_filter_tiled_##name, HfTiledArgs, HF_TILED_MAX_THREADS, HF_TILED_RESIDENT, \
             __VA_ARGS__)
#define KERNELS(name, KIND, parts)                          \
  KERNEL (name##planar_##parts, filter_planar<KIND, parts>) \
  KERNEL (name##rgba_##parts, filter_packed<KIND, parts, 4>)

KERNELS (, HF_TILED_BYTES, 1)
KERNELS (, HF_TILED_BYTES, 2)
KERNELS (deep_, HF_TILED_DEEP, 1)
KERNELS (deep_, HF_TILED_DEEP, 2)
KERNELS (deepest_, HF_TILED_DEEPEST, 2)
KERNEL (rgb_1, filter_packed<HF_TILED_BYTES, 1, 3>)
KERNEL (rgb_2, filter_packed<HF_TILED_BYTES, 2, 3>)
KERNEL (premultiplied_1, filter_packed<HF_TILED_PREMULTIPLIED, 1, 4>)
KERNEL (premultiplied_2, filter_packed<HF_TILED_PREMULTIPLIED, 2, 4>)
