/* Conversions between RGB and 4:2:0 of one size, with the chroma filter and the matrix in one loop.
 * Memory is then the limit.
 *
 * Such a filter halves or doubles the width, and its weights are eighths. The usual form rounds
 * nothing between its passes then, so the result is the sum of the samples times the products of
 * their two weights, rounded once. Those products fit bytes, and their sums fit words. */
#include "common/cpu/simd/filter-rows.h"

enum {
  EIGHTH_BITS = 3,
  EIGHTH = 1 << (HF_WEIGHT_BITS - EIGHTH_BITS),
  DOUBLING_TAPS = 2,
  HALVING_TAPS = 4,
  N_COLORS = 3,
  N_STRETCHES = 3, /* the left edge, the inner pixels and the right edge */
};

static bool
is_in_eighths (const HfAxis *axis, int max_taps)
{
  if (axis->taps > max_taps || axis->has_negative_weights)
    return false;
  for (int i = 0; i < axis->size; i++)
    for (int t = 0; t < axis->taps; t++)
      if (weight_at (axis, i, t) % EIGHTH != 0)
        return false;
  return true;
}

/* Whether each output is as the one `period` before it, but `travel` samples further on. */
static bool
repeats (const HfAxis *axis, int period, int travel)
{
  return axis->size > period && axis->first[period] == axis->first[0] + travel &&
         hf_axis_repeats (axis, period, 1);
}

ChromaFilter
LEVEL (classify_chroma_filter) (const HfFilter *filter)
{
  if (!hf_filter_is_usual (filter))
    return CHROMA_OTHER;
  if (is_in_eighths (&filter->x, DOUBLING_TAPS) && is_in_eighths (&filter->y, DOUBLING_TAPS) &&
      repeats (&filter->x, 2, 1))
    return CHROMA_DOUBLES;
  if (is_in_eighths (&filter->x, HALVING_TAPS) && is_in_eighths (&filter->y, HALVING_TAPS) &&
      repeats (&filter->x, 1, 2))
    return CHROMA_HALVES;
  return CHROMA_OTHER;
}

/* Two taps of an output, in eighths, as the bytes of a word. */
static uint16_t
eighths_pair (const HfAxis *axis, int output, int tap)
{
  return weight_at (axis, output, tap + 1) / EIGHTH << 8 | weight_at (axis, output, tap) / EIGHTH;
}

HF_INLINE Words
times_row_weight (Words pairs, const HfFilterJob *job, int y, int tap)
{
  return pairs * (uint16_t) (weight_at (&job->filter->y, y, tap) / EIGHTH);
}

/* One output of a conversion, for inputs that lie in two pairs. */
typedef struct {
  Ints gains[2], offset;
} Output;

static Output
describe_output (const HfConversion *conversion, int output, const int inputs[HF_MAX_CHANNELS])
{
  const int16_t *gain = conversion->gain[output];
  return (Output) { { splat (pack_pair (gain[inputs[0]], gain[inputs[1]])),
                      splat (pack_pair (gain[inputs[2]], gain[inputs[3]])) },
                    splat (conversion->offset[output]) };
}

HF_INLINE Ints
apply (const Output *output, Ints first, Ints second)
{
  return dot_pairs (dot_pairs (output->offset, first, output->gains[0]), second,
                    output->gains[1]) >>
         HF_CONVERT_BITS;
}

/* To RGB. A lane makes one pixel: its low word filters Cb, and its high word Cr. */

typedef struct {
  const HfConvertJob *convert;
  const HfFilterJob *chroma[2]; /* one job twice, where its plane has both */
  Ints pattern;                 /* picks the two taps of each word */
  Words across;                 /* their weights */
  Output colors[N_COLORS];
  Ints spare;  /* alpha or padding */
  Bytes order; /* from pack_quads to pixels */
} ToRgb;

/* The output that depends on no input, or the fourth. */
static int
find_spare_channel (const HfConversion *conversion)
{
  static const int16_t none[HF_MAX_CHANNELS] = { 0 };
  int c = 0;
  while (c < N_COLORS && memcmp (conversion->gain[c], none, sizeof none) != 0)
    c++;
  return c;
}

static ToRgb
describe_to_rgb (const HfFusedJob *job)
{
  static const int inputs[] = { 1, 2, 0, 3 };
  const HfConversion *conversion = &job->converts->conversion;
  ToRgb self = { .convert = job->converts,
                 .chroma = { job->filters, job->filters + job->n_filters - 1 } };

  for (int word = 0; word < 2 * LANES; word++) {
    const HfFilter *filter = self.chroma[word % 2]->filter;
    int x = word / 2, column = filter->x.first[x % 2] + x / 2 - filter->x.first[0];
    int byte = column * filter->src.channels + word % filter->src.channels;
    self.pattern[x] |= ((byte + filter->src.channels) << 8 | byte) << 16 * (word % 2);
    self.across[word] = eighths_pair (&filter->x, x % 2, 0);
  }

  int spare = find_spare_channel (conversion);
  for (int i = 0; i < N_COLORS; i++)
    self.colors[i] = describe_output (conversion, i + (i >= spare), inputs);
  self.spare = splat (conversion->offset[spare] >> HF_CONVERT_BITS);
  for (int i = 0; i < VECTOR_BYTES; i++) {
    int c = i % 4, source = c == spare ? N_COLORS : c - (c > spare);
    self.order[i] = (int8_t) (4 * source + i % 16 / 4);
  }
  return self;
}

