/* How the source and the tables reach the shared memory of filter-tiled.hip. */
#pragma once

#include "hip/kernels/tiled-form.h"

enum {
  CELL_BYTES = HF_TILED_CELL_BYTES,
  NO_ROUND = 4 * HF_MAX_SIZE, /* beyond any work, for a thread that is left over */
};

struct Seat {
  int place, round;
};

HF_INLINE Seat
find_seat (const HfTiledSeating &seating)
{
  int round = multiply_24 (thread_index (), seating.reciprocal) >> 16;
  return { thread_index () - (int) multiply_24 (round, seating.places),
           round < seating.rounds ? round : NO_ROUND };
}

HF_INLINE void
stage_tables (const HfTiledPlane &plane, const HfTiledRange *strip, const HfTiledRange *band)
{
  typedef Whole<sizeof (HfTiledRange) / 4>::Words Unit;
  int across = plane.x.table_units;
  HF_NO_UNROLL
  for (int i = thread_index (); i < across + plane.y.table_units; i += plane.threads)
    shared_at<Unit> (shared_address (plane.x.table_offset + i * sizeof (Unit))) =
        *(const Unit *) (i < across ? strip + i : band + (i - across));
}

/* One thread's part in bringing each chunk: the same few quads of four rows, a round of fetchers
 * apart. */
template <typename F> struct Fetcher {
  static constexpr int QUADS = HF_TILED_FETCHED_QUADS (F::PIXEL_BYTES);
  int quad, row_quad;     /* its first, in the chunk */
  uint32_t byte;          /* where that lies in a source row */
  uint32_t cell;          /* and where its first channel goes */
  int inside, inside_end; /* the strip's quads that can be fetched as words */
  uint32_t words[QUADS][QUAD][F::PIXEL_BYTES];
};

template <typename F>
HF_INLINE Fetcher<F>
start_fetcher (const HfTiledPlane &plane, HfTiledRange strip)
{
  Seat seat = find_seat (plane.fetchers);
  int inside = hf_clamp ((QUAD - 1 - strip.position) >> 2, 0, strip.quads);
  int end = hf_clamp ((plane.source.src.width - strip.position) >> 2, inside, strip.quads);
  return { seat.place,
           seat.round,
           (uint32_t) ((strip.position + seat.place * QUAD) * F::PIXEL_BYTES),
           shared_address (multiply_24 (seat.round, F::CHANNELS * plane.line_bytes) +
                           seat.place * CELL_BYTES),
           inside,
           plane.alignment >= 4 ? end : inside,
           {} };
}

/* Whether it fetches a quad that lies so many on from its first. */
template <typename F>
HF_INLINE bool
fetches (const Fetcher<F> &fetcher, int quads)
{
  return fetcher.quad + quads >= fetcher.inside && fetcher.quad + quads < fetcher.inside_end;
}

/* The columns or rows that four positions from `first` read. */
HF_INLINE void
extend_quad (HfBorder border, int first, int size, int places[QUAD])
{
  for (int i = 0; i < QUAD; i++)
    places[i] = first + i;
  if (first >= 0 && first + QUAD <= size)
    return;
  /* Each enters at the end, since a varying index would move the array out of registers. */
  HF_NO_UNROLL
  for (int i = 0; i < QUAD; i++) {
    for (int j = 0; j + 1 < QUAD; j++)
      places[j] = places[j + 1];
    places[QUAD - 1] = hf_border_x (border, first + i, size);
  }
}

/* Loads COUNT words from each row, N at a time. */
template <int COUNT, int N>
HF_INLINE void
load_rows (const uint8_t *data, const uint32_t starts[QUAD], uint32_t byte,
           uint32_t rows[QUAD][COUNT])
{
  typedef typename Whole<N>::Words Words;
  for (int row = 0; row < QUAD; row++) {
    for (int i = 0; i < COUNT / N; i++) {
      Words words = ((const Words *) (data + (starts[row] + byte)))[i];
      for (int j = 0; j < N; j++)
        rows[row][i * N + j] = words[j];
    }
  }
}

