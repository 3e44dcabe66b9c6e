#include "common/cpu/simd/filter-tables.h"

enum {
  WINDOW_LANES = LANES / WINDOWS
};

/* The output pixel and first tap that a lane works on, and where that tap lies in a source row. */
typedef struct {
  int x, tap, offset;
} Lane;

static Lane
describe_lane (const HfFilter *filter, const Across *across, int index)
{
  int sample = index / across->split;
  int channel = MIN (sample % across->pitch, filter->channels - 1);
  Lane lane = { .x = sample / across->pitch, .tap = 2 * (index % across->split) };
  lane.offset = (first_column (&filter->x, lane.x) + lane.tap) * filter->channels + channel;
  return lane;
}

/* Returns false if the lanes of some window reach further than it does. */
static bool
place_windows (const HfFilter *filter, Across *across)
{
  int reach = (2 * across->pairs_per_load - 1) * filter->channels;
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
  across->pitch = filter->channels;
  across->split = 1;
  for (across->pairs_per_load = filter->x.taps > 2 ? 2 : 1; !place_windows (filter, across);) {
    if (across->pairs_per_load > 1)
      across->pairs_per_load = 1;
    else if (across->pitch == 3)
      across->pitch = 4;
    else
      across->split *= 2;
  }
}

static void
fill_table (const HfFilter *filter, const Across *across, int g, Ints *table)
{
  for (int i = 0; i < LANES; i++) {
    Lane lane = describe_lane (filter, across, g * LANES + i);
    uint32_t byte = lane.offset - across->groups[g].windows[i / WINDOW_LANES];
    table[0][i] = (int32_t) ((NO_BYTE << 8 | byte) * 0x10001 + (filter->channels << 16));
    for (int pair = 0; pair < across->n_pairs; pair++)
      table[1 + pair][i] = weight_pair (&filter->x, lane.x, lane.tap + 2 * across->split * pair);
  }
}

static void
across_init (Across *across, const HfFilter *filter)
{
  choose_layout (filter, across);

  /* A convolution's groups differ only in the channel that they start on. */
  int n_tables =
      filter->x.uniform ? MIN (across->pitch * across->split, across->n_groups) : across->n_groups;
  int table_size = 1 + across->n_pairs;
  across->vectors = g_aligned_alloc ((gsize) n_tables * table_size, sizeof (Ints), sizeof (Ints));

  int overread = group_overread (filter, across);
  for (int g = 0; g < across->n_groups; g++) {
    across->groups[g].table = g % n_tables * table_size;
    if (g < n_tables)
      fill_table (filter, across, g, across->vectors + across->groups[g].table);

    int end, begin = group_columns (&filter->x, across, g, g + 1, &end);
    if (begin < 0)
      across->inner_begin = g + 1;
    if (begin < 0 || (filter->src_width - end) * filter->channels >= overread)
      across->inner_end = g + 1;
  }
}

static void
down_init (Down *down, const HfAxis *axis)
{
  int row_size = axis->taps / 2 + 1;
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
    for (int pair = 0; pair < output->n_pairs && (y < 2 || !axis->uniform); pair++)
      down->weights[output->weights + pair] = weight_pair (axis, y, 2 * pair - skipped);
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

void
LEVEL (prepare_filter) (HfFilter *filter, const HfBackend *backend)
{
  if (!hf_filter_is_usual (filter) || hf_derived_get (&filter->derived, backend))
    return;
  FilterTables *tables = g_new0 (FilterTables, 1);
  across_init (&tables->across, filter);
  down_init (&tables->down, &filter->y);
  hf_derived_set (&filter->derived, backend, tables, filter_tables_free);
}
