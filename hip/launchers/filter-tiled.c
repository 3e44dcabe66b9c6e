#include "hip/kernels/filter-tiled.h"

#include "hip/launchers/filter.h"

extern const HfModule hf_module_filter_tiled;

enum {
  QUAD = 4,
  /* Tiles shrink to fit this, which lets a few blocks share a compute unit. */
  WANTED_SHARED_BYTES = 24 * 1024,
  MAX_WIDTH_SHIFT = 8, /* for one channel; more make tiles of about as many bytes */
  MAX_TILE_GROUPS = 16,
  MIN_WIDTH_SHIFT = 2, /* so that rows are whole words */
};

typedef struct {
  HfTiledShape shape;
  int shared_bytes;
  HfDeviceBuffer *table; /* made on first use */
} Plan;

static int
count_groups (const HfFilter *filter)
{
  return hf_ceil_div (filter->y.size, HF_TILED_GROUP);
}

/* The most cells of 1 << shift source samples that a run of outputs reads, where runs begin at
 * multiples of `length`, and each output reads `cells` from that of its first tap, or just its
 * taps if that is 0. */
static int
count_cells (const HfAxis *axis, int length, int shift, int cells)
{
  int most = 0;
  for (int i = 0; i < axis->size; i += length) {
    int last = axis->first[MIN (i + length, axis->size) - 1];
    int end = cells ? (last >> shift) + cells : ((last + axis->taps - 1) >> shift) + 1;
    most = MAX (most, end - (axis->first[i] >> shift));
  }
  return most;
}

/* Completes the shape for its tile's size, and returns the shared bytes that it needs. */
static gint64
measure (const HfFilter *filter, HfTiledShape *shape)
{
  int pairs = count_cells (&filter->y, shape->groups * HF_TILED_GROUP, 1, shape->pairs);
  int row_groups = hf_ceil_div (2 * pairs, HF_TILED_GROUP);

  shape->pitch = count_cells (&filter->x, 1 << shape->width_shift, 2, shape->quads);
  shape->batch = HF_TILED_GROUP * MIN (HF_TILED_THREADS >> shape->width_shift, row_groups);
  while (shape->batch > HF_TILED_GROUP &&
         hf_tiled_staged_bytes (shape, filter->channels) > WANTED_SHARED_BYTES / 2)
    shape->batch -= HF_TILED_GROUP;
  return hf_tiled_staged_bytes (shape, filter->channels) +
         ((gint64) row_groups * HF_TILED_GROUP * filter->channels * sizeof (int16_t)
          << shape->width_shift);
}

/* Starts from the largest tile, and halves the side whose margin then costs less. */
static void
choose_shape (Plan *plan, const HfFilter *filter)
{
  HfTiledShape shape = {
    .quads = count_cells (&filter->x, 1, 2, 0),
    .pairs = count_cells (&filter->y, HF_TILED_GROUP, 1, 0),
    .width_shift = MAX_WIDTH_SHIFT - hf_clamp (filter->channels - 1, 0, 2),
    .groups = MAX_TILE_GROUPS,
  };
  gint64 bytes;

  while ((bytes = measure (filter, &shape)) > WANTED_SHARED_BYTES) {
    /* A margin above and below is filtered again, where one at the sides is only staged. */
    if (shape.width_shift > MIN_WIDTH_SHIFT &&
        (shape.groups == 1 || 1 << shape.width_shift > shape.groups))
      shape.width_shift--;
    else if (shape.groups > 1)
      shape.groups /= 2;
    else
      break;
  }
  plan->shape = shape;
  plan->shared_bytes = (int) MIN (bytes, G_MAXINT);
}

static void
plan_free (gpointer data)
{
  Plan *plan = data;
  g_clear_pointer (&plan->table, hf_device_buffer_free);
  g_free (plan);
}

static Plan *
get_plan (HfBackend *backend, const HfFilterTask *task)
{
  Plan *plan = hf_derived_get (task->derived, backend);
  if (!plan) {
    plan = g_new0 (Plan, 1);
    choose_shape (plan, task->filter);
    hf_derived_set (task->derived, backend, plan, plan_free);
  }
  return plan;
}

