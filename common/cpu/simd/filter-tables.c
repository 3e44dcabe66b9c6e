#include "common/cpu/simd/filter-tables.h"

enum {
  WINDOW_LANES = LANES / WINDOWS
};

/* The output pixel and first tap that a lane works on, and where that tap lies in a source row. */
typedef struct {
  int x, tap, offset;
} Lane;

static int
sample_size (const HfFilter *filter)
{
  return takes_words (filter) ? 2 : 1;
}

static int32_t
high_digit (int32_t weight)
{
  return (weight + (1 << (LOW_DIGIT_BITS - 1))) >> LOW_DIGIT_BITS;
}

static int32_t
low_digit (int32_t weight)
{
  return weight - high_digit (weight) * (1 << LOW_DIGIT_BITS);
}

static Lane
describe_lane (const HfFilter *filter, const Across *across, int index)
{
  int sample = index / across->split;
  int channel = MIN (sample % across->pitch, filter->src.channels - 1);
  Lane lane = { .x = sample / across->pitch, .tap = 2 * (index % across->split) };
  lane.offset = (first_column (&filter->x, lane.x) + lane.tap) * across->pixel_size +
                channel * sample_size (filter);
  return lane;
}

/* Returns false if the lanes of some window reach further than it does. */
static bool
place_windows (const HfFilter *filter, Across *across)
{
  int last_tap = 2 * across->split * (across->pairs_per_load - 1) + 1;
  int reach = last_tap * across->pixel_size + sample_size (filter) - 1;
  across->n_pairs = hf_ceil_div (filter->x.taps, 2 * across->split);
  across->n_groups = hf_ceil_div (filter->x.size * across->pitch, LANES) * across->split;
  g_free (across->groups);
  across->groups = g_new0 (Group, across->n_groups);

  for (int w = 0; w < across->n_groups * WINDOWS; w++) {
    int low = G_MAXINT, high = G_MININT;
    for (int i = 0; i < WINDOW_LANES; i++) {
      int offset = describe_lane (filter, across, w * WINDOW_LANES + i).offset;
      low = MIN (low, offset);
      high = MAX (high, offset);
    }
    if (high + reach - low >= WINDOW_BYTES)
      return false;
    across->groups[w / WINDOWS].windows[w % WINDOWS] = low;
  }
  return true;
}

/* Takes the quickest layout that fits. One with a single pixel to a window always does. */
static void
choose_layout (const HfFilter *filter, Across *across)
{
  across->pixel_size = filter->src.channels * sample_size (filter);
  across->pitch = filter->src.channels;
  across->split = 1;
  for (;;) {
    int most = filter->x.taps > 2 * across->split ? 2 : 1;
    for (across->pairs_per_load = most; across->pairs_per_load > 0; across->pairs_per_load--)
      if (place_windows (filter, across))
        return;
    if (across->pitch == 3)
      across->pitch = 4;
    else
      across->split *= 2;
  }
}

static void
fill_table (const HfFilter *filter, const Across *across, int g, Ints *table)
{
  Ints *weights = table + 1;
  for (int i = 0; i < LANES; i++) {
    Lane lane = describe_lane (filter, across, g * LANES + i);
    int byte = lane.offset - across->groups[g].windows[i / WINDOW_LANES];
    int word = (sample_size (filter) == 1 ? NO_BYTE : byte + 1) << 8 | byte;
    table[0][i] =
        pack_pair (word, word + across->pixel_size * (sample_size (filter) == 1 ? 1 : 0x101));

    for (int pair = 0; pair < across->n_pairs; pair++) {
      int tap = lane.tap + 2 * across->split * pair;
      int32_t first = weight_at (&filter->x, lane.x, tap),
              second = weight_at (&filter->x, lane.x, tap + 1);
      if (filter->wide) {
        weights[WIDE_DIGITS * pair][i] = pack_pair (high_digit (first), high_digit (second));
        weights[WIDE_DIGITS * pair + 1][i] = pack_pair (low_digit (first), low_digit (second));
      } else {
        weights[pair][i] = pack_pair (first, second);
      }
    }
  }
}