/* Starts to load the thread's words of the four rows from `y`. */
template <typename F>
HF_INLINE void
fetch (const HfTiledPlane &plane, Fetcher<F> &fetcher, int y)
{
  constexpr int COUNT = F::PIXEL_BYTES;
  const HfPlane &src = plane.source.src;
  const uint8_t *data = src.data;
  int rows[QUAD];
  uint32_t starts[QUAD];

  extend_quad (plane.border_y, y, src.height, rows);
  for (int row = 0; row < QUAD; row++)
    starts[row] = rows[row] * (uint32_t) src.stride;

  HF_UNROLL
  for (int i = 0; i < fetcher.QUADS; i++) {
    uint32_t byte = fetcher.byte + i * plane.fetchers.places * QUAD * COUNT;
    if (!fetches (fetcher, i * plane.fetchers.places))
      continue;
    if (COUNT % 4 == 0 && plane.alignment >= 16)
      load_rows<COUNT, 4> (data, starts, byte, fetcher.words[i]);
    else if (COUNT % 4 == 0 && plane.alignment >= 8)
      load_rows<COUNT, 2> (data, starts, byte, fetcher.words[i]);
    else
      load_rows<COUNT, 1> (data, starts, byte, fetcher.words[i]);
  }
}

/* From a quad's first cell to that of a word of QuadDigits. */
template <typename F>
HF_INLINE uint32_t
cell_offset (const HfTiledPlane &plane, int word)
{
  return word / F::SAMPLE_DIGITS * plane.line_bytes + word % F::SAMPLE_DIGITS * plane.digit_bytes;
}

template <typename F>
HF_INLINE void
stage_fetched (const HfTiledPlane &plane, const Fetcher<F> &fetcher)
{
  HF_UNROLL
  for (int i = 0; i < fetcher.QUADS; i++) {
    if (!fetches (fetcher, i * plane.fetchers.places))
      continue;
    QuadDigits<F> rows[QUAD];
    for (int row = 0; row < QUAD; row++)
      rows[row] = split_digits<F> (plane, fetcher.words[i][row]);
    for (int w = 0; w < F::CHANNELS * F::SAMPLE_DIGITS; w++)
      shared_at<Whole<QUAD>::Words> (fetcher.cell + cell_offset<F> (plane, w) +
                                     i * plane.fetchers.places * CELL_BYTES) =
          Whole<QUAD>::Words{ rows[0].word[w], rows[1].word[w], rows[2].word[w], rows[3].word[w] };
  }
}

/* Stages one row of one of the strip's quads, byte by byte and through the border. */
template <typename F>
HF_INLINE void
stage_slowly (const HfTiledPlane &plane, const Fetcher<F> &fetcher, int x, int y, int quad, int row)
{
  const HfSampler &source = plane.source;
  int source_y = hf_border_y (source.border, y + row, source.src.height), columns[QUAD];
  uint32_t start = hf_max (source_y, 0) * source.src.stride, words[F::PIXEL_BYTES] = {};

  extend_quad (source.border, x + quad * QUAD, source.src.width, columns);
  HF_UNROLL
  for (int i = 0; i < QUAD * F::PIXEL_BYTES; i++) {
    int column = columns[i / F::PIXEL_BYTES], byte = i % F::PIXEL_BYTES;
    uint32_t inside = source.src.data[start + hf_max (column, 0) * F::PIXEL_BYTES + byte];
    uint32_t outside = opaque (source.border_color.channel[byte]);
    words[i / 4] |= ((column | source_y) < 0 ? outside : inside) << i % 4 * 8;
  }
  QuadDigits<F> digits = split_digits<F> (plane, words);
  for (int w = 0; w < F::CHANNELS * F::SAMPLE_DIGITS; w++)
    shared_at<uint32_t> (fetcher.cell + (quad - fetcher.quad) * CELL_BYTES + 4 * row +
                         cell_offset<F> (plane, w)) = digits.word[w];
}

/* Stages the thread's part of the four rows from `y`. */
template <typename F>
HF_INLINE void
stage (const HfTiledPlane &plane, const Fetcher<F> &fetcher, HfTiledRange strip, int y)
{
  int fetched = fetcher.inside_end - fetcher.inside;
  if (plane.source.border == HF_BORDER_CONSTANT && (y < 0 || y + QUAD > plane.source.src.height))
    fetched = 0;
  else
    stage_fetched (plane, fetcher);

  HF_NO_UNROLL
  for (uint32_t i = fetcher.quad; (int) i < (strip.quads - fetched) * QUAD;
       i += plane.fetchers.places) {
    int quad = i / QUAD;
    stage_slowly (plane, fetcher, strip.position, y, quad < fetcher.inside ? quad : quad + fetched,
                  i % QUAD);
  }
}
