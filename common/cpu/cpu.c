/* The back-end table: it cuts each pass into bands of rows, and shares them among threads. */
#include "common/cpu/cpu.h"

#include "common/cpu/routines.h"

#include <string.h>

enum {
  /* Less work than this takes about as long as waking a thread. */
  MIN_BAND_PIXELS = 32 * 1024,
  /* More than one, so that a thread that starts late or is interrupted holds up little. */
  BANDS_PER_THREAD = 4,
  /* Neighbouring bands of a filter each read the rows between them: keep those a small share. */
  MIN_BAND_OVERLAPS = 16,
};

typedef struct {
  HfBackend parent;
  const HfCpuRoutines *routines;
  int n_threads;
  int forced_bands; /* or 0 */
} CpuBackend;

/* One pass. Each of its parts (a job, a grid, a crop) is cut into `n_bands`. */
typedef struct Call Call;
struct Call {
  const CpuBackend *backend;
  const void *jobs;
  int n_parts, n_bands;
  void (*run) (const Call *call, int part, int band);
};

static int
count_bands (const CpuBackend *self, gint64 pixels)
{
  int most = self->n_threads == 1 ? 1 : self->n_threads * BANDS_PER_THREAD;
  return (int) CLAMP (pixels / MIN_BAND_PIXELS, 1, most);
}

static gint64
plane_pixels (const HfPlane *plane)
{
  return (gint64) plane->width * plane->height;
}

/* Where each thread takes several, bands get thinner downwards, so that the threads end together.
 */
static int
band_top (const Call *call, int band, int height)
{
  gint64 all = call->n_bands, left = all - band;
  if (call->n_bands < 2 * call->backend->n_threads)
    return (int) (height - height * left / all);
  return (int) (height - height * left * left / (all * all));
}

static HfRows
band_rows (const Call *call, int band, int height)
{
  return (HfRows) { band_top (call, band, height), band_top (call, band + 1, height) };
}

static void
run_band (int index, gpointer user_data)
{
  const Call *call = user_data;
  call->run (call, index / call->n_bands, index % call->n_bands);
}

/* `pixels` measures the work of all the parts together. */
static void
run_call (Call *call, gint64 pixels)
{
  int forced = call->backend->forced_bands;
  int n_bands = forced > 0 ? forced : count_bands (call->backend, pixels);
  if (forced > 0 || call->n_bands == 0 || call->n_bands > n_bands)
    call->n_bands = n_bands;
  hf_parallel_for (call->n_parts * call->n_bands, MIN (call->backend->n_threads, n_bands), run_band,
                   call);
}

static void
copy_band (const Call *call, int part, int band)
{
  const HfCopyJob *job = (const HfCopyJob *) call->jobs + part;
  const HfPlane *dst = &job->dst;
  HfRows rows = band_rows (call, band, dst->height);
  gsize size = (gsize) dst->width * hf_plane_pixel_size (dst);

  for (int y = rows.top; y < rows.bottom; y++) {
    if (job->src.data)
      memcpy (hf_plane_at (dst, 0, y), hf_plane_at (&job->src, 0, y), size);
    else
      hf_cpu_fill (hf_plane_at (dst, 0, y), dst->width, hf_plane_pixel_size (dst), job->color);
  }
}

static void
run_copy (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfCopyJob *jobs = data;
  gint64 pixels = 0;
  for (int i = 0; i < n_jobs; i++)
    pixels += plane_pixels (&jobs[i].dst);
  run_call (&(Call) { self, jobs, n_jobs, .run = copy_band }, pixels);
}

static void
filter_band (const Call *call, int part, int band)
{
  const HfFilterJob *job = (const HfFilterJob *) call->jobs + part;
  HfRows rows = band_rows (call, band, job->dst.height);
  if (rows.top < rows.bottom)
    call->backend->routines->filter (job, rows);
}

static void
prepare_filters (const CpuBackend *self, const HfFilterJob *jobs, int n_jobs)
{
  for (int i = 0; self->routines->prepare_filter && i < n_jobs; i++)
    self->routines->prepare_filter (jobs[i].filter, &self->parent);
}

static void
run_filter (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfFilterJob *jobs = data;
  Call call = { self, jobs, n_jobs, .run = filter_band };
  gint64 pixels = 0;

  for (int i = 0; i < n_jobs; i++) {
    const HfFilter *filter = jobs[i].filter;
    const HfAxis *down = &filter->y;
    int n_rows = down->first[down->size - 1] - down->first[0] + down->taps;
    int rounds = hf_max (n_rows / (down->taps * MIN_BAND_OVERLAPS * self->n_threads), 1);
    call.n_bands = MAX (call.n_bands, rounds * self->n_threads);
    pixels += (gint64) filter->x.size * filter->x.taps * MAX (n_rows, down->size) / 2;
  }
  run_call (&call, pixels);
}

static void
convert_band (const Call *call, int part, int band)
{
  const HfConvertJob *job = call->jobs;
  call->backend->routines->convert (job, band_rows (call, band, job->dst[0].height));
}

