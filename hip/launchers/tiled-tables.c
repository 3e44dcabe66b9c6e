#include "hip/launchers/tiled-tables.h"

#include <string.h>

enum {
  QUAD = 4,
  MAX_WEIGHT_SHIFT = HF_WEIGHT_BITS - 7, /* which leaves a weight of one as 128 */
  MAX_PERIOD = 16,                       /* in groups */
};

static int
count_weights (const HfAxis *axis)
{
  return (axis->uniform ? 1 : axis->size) * axis->taps;
}

/* The low bits that are zero in every weight. */
static int
find_weight_shift (const HfAxis *axis)
{
  int32_t bits = 1 << MAX_WEIGHT_SHIFT;
  for (int i = 0; i < count_weights (axis); i++)
    bits |= axis->weights[i];
  return g_bit_nth_lsf ((guint32) bits, -1);
}

int
hf_tiled_count_parts (const HfAxis *axis)
{
  int shift = find_weight_shift (axis);
  for (int i = 0; i < count_weights (axis); i++)
    if (axis->weights[i] < 0 || axis->weights[i] >> shift > G_MAXUINT8)
      return 2;
  return 1;
}

static int
first_quad (const HfTiledLayout *self, int group)
{
  return (self->axis->first[group * HF_TILED_GROUP (self->parts)] - self->origin) / QUAD;
}

static int
end_quad (const HfTiledLayout *self, int group)
{
  int last = MIN ((group + 1) * HF_TILED_GROUP (self->parts), self->axis->size) - 1;
  return hf_ceil_div (self->axis->first[last] + self->axis->taps - self->origin, QUAD);
}

static int
find_period (const HfTiledLayout *self)
{
  for (int period = 1; period < MIN (self->n_groups, MAX_PERIOD + 1); period++)
    if (hf_axis_repeats (self->axis, period * HF_TILED_GROUP (self->parts), QUAD))
      return period;
  return self->n_groups;
}

HfTiledLayout
hf_tiled_layout (const HfAxis *axis, int parts, int phase)
{
  HfTiledLayout self = {
    .axis = axis,
    .parts = parts,
    .weight_shift = parts == 1 ? find_weight_shift (axis) : 0,
    .origin = axis->first[0] - hf_modulo (axis->first[0] - phase, QUAD),
    .n_groups = hf_ceil_div (axis->size, HF_TILED_GROUP (parts)),
  };
  self.group_quads = hf_tiled_layout_count_quads (&self, 1);
  self.period = find_period (&self);
  return self;
}

static int
range_quads (const HfTiledLayout *self, int first, int range_groups)
{
  return end_quad (self, MIN (first + range_groups, self->n_groups) - 1) - first_quad (self, first);
}

int
hf_tiled_layout_count_quads (const HfTiledLayout *self, int range_groups)
{
  int most = 0;
  for (int first = 0; first < self->n_groups; first += range_groups)
    most = MAX (most, range_quads (self, first, range_groups));
  return most;
}

/* Groups that lie a period apart share their weights. */
static int
count_weight_sets (const HfTiledLayout *self, int range_groups)
{
  return MIN (self->period, range_groups);
}

static int
weights_offset (int range_groups)
{
  return (int) (sizeof (HfTiledRange) + (range_groups + range_groups % 2) * sizeof (HfTiledGroup));
}

int
hf_tiled_layout_count_bytes (const HfTiledLayout *self, int range_groups)
{
  return weights_offset (range_groups) +
         count_weight_sets (self, range_groups) * self->group_quads * (int) sizeof (HfTiledWeights);
}

static void
write_weights (const HfTiledLayout *layout, int group, HfTiledWeights *quads)
{
  const HfAxis *axis = layout->axis;
  int size = HF_TILED_GROUP (layout->parts),
      start = layout->origin + first_quad (layout, group) * QUAD;

  for (int i = group * size; i < MIN ((group + 1) * size, axis->size); i++) {
    int low = i % size * layout->parts, high = low + layout->parts - 1;
    for (int t = 0; t < axis->taps; t++) {
      int32_t weight = axis->weights[i * axis->taps + t], place = axis->first[i] + t - start;
      quads[place / QUAD].bytes[low][place % QUAD] = (uint8_t) (weight >> layout->weight_shift);
      if (high != low)
        quads[place / QUAD].bytes[high][place % QUAD] = (uint8_t) ((weight + 128) >> 8);
    }
  }
}

static void
write_table (const HfTiledLayout *layout, int first, int range_groups, HfTiledPlaces places,
             uint8_t *table)
{
  int base = first_quad (layout, first), count = MIN (range_groups, layout->n_groups - first);
  int sets = count_weight_sets (layout, range_groups);
  HfTiledGroup *groups = (HfTiledGroup *) (table + sizeof (HfTiledRange));

  *(HfTiledRange *) table =
      (HfTiledRange) { layout->origin + base * QUAD, range_quads (layout, first, count), count };
  for (int i = 0; i < count; i++) {
    int from = first_quad (layout, first + i) - base, to = end_quad (layout, first + i) - base;
    gsize weights =
        weights_offset (range_groups) + i % sets * layout->group_quads * sizeof (HfTiledWeights);
    if (i < sets)
      write_weights (layout, first + i, (HfTiledWeights *) (table + weights));
    groups[i] = (HfTiledGroup) {
      .start = from % places.count * places.pitch,
      .end_quad = to,
      .weights = places.offset + weights,
      .weights_end = places.offset + weights + (to - from) * sizeof (HfTiledWeights),
    };
  }
}

HfTiledAxis
hf_tiled_tables_append (GByteArray *tables, const HfTiledLayout *layout, int range_groups,
                        HfTiledPlaces places)
{
  int n_ranges = hf_ceil_div (layout->n_groups, range_groups);
  gsize size = hf_tiled_layout_count_bytes (layout, range_groups), start = tables->len;

  g_byte_array_set_size (tables, start + n_ranges * size);
  memset (tables->data + start, 0, n_ranges * size);
  for (int i = 0; i < n_ranges; i++)
    write_table (layout, i * range_groups, range_groups, places, tables->data + start + i * size);
  return (HfTiledAxis) {
    .table_units = (int32_t) (size / sizeof (HfTiledRange)),
    .table_offset = places.offset,
    .n_ranges = n_ranges,
    .range_groups = range_groups,
    .weight_shift = layout->weight_shift,
  };
}
