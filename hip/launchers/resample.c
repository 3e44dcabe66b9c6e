#include "hip/kernels/resample.h"

#include "hip/launchers/launchers.h"

#include <math.h>

extern const HfModule hf_module_resample, hf_module_antialias;

enum {
  WORD_OVERREACH = 8 /* the words around a run of taps reach this far past it at most */
};

#define KERNELS(name)                                                    \
  { { name "_planar", name "_1", name "_planar", name "_3", name "_4" }, \
    { name "_deep_planar", name "_deep_planar", name "_deep_planar", NULL, name "_deep_4" } }

static const char *
choose_kernel (const HfSampler *sampler, int n_planes)
{
  static const char *const names[][2][1 + HF_MAX_CHANNELS] = {
    [HF_RESAMPLE_NEAREST] = KERNELS ("hf_resample_nearest"),
    [HF_RESAMPLE_BILINEAR] = KERNELS ("hf_resample_bilinear"),
    [HF_RESAMPLE_BICUBIC] = KERNELS ("hf_resample_bicubic"),
    [HF_RESAMPLE_LANCZOS] = KERNELS ("hf_resample_lanczos"),
  };
  static const char *const weighted[] = { "hf_resample_nearest_4", "hf_resample_bilinear_weighted",
                                          "hf_resample_bicubic_weighted",
                                          "hf_resample_lanczos_weighted" };
  if (sampler->alpha != HF_NO_ALPHA)
    return weighted[sampler->method];
  return names[sampler->method][sampler->src.type][n_planes > 1 ? 0 : sampler->src.channels];
}

/* Only the antialias kernels that follow the definition take other planes. */
static bool
has_aligned_pixels (const HfResampleJob *jobs, int n_jobs)
{
  bool are_aligned = true;
  for (int i = 0; i < n_jobs; i++) {
    const HfPlane *src = &jobs[i].sampler.src;
    are_aligned &=
        src->channels == 3 || hf_plane_alignment (src) >= MIN (hf_plane_pixel_size (src), 4);
  }
  return are_aligned;
}

static HfLaunch
launch_for_antialias (const HfSampler *sampler, bool is_aligned)
{
  static const char *const names[2][2] = { { "hf_antialias_any", "hf_antialias_any_deep" },
                                           { "hf_antialias_bilinear",
                                             "hf_antialias_bilinear_deep" } };
  return (HfLaunch) {
    &hf_module_antialias,
    names[is_aligned && sampler->method == HF_RESAMPLE_BILINEAR][sampler->src.type],
    .threads = HF_GATHER_THREADS, .shared_bytes = HF_ANTIALIAS_RUNS * sizeof (HfSpread)
  };
}

static void
describe_footprints (const HfResampleJob *job, HfResamplePlane *plane)
{
  plane->has_footprints = job->antialias && (job->map || job->projection.perspective);
  plane->rows = plane->has_footprints ? HF_ANTIALIAS_CURVED_ROWS : HF_ANTIALIAS_ROWS;
  plane->spread =
      job->antialias ? hf_projection_get_spread (&job->projection) : hf_spread (HF_ONE_SAMPLE);
  /* Plain nearest moves whole words, and a mean of levels would clear their spare bits. */
  if (!job->antialias && job->sampler.method == HF_RESAMPLE_NEAREST) {
    plane->sampler.src.depth = 8 << job->sampler.src.type;
    plane->sampler.src.shift = 0;
  }
}

/* The first tap may lie from column and row 1, which also keeps out what NaN turns into. */
static void
find_inner (HfResamplePlane *plane)
{
  const HfPlane *src = &plane->sampler.src;
  int taps = hf_resample_taps (plane->sampler.method);
  int32_t low = taps == 1 ? HF_POSITION_ONE / 2 : taps / 2 * HF_POSITION_ONE;
  bool has_words =
      hf_plane_pixel_size (src) >= 4 ? hf_plane_alignment (src) >= 4 : src->stride % 4 == 0;

  plane->inner_low = (HfPosition) { low, low };
  if (has_words && src->width >= WORD_OVERREACH)
    plane->inner_high = (HfPosition) { low + (src->width - taps) * HF_POSITION_ONE,
                                       low + (src->height - taps - 1) * HF_POSITION_ONE };
}

/* Whether the first row sets out at more than 30 degrees to the source's. */
static bool
is_steep (const HfProjection *projection)
{
  const float *m = projection->m;
  return fabsf (m[3] * m[8] - m[5] * m[6]) > 0.58f * fabsf (m[0] * m[8] - m[2] * m[6]);
}

static const HfMapTile *
share_map (HfBackend *backend, HfPositions *map, GError **error)
{
  const HfMapTile *tiles = hf_gpu_find_table (backend, &map->derived);
  if (tiles)
    return tiles;

  g_autoptr (GBytes) packed = hf_map_pack (map, error);
  if (!packed)
    return NULL;
  return hf_gpu_keep_table (backend, &map->derived, g_bytes_get_data (packed, NULL),
                            g_bytes_get_size (packed), error);
}

int
hf_gpu_count_resample_planes (const HfResampleJob *jobs, int n_jobs)
{
  int count = 0;
  while (count < n_jobs && jobs[count].dst.channels <= 2 && jobs[count].dst.type == jobs->dst.type)
    count++;
  return MAX (count, 1);
}

gboolean
hf_gpu_resample (HfBackend *backend, const HfResampleJob *jobs, int n_jobs, GError **error)
{
  HfLaunch launch = { .module = &hf_module_resample,
                      .kernel = choose_kernel (&jobs[0].sampler, n_jobs) };
  HfResampleArgs args = { 0 };
  bool taken = false;

  gboolean ok = hf_gpu_try_transpose (backend, jobs, n_jobs, &taken, error);
  if (taken)
    return ok;
  bool is_aligned = has_aligned_pixels (jobs, n_jobs);
  if (jobs->antialias || !is_aligned)
    launch = launch_for_antialias (&jobs->sampler, is_aligned);
  for (int i = 0; i < n_jobs; i++) {
    const HfResampleJob *job = &jobs[i];
    args.planes[i] = (HfResamplePlane) {
      .sampler = job->sampler,
      .dst = job->dst,
      .projection = job->projection,
      .tiles_across = hf_ceil_div (job->dst.width, HF_GATHER_TILE),
    };
    args.is_steep |= !job->map && is_steep (&job->projection);
    find_inner (&args.planes[i]);
    if (job->antialias || !is_aligned) {
      describe_footprints (job, &args.planes[i]);
      hf_stack_add (&args.stack, &launch, i, args.planes[i].tiles_across,
                    hf_ceil_div (job->dst.height, args.planes[i].rows));
    } else {
      hf_gather_add (&args.stack, &launch, i, &job->dst);
    }
    if (job->map && !(args.planes[i].map = share_map (backend, job->map, error)))
      return FALSE;
  }
  return hf_stream_launch (hf_gpu_get_stream (backend), &launch, &args, error);
}