static bool
tiled_suits (HfBackend *backend, const HfFilterTask *task)
{
  return hf_filter_is_usual (task->filter) &&
         get_plan (backend, task)->shared_bytes <= HF_MAX_SHARED_BYTES;
}

static void
write_across (const HfAxis *axis, int32_t *first_quad, HfQuadWeights *quads)
{
  for (int x = 0; x < axis->size; x++) {
    first_quad[x] = axis->first[x] >> 2;
    for (int t = 0; t < axis->taps; t++) {
      int32_t weight = axis->weights[x * axis->taps + t], place = (axis->first[x] & 3) + t;
      HfQuadWeights *quad = &quads[place / QUAD * axis->size + x];
      quad->low[place % QUAD] = (int8_t) weight;
      quad->high[place % QUAD] = (int8_t) ((weight + 128) >> 8);
    }
  }
}

static void
write_down (const HfAxis *axis, int n_pairs, int32_t *first_pair, HfPairWeights *pairs)
{
  for (int y = 0; y < axis->size; y++) {
    int group = y / HF_TILED_GROUP;
    first_pair[group] = axis->first[group * HF_TILED_GROUP] >> 1;
    for (int t = 0; t < axis->taps; t++) {
      int place = axis->first[y] + t - 2 * first_pair[group];
      pairs[group * n_pairs + place / 2].weights[y % HF_TILED_GROUP][place % 2] =
          (int16_t) axis->weights[y * axis->taps + t];
    }
  }
}

/* Sets the plane's tables, and makes them if this is their first use. */
static gboolean
share_tables (HfBackend *backend, const HfFilter *filter, Plan *plan, HfTiledPlane *plane,
              GError **error)
{
  gsize across = count_groups (filter) * plan->shape.pairs * sizeof (HfPairWeights);
  gsize first_quad = across + filter->x.size * plan->shape.quads * sizeof (HfQuadWeights);
  gsize first_pair = first_quad + filter->x.size * sizeof (int32_t);
  gsize size = first_pair + count_groups (filter) * sizeof (int32_t);

  if (!plan->table) {
    g_autofree uint8_t *bytes = g_malloc0 (size);
    write_down (&filter->y, plan->shape.pairs, (int32_t *) (bytes + first_pair),
                (HfPairWeights *) bytes);
    write_across (&filter->x, (int32_t *) (bytes + first_quad), (HfQuadWeights *) (bytes + across));
    if (!(plan->table = hf_device_buffer_new (hf_gpu_get_stream (backend), bytes, size, error)))
      return FALSE;
  }

  const uint8_t *table = hf_device_buffer_get_address (plan->table);
  plane->down = (const HfPairWeights *) table;
  plane->across = (const HfQuadWeights *) (table + across);
  plane->first_quad = (const int32_t *) (table + first_quad);
  plane->first_pair = (const int32_t *) (table + first_pair);
  return TRUE;
}

static gboolean
tiled_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  HfLaunch launch = {
    .module = &hf_module_filter_tiled,
    .kernel = "hf_filter_tiled",
    .threads = HF_TILED_THREADS,
  };
  HfTiledArgs args = { 0 };

  for (int i = 0; i < n_tasks; i++) {
    const HfFilter *filter = tasks[i].filter;
    Plan *plan = get_plan (backend, &tasks[i]);
    args.planes[i] = (HfTiledPlane) {
      .source = hf_filter_task_source (&tasks[i]),
      .dst = tasks[i].dst,
      .shape = plan->shape,
    };
    if (!share_tables (backend, filter, plan, &args.planes[i], error))
      return FALSE;
    launch.shared_bytes = MAX (launch.shared_bytes, (unsigned) plan->shared_bytes);
    hf_stack_add (&args.stack, &launch, i,
                  hf_ceil_div (filter->x.size, 1 << plan->shape.width_shift),
                  hf_ceil_div (count_groups (filter), plan->shape.groups));
  }
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}

const HfFilterKernel hf_filter_tiled_kernel = { tiled_suits, tiled_run };
