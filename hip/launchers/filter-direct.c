#include "hip/kernels/filter-direct.h"

#include "hip/launchers/fusion.h"

extern const HfModule hf_module_filter_direct;

enum {
  TAPS = 2,
  LONG_ROW_BYTES = 3072,
};

/* The border must keep each output's taps side by side in the source. */
static bool
axis_suits (const HfAxis *axis, int src_size, HfBorder border)
{
  bool folds = border == HF_BORDER_REPLICATE || border == HF_BORDER_REFLECT;
  return axis->taps <= TAPS && !axis->has_negative_weights && src_size >= TAPS &&
         (folds || (axis->first[0] >= 0 && axis->first[axis->size - 1] + axis->taps <= src_size));
}

static bool
direct_suits (HfBackend *backend, const HfFilterTask *task)
{
  const HfFilter *filter = task->filter;
  /* The tiled kernel enlarges deep samples faster. */
  bool reduces = task->dst.width <= task->src.width && task->dst.height <= task->src.height;
  return !filter->wide && filter->alpha == HF_NO_ALPHA &&
         (reduces || task->src.type == HF_SAMPLE_UINT8) &&
         axis_suits (&filter->x, filter->src.width, filter->border) &&
         axis_suits (&filter->y, filter->src.height, filter->border) &&
         (filter->src.channels == 3 ||
          hf_plane_alignment (&task->src) >= hf_plane_pixel_size (&task->src));
}

/* The mma kernel is the faster where neighbours share their taps, and on long rows of one or two
 * channels, unless some of them can be skipped or deep ones are halved. */
static bool
reducing_suits (HfBackend *backend, const HfFilterTask *task)
{
  const HfPlane *src = &task->src, *dst = &task->dst;
  bool is_dense = src->channels <= 2 && src->width * src->channels >= LONG_ROW_BYTES &&
                  src->height << src->type <= TAPS * dst->height;
  return dst->width <= src->width && dst->height <= src->height && !is_dense &&
         direct_suits (backend, task);
}

static int
padded_size (const HfAxis *axis)
{
  return hf_ceil_div (axis->size, HF_DIRECT_WIDTH) * HF_DIRECT_WIDTH;
}

static void
write_axis (const HfAxis *axis, int src_size, HfBorder border, HfDirectTaps *entries)
{
  for (int i = 0; i < padded_size (axis); i++) {
    int output = MIN (i, axis->size - 1), taps[TAPS];
    for (int t = 0; t < TAPS; t++)
      taps[t] = hf_border_x (border, axis->first[output] + MIN (t, axis->taps - 1), src_size);
    entries[i].first = MIN (MIN (taps[0], taps[1]), src_size - TAPS);
    for (int t = 0; t < MIN (axis->taps, TAPS); t++)
      entries[i].weights[taps[t] - entries[i].first] += axis->weights[output * axis->taps + t];
  }
}

static const HfDirectTaps *
share_taps (HfBackend *backend, const HfFilterTask *task, GError **error)
{
  const HfDirectTaps *shared = hf_gpu_find_table (backend, task->derived);
  if (shared)
    return shared;

  int across = padded_size (&task->filter->x), count = across + padded_size (&task->filter->y);
  g_autofree HfDirectTaps *entries = g_new0 (HfDirectTaps, count);
  write_axis (&task->filter->x, task->src.width, task->filter->border, entries);
  write_axis (&task->filter->y, task->src.height, task->filter->border, entries + across);
  return hf_gpu_keep_table (backend, task->derived, entries, count * sizeof *entries, error);
}

static gboolean
describe (HfBackend *backend, const HfFilterTask *task, HfDirectPlane *plane, GError **error)
{
  *plane = (HfDirectPlane) { .src = task->src, .dst = task->dst };
  if (!task->filter)
    return TRUE;
  if (!(plane->x = share_taps (backend, task, error)))
    return FALSE;
  plane->y = plane->x + padded_size (&task->filter->x);
  return TRUE;
}

static void
add_tiles (HfStack *stack, HfLaunch *launch, int index, const HfPlane *dst, int height)
{
  launch->threads = HF_DIRECT_WIDTH;
  if (dst->channels == 3)
    launch->shared_bytes = HF_DIRECT_WIDTH * height * 3;
  hf_stack_add (stack, launch, index, hf_ceil_div (dst->width, HF_DIRECT_WIDTH),
                hf_ceil_div (dst->height, height));
}

/* Pixels of three or eight bytes have kernels of their own. */
static bool
takes_low_tiles (const HfPlane *plane)
{
  return plane->channels == 3 || hf_plane_pixel_size (plane) == 8;
}

/* Runs those of the tasks that take low tiles, or else the others. */
static gboolean
run_kind (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, bool low, GError **error)
{
  static const char *const kernels[2][2] = { { "hf_filter_direct", "hf_filter_direct_3" },
                                             { "hf_filter_direct_deep",
                                               "hf_filter_direct_deep_4" } };
  HfLaunch launch = { .module = &hf_module_filter_direct, .kernel = kernels[tasks->src.type][low] };
  HfDirectArgs args = { 0 };
  int n_planes = 0;

  for (int i = 0; i < n_tasks; i++) {
    if (takes_low_tiles (&tasks[i].dst) != low)
      continue;
    if (!describe (backend, &tasks[i], &args.planes[n_planes], error))
      return FALSE;
    add_tiles (&args.stack, &launch, n_planes++, &tasks[i].dst,
               low ? HF_DIRECT_LOW_HEIGHT : HF_DIRECT_HEIGHT);
  }
  return n_planes == 0 || hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}

static gboolean
direct_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  return run_kind (backend, tasks, n_tasks, true, error) &&
         run_kind (backend, tasks, n_tasks, false, error);
}

const HfFilterKernel hf_filter_reducing_kernel = { reducing_suits, direct_run };
const HfFilterKernel hf_filter_direct_kernel = { direct_suits, direct_run };

static bool
to_rgb_suits (HfBackend *backend, const HfFusedTask *task)
{
  bool suits = hf_fused_task_is_yuv_to_rgb (task);
  for (int i = 0; suits && i < task->jobs[0].n_src; i++)
    suits = !task->sources[0][i].filter || direct_suits (backend, &task->sources[0][i]);
  return suits;
}

static gboolean
to_rgb_run (HfBackend *backend, const HfFusedTask *task, GError **error)
{
  const HfConvertJob *job = task->jobs;
  const HfFilterTask *tasks = task->sources[0];
  HfLaunch launch = { .module = &hf_module_filter_direct };
  HfDirectRgbArgs args = { .conversion = job->conversion, .dst = job->dst[0] };
  HfStack stack;

  for (int i = 0; i < job->n_src; i++)
    if (!describe (backend, &tasks[i], &args.planes[i], error))
      return FALSE;
  bool scales_nv12 = job->n_src == 2 && tasks[0].filter && tasks[1].filter;
  launch.kernel = scales_nv12 ? "hf_filter_direct_nv12_to_rgb" : "hf_filter_direct_to_rgb";
  add_tiles (&stack, &launch, 0, &args.dst, HF_DIRECT_HEIGHT);
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}

const HfFusedKernel hf_direct_to_rgb_kernel = { to_rgb_suits, to_rgb_run };
