#include "tests/benchmarks/work.h"

#include "common/blur.h"
#include "common/remap.h"
#include "tests/core/npy.h"

#include <math.h>

const Work works[] = {
  { "4K to 1080p, bilinear", WORK_SCALE, UHD, FHD, .scale_method = HF_SCALE_BILINEAR },
  { "4K to 1080p, area", WORK_SCALE, UHD, FHD, .scale_method = HF_SCALE_AREA },
  { "4K to 1080p, bicubic, ours antialiased", WORK_SCALE, UHD, FHD, HF_SCALE_BICUBIC,
    .antialias = true },
  { "4K to 1080p, Lanczos, ours antialiased", WORK_SCALE, UHD, FHD, HF_SCALE_LANCZOS,
    .antialias = true },
  { "1080p to 4K, bilinear", WORK_SCALE, FHD, UHD, .scale_method = HF_SCALE_BILINEAR },
  { "1080p to 4K, Lanczos", WORK_SCALE, FHD, UHD, .scale_method = HF_SCALE_LANCZOS },
  { "1080p to 720p, bilinear", WORK_SCALE, FHD, { 1280, 720 }, .scale_method = HF_SCALE_BILINEAR },
  { "1080p to 854x480, area", WORK_SCALE, FHD, { 854, 480 }, .scale_method = HF_SCALE_AREA },
  { "4K blur, radius 2", WORK_BLUR, UHD, UHD, .sigma = 2 / 3., .radius = 2 },
  { "4K blur, radius 7", WORK_BLUR, UHD, UHD, .sigma = 7 / 3., .radius = 7 },
  { "4K blur, radius 15", WORK_BLUR, UHD, UHD, .sigma = 5, .radius = 15 },
  { "4K blur, sigma 20", WORK_BLUR, UHD, UHD, .sigma = 20 },
  { "4K affine, bilinear", WORK_WARP, UHD, UHD, .resample_method = HF_RESAMPLE_BILINEAR },
  { "4K perspective, bilinear", WORK_WARP, UHD, UHD, .resample_method = HF_RESAMPLE_BILINEAR,
    .perspective = true },
  { "4K affine, bicubic", WORK_WARP, UHD, UHD, .resample_method = HF_RESAMPLE_BICUBIC },
  { "4K remap, bilinear", WORK_REMAP, UHD, UHD, .resample_method = HF_RESAMPLE_BILINEAR },
  { 0 },
};

typedef struct {
  Worker parent;
  HfBackend *backend;
  HfPasses *passes;
  /* One of these. */
  HfScale *scale;
  HfBlur *blur;
  HfWarp *warp;
  HfRemap *remap;
} OurWorker;

bool
work_is_filter (const Work *self)
{
  return self->kind == WORK_SCALE || self->kind == WORK_BLUR;
}

HfBorder
work_get_border (const Work *self)
{
  if (self->border)
    return *self->border;
  return work_is_filter (self) ? HF_BORDER_REPLICATE : HF_BORDER_CONSTANT;
}

/* Turns and zooms about the centre, and perhaps tilts. */
HfMatrix
work_get_matrix (const Work *self)
{
  double zoom = self->zoom > 0 ? self->zoom : 1.3;
  double angle = G_PI / 180 * (self->zoom > 0 ? self->degrees : 10);
  double c = cos (angle), s = sin (angle);
  bool is_quarter = self->zoom > 0 && fmod (self->degrees, 90) == 0;
  c = (is_quarter ? round (c) : c) / zoom;
  s = (is_quarter ? round (s) : s) / zoom;
  double x = (self->in.width - 1) / 2., y = (self->in.height - 1) / 2.;
  double tilt = self->perspective ? 0.1 : 0;
  HfMatrix turn = { { c, s, 0, -s, c, 0, tilt / x, tilt / y, 1 } };
  HfMatrix centre =
      hf_matrix_scale_shift (1, 1, (1 - self->out.width) / 2., (1 - self->out.height) / 2.);
  return hf_matrix_chain (hf_matrix_chain (centre, turn), hf_matrix_scale_shift (1, 1, x, y));
}

