/* Separable filters in plain C. */
#include "common/cpu/strips.h"

#include <string.h>

HF_INLINE void
across_channels (const HfStrip *strip, int channels, bool wide, int32_t *between)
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
across_premultiplied (const HfStrip *strip, int32_t *between)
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
across_words (const HfStrip *strip, int32_t *between)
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
across (const HfStrip *strip, int32_t *between)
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

static void
down (const HfStrip *strip, const int32_t *const *rows, int y, uint8_t *restrict out)
{
  const HfFilter *filter = strip->filter;
  const HfAxis *axis = &filter->y;
  int channels = filter->src.channels, count = strip->width * channels;
  int64_t *restrict sums = strip->spare;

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

void
hf_plain_filter (const HfFilterJob *job, HfRows rows)
{
  hf_cpu_filter_strips (job, rows, &(HfStripRoutines) { across, down });
}
