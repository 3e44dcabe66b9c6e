#include "common/remap.h"
#include "tests/benchmarks/kernels/workers.h"

typedef struct {
  Worker parent;
  HfBackend *backend;
  HfPasses *passes;
  HfRemap *remap;
  HfLook look;
  double turn; /* degrees a frame */
} ViewWorker;

static void
view_worker_run (Worker *worker, const HfImage *src, const HfImage *dst)
{
  ViewWorker *self = (ViewWorker *) worker;
  GError *error = NULL;

  self->look.yaw += self->turn;
  hf_remap_set_look (self->remap, &self->look, NULL);
  hf_remap_add_passes (self->remap, self->passes, src, dst);
  hf_passes_run (self->passes, &error);
  g_assert_no_error (error);
}

static void
view_worker_free (Worker *worker)
{
  ViewWorker *self = (ViewWorker *) worker;
  hf_remap_free (self->remap);
  hf_passes_free (self->passes);
  hf_backend_free (self->backend);
  g_free (self);
}

Contender
view_contender (HfLensModel model, const char *format, bool moves, HfBackend *backend)
{
  static const char barrel[] =
      "{K: [1920, 0, 1919.5, 0, 1920, 1079.5, 0, 0, 1], D: [-0.1, 0, 0, 0]}";
  bool is_panorama = model == HF_LENS_EQUIRECTANGULAR;
  g_autoptr (GBytes) file = is_panorama ? NULL : g_bytes_new_static (barrel, sizeof barrel - 1);
  g_autoptr (HfMap) map = hf_map_load (&(HfMapSource) { .data = file, .lens_model = model }, NULL);
  HfFormat in = hf_format_make (format, 3840, is_panorama ? 1920 : 2160);
  HfFormat out = is_panorama ? hf_format_make (format, 1920, 1080) : in;
  HfRemapParams params = { { HF_RESAMPLE_BILINEAR, .border = HF_BORDER_CONSTANT },
                           map,
                           .look.zoom = 1 };
  ViewWorker *self = g_new (ViewWorker, 1);

  *self =
      (ViewWorker) { { view_worker_run, view_worker_free },   backend,     hf_passes_new (backend),
                     hf_remap_new (&params, &in, &out, NULL), params.look, moves ? 0.001 : 0 };
  return (Contender) { &self->parent, in, out };
}
