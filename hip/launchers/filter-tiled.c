#include "hip/launchers/filter.h"
#include "hip/launchers/tiled-shape.h"

extern const HfModule hf_module_filter_tiled;

enum {
  QUAD = 4,
  WORD_BYTES = 4,
  MAX_GAP = 64, /* a block stages even the samples that a group skips */
};

typedef struct {
  HfTiledShape shape;
  bool fits;
  /* The rest is made on first use. */
  HfTiledPlane plane;
  int shared_bytes;
  HfDeviceBuffer *tables;
} Plan;

/* That of the quads of pixels, if one begins in column `x`. */
static int
quad_alignment (const HfPlane *src, int x)
{
  HfPlane moved = *src;
  moved.data += hf_modulo (x, QUAD) * hf_plane_pixel_size (src);
  return hf_plane_alignment (&moved);
}

/* Quads may begin wherever a word does. A group should span few of them, but narrow loads cost
 * time too: here in tenths of a quad. */
static HfTiledLayout
lay_out_across (const HfFilterTask *task, int parts)
{
  HfTiledLayout best = { 0 };
  int least = G_MAXINT;

  for (int phase = 0; phase < QUAD; phase++) {
    HfTiledLayout layout = hf_tiled_layout (&task->filter->x, parts, phase);
    int alignment = quad_alignment (&task->src, phase), cost = 10 * layout.group_quads;
    if (alignment < WORD_BYTES)
      cost += 1000;
    else if (hf_plane_pixel_size (&task->src) >= WORD_BYTES)
      cost += alignment == 4 ? 15 : alignment == 8 ? 3 : 0;
    if (cost < least) {
      least = cost;
      best = layout;
    }
  }
  return best;
}

static void
plan_free (gpointer data)
{
  Plan *plan = data;
  g_clear_pointer (&plan->tables, hf_device_buffer_free);
  g_free (plan);
}

static HfTiledKind
choose_kind (const HfFilter *filter, int parts)
{
  if (filter->src.type == HF_SAMPLE_UINT8)
    return filter->alpha == HF_NO_ALPHA ? HF_TILED_BYTES : HF_TILED_PREMULTIPLIED;
  return filter->src.depth > HF_WEIGHT_BITS && parts == 2 ? HF_TILED_DEEPEST : HF_TILED_DEEP;
}

static bool
skips_much (const HfTiledLayout *layout)
{
  return layout->group_quads * QUAD > HF_TILED_GROUP (layout->parts) * layout->axis->taps + MAX_GAP;
}

static Plan *
get_plan (HfBackend *backend, const HfFilterTask *task)
{
  const HfFilter *filter = task->filter;
  Plan *plan = hf_derived_get (task->derived, backend);
  if (plan)
    return plan;

  int parts = MAX (hf_tiled_count_parts (&filter->x), hf_tiled_count_parts (&filter->y));
  plan = g_new0 (Plan, 1);
  plan->shape = (HfTiledShape) {
    .x = lay_out_across (task, parts),
    .y = hf_tiled_layout (&filter->y, parts, filter->y.first[0]),
    .kind = choose_kind (filter, parts),
    .channels = filter->src.channels,
    .pixel_bytes = hf_plane_pixel_size (&filter->src),
  };
  plan->fits =
      !skips_much (&plan->shape.x) && !skips_much (&plan->shape.y) &&
      hf_tiled_shape_choose (&plan->shape, hf_stream_get_traits (hf_gpu_get_stream (backend)), 1);
  hf_derived_set (task->derived, backend, plan, plan_free);
  return plan;
}

static bool
tiled_suits (HfBackend *backend, const HfFilterTask *task)
{
  return !task->filter->wide && get_plan (backend, task)->fits;
}

static gboolean
upload_tables (HfStream *stream, Plan *plan, GError **error)
{
  HfTiledShape *shape = &plan->shape;
  HfTiledPlane *plane = &plan->plane;
  g_autoptr (GByteArray) tables = g_byte_array_new ();

  *plane = hf_tiled_shape_lay_out (shape);
  plan->shared_bytes = hf_tiled_shape_count_shared_bytes (shape);
  HfTiledPlaces cells = { HF_TILED_CELL_BYTES, G_MAXINT, plane->x.table_offset };
  HfTiledPlaces slots = { plane->slot_bytes, plane->ring_bytes / plane->slot_bytes,
                          plane->y.table_offset };
  plane->x = hf_tiled_tables_append (tables, &shape->x, shape->strip_groups, cells);
  plane->y = hf_tiled_tables_append (tables, &shape->y, shape->band_groups, slots);

  if (!(plan->tables = hf_device_buffer_new (stream, tables->data, tables->len, error)))
    return FALSE;
  plane->x.tables = (const HfTiledRange *) hf_device_buffer_get_address (plan->tables);
  plane->y.tables = plane->x.tables + plane->x.n_ranges * plane->x.table_units;
  return TRUE;
}

