#include "hip/launchers/filter.h"
#include "hip/launchers/mma-tables.h"

extern const HfModule hf_module_filter_mma;

enum {
  /* Only an estimate of how many blocks run at once rests on this. */
  UNIT_SHARED_BYTES = 200 * 1024,
  /* Unless it enlarges, a band this long is worth halving, to share the work out more evenly. */
  LONG_BAND_GROUPS = 48,
};

typedef struct {
  const char *name, *constant_name; /* the second for that border */
  int sample, parts, steps, depth, resident;
} Kernel;

#define NAME(sample, parts, steps, depth) "hf_filter_mma_" #sample "_" #parts "_" #steps "_" #depth
#define KERNEL(sample, parts, steps, depth, resident) \
  { NAME (sample, parts, steps, depth),               \
    NAME (sample, parts, steps, depth) "_constant",   \
    sample,                                           \
    parts,                                            \
    steps,                                            \
    depth,                                            \
    resident },
static const Kernel kernels[] = { HF_MMA_KERNELS (KERNEL) };

/* What a kernel must hold, for one filter or for the planes of a launch. */
typedef struct {
  int sample; /* 0 where the planes disagree */
  int parts, steps, depth, period;
  /* For a block of 1 << i spans: the most bytes from the first that it stages to its last span. */
  int leads[HF_MMA_WARP_SHIFT + 1];
  bool is_constant; /* whether some plane has that border */
} Needs;

/* How a launch meets them. */
typedef struct {
  const Kernel *kernel; /* NULL where none can */
  int split_shift, pitch;
  int group_bytes, max_groups; /* in shared memory */
} Fit;

typedef struct {
  HfMmaLayout layout;
  Needs needs;
  Fit fit;               /* for this filter alone */
  HfDeviceBuffer *table; /* made on first use */
  HfMmaOffsets offsets;
} Plan;

static void
add_needs (Needs *needs, const Needs *more)
{
  needs->sample = needs->sample == more->sample ? more->sample : 0;
  needs->parts = MAX (needs->parts, more->parts);
  needs->steps = MAX (needs->steps, more->steps);
  needs->depth = MAX (needs->depth, more->depth);
  needs->period = MAX (needs->period, more->period);
  needs->is_constant |= more->is_constant;
  for (int shift = 0; shift <= HF_MMA_WARP_SHIFT; shift++)
    needs->leads[shift] = MAX (needs->leads[shift], more->leads[shift]);
}

static int
ring_bytes (const Fit *fit)
{
  return HF_MMA_STAGES * HF_MMA_CHUNK * fit->pitch;
}

static int
exchange_bytes (const Fit *fit)
{
  return fit->split_shift > 0 ? HF_MMA_EXCHANGE_BYTES : 0;
}

/* Completes a fit that has its kernel and split, and says whether it will do. */
static bool
try_fit (Fit *fit, const Needs *needs)
{
  const Kernel *kernel = fit->kernel;
  int steps = kernel->steps << fit->split_shift;
  /* The skew of a row takes up to one more unit. */
  int units = hf_ceil_div (needs->leads[HF_MMA_WARP_SHIFT - fit->split_shift] +
                               steps * HF_MMA_STEP * kernel->sample,
                           HF_MMA_UNIT) +
              1;

  fit->pitch = (units | 1) * HF_MMA_UNIT;
  fit->group_bytes = hf_mma_chunk_pairs (needs->depth) * sizeof (HfChunkWeights);
  /* Each group has an advance too, and the last of those is padded. */
  fit->max_groups = (HF_MAX_SHARED_BYTES - ring_bytes (fit) - exchange_bytes (fit) - HF_MMA_UNIT) /
                    (fit->group_bytes + (int) sizeof (int32_t));
  return kernel->sample == needs->sample && kernel->parts >= needs->parts &&
         steps >= needs->steps && kernel->depth >= needs->depth && fit->max_groups > 0 &&
         units <= HF_MMA_ROW_UNITS (kernel->sample, kernel->steps) * HF_MMA_THREADS / HF_MMA_CHUNK;
}

