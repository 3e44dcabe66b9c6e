#include "common/cpu/simd/filter-ring.h"

enum {
  RING_BYTES = 28 * 1024, /* within the first-level cache */
  MIN_STRIP_BLOCKS = 4,
  HALF_VECTOR = VECTOR_BYTES / 2,
};

/* Writes the pixels' premultiplied samples as biased words, and up to a vector beyond them. */
static void
premultiply (const HfFilter *filter, const uint8_t *pixels, int count, ptrdiff_t ahead,
             uint8_t *line)
{
  int size = count * HF_MAX_CHANNELS,
      alpha_gain = filter->wide ? 1 : 1 << HF_PREMULTIPLIED_ALPHA_SHIFT;
  int8_t alpha = (int8_t) filter->alpha;
  Bytes is_alpha = BYTE / 2 % 4 == alpha;
  Bytes spread_alpha = (BYTE / 8 * 8 + BYTE % 2 + (int8_t) (2 * alpha)) | is_alpha;
  Words alpha_gains = (Words) is_alpha & (uint16_t) alpha_gain;

  for (int i = 0; i < size; i += HALF_VECTOR) {
    Ints words = widen_bytes (i + HALF_VECTOR <= size ? load_part (pixels + i, HALF_VECTOR)
                                                      : load_part (pixels + i, size - i));
    Words gains = (Words) shuffle_quads (words, spread_alpha) | alpha_gains;
    store (line + 2 * i, (Ints) ((Words) words * gains - WORD_BIAS));
    prefetch (pixels, ahead + i);
  }
}

static void
filter_stretch (const Strip *strip, Batch *batch, int first_row, int begin, int end)
{
  const HfFilter *filter = strip->job->filter;
  if (begin >= end)
    return;

  Stretch stretch = find_stretch (filter, strip->across, begin, end);
  const int32_t *rows = strip->down->rows;
  int last = strip->down->n_rows - 1;
  int rows_ahead = rows[MIN (first_row + BATCH_ROWS, last)] - rows[first_row];
  batch->ahead = stretch.inner ? (ptrdiff_t) rows_ahead * strip->job->src.stride : 0;

  for (int r = 0; r < BATCH_ROWS; r++) {
    uint8_t *line = strip->lines + (gsize) r * strip->line_size;
    batch->rows[r] = find_row (strip->job, stretch, rows[MIN (first_row + r, last)], line);
    if (filter->alpha != HF_NO_ALPHA) {
      const uint8_t *pixels = batch->rows[r] + stretch.left * hf_plane_pixel_size (&filter->src);
      line += (gsize) BATCH_ROWS * strip->line_size;
      premultiply (filter, pixels, stretch.right - stretch.left, batch->ahead, line);
      batch->rows[r] = line - stretch.left * strip->across->pixel_size;
    }
  }
  strip->form->across (strip, batch, begin, end);
}

/* Adds up the lanes that share a sample. */
HF_INLINE void
join_parts (const Strip *strip, int n_sums)
{
  Ints *parts = strip->parts;
  int count = strip->end - strip->begin;
  for (int split = strip->across->split / 2; split > 0; split /= 2) {
    for (int i = 0; i < count * split; i++) {
      UNROLL
      for (int s = 0; s < n_sums; s++) {
        Ints a = parts[2 * i * n_sums + s], b = parts[(2 * i + 1) * n_sums + s];
        parts[i * n_sums + s] = every_other (a, b, 0) + every_other (a, b, 1);
      }
    }
  }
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
  if (across->split == 1)
    return;

  if (strip->form->n_sums == BATCH_ROWS)
    join_parts (strip, BATCH_ROWS);
  else
    join_parts (strip, strip->form->n_sums);
  strip->form->store_parts (strip, &batch);
}

static void
filter_strip (Strip *strip, HfRows rows)
{
  const HfFilter *filter = strip->job->filter;
  int split = strip->across->split;
  Stretch stretch = find_stretch (filter, strip->across, strip->begin * split, strip->end * split);
  gsize ring_size = (gsize) strip->n_slots * strip->slot_size;
  gsize n_parts = split > 1 ? (gsize) strip->form->n_sums * (strip->end - strip->begin) * split : 0;
  int n_lines = filter->alpha != HF_NO_ALPHA ? 2 * BATCH_ROWS : BATCH_ROWS;

  strip->line_size = line_size (filter, strip->across, stretch);
  strip->ring =
      hf_cpu_workspace ((ring_size + n_parts) * sizeof (Ints) + (gsize) n_lines * strip->line_size);
  strip->parts = strip->ring + ring_size;
  strip->lines = (uint8_t *) (strip->parts + n_parts);

  int next_pair = strip->down->outputs[rows.top].first_pair;
  for (int y = rows.top; y < rows.bottom; y++) {
    const OutputRow *output = &strip->down->outputs[y];
    for (; next_pair < output->first_pair + output->n_pairs; next_pair += BATCH_PAIRS)
      filter_across (strip, next_pair);
    strip->form->down (strip, y);
  }
}

void
LEVEL (filter_ring) (const HfFilterJob *job, HfRows rows, const Form *form)
{
  const FilterTables *tables = job->filter->derived.data;
  Strip strip = { .job = job, .form = form, .across = &tables->across, .down = &tables->down };
  strip.n_slots = tables->down.max_pairs + BATCH_PAIRS - 1;

  int n_vectors = tables->across.n_groups / tables->across.split;
  int n_blocks = hf_ceil_div (n_vectors, BLOCK);
  int column_bytes = strip.n_slots * form->depth * BLOCK * VECTOR_BYTES;
  int max_blocks = hf_max (RING_BYTES / column_bytes, MIN_STRIP_BLOCKS);
  int width = BLOCK * hf_ceil_div (n_blocks, hf_ceil_div (n_blocks, max_blocks));

  strip.slot_size = width * form->depth;
  for (; strip.begin < n_vectors; strip.begin = strip.end) {
    strip.end = MIN (strip.begin + width, n_vectors);
    filter_strip (&strip, rows);
  }
}
