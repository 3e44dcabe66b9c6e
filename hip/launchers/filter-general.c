#include "hip/kernels/filter-general.h"

#include "hip/launchers/filter.h"

#include <string.h>

extern const HfModule hf_module_filter_general;

enum {
  QUAD = HF_GENERAL_QUAD,
  MIN_QUADS_PER_LANE = 4, /* with fewer, adding up the lanes' sums takes too much of the time */
  MAX_BETWEEN_BYTES = 32 << 20, /* a larger output is made in strips */
  /* Positive weights that add up to less fit 24 bits each, and their sums of bytes fit 32. */
  MAX_32_BIT_GAIN = 1 << 23,
};

typedef struct {
  HfGeneralStrip strip; /* but for the planes, `left` and `between` */
  bool needs_64_bits;
  int strip_width;
  HfDeviceBuffer *tables[2];
  HfDeviceBuffer *between[HF_MAX_PLANES]; /* for each task of a launch that has the filter */
} Plan;

/* The run of source quads that an output reads. */
typedef struct {
  int first, count;
} Span;

static bool
general_suits (HfBackend *backend, const HfFilterTask *task)
{
  return true;
}

static bool
fits_32_bits (const HfAxis *axis)
{
  for (int i = 0; i < axis->size; i++) {
    gint64 gain = 0;
    for (int t = 0; t < axis->taps; t++)
      gain += MAX (axis->weights[(gsize) i * axis->taps + t], 0);
    if (gain >= MAX_32_BIT_GAIN)
      return false;
  }
  return true;
}

static Span
find_span (const HfAxis *axis, int output, HfBorder border, int src_size)
{
  int first = axis->first[output], end = first + axis->taps, low = src_size - 1, high = 0;

  if (border == HF_BORDER_WRAP && (first < 0 || end > src_size)) {
    int all = hf_ceil_div (src_size, QUAD), start = hf_modulo (first, src_size);
    int last = hf_modulo (end - 1, src_size) / QUAD + (start + axis->taps - 1) / src_size * all;
    return (Span) { start / QUAD, MIN (last - start / QUAD + 1, all) };
  }
  for (int tap = first; tap < end; tap++) {
    int position = border == HF_BORDER_REFLECT ? hf_border_x (border, tap, src_size)
                                               : hf_clamp (tap, 0, src_size - 1);
    low = MIN (low, position);
    high = MAX (high, position);
  }
  return (Span) { low / QUAD, high / QUAD - low / QUAD + 1 };
}

/* Sets the axis's sizes, and returns its outputs with their first quads. */
static HfGeneralOutput *
place_outputs (HfGeneralAxis *self, const HfAxis *axis, HfBorder border, int src_size)
{
  HfGeneralOutput *outputs = g_new0 (HfGeneralOutput, axis->size);

  *self = (HfGeneralAxis) { .size = axis->size, .source_quads = hf_ceil_div (src_size, QUAD) };
  for (int i = 0; i < axis->size; i++) {
    Span span = find_span (axis, i, border, src_size);
    outputs[i].first_quad = span.first;
    self->quads = MAX (self->quads, span.count);
  }
  for (int i = 0; border != HF_BORDER_WRAP && i < axis->size; i++)
    outputs[i].first_quad = MIN (outputs[i].first_quad, self->source_quads - self->quads);
  return outputs;
}

/* Uploads the weights and then the outputs, and points the axis at them. */
static HfDeviceBuffer *
table_new (HfStream *stream, HfGeneralAxis *self, HfGeneralOutput *outputs, const HfAxis *axis,
           HfBorder border, int src_size, GError **error)
{
  int lanes = 1 << self->lane_shift;
  gsize n_quads = (gsize) hf_ceil_div (self->quads, lanes) * axis->size * lanes;
  gsize outputs_size = axis->size * sizeof *outputs,
        size = n_quads * sizeof (HfGeneralQuad) + outputs_size;
  g_autofree HfGeneralQuad *weights = g_malloc0 (size);

  for (int i = 0; i < axis->size; i++) {
    for (int t = 0; t < axis->taps; t++) {
      int32_t weight = axis->weights[(gsize) i * axis->taps + t];
      int position = hf_border_x (border, axis->first[i] + t, src_size);
      int quad = hf_modulo (position / QUAD - outputs[i].first_quad, self->source_quads);
      if (position == HF_OUTSIDE)
        outputs[i].border_weight += weight;
      else
        weights[((gsize) (quad / lanes) * axis->size + i) * lanes + quad % lanes]
            .values[position % QUAD] += weight;
    }
  }
  memcpy (weights + n_quads, outputs, outputs_size);

  HfDeviceBuffer *table = hf_device_buffer_new (stream, weights, size, error);
  if (table) {
    self->weights = (const HfGeneralQuad *) hf_device_buffer_get_address (table);
    self->outputs = (const HfGeneralOutput *) (self->weights + n_quads);
  }
  return table;
}

