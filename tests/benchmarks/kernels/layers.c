#include "common/composite.h"
#include "common/cut.h"
#include "tests/benchmarks/kernels/workers.h"

#include <math.h>

enum {
  SIDE = 512,
  MAX_LAYERS = 16,
  N_FACES = 4,
};

typedef struct {
  Worker parent;
  LayersKind kind;
  HfBackend *backend;
  HfPasses *passes;
  HfComposite *composite;
} LayersWorker;

/* From the frame to layer `index` of a four by four grid, turned by its own angle. */
static HfMatrix
place (int index)
{
  double c = cos (0.1 + 0.05 * index), s = sin (0.1 + 0.05 * index);
  int column = index % 4, row = index / 4;
  HfMatrix centre = hf_matrix_scale_shift (1, 1, -480 - 960 * column, -330 - 500 * row);
  return hf_matrix_chain (centre, (HfMatrix) { { c, s, SIDE / 2., -s, c, SIDE / 2., 0, 0, 1 } });
}

/* Lays a square picture out at `*bytes`, and moves that past it. */
static HfImage
take_picture (const char *name, uint8_t **bytes)
{
  HfFormat format = hf_format_make (name, SIDE, SIDE);
  HfImage image = hf_image_lay_out (&format, 4, *bytes);
  *bytes += hf_image_size (&format, 4);
  return image;
}

static int
cut_faces (LayersWorker *self, const HfImage *frame, HfLayer *layers)
{
  HfCrop crops[N_FACES];

  for (int i = 0; i < N_FACES; i++) {
    HfImage face = { .format = hf_format_make ("RGB", SIDE, SIDE) };
    face.planes[0] = hf_passes_add_temporary (self->passes, hf_format_plane (&face.format, 0));
    crops[i] = (HfCrop) { face, .matrix = place (5 * i) };
    layers[i] = (HfLayer) { face, .matrix = crops[i].matrix, .alpha = 1, .feather = 0.3 };
  }
  hf_cut_add_passes (&(HfCut) { 0 }, self->passes, frame, crops, N_FACES);
  return N_FACES;
}

static void
layers_worker_run (Worker *worker, const HfImage *src, const HfImage *dst)
{
  LayersWorker *self = (LayersWorker *) worker;
  uint8_t *bytes = src->planes[0].data;
  HfLayer layers[MAX_LAYERS];
  GError *error = NULL;
  int n_layers = 0;

  if (self->kind == LAYERS_NONE) {
    hf_passes_add_copy (self->passes, src, dst);
  } else if (self->kind == LAYERS_FACES) {
    n_layers = cut_faces (self, dst, layers);
  } else if (self->kind == LAYERS_ONE) {
    HfMatrix matrix = hf_layer_place (SIDE, SIDE, (HfRect) { 1000, 600, SIDE, SIDE });
    layers[n_layers++] = (HfLayer) { take_picture ("RGBA", &bytes), .matrix = matrix, .alpha = 1 };
  } else {
    for (; n_layers < MAX_LAYERS; n_layers++) {
      HfImage picture = take_picture ("RGB", &bytes), mask = take_picture ("GRAY8", &bytes);
      layers[n_layers] = (HfLayer) { picture, mask, place (n_layers), .alpha = 1 };
    }
  }
  if (n_layers > 0)
    hf_composite_add_passes (self->composite, self->passes, dst, layers, n_layers);
  hf_passes_run (self->passes, &error);
  g_assert_no_error (error);
}

static void
layers_worker_free (Worker *worker)
{
  LayersWorker *self = (LayersWorker *) worker;
  hf_composite_free (self->composite);
  hf_passes_free (self->passes);
  hf_backend_free (self->backend);
  g_free (self);
}

Worker *
layers_worker_new (LayersKind kind, HfBackend *backend)
{
  LayersWorker *self = g_new (LayersWorker, 1);
  *self = (LayersWorker) { { layers_worker_run, layers_worker_free },
                           kind,
                           backend,
                           hf_passes_new (backend),
                           hf_composite_new () };
  return &self->parent;
}