/* What the pixels of one output row are made of. */
typedef struct {
  const uint8_t *luma;
  const uint8_t *chroma[2][DOUBLING_TAPS]; /* at the first tap of pixel 0 */
  Words weights[DOUBLING_TAPS];
  uint8_t *out;
} YuvRow;

HF_INLINE void
make_rgb (const ToRgb *self, const YuvRow *row, int x, int count, bool planar, int channels)
{
  Words sums = { 0 };
  UNROLL
  for (int r = 0; r < DOUBLING_TAPS; r++) {
    Ints taps = pick_bytes (row->chroma[0][r] + (planar ? x >> 1 : x), self->pattern);
    if (planar)
      taps = join_halves (taps, pick_bytes (row->chroma[1][r] + (x >> 1), self->pattern));
    sums += dot_bytes (taps, row->weights[r]);
  }

  Ints chroma = round_words (sums, 2 * EIGHTH_BITS);
  Ints luma = bytes_to_lanes (count == LANES ? load_part (row->luma + x, LANES)
                                             : load_part (row->luma + x, count));
  Ints values[HF_MAX_CHANNELS] = { [N_COLORS] = self->spare };
  UNROLL
  for (int c = 0; c < N_COLORS; c++)
    values[c] = apply (&self->colors[c], chroma, luma);
  store_pixels (row->out + x * channels, shuffle_quads (pack_quads (values), self->order), count,
                channels);
}

/* Finds the chroma of the pixels from `begin` to `end`, in the source or in copies on `lines`. */
HF_INLINE void
find_chroma (const ToRgb *self, YuvRow *row, int y, int begin, int end, bool inner, bool planar,
             uint8_t *lines, gsize line_size)
{
  for (int p = 0; p < (planar ? 2 : 1); p++) {
    const HfFilter *filter = self->chroma[p]->filter;
    Stretch stretch = { filter->x.first[begin], filter->x.first[end - 1] + DOUBLING_TAPS, inner };
    for (int r = 0; r < DOUBLING_TAPS; r++, lines += line_size)
      row->chroma[p][r] = find_row (self->chroma[p], stretch, filter->y.first[y] + r, lines) +
                          filter->x.first[0] * filter->src.channels;
  }
}

HF_INLINE void
to_rgb_rows (ToRgb self, HfRows rows, bool planar, int channels)
{
  const HfPlane luma = self.convert->src[0], dst = self.convert->dst[0];
  int inner_begin = 0, inner_end = dst.width / LANES * LANES;
  for (int p = 0; p < 2; p++) {
    const HfFilter *filter = self.chroma[p]->filter;
    while (inner_begin < inner_end && filter->x.first[inner_begin] < 0)
      inner_begin += LANES;
    while (inner_end > inner_begin &&
           (filter->src.width - filter->x.first[inner_end - LANES]) * filter->src.channels <
               WINDOW_BYTES)
      inner_end -= LANES;
  }
  const int bounds[N_STRETCHES + 1] = { 0, inner_begin, inner_end, dst.width };
  gsize line_size = dst.width + 2 * WINDOW_BYTES;
  uint8_t *lines = hf_cpu_workspace (2 * DOUBLING_TAPS * line_size);

  for (int y = rows.top; y < rows.bottom; y++) {
    YuvRow row = { .luma = hf_plane_at (&luma, 0, y), .out = hf_plane_at (&dst, 0, y) };
    for (int r = 0; r < DOUBLING_TAPS; r++)
      row.weights[r] =
          (Words) join_halves ((Ints) times_row_weight (self.across, self.chroma[0], y, r),
                               (Ints) times_row_weight (self.across, self.chroma[1], y, r));

    for (int s = 0; s < N_STRETCHES; s++) {
      int x = bounds[s], end = bounds[s + 1];
      if (x == end)
        continue;
      find_chroma (&self, &row, y, x, end, s == 1, planar, lines, line_size);
      for (; x + LANES <= end; x += LANES) {
        prefetch (row.out, x * channels + dst.stride);
        prefetch (row.luma, x + luma.stride);
        for (int p = 0; p < (planar ? 2 : 1); p++)
          prefetch (row.chroma[p][1], (planar ? x >> 1 : x) + self.chroma[p]->src.stride);
        make_rgb (&self, &row, x, LANES, planar, channels);
      }
      if (x < end)
        make_rgb (&self, &row, x, end - x, planar, channels);
    }
  }
}