/* A barrel with k1 = -0.1, in units of half the width. */
void
work_fill_map (const Work *self, float *positions)
{
  double cx = (self->out.width - 1) / 2., cy = (self->out.height - 1) / 2.;
  for (int y = 0; y < self->out.height; y++) {
    for (int x = 0; x < self->out.width; x++) {
      double factor = 1 - 0.1 * ((x - cx) * (x - cx) + (y - cy) * (y - cy)) / (cx * cx);
      *positions++ = (float) (cx + (x - cx) * factor);
      *positions++ = (float) (cy + (y - cy) * factor);
    }
  }
}

static void
our_worker_run (Worker *worker, const HfImage *src, const HfImage *dst)
{
  OurWorker *self = (OurWorker *) worker;
  GError *error = NULL;
  if (self->scale)
    hf_scale_add_passes (self->scale, self->passes, src, dst);
  else if (self->blur)
    hf_blur_add_passes (self->blur, self->passes, src, dst, NULL, 0);
  else if (self->warp)
    hf_warp_add_passes (self->warp, self->passes, src, dst);
  else
    hf_remap_add_passes (self->remap, self->passes, src, dst);
  hf_passes_run (self->passes, &error);
  g_assert_no_error (error);
}

static void
our_worker_free (Worker *worker)
{
  OurWorker *self = (OurWorker *) worker;
  g_clear_pointer (&self->scale, hf_scale_free);
  g_clear_pointer (&self->blur, hf_blur_free);
  g_clear_pointer (&self->warp, hf_warp_free);
  g_clear_pointer (&self->remap, hf_remap_free);
  hf_passes_free (self->passes);
  hf_backend_free (self->backend);
  g_free (self);
}

static HfRemap *
remap_new (const Work *work, HfResampleParams resample, const HfFormat *format, GError **error)
{
  float *positions;
  g_autoptr (GBytes) file = npy_map_new (format->width, format->height, &positions);
  work_fill_map (work, positions);
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = file }, error);
  return map ? hf_remap_new (&(HfRemapParams) { resample, map, .look.zoom = 1 }, format, format,
                             error)
             : NULL;
}

Worker *
our_worker_new (const Work *work, const HfFormat *in, const HfFormat *out, HfBackend *backend)
{
  HfBorder border = work_get_border (work);
  HfScaleParams scale = { .method = work->scale_method,
                          .antialias = work->antialias,
                          .cubic_a = -0.75,
                          .border = border,
                          .weight_by_alpha = work->weight_by_alpha,
                          .turn = work->turn };
  HfBlurParams blur = { .sigma = work->sigma,
                        .radius = work->radius,
                        .border = border,
                        .weight_by_alpha = work->weight_by_alpha };
  HfResampleParams resample = { .method = work->resample_method,
                                .border = border,
                                .weight_by_alpha = work->weight_by_alpha,
                                .antialias = work->antialias };
  HfWarpParams warp = { .resample = resample, .matrix = work_get_matrix (work), .zoom = 1 };
  GError *error = NULL;

  OurWorker *self = g_new (OurWorker, 1);
  *self = (OurWorker) { { our_worker_run, our_worker_free },
                        .backend = backend,
                        .passes = hf_passes_new (backend) };
  HfFormat source = *in;
  if (work->is_pq)
    source.lighting = (HfLighting) {
      HF_TRANSFER_PQ, true, { { 0.708f, 0.292f }, { 0.17f, 0.797f }, { 0.131f, 0.046f } }, 1000
    };
  if (work->kind == WORK_SCALE)
    self->scale = hf_scale_new (&scale, &source, out);
  else if (work->kind == WORK_BLUR)
    self->blur = hf_blur_new (&blur, in);
  else if (work->kind == WORK_WARP)
    self->warp = hf_warp_new (&warp, in, out, &error);
  else
    self->remap = remap_new (work, resample, in, &error);
  g_assert_no_error (error);
  return &self->parent;
}