/* The kernel and the split that take the fewest products. */
static Fit
find_fit (const Needs *needs)
{
  int least = G_MAXINT;
  Fit best = { 0 };

  for (const Kernel *kernel = kernels; kernel < kernels + G_N_ELEMENTS (kernels); kernel++) {
    int max_shift = HF_MMA_MAX_SPLIT (kernel->sample, kernel->steps, kernel->depth);
    for (int shift = 0; shift <= max_shift; shift++) {
      Fit fit = { .kernel = kernel, .split_shift = shift };
      int cost = kernel->parts * (kernel->steps + kernel->depth) << shift;
      if (cost < least && try_fit (&fit, needs)) {
        least = cost;
        best = fit;
      }
    }
  }
  return best;
}

static void
plan_free (gpointer data)
{
  Plan *plan = data;
  hf_mma_layout_clear (&plan->layout);
  g_clear_pointer (&plan->table, hf_device_buffer_free);
  g_free (plan);
}

static void
lay_out (Plan *plan, const HfFilter *filter, int sample)
{
  HfMmaLayout *layout = &plan->layout;
  hf_mma_layout_clear (layout);
  hf_mma_layout_init (layout, filter, sample);

  plan->needs = (Needs) { sample,
                          layout->parts,
                          layout->steps,
                          layout->depth,
                          layout->period,
                          { 0 },
                          filter->border == HF_BORDER_CONSTANT };
  for (int shift = 0; shift <= HF_MMA_WARP_SHIFT; shift++) {
    for (int i = 0; i < layout->n_spans; i++) {
      int left = layout->spans[i >> shift << shift].offset & -HF_MMA_SECTOR;
      plan->needs.leads[shift] = MAX (plan->needs.leads[shift], layout->spans[i].offset - left);
    }
  }
  plan->fit = find_fit (&plan->needs);
}

static Plan *
get_plan (HfBackend *backend, const HfFilterTask *task)
{
  Plan *plan = hf_derived_get (task->derived, backend);
  if (plan)
    return plan;

  plan = g_new0 (Plan, 1);
  /* Whole pixels make spans twice as wide, which leaves a strong reduction too few of them. */
  if (task->src.channels == HF_MAX_CHANNELS && task->src.type == HF_SAMPLE_UINT8 &&
      2 * task->dst.width > task->src.width + 2)
    lay_out (plan, task->filter, HF_MAX_CHANNELS);
  if (!plan->fit.kernel)
    lay_out (plan, task->filter, 1 << task->src.type);
  hf_derived_set (task->derived, backend, plan, plan_free);
  return plan;
}

static bool
mma_suits (HfBackend *backend, const HfFilterTask *task)
{
  const HfFilter *filter = task->filter;
  return hf_gpu_uses_mma (backend) && !filter->wide && filter->alpha == HF_NO_ALPHA &&
         hf_plane_alignment (&task->src) >= 4 && task->src.width >= HF_MMA_UNIT &&
         get_plan (backend, task)->fit.kernel;
}

static gboolean
describe (HfBackend *backend, const HfFilterTask *task, HfMmaPlane *plane, GError **error)
{
  Plan *plan = get_plan (backend, task);
  if (!plan->table) {
    g_autoptr (GByteArray) tables =
        hf_mma_tables_build (&plan->layout, task->filter, &plan->offsets);
    plan->table =
        hf_device_buffer_new (hf_gpu_get_stream (backend), tables->data, tables->len, error);
    if (!plan->table)
      return FALSE;
  }

  const uint8_t *table = hf_device_buffer_get_address (plan->table);
  *plane = (HfMmaPlane) {
    .src = task->src,
    .dst = task->dst,
    .border = task->filter->border,
    .margins = (const int32_t *) (table + plan->offsets.margins),
    .inner = plan->layout.inner,
    .inner_end = plan->layout.inner_end,
    .n_spans = plan->layout.n_spans,
    .steps = plan->layout.steps,
    .spans = (const HfMmaSpan *) (table + plan->offsets.spans),
    .across = (const HfStepWeights *) table,
    .n_groups = plan->layout.n_groups,
    .group_rows = plan->layout.group_rows,
    .depth = plan->layout.depth,
    .first_row = task->filter->y.first[0],
    .period = plan->layout.period,
    .advances = (const int32_t *) (table + plan->offsets.advances),
    .down = (const HfChunkWeights *) (table + plan->offsets.down),
    .groups = (const HfMmaGroup *) (table + plan->offsets.groups),
  };
  for (int i = 0; i < (int) sizeof (HfPixel); i++)
    plane->border_color.channel[i] =
        task->filter->border_color.channel[i % hf_plane_pixel_size (&task->src)];
  return TRUE;
}

