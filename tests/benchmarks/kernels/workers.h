/* The contenders that only the GPU's benchmark has. */
#pragma once

#include "common/pixel/view-job.h"
#include "hip/launch.h"
#include "tests/benchmarks/kernels/timing.h"

/* NPP is looked for when the benchmark runs. NULL where it is not there, or has no such routine.
 * It has several for a Gaussian, which `variant` counts from 0. */
Worker *npp_worker_new (const Work *work, const HfFormat *format, int variant, HfStream *stream);
const char *npp_name (void);

typedef enum {
  LAYERS_ONE,     /* pixel on pixel */
  LAYERS_SIXTEEN, /* turned and masked */
  LAYERS_FACES,   /* four cut out, and pasted back through a feather */
  LAYERS_NONE,    /* the source is copied instead */
} LayersKind;

/* Pastes 512x512 layers, made of the source's bytes, on a 4K destination. Takes the back end. */
Worker *layers_worker_new (LayersKind kind, HfBackend *backend);

/* Up to sixteen 1080p NV12 frames to a float32 NCHW tensor of 640x360, with no antialias. */
Contender tensor_contender (int n_slots, HfBackend *backend);
/* A blur of all but a 256x256 mask, made of the source's bytes: so no part can be skipped. */
Contender background_contender (const Work *blur, const char *format, HfBackend *backend);
/* A 1080p view of a 4K panorama, or a 4K one through another lens, whose yaw may change each frame.
 */
Contender view_contender (HfLensModel model, const char *format, bool moves, HfBackend *backend);
