#include "common/cpu/strips.h"

enum {
  RING_BYTES = 256 * 1024
};

static void
filter_strip (const HfFilterJob *job, HfRows rows, const HfStripRoutines *passes, int left,
              int width)
{
  const HfFilter *filter = job->filter;
  int taps = filter->y.taps, source_x = filter->x.first[left];
  HfStrip strip = { filter, left, width,
                    .source_width = filter->x.first[left + width - 1] + filter->x.taps - source_x };
  g_assert (taps > 0);
  gsize n_spare = (gsize) MAX (width, strip.source_width) * HF_MAX_CHANNELS + HF_STRIP_SLACK;
  gsize row_size = (gsize) width * filter->src.channels + HF_STRIP_SLACK;

  strip.spare = hf_cpu_workspace (n_spare * (sizeof (int64_t) + sizeof (uint16_t)) +
                                  taps * (2 * sizeof (int32_t *) + row_size * sizeof (int32_t)));
  /* The ring's rows are listed twice, so that any `taps` of them in turn are in one run. */
  int32_t **ring = (int32_t **) (strip.spare + n_spare), *storage = (int32_t *) (ring + 2 * taps);
  for (int t = 0; t < taps; t++)
    ring[t] = ring[taps + t] = storage + t * row_size;
  strip.line = (uint8_t *) (storage + taps * row_size);

  int source_y = filter->y.first[rows.top];
  for (int y = rows.top; y < rows.bottom; y++) {
    int first = filter->y.first[y];
    for (source_y = MAX (source_y, first); source_y < first + taps; source_y++) {
      hf_cpu_extend_row (job, source_x, source_y, strip.source_width, strip.line);
      passes->across (&strip, ring[hf_modulo (source_y, taps)]);
    }
    passes->down (&strip, (const int32_t **) ring + hf_modulo (first, taps), y,
                  hf_plane_at (&job->dst, left, y));
  }
}

void
hf_cpu_filter_strips (const HfFilterJob *job, HfRows rows, const HfStripRoutines *passes)
{
  const HfFilter *filter = job->filter;
  int step = hf_max (RING_BYTES / (filter->y.taps * filter->src.channels * sizeof (int32_t)), 1);
  for (int left = 0; left < filter->x.size; left += step)
    filter_strip (job, rows, passes, left, MIN (step, filter->x.size - left));
}
