#include "hip/kernels/filter-general.h"

#include "hip/launchers/filter.h"

extern const HfModule hf_module_filter_general;

enum {
  BLOCKS_PER_UNIT = 3
};

static bool
general_suits (HfBackend *backend, const HfFilterTask *task)
{
  return true;
}

static guint
count_weights (const HfAxis *axis)
{
  return (axis->uniform ? 1 : axis->size) * axis->taps;
}

/* For each axis, `first` and then the weights. */
static const int32_t *
share_axes (HfBackend *backend, const HfFilterTask *task, GError **error)
{
  const int32_t *shared = hf_gpu_find_table (backend, task->derived);
  if (shared)
    return shared;

  const HfAxis *axes[] = { &task->filter->x, &task->filter->y };
  g_autoptr (GArray) table = g_array_new (FALSE, FALSE, sizeof (int32_t));
  for (gsize i = 0; i < G_N_ELEMENTS (axes); i++) {
    g_array_append_vals (table, axes[i]->first, axes[i]->size);
    g_array_append_vals (table, axes[i]->weights, count_weights (axes[i]));
  }
  return hf_gpu_keep_table (backend, task->derived, table->data, table->len * sizeof (int32_t),
                            error);
}

static HfGeneralAxis
describe_axis (const HfAxis *axis, const int32_t *table)
{
  return (HfGeneralAxis) { table, table + axis->size, axis->taps, axis->uniform ? 0 : axis->taps };
}

static gboolean
run_one (HfBackend *backend, const HfFilterTask *task, GError **error)
{
  static const char *const names[] = { "hf_filter_general_1", "hf_filter_general_2",
                                       "hf_filter_general_3", "hf_filter_general_4" };
  HfStream *stream = hf_gpu_get_stream (backend);
  const HfFilter *filter = task->filter;
  const int32_t *table = share_axes (backend, task, error);
  if (!table)
    return FALSE;

  /* A strong reduction has few outputs and much work for each: lower tiles keep the GPU busy. */
  int across = hf_ceil_div (task->dst.width, HF_GENERAL_TILE);
  int wanted = BLOCKS_PER_UNIT * hf_stream_get_traits (stream)->compute_units;
  int lowest = filter->y.uniform ? HF_GENERAL_TILE : 1;
  HfGeneralArgs args = {
    .source = hf_filter_task_source (task),
    .dst = task->dst,
    .x = describe_axis (&filter->x, table),
    .y = describe_axis (&filter->y, table + filter->x.size + count_weights (&filter->x)),
    .tile_height = hf_clamp (across * task->dst.height / wanted, lowest, HF_GENERAL_TILE),
    .wide = filter->wide,
  };
  HfLaunch launch = {
    .module = &hf_module_filter_general,
    .kernel = names[filter->channels - 1],
    .blocks = { across, hf_ceil_div (task->dst.height, args.tile_height), 1 },
    .threads = HF_GENERAL_THREADS,
    .shared_bytes = HF_GENERAL_SHARED_BYTES,
  };
  return hf_stream_launch (stream, &launch, &args, error);
}

static gboolean
general_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  for (int i = 0; i < n_tasks; i++)
    if (!run_one (backend, &tasks[i], error))
      return FALSE;
  return TRUE;
}

const HfFilterKernel hf_filter_general_kernel = { general_suits, general_run };
