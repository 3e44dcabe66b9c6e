/* Reductions with two taps each way. Their output rows share few source rows, so each is made
 * straight from its own two, with no ring. Reading, arithmetic and writing then overlap, which is
 * what counts when memory is the limit. */
#include "common/cpu/simd/filter-rows.h"

enum {
  TAPS = 2,
  N_STRETCHES = 3, /* the left edge, the inner groups and the right edge */
};

bool
LEVEL (suits_two_tap) (const HfFilter *filter)
{
  const FilterTables *tables = filter->derived.data;
  return tables->across.split == 1 && tables->across.n_pairs == 1 && filter->y.taps == TAPS &&
         2 * tables->down.n_rows >= 3 * filter->y.size;
}

HF_INLINE Ints
filter_group (const Group *group, const Ints *vectors, const uint8_t *const rows[TAPS],
              Ints weights_down)
{
  const Ints *table = vectors + group->table;
  Ints sums[TAPS];
  UNROLL
  for (int r = 0; r < TAPS; r++) {
    Ints taps = pick_words (load_windows (rows[r], group->windows), table[0]);
    sums[r] = dot_pairs (splat (HF_BETWEEN_HALF), taps, table[1]);
  }
  return dot_pairs (splat (HF_RESULT_HALF), pair_rows (sums[0], sums[1]), weights_down);
}

/* `begin` and `end` count groups. Only a row's last block may be short of them. */
HF_INLINE void
filter_blocks (const HfFilterJob *job, const uint8_t *const rows[TAPS], int y, int begin, int end,
               bool inner)
{
  const Across across = ((const FilterTables *) job->filter->derived.data)->across;
  Ints weights_down = splat (weight_pair (&job->filter->y, y, 0));
  uint8_t *out = hf_plane_at (&job->dst, 0, y);
  int n_samples = job->dst.width * across.pitch;
  bool padded = across.pitch != job->dst.channels;
  ptrdiff_t ahead = TAPS * job->src.stride;

  for (int g = begin; g < end; g += BLOCK) {
    for (int r = 0; r < TAPS; r++)
      for (int i = 0; i < TAPS * VECTOR_BYTES; i += CACHE_LINE)
        prefetch (rows[r], ahead + across.groups[g].windows[0] + i);
    prefetch (out, g * LANES + job->dst.stride);

    Ints sums[BLOCK];
    UNROLL
    for (int k = 0; k < BLOCK; k++)
      sums[k] = filter_group (&across.groups[inner ? g + k : MIN (g + k, end - 1)], across.vectors,
                              rows, weights_down);
    store_block (out, g * LANES, n_samples, padded, sums);
  }
}

void
LEVEL (filter_two_tap) (const HfFilterJob *job, HfRows rows)
{
  const HfFilter *filter = job->filter;
  const Across *across = &((const FilterTables *) filter->derived.data)->across;
  int n_groups = across->n_groups;
  int inner_begin = MIN (hf_ceil_div (across->inner_begin, BLOCK) * BLOCK, n_groups);
  int inner_end = MAX (across->inner_end / BLOCK * BLOCK, inner_begin);
  const int bounds[N_STRETCHES + 1] = { 0, inner_begin, inner_end, n_groups };

  gsize size = line_size (filter, across, find_stretch (filter, across, 0, n_groups));
  uint8_t *lines = hf_cpu_workspace (TAPS * size);

  for (int y = rows.top; y < rows.bottom; y++) {
    UNROLL
    for (int s = 0; s < N_STRETCHES; s++) {
      if (bounds[s] == bounds[s + 1])
        continue;
      Stretch stretch = find_stretch (filter, across, bounds[s], bounds[s + 1]);
      const uint8_t *sources[TAPS];
      for (int r = 0; r < TAPS; r++)
        sources[r] = find_row (job, stretch, filter->y.first[y] + r, lines + r * size);
      filter_blocks (job, sources, y, bounds[s], bounds[s + 1], s == 1);
    }
  }
}