static int
choose_lane_shift (const HfGeneralAxis *axis, int most)
{
  return MIN ((int) g_bit_storage (axis->quads / MIN_QUADS_PER_LANE) - 1, most);
}

/* A region of a frame needs only some of the source's rows. */
static void
choose_rows (HfGeneralStrip *strip, const HfGeneralOutput *outputs)
{
  int first = strip->y.source_quads, end = 0;
  for (int i = 0; i < strip->y.size; i++) {
    first = MIN (first, outputs[i].first_quad);
    end = MAX (end, outputs[i].first_quad + strip->y.quads);
  }
  strip->first_quad = end > strip->y.source_quads ? 0 : first;
  strip->quads = MIN (end, strip->y.source_quads) - strip->first_quad;
}

static void
describe_arithmetic (HfGeneralStrip *strip, const HfFilter *filter)
{
  const HfPlane *src = &filter->src;
  const uint8_t *color = filter->border_color.channel;
  int bits = filter->wide ? HF_WIDE_WEIGHT_BITS : HF_WEIGHT_BITS;
  bool premultiplies = !filter->wide && filter->alpha != HF_NO_ALPHA;

  strip->alpha = filter->alpha;
  strip->wide = filter->wide;
  strip->between_shift = filter->wide    ? HF_WIDE_BETWEEN_SHIFT
                         : premultiplies ? HF_WEIGHT_BITS
                                         : hf_between_shift (src->depth);
  for (int c = 0; c < src->channels; c++) {
    strip->border_samples[c] = premultiplies ? hf_premultiply (color, c, filter->alpha)
                               : src->type == HF_SAMPLE_UINT8
                                   ? hf_weighted_sample (color, c, filter->alpha)
                                   : hf_level_load (src, src->type, color, c);
    strip->border_between[c] = strip->border_samples[c] << (bits - strip->between_shift);
  }
}

static void
plan_free (gpointer data)
{
  Plan *plan = data;
  for (gsize i = 0; i < G_N_ELEMENTS (plan->tables); i++)
    g_clear_pointer (&plan->tables[i], hf_device_buffer_free);
  for (gsize i = 0; i < G_N_ELEMENTS (plan->between); i++)
    g_clear_pointer (&plan->between[i], hf_device_buffer_free);
  g_free (plan);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Plan, plan_free)

/* Of `between`. */
static gsize
column_bytes (const HfGeneralStrip *strip, int channels)
{
  g_assert (strip->quads > 0 && channels > 0);
  return sizeof (HfGeneralQuad) * strip->quads * channels;
}

static Plan *
plan_new (HfStream *stream, const HfFilter *filter, GError **error)
{
  g_autoptr (Plan) plan = g_new0 (Plan, 1);
  HfGeneralStrip *strip = &plan->strip;
  HfBorder across = filter->border == HF_BORDER_WRAP_X ? HF_BORDER_WRAP : filter->border;
  HfBorder down = filter->border == HF_BORDER_WRAP_X ? HF_BORDER_REPLICATE : filter->border;
  g_autofree HfGeneralOutput *columns =
      place_outputs (&strip->x, &filter->x, across, filter->src.width);
  g_autofree HfGeneralOutput *rows =
      place_outputs (&strip->y, &filter->y, down, filter->src.height);

  strip->x.lane_shift = choose_lane_shift (&strip->x, HF_GENERAL_ACROSS_LANE_SHIFT);
  strip->y.lane_shift = choose_lane_shift (&strip->y, HF_GENERAL_DOWN_LANE_SHIFT);
  choose_rows (strip, rows);
  describe_arithmetic (strip, filter);
  plan->needs_64_bits =
      filter->wide && (filter->alpha != HF_NO_ALPHA || !fits_32_bits (&filter->x));

  plan->strip_width =
      MIN (filter->x.size, (int) (MAX_BETWEEN_BYTES / column_bytes (strip, filter->src.channels)));
  if (!(plan->tables[0] =
            table_new (stream, &strip->x, columns, &filter->x, across, filter->src.width, error)) ||
      !(plan->tables[1] =
            table_new (stream, &strip->y, rows, &filter->y, down, filter->src.height, error)))
    return NULL;
  return g_steal_pointer (&plan);
}

