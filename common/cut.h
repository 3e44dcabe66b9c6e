/* Cutting aligned crops out of a frame: bilinear, with edges replicated. */
#pragma once

#include "common/converter.h"
#include "common/matrix.h"
#include "common/passes.h"
#include "common/pixel/layer.h"

G_BEGIN_DECLS

typedef struct {
  HfImage image;
  HfMatrix matrix; /* from the frame's pixels to the crop's: affine, and not singular */
  bool antialias;
} HfCrop;

/* The plans that convert the frame and the crops, where they need any. It starts as zeros. */
typedef struct {
  HfConverter reader, writer;
} HfCut;

void hf_cut_clear (HfCut *self);

/* One to HF_MAX_CROPS crops, all of one format and size, which need not be the frame's. */
void hf_cut_add_passes (HfCut *self, HfPasses *passes, const HfImage *frame, const HfCrop *crops,
                        int n_crops);

G_END_DECLS