static const char *
choose_kernel (const HfTiledShape *shape)
{
#define KERNELS(name) { "hf_filter_tiled_" name "_1", "hf_filter_tiled_" name "_2" }
  static const char *const names[][HF_MAX_CHANNELS][2] = {
    [HF_TILED_BYTES] = { KERNELS ("planar"), KERNELS ("planar"), KERNELS ("rgb"),
                         KERNELS ("rgba") },
    [HF_TILED_DEEP] = { KERNELS ("deep_planar"),
                        KERNELS ("deep_planar"), [3] = KERNELS ("deep_rgba") },
    [HF_TILED_DEEPEST] = { KERNELS ("deepest_planar"),
                           KERNELS ("deepest_planar"), [3] = KERNELS ("deepest_rgba") },
    [HF_TILED_PREMULTIPLIED][3] = KERNELS ("premultiplied"),
  };
  return names[shape->kind][shape->channels - 1][shape->x.parts - 1];
}

static double
count_samples (const HfPlane *plane)
{
  return (double) plane->width * plane->height * plane->channels;
}

/* Fits a plan that has not run yet to its part of a launch, with the threads of the plan before. */
static void
join_launch (Plan *plan, const HfGpuTraits *gpu, double share, int threads)
{
  HfTiledShape shape = plan->shape;
  shape.threads = threads;
  if (!plan->tables && share < 1 && hf_tiled_shape_choose (&shape, gpu, share))
    plan->shape = shape;
}

static HfTiledPlane
describe (const Plan *plan, const HfFilterTask *task)
{
  HfTiledPlane plane = plan->plane;
  HfBorder border = task->filter->border;
  plane.source = hf_filter_task_source (task);
  plane.border_y =
      border == HF_BORDER_CONSTANT || border == HF_BORDER_WRAP_X ? HF_BORDER_REPLICATE : border;
  plane.dst = task->dst;
  plane.alignment = quad_alignment (&task->src, plan->shape.x.origin);
  return plane;
}

/* Planes of one or two channels share a launch where they have one kernel and block size. */
static gboolean
tiled_run (HfBackend *backend, const HfFilterTask *tasks, int n_tasks, GError **error)
{
  HfStream *stream = hf_gpu_get_stream (backend);
  HfLaunch launch = { 0 };
  HfTiledArgs args = { 0 };
  double samples = 0;

  for (int i = 0; i < n_tasks; i++)
    samples += count_samples (&tasks[i].dst);
  for (int i = 0, index = 0; i < n_tasks; i++, index++) {
    Plan *plan = get_plan (backend, &tasks[i]);
    const HfTiledShape *shape = &plan->shape;
    join_launch (plan, hf_stream_get_traits (stream), count_samples (&tasks[i].dst) / samples,
                 (int) launch.threads);
    if (!plan->tables && !upload_tables (stream, plan, error))
      return FALSE;

    if (shape->channels > 2 || shape->threads != (int) launch.threads ||
        g_strcmp0 (launch.kernel, choose_kernel (shape)) != 0) {
      if (i > 0 && !hf_stream_launch (stream, &launch, &args, error))
        return FALSE;
      launch =
          (HfLaunch) { &hf_module_filter_tiled, choose_kernel (shape), { 0 }, shape->threads, 0 };
      index = 0;
    }
    args.planes[index] = describe (plan, &tasks[i]);
    launch.shared_bytes = MAX (launch.shared_bytes, (unsigned) plan->shared_bytes);
    hf_stack_add (&args.stack, &launch, index, plan->plane.x.n_ranges, plan->plane.y.n_ranges);
  }
  return hf_stream_launch (stream, &launch, &args, error);
}

const HfFilterKernel hf_filter_tiled_kernel = { tiled_suits, tiled_run };
