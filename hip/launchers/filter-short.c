#include "hip/kernels/filter-short.h"

#include "hip/launchers/filter.h"

extern const HfModule hf_module_filter_short;

enum {
  MAX_BAND = 4 * HF_SHORT_GROUP,
  MIN_BLOCKS_PER_UNIT = 8,
};

/* The weight of the tap that lies `offset` from the output. */
static uint32_t
weight_at (const HfAxis *axis, int offset)
{
  int tap = offset - axis->first[0];
  return tap >= 0 && tap < axis->taps ? axis->weights[tap] : 0;
}

static bool
axis_suits (const HfAxis *axis, int src_size)
{
  bool suits = axis->uniform && axis->size == src_size && !axis->has_negative_weights &&
               axis->first[0] >= -HF_SHORT_RADIUS &&
               axis->first[0] + axis->taps - 1 <= HF_SHORT_RADIUS;
  for (int offset = 1; offset <= HF_SHORT_RADIUS; offset++)
    suits = suits && weight_at (axis, offset) == weight_at (axis, -offset);
  return suits;
}

static bool
short_suits (HfBackend *backend, const HfFilterTask *task)
{
  const HfFilter *filter = task->filter;
  return hf_filter_is_usual (filter) && filter->border == HF_BORDER_REPLICATE &&
         axis_suits (&filter->x, filter->src.width) &&
         axis_suits (&filter->y, filter->src.height) &&
         filter->src.width * filter->src.channels % HF_SHORT_BYTES == 0 &&
         MIN (hf_plane_alignment (&task->src), hf_plane_alignment (&task->dst)) >= HF_SHORT_BYTES;
}

static HfShortPlane
describe (const HfFilterTask *task)
{
  const HfFilter *filter = task->filter;
  HfShortPlane plane = { .src = task->src, .dst = task->dst };

  for (int i = 0; i <= HF_SHORT_RADIUS; i++) {
    int first = 2 * i - HF_SHORT_RADIUS;
    plane.across[i] = weight_at (&filter->x, first) | weight_at (&filter->x, first + 1) << 16;
    plane.down[i] = weight_at (&filter->y, i - HF_SHORT_RADIUS);
  }
  return plane;
}

static int
blocks_across (const HfPlane *dst)
{
  return hf_ceil_div (dst->width * dst->channels, HF_SHORT_THREADS * HF_SHORT_BYTES);
}

/* A tall band reads fewer rows twice, but a small frame needs short ones to fill the GPU. */
static int
choose_band (HfStream *stream, const HfPlane *dst)
{
  int wanted = hf_stream_get_traits (stream)->compute_units * MIN_BLOCKS_PER_UNIT;
  int rows = blocks_across (dst) * dst->height / wanted;
  return hf_clamp (rows - rows % HF_SHORT_GROUP, HF_SHORT_GROUP, MAX_BAND);
}

static gboolean
short_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  HfLaunch launch = { .module = &hf_module_filter_short,
                      .kernel = "hf_filter_short",
                      .threads = HF_SHORT_THREADS };
  HfShortArgs args = { .band = choose_band (stream, &tasks[0].dst) };

  for (int i = 0; i < n_tasks; i++) {
    const HfPlane *dst = &tasks[i].dst;
    args.planes[i] = describe (&tasks[i]);
    hf_stack_add (&args.stack, &launch, i, blocks_across (dst),
                  hf_ceil_div (dst->height, args.band));
  }
  return hf_stream_launch (stream, &launch, &args, error);
}

const HfFilterKernel hf_filter_short_kernel = { short_suits, short_run };
