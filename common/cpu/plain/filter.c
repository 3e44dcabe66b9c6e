/* Separable filters in plain C. The output is made in strips of columns, each narrow enough that
 * a ring of its rows, filtered across, stays in the cache. */
#include "common/cpu/routines.h"

#include <string.h>

enum {
  RING_BYTES = 256 * 1024
};

typedef struct {
  int left, width; /* output pixels */
  int64_t *sums;
  int32_t *ring;
  uint8_t *line;
} Strip;

HF_INLINE void
across_channels (const HfFilter *filter, const Strip *strip, int channels, bool wide,
                 int32_t *between)
{
  const HfAxis *axis = &filter->x;
  int alpha = wide && channels == HF_MAX_CHANNELS ? filter->alpha : HF_NO_ALPHA;

  for (int i = 0; i < strip->width; i++) {
    int x = strip->left + i;
    const int32_t *weights = axis->weights + (gsize) x * axis->taps;
    const uint8_t *pixel = strip->line + (axis->first[x] - axis->first[strip->left]) * channels;
    int64_t sums[HF_MAX_CHANNELS] = { 0 };
    for (int t = 0; t < axis->taps; t++, pixel += channels)
      for (int c = 0; c < channels; c++)
        sums[c] += (int64_t) weights[t] * hf_weighted_sample (pixel, c, alpha);
    for (int c = 0; c < channels; c++)
      *between++ = wide ? hf_filter_wide_between (sums[c]) : hf_filter_between ((int32_t) sums[c]);
  }
}

static void
across (const HfFilter *filter, const Strip *strip, int32_t *between)
{
  if (filter->wide)
    across_channels (filter, strip, filter->channels, true, between);
  else if (filter->channels == 1)
    across_channels (filter, strip, 1, false, between);
  else if (filter->channels == 2)
    across_channels (filter, strip, 2, false, between);
  else if (filter->channels == 3)
    across_channels (filter, strip, 3, false, between);
  else
    across_channels (filter, strip, 4, false, between);
}

static int32_t *
ring_row (const HfFilter *filter, const Strip *strip, int source_y)
{
  return strip->ring +
         (gsize) hf_modulo (source_y, filter->y.taps) * strip->width * filter->channels;
}

static void
down (const HfFilter *filter, const Strip *strip, int y, uint8_t *restrict out)
{
  const HfAxis *axis = &filter->y;
  int channels = filter->channels, count = strip->width * channels;
  int64_t *restrict sums = strip->sums;

  memset (sums, 0, count * sizeof *sums);
  for (int t = 0; t < axis->taps; t++) {
    const int32_t *between = ring_row (filter, strip, axis->first[y] + t);
    int64_t weight = axis->weights[(gsize) y * axis->taps + t];
    for (int i = 0; i < count; i++)
      sums[i] += weight * between[i];
  }

  if (filter->wide) {
    for (int i = 0; i < count; i += channels)
      for (int c = 0; c < channels; c++)
        out[i + c] = hf_filter_wide_result (sums + i, c, filter->alpha);
  } else {
    for (int i = 0; i < count; i++)
      out[i] = hf_filter_result ((int32_t) sums[i]);
  }
}

static void
filter_strip (const HfFilterJob *job, int left, int width, HfRows rows)
{
  const HfFilter *filter = job->filter;
  int source_x = filter->x.first[left];
  int source_width = filter->x.first[left + width - 1] + filter->x.taps - source_x;
  gsize count = (gsize) width * filter->channels;

  Strip strip = { .left = left, .width = width };
  strip.sums = hf_cpu_workspace (count * (sizeof (int64_t) + filter->y.taps * sizeof (int32_t)) +
                                 (gsize) source_width * filter->channels);
  strip.ring = (int32_t *) (strip.sums + count);
  strip.line = (uint8_t *) (strip.ring + count * filter->y.taps);

  int source_y = filter->y.first[rows.top];
  for (int y = rows.top; y < rows.bottom; y++) {
    int first = filter->y.first[y];
    for (source_y = MAX (source_y, first); source_y < first + filter->y.taps; source_y++) {
      hf_cpu_extend_row (job, source_x, source_y, source_width, strip.line);
      across (filter, &strip, ring_row (filter, &strip, source_y));
    }
    down (filter, &strip, y, hf_plane_at (&job->dst, left, y));
  }
}

void
hf_plain_filter (const HfFilterJob *job, HfRows rows)
{
  const HfFilter *filter = job->filter;
  int step = hf_max (RING_BYTES / (filter->y.taps * filter->channels * sizeof (int32_t)), 1);
  for (int left = 0; left < filter->x.size; left += step)
    filter_strip (job, left, MIN (step, filter->x.size - left), rows);
}