static void
run_convert (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfConvertJob *jobs = data;
  for (int i = 0; i < n_jobs; i++)
    run_call (&(Call) { self, &jobs[i], 1, .run = convert_band }, plane_pixels (&jobs[i].dst[0]));
}

typedef struct {
  HfFusedJob job;
  HfFusedRoutine routine;
} Fusion;

static void
fused_band (const Call *call, int part, int band)
{
  const Fusion *fusion = call->jobs;
  const HfConvertJob *last = &fusion->job.converts[fusion->job.n_converts - 1];
  fusion->routine (&fusion->job, band_rows (call, band, last->dst[0].height));
}

/* Runs a pass of filters together with the next one, if the level has a routine for the two. */
static bool
try_fusion (const CpuBackend *self, const HfPass *filters)
{
  const HfPass *next = filters + 1;
  if (!self->routines->find_fused || filters->kind != HF_PASS_FILTER || !filters->feeds_next_only ||
      next->kind != HF_PASS_CONVERT)
    return false;

  Fusion fusion = { { filters->jobs, next->jobs, filters->n_jobs, next->n_jobs }, NULL };
  fusion.routine = self->routines->find_fused (&fusion.job);
  if (fusion.routine)
    run_call (&(Call) { self, &fusion, 1, .run = fused_band },
              plane_pixels (&fusion.job.converts[0].dst[0]));
  return fusion.routine != NULL;
}

static void
recolor_band (const Call *call, int part, int band)
{
  const HfRecolorJob *job = (const HfRecolorJob *) call->jobs + part;
  call->backend->routines->recolor (job, band_rows (call, band, job->dst[0].height));
}

static void
run_recolor (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfRecolorJob *jobs = data;
  run_call (&(Call) { self, jobs, n_jobs, .run = recolor_band }, plane_pixels (jobs->dst));
}

static void
pack_band (const Call *call, int part, int band)
{
  const HfPackJob *job = call->jobs;
  call->backend->routines->pack (job, band_rows (call, band, job->packed.height));
}

static void
run_pack (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfPackJob *job = data;
  run_call (&(Call) { self, job, 1, .run = pack_band }, plane_pixels (&job->packed));
}

static void
resample_band (const Call *call, int part, int band)
{
  const HfResampleJob *job = (const HfResampleJob *) call->jobs + part;
  call->backend->routines->resample (job, band_rows (call, band, job->dst.height));
}

static void
run_resample (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfResampleJob *jobs = data;
  gint64 pixels = 0;
  for (int i = 0; i < n_jobs; i++)
    pixels += plane_pixels (&jobs[i].dst) + jobs[i].antialias * plane_pixels (&jobs[i].sampler.src);
  run_call (&(Call) { self, jobs, n_jobs, .run = resample_band }, pixels);
}

/* A band takes all the layers in order, so bands cut the rows that any layer reaches. */
static void
paste_band (const Call *call, int grid, int band)
{
  const HfPasteJob *job = call->jobs;
  int top = HF_MAX_SIZE, bottom = 0;
  for (int i = 0; i < job->n_layers; i++) {
    HfRect bounds = job->layers[i].bounds[grid];
    if (!hf_rect_is_empty (bounds)) {
      top = MIN (top, bounds.y);
      bottom = MAX (bottom, bounds.y + bounds.height);
    }
  }

  HfRows share = band_rows (call, band, MAX (bottom - top, 0));
  for (int i = 0; i < job->n_layers; i++) {
    HfRect bounds = job->layers[i].bounds[grid];
    HfRows rows = { MAX (top + share.top, bounds.y),
                    MIN (top + share.bottom, bounds.y + bounds.height) };
    if (rows.top < rows.bottom && bounds.width > 0)
      call->backend->routines->paste (&job->frame, grid, &job->layers[i], rows);
  }
}

static void
run_paste (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfPasteJob *job = data;
  gint64 pixels = 0;
  for (int i = 0; i < job->n_layers; i++)
    pixels += (gint64) job->layers[i].bounds[0].width * job->layers[i].bounds[0].height;
  int n_grids = hf_canvas_n_grids (&job->frame);
  run_call (&(Call) { self, job, n_grids, .run = paste_band }, pixels);
}

static void
cut_band (const Call *call, int part, int band)
{
  const HfCutJob *job = call->jobs;
  const HfCutCrop *crop = &job->crops[part];
  for (int grid = 0; grid < hf_canvas_n_grids (&crop->canvas); grid++)
    call->backend->routines->cut (job, crop, grid,
                                  band_rows (call, band, crop->canvas.planes[grid].height));
}

static void
run_cut (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfCutJob *job = data;
  run_call (&(Call) { self, job, job->n_crops, .run = cut_band },
            job->n_crops * plane_pixels (&job->crops[0].canvas.planes[0]));
}

static void
tensor_band (const Call *call, int part, int band)
{
  const HfTensorJob *job = call->jobs;
  call->backend->routines->tensor (job, part, band_rows (call, band, job->first.height));
}

