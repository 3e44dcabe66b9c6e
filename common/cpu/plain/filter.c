/* Separable filters in plain C. The output is made in strips of columns, each narrow enough that a
 * ring of its rows, filtered across, stays in the cache. */
#include "common/cpu/routines.h"

#include <string.h>

enum {
  RING_BYTES = 256 * 1024
};

typedef struct {
  const HfFilter *filter;
  int left, width;  /* output pixels */
  int source_width; /* pixels in `line` */
  uint8_t *line;    /* the source row that is to be filtered across, with its border */
  int64_t *sums;    /* one for each sample of an output row */
} Strip;

HF_INLINE void
across_channels (const Strip *strip, int channels, bool wide, int32_t *between)
{
  const HfFilter *filter = strip->filter;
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
across_premultiplied (const Strip *strip, int32_t *between)
{
  const HfAxis *axis = &strip->filter->x;
  for (int x = strip->left; x < strip->left + strip->width; x++) {
    const int32_t *weights = axis->weights + (gsize) x * axis->taps;
    const uint8_t *pixel =
        strip->line + (axis->first[x] - axis->first[strip->left]) * HF_MAX_CHANNELS;
    int32_t sums[HF_MAX_CHANNELS] = { 0 };
    for (int t = 0; t < axis->taps; t++, pixel += HF_MAX_CHANNELS)
      for (int c = 0; c < HF_MAX_CHANNELS; c++)
        sums[c] += weights[t] * hf_premultiply (pixel, c, strip->filter->alpha);
    for (int c = 0; c < HF_MAX_CHANNELS; c++)
      *between++ = hf_premultiplied_between (sums[c]);
  }
}

static void
across_words (const Strip *strip, int32_t *between)
{
  const HfFilter *filter = strip->filter;
  const HfAxis *axis = &filter->x;
  int channels = filter->src.channels;
  int shift = filter->wide ? HF_WIDE_BETWEEN_SHIFT : hf_between_shift (filter->src.depth);

  for (int x = strip->left; x < strip->left + strip->width; x++) {
    const int32_t *weights = axis->weights + (gsize) x * axis->taps;
    int first = (axis->first[x] - axis->first[strip->left]) * channels;
    for (int c = 0; c < channels; c++) {
      int64_t sum = 0;
      for (int t = 0; t < axis->taps; t++)
        sum += (int64_t) weights[t] * hf_level_load (&filter->src, HF_SAMPLE_UINT16, strip->line,
                                                     first + t * channels + c);
      *between++ = hf_round_away_wide (sum, shift);
    }
  }
}

static void
across (const Strip *strip, int32_t *between)
{
  const HfFilter *filter = strip->filter;
  if (filter->src.type == HF_SAMPLE_UINT16)
    across_words (strip, between);
  else if (filter->wide)
    across_channels (strip, filter->src.channels, true, between);
  else if (filter->alpha != HF_NO_ALPHA)
    across_premultiplied (strip, between);
  else if (filter->src.channels == 1)
    across_channels (strip, 1, false, between);
  else if (filter->src.channels == 2)
    across_channels (strip, 2, false, between);
  else if (filter->src.channels == 3)
    across_channels (strip, 3, false, between);
  else
    across_channels (strip, 4, false, between);
}

/* There is one of `rows` for each tap of output row y. */
static void
down (const Strip *strip, const int32_t *const *rows, int y, uint8_t *restrict out)
{
  const HfFilter *filter = strip->filter;
  const HfAxis *axis = &filter->y;
  int channels = filter->src.channels, count = strip->width * channels;
  int64_t *restrict sums = strip->sums;

  memset (sums, 0, count * sizeof *sums);
  for (int t = 0; t < axis->taps; t++) {
    const int32_t *between = rows[t];
    int64_t weight = axis->weights[(gsize) y * axis->taps + t];
    for (int i = 0; i < count; i++)
      sums[i] += weight * between[i];
  }

  if (filter->src.type == HF_SAMPLE_UINT16) {
    for (int i = 0; i < count; i++)
      hf_level_store (&filter->src, HF_SAMPLE_UINT16, out, i,
                      hf_filter_word_result (sums[i], filter->src.depth, filter->wide));
  } else if (filter->wide) {
    for (int i = 0; i < count; i += channels)
      for (int c = 0; c < channels; c++)
        out[i + c] = hf_filter_wide_result (sums + i, c, filter->alpha);
  } else if (filter->alpha != HF_NO_ALPHA) {
    for (int i = 0; i < count; i += channels)
      for (int c = 0; c < channels; c++)
        out[i + c] = hf_premultiplied_result (
            (int32_t) sums[i + c], (int32_t) sums[i + filter->alpha], c == filter->alpha);
  } else {
    for (int i = 0; i < count; i++)
      out[i] = hf_filter_result ((int32_t) sums[i]);
  }
}

static void
filter_strip (const HfFilterJob *job, HfRows rows, int left, int width)
{
  const HfFilter *filter = job->filter;
  int taps = filter->y.taps, source_x = filter->x.first[left];
  Strip strip = { filter, left, width,
                  .source_width = filter->x.first[left + width - 1] + filter->x.taps - source_x };
  g_assert (taps > 0);
  gsize line_size = (gsize) strip.source_width * HF_MAX_CHANNELS * sizeof (uint16_t);
  gsize row_size = (gsize) width * filter->src.channels;

  strip.sums =
      hf_cpu_workspace (row_size * sizeof (int64_t) +
                        taps * (2 * sizeof (int32_t *) + row_size * sizeof (int32_t)) + line_size);
  /* The ring's rows are listed twice, so that any `taps` of them in turn are in one run. */
  int32_t **ring = (int32_t **) (strip.sums + row_size), *storage = (int32_t *) (ring + 2 * taps);
  for (int t = 0; t < taps; t++)
    ring[t] = ring[taps + t] = storage + t * row_size;
  strip.line = (uint8_t *) (storage + taps * row_size);

  int source_y = filter->y.first[rows.top];
  for (int y = rows.top; y < rows.bottom; y++) {
    int first = filter->y.first[y];
    for (source_y = MAX (source_y, first); source_y < first + taps; source_y++) {
      hf_cpu_extend_row (job, source_x, source_y, strip.source_width, strip.line);
      across (&strip, ring[hf_modulo (source_y, taps)]);
    }
    down (&strip, (const int32_t **) ring + hf_modulo (first, taps), y,
          hf_plane_at (&job->dst, left, y));
  }
}

void
hf_plain_filter (const HfFilterJob *job, HfRows rows)
{
  const HfFilter *filter = job->filter;
  int step = hf_max (RING_BYTES / (filter->y.taps * filter->src.channels * sizeof (int32_t)), 1);
  for (int left = 0; left < filter->x.size; left += step)
    filter_strip (job, rows, left, MIN (step, filter->x.size - left));
}
