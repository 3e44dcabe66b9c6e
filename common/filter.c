#include "common/filter.h"

#include "common/color.h"

#include <math.h>
#include <string.h>

/* Narrow weights serve while one output's rounding errors, in their own units, add up to no more
 * than this: a third of a level on the worst picture. */
#define MAX_NARROW_ERROR 40.0
/* The same for words, in levels of 10 bits, and for a blur of them, whose tolerance is wider. */
#define MAX_NARROW_WORD_ERROR 13.0
#define MAX_NARROW_WORD_BLUR_ERROR 22.0
/* Beyond this sum of positive weights, a value between the passes may not fit 16 bits. */
#define MAX_NARROW_GAIN 1.9
/* Beyond this one, a sum of 16-bit or premultiplied values may not fit 32 bits. Lanczos has up
 * to 1.28. */
#define MAX_16_BIT_GAIN 1.35

bool
hf_axis_repeats (const HfAxis *self, int period, int unit)
{
  int travel = self->first[period] - self->first[0];
  if (travel % unit != 0)
    return false;
  for (int i = period; i < self->size; i++)
    if (self->first[i] - self->first[i - period] != travel)
      return false;
  return memcmp (self->weights, self->weights + (gsize) period * self->taps,
                 sizeof *self->weights * (self->size - period) * self->taps) == 0;
}

HfRealAxis *
hf_real_axis_new (int size, int taps, bool uniform)
{
  int n_outputs = uniform ? 1 : size;
  HfRealAxis *self = g_new (HfRealAxis, 1);
  *self = (HfRealAxis) {
    .size = size,
    .taps = taps,
    .first = g_new0 (int32_t, n_outputs),
    .weights = g_new0 (double, (gsize) n_outputs *taps),
    .uniform = uniform,
  };
  return self;
}

void
hf_real_axis_free (HfRealAxis *self)
{
  g_free (self->first);
  g_free (self->weights);
  g_free (self);
}

HfFilterSource
hf_filter_source (const HfFormat *format, int plane, HfBorder border, guint32 border_color,
                  bool weight_by_alpha)
{
  return (HfFilterSource) {
    .src = hf_format_plane (format, plane),
    .border = border,
    .border_color = hf_color_pixel (format, plane, border_color),
    .alpha = weight_by_alpha && format->type == HF_SAMPLE_UINT8 ? hf_format_alpha_channel (format)
                                                                : HF_NO_ALPHA,
  };
}

/* Rounds one output's weights, of which only taps `from` to `to` count, so that they add up to
 * 1 << bits. Rounding the running sum keeps a symmetric filter symmetric, and stops errors from
 * piling up on one side. Returns whether the narrow form would be accurate with them. */
static bool
quantize (const double *real, int from, int to, int bits, double max_error, int32_t *weights)
{
  double total = 0;
  for (int t = from; t < to; t++)
    total += real[t];

  double scale = (1 << bits) / total, running = 0, error = 0, gain = 0;
  int32_t given = 0;
  for (int t = from; t < to; t++) {
    running += real[t];
    weights[t] = (int32_t) floor (running * scale + 0.5) - given;
    given += weights[t];
    error += fabs (weights[t] - real[t] * scale);
    gain += MAX (real[t] / total, 0);
  }
  return error <= max_error && gain <= MAX_NARROW_GAIN;
}

/* Drops the zero weights at either end, as far as equal lengths and a rising `first` allow. */
static void
trim (HfAxis *axis, int n_outputs)
{
  g_autofree int32_t *old_first = g_memdup2 (axis->first, n_outputs * sizeof (int32_t));
  g_autofree int32_t *old_weights = axis->weights;
  int old_taps = axis->taps;

  axis->taps = 1;
  for (int i = n_outputs - 1; i >= 0; i--) {
    const int32_t *weights = old_weights + (gsize) i * old_taps;
    int from = 0, to = old_taps;
    while (weights[from] == 0)
      from++;
    while (weights[to - 1] == 0)
      to--;
    axis->first[i] = MIN (old_first[i] + from, i + 1 < n_outputs ? axis->first[i + 1] : G_MAXINT32);
    axis->taps = MAX (axis->taps, old_first[i] + to - axis->first[i]);
  }

  axis->weights = g_new0 (int32_t, (gsize) axis->size * axis->taps);
  for (int i = 0; i < n_outputs; i++) {
    int skipped = axis->first[i] - old_first[i];
    for (int t = MAX (-skipped, 0); t < MIN (axis->taps, old_taps - skipped); t++)
      axis->weights[(gsize) i * axis->taps + t] = old_weights[(gsize) i * old_taps + skipped + t];
  }
}