static void
to_rgb (const HfFusedJob *job, HfRows rows)
{
  ToRgb self = describe_to_rgb (job);
  bool planar = job->n_filters == 2;
  if (job->converts->dst[0].channels == 3 && planar)
    to_rgb_rows (self, rows, true, 3);
  else if (job->converts->dst[0].channels == 3)
    to_rgb_rows (self, rows, false, 3);
  else if (planar)
    to_rgb_rows (self, rows, true, 4);
  else
    to_rgb_rows (self, rows, false, 4);
}

/* From RGB. A step makes a vector of chroma samples, and the luma of their two rows of pixels. */

enum {
  STEP = 2 * LANES, /* pixels */
  STEP_COLUMNS = STEP + HALVING_TAPS - 2,
};

typedef struct {
  Output luma, chroma[2];
  Words weights[HALVING_TAPS][2];       /* for each row, and each pair of taps across */
  const uint8_t *pixels[2];             /* the rows of `out_luma` */
  uint8_t *out_luma[2], *out_chroma[2]; /* the second of chroma is NULL where one plane has both */
} FromRgb;

/* `count` pixels from column x. */
HF_INLINE void
make_luma (const FromRgb *self, int x, int count, int channels)
{
  Ints values[4] = { 0 };
  UNROLL
  for (int i = 0; i < 4; i++) {
    int start = i % 2 * LANES;
    if (start < count) {
      Ints pixels = load_pixels (self->pixels[i / 2] + (x + start) * channels,
                                 MIN (count - start, LANES), channels);
      values[i] = apply (&self->luma, byte_pairs (pixels, 0), byte_pairs (pixels, 1));
    }
  }

  Ints bytes = pack_bytes (values);
  store_part (self->out_luma[0] + x, bytes, count);
  store_part (self->out_luma[1] + x, upper_half (bytes), count);
}

/* The filtered pixels of half a step, with a word for each channel. */
HF_INLINE Ints
halve (const FromRgb *self, const uint8_t *const taps[HALVING_TAPS], int x, int channels)
{
  Bytes neighbours = BYTE / 8 * 8 + BYTE % 2 * 4 + BYTE % 8 / 2;
  Words sums = { 0 };
  UNROLL
  for (int r = 0; r < HALVING_TAPS; r++) {
    UNROLL
    for (int pair = 0; pair < 2; pair++) {
      Ints pixels = load_pixels (taps[r] + (x + 2 * pair) * channels, LANES, channels);
      sums += dot_bytes (shuffle_quads (pixels, neighbours), self->weights[r][pair]);
    }
  }
  return round_words (sums, 2 * EIGHTH_BITS);
}

/* The chroma of `count` pixels from column x. `taps` are at the first tap of pixel 0. */
HF_INLINE void
make_chroma (const FromRgb *self, const uint8_t *const taps[HALVING_TAPS], int x, int count,
             int channels)
{
  Ints left = halve (self, taps, x, channels), right = halve (self, taps, x + LANES, channels);
  Ints first = even_of_quads (left, right), second = odd_of_quads (left, right);
  Ints cb = apply (&self->chroma[0], first, second), cr = apply (&self->chroma[1], first, second);
  Ints in_order = LANE % (LANES / 2) / 2 * 4 + LANE / (LANES / 2) * 2 + LANE % 2;
  Ints samples = permute (pack_pixels ((Ints[]) { cb, cr, cb, cr }), in_order);

  int n_samples = (count + 1) / 2;
  if (!self->out_chroma[1]) {
    store_pixels (self->out_chroma[0] + x, samples, n_samples, 2);
  } else {
    store_pixels (self->out_chroma[0] + (x >> 1), samples, n_samples, 1);
    store_pixels (self->out_chroma[1] + (x >> 1), samples >> 8, n_samples, 1);
  }
}

/* A step whose taps reach beyond the source, which it reads from copies with the border added. */
HF_INLINE void
edge_step (const FromRgb *self, const HfFilterJob *job, int x, int y, int channels)
{
  const HfFilter *filter = job->filter;
  Stretch stretch = { filter->x.first[0] + x, filter->x.first[0] + x + STEP_COLUMNS, false };
  uint8_t lines[HALVING_TAPS][STEP_COLUMNS * HF_MAX_CHANNELS];
  const uint8_t *taps[HALVING_TAPS];
  int count = MIN (filter->src.width - x, STEP);

  for (int r = 0; r < HALVING_TAPS; r++)
    taps[r] =
        find_row (job, stretch, filter->y.first[y] + r, lines[r]) + filter->x.first[0] * channels;
  make_luma (self, x, count, channels);
  make_chroma (self, taps, x, count, channels);
}