static void
run_tensor (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfTensorJob *job = data;
  run_call (&(Call) { self, job, job->n_slots, .run = tensor_band },
            (gint64) job->n_slots * job->first.width * job->first.height);
}

static void
untensor_band (const Call *call, int part, int band)
{
  const HfUntensorJob *job = (const HfUntensorJob *) call->jobs + part;
  call->backend->routines->untensor (job, band_rows (call, band, job->dst.height));
}

static void
run_untensor (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfUntensorJob *jobs = data;
  run_call (&(Call) { self, jobs, n_jobs, .run = untensor_band },
            n_jobs * plane_pixels (&jobs->dst));
}

static void
cover_band (const Call *call, int part, int band)
{
  const HfCoverJob *job = call->jobs;
  call->backend->routines->cover (job, band_rows (call, band, job->dst.height));
}

static void
run_cover (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfCoverJob *job = data;
  run_call (&(Call) { self, job, 1, .run = cover_band }, plane_pixels (&job->dst));
}

static void
mask_band (const Call *call, int part, int band)
{
  const HfMaskJob *job = (const HfMaskJob *) call->jobs + part;
  call->backend->routines->mask (job, band_rows (call, band, job->dst.height));
}

static void
run_mask (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfMaskJob *jobs = data;
  run_call (&(Call) { self, jobs, n_jobs, .run = mask_band }, plane_pixels (&jobs->src));
}

static void
view_band (const Call *call, int part, int band)
{
  const HfViewJob *job = (const HfViewJob *) call->jobs + part;
  call->backend->routines->view (job, band_rows (call, band, job->map->height));
}

static void
run_view (const CpuBackend *self, const void *data, int n_jobs)
{
  const HfViewJob *jobs = data;
  run_call (&(Call) { self, jobs, n_jobs, .run = view_band },
            (gint64) jobs->map->width * jobs->map->height);
  for (int i = 0; i < n_jobs; i++)
    jobs[i].map->filled_on = self->parent.id;
}

static gboolean
cpu_run (HfBackend *backend, const HfPass *passes, int n_passes, GError **error)
{
  static void (*const runners[]) (const CpuBackend *self, const void *jobs, int n_jobs) = {
    [HF_PASS_COPY] = run_copy,       [HF_PASS_FILTER] = run_filter,
    [HF_PASS_CONVERT] = run_convert, [HF_PASS_RESAMPLE] = run_resample,
    [HF_PASS_PASTE] = run_paste,     [HF_PASS_CUT] = run_cut,
    [HF_PASS_RECOLOR] = run_recolor, [HF_PASS_PACK] = run_pack,
    [HF_PASS_TENSOR] = run_tensor,   [HF_PASS_UNTENSOR] = run_untensor,
    [HF_PASS_COVER] = run_cover,     [HF_PASS_MASK] = run_mask,
    [HF_PASS_VIEW] = run_view,
  };
  const CpuBackend *self = (CpuBackend *) backend;

  for (const HfPass *pass = passes; pass < passes + n_passes; pass++) {
    if (pass->kind == HF_PASS_FILTER)
      prepare_filters (self, pass->jobs, pass->n_jobs);
    if (try_fusion (self, pass))
      pass++;
    else
      runners[pass->kind](self, pass->jobs, pass->n_jobs);
  }
  return TRUE;
}

static uint8_t *
cpu_allocate (HfBackend *backend, gsize size, HfDerived *owner, GError **error)
{
  uint8_t *memory = g_try_malloc (size + HF_SCRATCH_ALIGNMENT);
  if (!memory) {
    g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY,
                 "Could not allocate %" G_GSIZE_FORMAT " bytes of working memory.", size);
    return NULL;
  }
  hf_derived_set (owner, backend, memory, g_free);
  return memory + -(uintptr_t) memory % HF_SCRATCH_ALIGNMENT;
}

static const void *
cpu_share (HfBackend *backend, const void *table, gsize size, HfDerived *derived, GError **error)
{
  return table;
}

static const HfBackendOps cpu_ops = { cpu_run, cpu_allocate, cpu_share };

HfBackend *
hf_cpu_backend_new (HfCpuLevel level)
{
  g_return_val_if_fail (level <= hf_cpu_best_level (), NULL);

  CpuBackend *self = g_new0 (CpuBackend, 1);
  hf_backend_init (&self->parent, &cpu_ops);
  self->routines = hf_cpu_level_routines (level);
  self->n_threads = hf_parallel_threads (0);
  return &self->parent;
}

void
hf_cpu_backend_set_threads (HfBackend *backend, int n_threads)
{
  g_return_if_fail (backend->ops == &cpu_ops);

  ((CpuBackend *) backend)->n_threads = hf_parallel_threads (n_threads);
}

void
hf_cpu_backend_force_bands (HfBackend *backend, int n_bands)
{
  g_return_if_fail (backend->ops == &cpu_ops);

  ((CpuBackend *) backend)->forced_bands = n_bands;
}
