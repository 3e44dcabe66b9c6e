/* The soft boxes that fade layers' edges, kept for recent sizes. */
#pragma once

#include "common/passes.h"

G_BEGIN_DECLS

typedef GPtrArray HfFeathers;

HfFeathers *hf_feathers_new (void);
/* Before a frame of so many layers: forgets them all if there are too many. */
void hf_feathers_trim (HfFeathers *self, int n_layers);
/* The profiles that HfPasteLayer takes, where the back end of `passes` reads them. */
const float *hf_feathers_share (HfFeathers *self, HfPasses *passes, int width, int height,
                                double share);

G_END_DECLS
