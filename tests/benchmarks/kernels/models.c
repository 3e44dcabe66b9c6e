#include "common/blur.h"
#include "common/layer.h"
#include "common/tensor.h"
#include "tests/benchmarks/kernels/workers.h"

enum {
  MASK_SIDE = 256,
  MAX_SLOTS = 16,
};

static const HfTensorShape shape = { 640, 360, .type = HF_TENSOR_FLOAT32 };

typedef struct {
  Worker parent;
  HfBackend *backend;
  HfPasses *passes;
  int n_slots;
  HfBlur *blur;
} ModelWorker;

static void
run_passes (ModelWorker *self)
{
  GError *error = NULL;
  hf_passes_run (self->passes, &error);
  g_assert_no_error (error);
}

static void
tensor_worker_run (Worker *worker, const HfImage *src, const HfImage *dst)
{
  ModelWorker *self = (ModelWorker *) worker;
  HfFormat format = hf_format_make ("NV12", 1920, 1080);
  HfSlotParams params = { { .std = { 1, 1, 1 } },
                          HF_SCALE_BILINEAR,
                          .matrix = hf_matrix_scale_shift (1 / 3., 1 / 3., -1 / 3., -1 / 3.),
                          .picture = { 0, 0, shape.width, shape.height } };
  HfSlot slots[MAX_SLOTS];

  for (int i = 0; i < self->n_slots; i++) {
    HfImage frame =
        hf_image_lay_out (&format, 4, src->planes[0].data + i * hf_image_size (&format, 4));
    slots[i] = hf_slot_make (&shape, &params, &frame);
  }
  hf_tensor_add_pass (self->passes, &shape, slots, self->n_slots, dst->planes[0].data);
  run_passes (self);
}

static void
background_worker_run (Worker *worker, const HfImage *src, const HfImage *dst)
{
  ModelWorker *self = (ModelWorker *) worker;
  HfFormat mask = hf_format_make ("GRAY8", MASK_SIDE, MASK_SIDE);
  HfRect box = { 0, 0, src->format.width, src->format.height };
  HfShape subject = { HF_SHAPE_MASK, box,
                      .mask = hf_image_lay_out (&mask, 4, src->planes[0].data).planes[0],
                      .to_mask = hf_layer_place (MASK_SIDE, MASK_SIDE, box) };

  hf_blur_add_passes (self->blur, self->passes, src, dst, &subject, 1);
  run_passes (self);
}

static void
model_worker_free (Worker *worker)
{
  ModelWorker *self = (ModelWorker *) worker;
  g_clear_pointer (&self->blur, hf_blur_free);
  hf_passes_free (self->passes);
  hf_backend_free (self->backend);
  g_free (self);
}

Contender
tensor_contender (int n_slots, HfBackend *backend)
{
  ModelWorker *self = g_new (ModelWorker, 1);
  *self = (ModelWorker) {
    { tensor_worker_run, model_worker_free }, backend, hf_passes_new (backend), .n_slots = n_slots
  };
  return (Contender) { &self->parent, hf_format_make ("NV12", 1920, 1080 * n_slots),
                       hf_format_make ("RGBA", shape.width, 3 * shape.height * n_slots) };
}

Contender
background_contender (const Work *blur, const char *format, HfBackend *backend)
{
  HfFormat frame = hf_format_make (format, blur->in.width, blur->in.height);
  HfBlurParams params = { .sigma = blur->sigma, .border = work_get_border (blur) };
  ModelWorker *self = g_new (ModelWorker, 1);

  *self = (ModelWorker) { { background_worker_run, model_worker_free },
                          backend,
                          hf_passes_new (backend),
                          .blur = hf_blur_new (&params, &frame) };
  return (Contender) { &self->parent, frame, frame };
}
