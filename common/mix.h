/* Making a frame from a background and layers. */
#pragma once

#include "common/composite.h"

G_BEGIN_DECLS

typedef enum {
  HF_BACKGROUND_CHECKER,
  HF_BACKGROUND_BLACK,
  HF_BACKGROUND_WHITE,
  HF_BACKGROUND_TRANSPARENT,
} HfBackground;

typedef struct HfMix HfMix;

HfMix *hf_mix_new (void);
void hf_mix_free (HfMix *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfMix, hf_mix_free)

/* Whether any of layer `index` shows, beneath those after it. It looks at no pixel. */
bool hf_mix_shows_layer (const HfFormat *frame, const HfLayer *layers, int n_layers, int index);

/* Writes all of `frame`. The rest is as for hf_composite_add_passes. */
void hf_mix_add_passes (HfMix *self, HfPasses *passes, const HfImage *frame,
                        HfBackground background, const HfLayer *layers, int n_layers);

G_END_DECLS