HF_INLINE void
from_rgb_row (FromRgb self, const HfFilterJob *job, int y, int channels)
{
  const HfFilter *filter = job->filter;
  int first = filter->x.first[0], width = filter->src.width;
  int last_inner = width - MAX (first + STEP_COLUMNS, STEP);
  ptrdiff_t ahead = 2 * (ptrdiff_t) job->src.stride;
  const uint8_t *taps[HALVING_TAPS];
  for (int r = 0; r < HALVING_TAPS; r++)
    taps[r] =
        hf_plane_at (&job->src, 0, hf_clamp (filter->y.first[y] + r, 0, filter->src.height - 1)) +
        first * channels;

  for (int x = 0; x < width; x += STEP) {
    UNROLL
    for (int i = 0; i < STEP * channels; i += CACHE_LINE) {
      prefetch (taps[2], ahead + x * channels + i);
      prefetch (taps[3], ahead + x * channels + i);
    }
    if (x + first < 0 || x > last_inner) {
      edge_step (&self, job, x, y, channels);
    } else {
      make_luma (&self, x, STEP, channels);
      make_chroma (&self, taps, x, STEP, channels);
    }
  }
}

static void
from_rgb (const HfFusedJob *job, HfRows rows)
{
  const HfConvertJob *luma = &job->converts[0], *chroma = &job->converts[1];
  const HfFilterJob *halving = job->filters;
  FromRgb self = { .luma = describe_output (&luma->conversion, 0, (int[]) { 0, 2, 1, 3 }) };
  Words across[2];
  for (int i = 0; i < 2; i++) {
    self.chroma[i] = describe_output (&chroma->conversion, i, (int[]) { 0, 1, 2, 3 });
    across[i] = (Words) { 0 } + eighths_pair (&halving->filter->x, 0, 2 * i);
  }

  for (int y = rows.top; y < rows.bottom; y++) {
    for (int i = 0; i < 2; i++) {
      int row = MIN (2 * y + i, halving->src.height - 1);
      self.pixels[i] = hf_plane_at (&halving->src, 0, row);
      self.out_luma[i] = hf_plane_at (&luma->dst[0], 0, row);
      self.out_chroma[i] = i < chroma->n_dst ? hf_plane_at (&chroma->dst[i], 0, y) : NULL;
      for (int r = 0; r < HALVING_TAPS; r++)
        self.weights[r][i] = times_row_weight (across[i], halving, y, r);
    }
    if (halving->src.channels == 3)
      from_rgb_row (self, halving, y, 3);
    else
      from_rgb_row (self, halving, y, 4);
  }
}

static bool
feeds (const HfFilterJob *job, ChromaFilter kind, const HfPlane *plane)
{
  const FilterTables *tables = job->filter->derived.data;
  return tables && tables->chroma_filter == kind && job->filter->border == HF_BORDER_REPLICATE &&
         job->dst.data == plane->data;
}

static bool
suits_to_rgb (const HfFusedJob *job)
{
  static const int16_t none[HF_MAX_CHANNELS] = { 0 };
  const HfConvertJob *convert = job->converts;
  const HfConversion *conversion = &convert->conversion;
  bool suits = job->n_converts == 1 && convert->n_src == 1 + job->n_filters &&
               convert->n_dst == 1 && convert->src[0].channels == 1 &&
               convert->dst[0].channels >= N_COLORS &&
               memcmp (conversion->gain[find_spare_channel (conversion)], none, sizeof none) == 0;

  for (int i = 0; suits && i < job->n_filters; i++)
    suits = job->n_filters * job->filters[i].src.channels == 2 &&
            feeds (&job->filters[i], CHROMA_DOUBLES, &convert->src[1 + i]);
  return suits;
}

static bool
suits_from_rgb (const HfFusedJob *job)
{
  if (job->n_filters != 1 || job->n_converts != 2)
    return false;

  const HfConvertJob *luma = &job->converts[0], *chroma = &job->converts[1];
  const HfPlane *rgb = &job->filters->src;
  return rgb->channels >= N_COLORS && luma->n_src == 1 && luma->src[0].data == rgb->data &&
         luma->n_dst == 1 && luma->dst[0].channels == 1 && chroma->n_src == 1 &&
         chroma->n_dst * chroma->dst[0].channels == 2 &&
         chroma->dst[0].width == hf_ceil_div (rgb->width, 2) &&
         chroma->dst[0].height == hf_ceil_div (rgb->height, 2) &&
         feeds (job->filters, CHROMA_HALVES, &chroma->src[0]);
}

HfFusedRoutine
LEVEL (find_fused) (const HfFusedJob *job)
{
  return suits_to_rgb (job) ? to_rgb : suits_from_rgb (job) ? from_rgb : NULL;
}
