/* Cutting aligned crops out of a frame: bilinear, with edges replicated. */
#pragma once

#include "common/backend.h"
#include "common/matrix.h"

G_BEGIN_DECLS

enum {
  HF_MAX_CROPS = 64
};

typedef struct {
  HfImage image;
  HfMatrix matrix; /* from the frame's pixels to the crop's: affine, and not singular */
} HfCrop;

/* One to HF_MAX_CROPS crops, all of one format and size, which need not be the frame's. */
gboolean hf_cut_run (HfBackend *backend, const HfImage *frame, const HfCrop *crops, int n_crops,
                     GError **error);

G_END_DECLS