static int
count_strips (const HfMmaPlane *plane, const Fit *fit)
{
  return hf_ceil_div (plane->n_spans, 1 << (HF_MMA_WARP_SHIFT - fit->split_shift));
}

/* The shortest bands that make no more than so many blocks. Each band loads its weights and fills
 * its window afresh, so the fewest blocks that fill the GPU are the fastest. */
static int
choose_band (const HfMmaArgs *args, int n_planes, const Fit *fit, int max_blocks)
{
  int work = 0, tallest = 0;
  for (int i = 0; i < n_planes; i++) {
    work += count_strips (&args->planes[i], fit) * args->planes[i].n_groups;
    tallest = MAX (tallest, args->planes[i].n_groups);
  }

  for (int groups = hf_ceil_div (work, max_blocks); groups < tallest; groups++) {
    int blocks = 0;
    for (int i = 0; i < n_planes; i++)
      blocks +=
          count_strips (&args->planes[i], fit) * hf_ceil_div (args->planes[i].n_groups, groups);
    if (blocks <= max_blocks)
      return groups;
  }
  return tallest;
}

static gboolean
mma_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  Needs needs = get_plan (backend, tasks)->needs;

  for (int i = 1; i < n_tasks; i++)
    add_needs (&needs, &get_plan (backend, &tasks[i])->needs);
  Fit fit = n_tasks == 1 ? get_plan (backend, tasks)->fit : find_fit (&needs);
  if (!fit.kernel) /* each fits alone */
    return mma_run (backend, tasks, 1, error) && mma_run (backend, tasks + 1, n_tasks - 1, error);

  HfMmaArgs args = { .split_shift = fit.split_shift, .pitch = fit.pitch };
  for (int i = 0; i < n_tasks; i++)
    if (!describe (backend, &tasks[i], &args.planes[i], error))
      return FALSE;

  int resident = fit.kernel->resident;
  while (resident * ring_bytes (&fit) > UNIT_SHARED_BYTES)
    resident--;
  args.band_groups =
      choose_band (&args, n_tasks, &fit, resident * hf_stream_get_traits (stream)->compute_units);
  if (args.band_groups >= LONG_BAND_GROUPS && tasks[0].dst.height <= tasks[0].src.height)
    args.band_groups = hf_ceil_div (args.band_groups, 2);
  if (needs.period > fit.max_groups)
    args.band_groups = MIN (args.band_groups, fit.max_groups);

  int held = MIN (args.band_groups, needs.period);
  args.down_offset = ring_bytes (&fit);
  args.advances_offset = args.down_offset + held * fit.group_bytes;
  args.exchange_offset =
      args.advances_offset + hf_ceil_div (held * (int) sizeof (int32_t), 16) * 16;
  HfLaunch launch = {
    .module = &hf_module_filter_mma,
    .kernel = needs.is_constant ? fit.kernel->constant_name : fit.kernel->name,
    .threads = HF_MMA_THREADS,
    .shared_bytes = args.exchange_offset + exchange_bytes (&fit),
  };
  for (int i = 0; i < n_tasks; i++)
    hf_stack_add (&args.stack, &launch, i, count_strips (&args.planes[i], &fit),
                  hf_ceil_div (args.planes[i].n_groups, args.band_groups));
  return hf_stream_launch (stream, &launch, &args, error);
}

const HfFilterKernel hf_filter_mma_kernel = { mma_suits, mma_run };