static void
axis_clear (HfAxis *axis)
{
  g_clear_pointer (&axis->first, g_free);
  g_clear_pointer (&axis->weights, g_free);
}

/* Adds the weight of each tap beyond the source to the sample that the tap reads, which changes no
 * sum. Taps that read the border colour all move to position -1. Unless the border replicates, the
 * axis must be at least as long as what it is folded onto. */
static void
fold (HfAxis *axis, int src_size, HfBorder border)
{
  G_STATIC_ASSERT (HF_OUTSIDE == -1);
  g_autofree int32_t *old_weights = axis->weights;
  int old_taps = axis->taps, lowest = border == HF_BORDER_CONSTANT ? HF_OUTSIDE : 0;

  axis->uniform = false;
  axis->taps = MIN (old_taps, src_size - lowest);
  axis->weights = g_new0 (int32_t, (gsize) axis->size * axis->taps);
  for (int i = 0; i < axis->size; i++) {
    int old_first = axis->first[i];
    int32_t *weights = axis->weights + (gsize) i * axis->taps;
    axis->first[i] = hf_clamp (old_first, lowest, src_size - axis->taps);
    for (int t = 0; t < old_taps; t++)
      weights[hf_border_x (border, old_first + t, src_size) - axis->first[i]] +=
          old_weights[(gsize) i * old_taps + t];
  }
  trim (axis, axis->size);
}

/* One axis of a filter's source. */
typedef struct {
  int size;
  HfBorder border;   /* along this axis, so never HF_BORDER_WRAP_X */
  bool stays_inside; /* no tap may lie beyond the source; the border must replicate */
} Side;

/* Convolutions are blurs. On bytes, the longest is still within its tolerance. */
static double
max_narrow_error (const HfPlane *src, const HfRealAxis *real)
{
  if (src->type == HF_SAMPLE_UINT8)
    return real->uniform ? INFINITY : MAX_NARROW_ERROR;
  return real->uniform ? MAX_NARROW_WORD_BLUR_ERROR : MAX_NARROW_WORD_ERROR;
}

/* Returns whether the narrow form would be accurate. */
static bool
axis_build (HfAxis *axis, const HfPlane *src, const HfRealAxis *real, Side side, int bits)
{
  int n_outputs = real->uniform ? 1 : real->size;
  bool renormalize = side.border == HF_BORDER_RENORMALIZE;
  bool accurate = true;

  axis_clear (axis);
  *axis = (HfAxis) {
    .size = real->size,
    .taps = real->taps,
    .first = g_new0 (int32_t, real->size),
    .weights = g_new0 (int32_t, (gsize) n_outputs * real->taps),
    .uniform = real->uniform,
  };
  for (int i = 0; i < n_outputs; i++) {
    const double *weights = real->weights + (gsize) i * real->taps;
    int from = MAX (-real->first[i], 0), to = MIN (real->taps, side.size - real->first[i]);
    double inside = 0;
    for (int t = from; renormalize && t < to; t++)
      inside += weights[t];
    /* An output with nothing left inside the picture replicates instead. */
    if (inside < 1e-9) {
      from = 0;
      to = real->taps;
    }
    axis->first[i] = real->first[i];
    accurate &= quantize (weights, from, to, bits, max_narrow_error (src, real),
                          axis->weights + (gsize) i * real->taps);
  }
  trim (axis, n_outputs);
  for (int i = n_outputs; i < axis->size; i++) {
    axis->first[i] = axis->first[0] + i;
    memcpy (axis->weights + (gsize) i * axis->taps, axis->weights, axis->taps * sizeof (int32_t));
  }

  if (axis->taps > side.size || side.stays_inside)
    fold (axis, side.size, renormalize ? HF_BORDER_REPLICATE : side.border);
  for (gsize i = 0; i < (gsize) (axis->uniform ? 1 : axis->size) * axis->taps; i++)
    axis->has_negative_weights |= axis->weights[i] < 0;
  return accurate;
}