/* The task's plan, with memory for it to be task number `index` of a launch. */
static Plan *
get_plan (HfBackend *backend, const HfFilterTask *task, int index, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  Plan *plan = hf_derived_get (task->derived, backend);
  if (!plan) {
    if (!(plan = plan_new (stream, task->filter, error)))
      return NULL;
    hf_derived_set (task->derived, backend, plan, plan_free);
  }
  if (!plan->between[index])
    plan->between[index] = hf_device_buffer_new (
        stream, NULL, column_bytes (&plan->strip, task->dst.channels) * plan->strip_width, error);
  return plan->between[index] ? plan : NULL;
}

static gboolean
run_strips (HfStream *stream, const HfGeneralArgs *args, unsigned n_strips, bool needs_64_bits,
            GError **error)
{
  bool is_deep = args->strips[0].src.type == HF_SAMPLE_UINT16;
  unsigned sum_bytes = needs_64_bits || is_deep ? sizeof (int64_t) : sizeof (int32_t);
  HfLaunch across = {
    .module = &hf_module_filter_general,
    .kernel = is_deep         ? "hf_filter_general_across_deep"
              : needs_64_bits ? "hf_filter_general_across_64"
                              : "hf_filter_general_across_32",
    .blocks = { 1, 1, n_strips },
    .threads = HF_GENERAL_THREADS,
  };
  HfLaunch down = across;
  down.kernel = "hf_filter_general_down";
  down.shared_bytes = HF_GENERAL_THREADS * sizeof (int64_t);

  for (const HfGeneralStrip *strip = args->strips; strip < args->strips + n_strips; strip++) {
    const HfPlane *dst = &strip->dst;
    across.blocks[0] =
        hf_max ((int) across.blocks[0],
                hf_ceil_div (strip->quads * dst->width, HF_GENERAL_THREADS >> strip->x.lane_shift));
    across.shared_bytes =
        MAX (across.shared_bytes, HF_GENERAL_THREADS * dst->channels * QUAD * sum_bytes);
    down.blocks[0] =
        hf_max ((int) down.blocks[0], hf_ceil_div (dst->width * dst->channels,
                                                   HF_GENERAL_THREADS >> strip->y.lane_shift));
    down.blocks[1] = hf_max ((int) down.blocks[1], dst->height);
  }
  return hf_stream_launch (stream, &across, args, error) &&
         hf_stream_launch (stream, &down, args, error);
}

static gboolean
general_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  for (int round = 0;; round++) {
    HfGeneralArgs args = { 0 };
    unsigned n_strips = 0;
    bool needs_64_bits = false;

    for (int i = 0; i < n_tasks; i++) {
      const Plan *plan = get_plan (backend, &tasks[i], i, error);
      if (!plan)
        return FALSE;
      HfRect rect = { round * plan->strip_width, 0, 0, tasks[i].dst.height };
      if ((rect.width = MIN (plan->strip_width, tasks[i].dst.width - rect.x)) <= 0)
        continue;

      HfGeneralStrip *strip = &args.strips[n_strips++];
      *strip = plan->strip;
      strip->src = tasks[i].src;
      strip->dst = hf_plane_crop (&tasks[i].dst, rect);
      strip->left = rect.x;
      strip->between = (HfGeneralQuad *) hf_device_buffer_get_address (plan->between[i]);
      needs_64_bits |= plan->needs_64_bits;
    }
    if (n_strips == 0)
      return TRUE;
    if (!run_strips (hf_gpu_get_stream (backend), &args, n_strips, needs_64_bits, error))
      return FALSE;
  }
}

const HfFilterKernel hf_filter_general_kernel = { general_suits, general_run };
