#include "hip/kernels/convert-420.h"

#include "hip/launchers/fusion.h"

#include <string.h>

extern const HfModule hf_module_convert_420;

enum {
  TAPS = HF_420_TAPS,
  WEIGHT_SHIFT = HF_WEIGHT_BITS - HF_420_WEIGHT_BITS,
  MIN_SIZE = 8, /* has outputs that no edge touches */
};

/* A filter as the kernels take it, if they can. */
typedef struct {
  bool suits;
  Hf420Axis x, y;
} Pattern;

/* The source sample that tap `t` of the pattern reads for an output. Going to RGB, each output has
 * two of the taps, and the other two give false. */
static bool
place_tap (bool to_rgb, int output, int t, int *position)
{
  *position = to_rgb ? (output + 1 - t) / 2 : 2 * output - 1 + t;
  return !to_rgb || (output + 1 - t) % 2 == 0;
}

/* The weight that an output gives to a source sample, with the edges replicated. */
static int32_t
weight_of (const HfAxis *axis, int src_size, int output, int position)
{
  int32_t weight = 0;
  for (int t = 0; t < axis->taps; t++)
    if (hf_clamp (axis->first[output] + t, 0, src_size - 1) == position)
      weight += axis->weights[output * axis->taps + t];
  return weight;
}

/* No weight is negative and all add up to one. So if the pattern's do too, the axis has no others.
 */
static bool
output_follows (const Hf420Axis *pattern, const HfAxis *axis, int src_size, bool to_rgb, int output)
{
  int32_t weights[TAPS] = { 0 }, total = 0;
  int positions[TAPS];

  for (int t = 0; t < TAPS; t++) {
    if (place_tap (to_rgb, output, t, &positions[t]))
      total += weights[t] = (int32_t) pattern->weights[t] << WEIGHT_SHIFT;
    positions[t] = hf_clamp (positions[t], 0, src_size - 1);
  }
  for (int t = 0; t < TAPS; t++) {
    int32_t expected = 0;
    for (int other = 0; other < TAPS; other++)
      expected += positions[other] == positions[t] ? weights[other] : 0;
    if (weight_of (axis, src_size, output, positions[t]) != expected)
      return false;
  }
  return total == 1 << HF_WEIGHT_BITS;
}

/* Takes the pattern from chroma sample 1, and returns whether every output follows it. */
static bool
read_pattern (Hf420Axis *pattern, const HfAxis *axis, int src_size, bool to_rgb)
{
  int pixels = to_rgb ? axis->size : src_size, samples = to_rgb ? src_size : axis->size;
  bool follows =
      pixels >= MIN_SIZE && samples == hf_ceil_div (pixels, 2) && !axis->has_negative_weights;

  for (int t = 0; follows && t < TAPS; t++)
    pattern->weights[t] =
        (to_rgb ? weight_of (axis, src_size, 1 + t, 1) : weight_of (axis, src_size, 1, 1 + t)) >>
        WEIGHT_SHIFT;
  for (int i = 0; follows && i < axis->size; i++)
    follows = output_follows (pattern, axis, src_size, to_rgb, i);
  return follows;
}

static const Pattern *
get_pattern (HfBackend *backend, const HfFilterTask *task, bool to_rgb)
{
  const HfFilter *filter = task->filter;
  Pattern *pattern = hf_derived_get (task->derived, backend);

  if (!pattern) {
    pattern = g_new0 (Pattern, 1);
    pattern->suits = hf_filter_is_usual (filter) && filter->border == HF_BORDER_REPLICATE &&
                     read_pattern (&pattern->x, &filter->x, filter->src.width, to_rgb) &&
                     read_pattern (&pattern->y, &filter->y, filter->src.height, to_rgb);
    hf_derived_set (task->derived, backend, pattern, g_free);
  }
  return pattern;
}

static gboolean
launch (HfBackend *backend, const char *kernel, const Hf420Args *args, GError **error)
{
  HfLaunch launch = {
    .module = &hf_module_convert_420,
    .kernel = kernel,
    .blocks = { hf_ceil_div (args->rgb.width, HF_420_TILE_WIDTH),
                hf_ceil_div (args->rgb.height, HF_420_TILE_HEIGHT), 1 },
    .threads = HF_420_THREADS,
  };
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, args, error);
}

static bool
to_rgb_suits (HfBackend *backend, const HfFusedTask *task)
{
  const HfFilterTask *planes = task->sources[0];
  if (!hf_fused_task_is_yuv_to_rgb (task) || planes[0].filter)
    return false;

  for (int i = 1; i < task->jobs[0].n_src; i++) {
    if (!planes[i].filter)
      return false;
    const Pattern *first = get_pattern (backend, &planes[1], true),
                  *own = get_pattern (backend, &planes[i], true);
    if (!own->suits || memcmp (&own->x, &first->x, sizeof own->x) != 0 ||
        memcmp (&own->y, &first->y, sizeof own->y) != 0)
      return false;
  }
  return task->jobs[0].n_src == 3 || planes[1].src.channels == 2;
}

static gboolean
to_rgb_run (HfBackend *backend, const HfFusedTask *task, GError **error)
{
  const HfConvertJob *job = task->jobs;
  const Pattern *pattern = get_pattern (backend, &task->sources[0][1], true);
  Hf420Args args = { job->dst[0], .x = pattern->x, .y = pattern->y, .conversion = job->conversion };

  for (int i = 0; i < job->n_src; i++)
    args.yuv[i] = task->sources[0][i].src;
  return launch (backend,
                 args.rgb.channels == 3 ? "hf_convert_420_to_rgb_3" : "hf_convert_420_to_rgb_4",
                 &args, error);
}

static bool
from_rgb_suits (HfBackend *backend, const HfFusedTask *task)
{
  if (task->n_jobs != 2)
    return false;

  const HfConvertJob *luma = &task->jobs[0], *chroma = &task->jobs[1];
  const HfFilterTask *rgb = &task->sources[0][0], *reduced = &task->sources[1][0];
  return rgb->src.channels >= 3 && !rgb->filter && reduced->filter &&
         memcmp (&rgb->src, &reduced->src, sizeof (HfPlane)) == 0 && luma->n_dst == 1 &&
         luma->dst[0].channels == 1 && chroma->n_dst * chroma->dst[0].channels == 2 &&
         get_pattern (backend, reduced, false)->suits;
}

static gboolean
from_rgb_run (HfBackend *backend, const HfFusedTask *task, GError **error)
{
  const HfConvertJob *luma = &task->jobs[0], *chroma = &task->jobs[1];
  const Pattern *pattern = get_pattern (backend, &task->sources[1][0], false);
  Hf420Args args = { luma->src[0],
                     { luma->dst[0], chroma->dst[0], chroma->dst[1] },
                     pattern->x,
                     pattern->y,
                     luma->conversion };

  for (int c = 0; c < 2; c++) {
    memcpy (args.conversion.gain[1 + c], chroma->conversion.gain[c],
            sizeof args.conversion.gain[0]);
    args.conversion.offset[1 + c] = chroma->conversion.offset[c];
  }
  return launch (backend,
                 args.rgb.channels == 3 ? "hf_convert_420_from_rgb_3" : "hf_convert_420_from_rgb_4",
                 &args, error);
}

const HfFusedKernel hf_420_to_rgb_kernel = { to_rgb_suits, to_rgb_run };
const HfFusedKernel hf_420_from_rgb_kernel = { from_rgb_suits, from_rgb_run };