static bool
build_axes (HfFilter *self, const HfRealAxis *x, const HfRealAxis *y, const Side sides[2], int bits)
{
  bool x_accurate = axis_build (&self->x, &self->src, x, sides[0], bits);
  bool y_accurate = axis_build (&self->y, &self->src, y, sides[1], bits);
  return x_accurate && y_accurate;
}

/* For an axis with narrow weights. */
static bool
suits_16_bits (const HfAxis *axis)
{
  for (int i = 0; i < (axis->uniform ? 1 : axis->size); i++) {
    gint64 gain = 0;
    for (int t = 0; t < axis->taps; t++)
      gain += MAX (axis->weights[(gsize) i * axis->taps + t], 0);
    if ((double) gain > MAX_16_BIT_GAIN * (1 << HF_WEIGHT_BITS))
      return false;
  }
  return true;
}

static HfFilter *
filter_new (const HfFilterSource *source, HfBorder border, const HfRealAxis *x, const HfRealAxis *y,
            const Side sides[2])
{
  HfFilter *self = g_new (HfFilter, 1);
  *self = (HfFilter) {
    .src = hf_plane_resize (source->src, sides[0].size, sides[1].size),
    .border = border == HF_BORDER_RENORMALIZE ? HF_BORDER_REPLICATE : border,
    .border_color = source->border_color,
    .alpha = HF_NO_ALPHA,
  };

  self->wide = !build_axes (self, x, y, sides, HF_WEIGHT_BITS);
  /* A filter that only picks pixels keeps the colour of transparent ones. */
  if (source->alpha != HF_NO_ALPHA && (self->x.taps > 1 || self->y.taps > 1))
    self->alpha = source->alpha;
  if (self->alpha != HF_NO_ALPHA || self->src.depth > HF_WEIGHT_BITS)
    self->wide |= !suits_16_bits (&self->x) || !suits_16_bits (&self->y);
  if (self->wide)
    build_axes (self, x, y, sides, HF_WIDE_WEIGHT_BITS);
  return self;
}

HfFilter *
hf_filter_new (const HfFilterSource *source, const HfRealAxis *x, const HfRealAxis *y)
{
  bool wraps_x = source->border == HF_BORDER_WRAP_X;
  Side sides[] = {
    { source->src.width, wraps_x ? HF_BORDER_WRAP : source->border, false },
    { source->src.height, wraps_x ? HF_BORDER_REPLICATE : source->border, false },
  };
  return filter_new (source, source->border, x, y, sides);
}

/* No border wraps the rows alone. So for HF_BORDER_WRAP_X, the transposed filter wraps both ways,
 * and its weights across do the replicating. */
HfFilter *
hf_filter_new_transposed (const HfFilterSource *source, const HfRealAxis *x, const HfRealAxis *y)
{
  bool wraps_x = source->border == HF_BORDER_WRAP_X;
  Side sides[] = {
    { source->src.height, wraps_x ? HF_BORDER_REPLICATE : source->border, wraps_x },
    { source->src.width, wraps_x ? HF_BORDER_WRAP : source->border, false },
  };
  return filter_new (source, sides[1].border, y, x, sides);
}

void
hf_filter_free (HfFilter *self)
{
  hf_derived_clear (&self->derived);
  axis_clear (&self->x);
  axis_clear (&self->y);
  g_free (self);
}

HfPlane
hf_filter_get_output (const HfFilter *self)
{
  return hf_plane_resize (self->src, self->x.size, self->y.size);
}

static bool
axis_is_identity (const HfAxis *axis, int src_size)
{
  if (axis->size != src_size || axis->taps != 1)
    return false;
  for (int i = 0; i < axis->size; i++)
    if (axis->first[i] != i)
      return false;
  return true;
}

bool
hf_filter_is_identity (const HfFilter *self)
{
  return axis_is_identity (&self->x, self->src.width) &&
         axis_is_identity (&self->y, self->src.height);
}