static void
across_init (Across *across, const HfFilter *filter)
{
  choose_layout (filter, across);

  /* A convolution's groups differ only in the channel that they start on. */
  int n_tables =
      filter->x.uniform ? MIN (across->pitch * across->split, across->n_groups) : across->n_groups;
  int table_size = 1 + across->n_pairs * (filter->wide ? WIDE_DIGITS : 1);
  across->vectors = g_aligned_alloc ((gsize) n_tables * table_size, sizeof (Ints), sizeof (Ints));

  /* Windows on premultiplied words read a copy, which is made of the columns alone. */
  int overread = filter->alpha == HF_NO_ALPHA ? group_overread (filter, across) : 0;
  for (int g = 0; g < across->n_groups; g++) {
    across->groups[g].table = g % n_tables * table_size;
    if (g < n_tables)
      fill_table (filter, across, g, across->vectors + across->groups[g].table);

    int end, begin = group_columns (&filter->x, across, g, g + 1, &end);
    if (begin < 0)
      across->inner_begin = g + 1;
    if (begin < 0 || (filter->src.width - end) * across->pixel_size >= overread)
      across->inner_end = g + 1;
  }
}

static void
down_init (Down *down, const HfAxis *axis, bool wide)
{
  int row_size = (axis->taps / 2 + 1) * (wide ? 2 : 1);
  int span = axis->first[axis->size - 1] + axis->taps - axis->first[0];
  down->rows = g_new (int32_t, span);
  down->outputs = g_new (OutputRow, axis->size);
  down->weights = g_new (int32_t, (gsize) (axis->uniform ? 2 : axis->size) * row_size);

  int next = axis->first[0];
  for (int y = 0; y < axis->size; y++) {
    for (next = MAX (next, axis->first[y]); next < axis->first[y] + axis->taps; next++)
      down->rows[down->n_rows++] = next;

    int start = down->n_rows - axis->taps, skipped = start % 2;
    OutputRow *output = &down->outputs[y];
    output->first_pair = start / 2;
    output->n_pairs = hf_ceil_div (skipped + axis->taps, 2);
    output->weights = (axis->uniform ? skipped : y) * row_size;
    down->max_pairs = MAX (down->max_pairs, output->n_pairs);
    for (int i = 0; i < row_size && (y < 2 || !axis->uniform); i++)
      down->weights[output->weights + i] =
          wide ? weight_at (axis, y, i - skipped) : weight_pair (axis, y, 2 * i - skipped);
  }
}

static void
filter_tables_free (gpointer data)
{
  FilterTables *tables = data;
  g_free (tables->across.groups);
  g_aligned_free (tables->across.vectors);
  g_free (tables->down.rows);
  g_free (tables->down.outputs);
  g_free (tables->down.weights);
  g_free (tables);
}

/* Only a weight of about two or more, which renormalizing could give, has too large a high digit.
 */
static bool
digits_fit (const HfAxis *axis)
{
  for (int i = 0; i < (axis->uniform ? 1 : axis->size); i++)
    for (int t = 0; t < axis->taps; t++)
      if (abs (high_digit (weight_at (axis, i, t))) > G_MAXINT16)
        return false;
  return true;
}

/* A filter that gets no tables is left to plain C. */
void
LEVEL (prepare_filter) (HfFilter *filter, const HfBackend *backend)
{
  if (hf_derived_get (&filter->derived, backend))
    return;
  if (filter->wide && !digits_fit (&filter->x)) {
    hf_derived_clear (&filter->derived);
    return;
  }
  FilterTables *tables = g_new0 (FilterTables, 1);
  across_init (&tables->across, filter);
  down_init (&tables->down, &filter->y, filter->wide);
  tables->chroma_filter = LEVEL (classify_chroma_filter) (filter);
  hf_derived_set (&filter->derived, backend, tables, filter_tables_free);
}
