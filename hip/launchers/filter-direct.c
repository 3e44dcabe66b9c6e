#include "hip/kernels/filter-direct.h"

#include "hip/launchers/filter.h"

extern const HfModule hf_module_filter_direct;

enum {
  TAPS = 2
};

static bool
direct_suits (HfBackend *backend, const HfFilterTask *task)
{
  return !task->filter->wide && task->filter->x.taps <= TAPS && task->filter->y.taps <= TAPS;
}

static int
padded_size (const HfAxis *axis)
{
  return hf_ceil_div (axis->size, HF_GATHER_TILE) * HF_GATHER_TILE;
}

static void
write_axis (const HfAxis *axis, HfDirectTaps *entries)
{
  for (int i = 0; i < padded_size (axis); i++) {
    int output = MIN (i, axis->size - 1);
    entries[i].first = axis->first[output];
    for (int t = 0; t < axis->taps; t++)
      entries[i].weights[t] = (int16_t) axis->weights[output * axis->taps + t];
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
  write_axis (&task->filter->x, entries);
  write_axis (&task->filter->y, entries + across);
  return hf_gpu_keep_table (backend, task->derived, entries, count * sizeof *entries, error);
}

static gboolean
direct_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  HfLaunch launch = { .module = &hf_module_filter_direct, .kernel = "hf_filter_direct" };
  HfDirectArgs args = { 0 };

  for (int i = 0; i < n_tasks; i++) {
    HfSampler source = hf_filter_task_source (&tasks[i]);
    const HfDirectTaps *entries = share_taps (backend, &tasks[i], error);
    if (!entries)
      return FALSE;
    args.planes[i] = (HfDirectPlane) {
      .gather = hf_gather_add (&args.stack, &launch, i, &source, &tasks[i].dst, TAPS),
      .x = entries,
      .y = entries + padded_size (&tasks[i].filter->x),
    };
  }
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}

const HfFilterKernel hf_filter_direct_kernel = { direct_suits, direct_run };
