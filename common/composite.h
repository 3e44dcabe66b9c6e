/* Pasting layers on a frame in place. pixel/paste.h has the arithmetic. */
#pragma once

#include "common/layer.h"

G_BEGIN_DECLS

/* Images as the jobs of pasting and of cutting describe them. */
HfCanvas hf_canvas_from_image (const HfImage *image);
HfColorMap hf_color_map_between (const HfFormat *picture, const HfFormat *canvas);

/* Keeps the feather profiles of recent layers, and the plans that convert them. */
typedef struct HfComposite HfComposite;

HfComposite *hf_composite_new (void);
void hf_composite_free (HfComposite *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfComposite, hf_composite_free)

/* The layers have passed hf_layer_check, and share no memory with the frame. The list must run
 * before the next call, which drops this one's layers. */
void hf_composite_add_passes (HfComposite *self, HfPasses *passes, const HfImage *frame,
                              const HfLayer *layers, int n_layers);

G_END_DECLS
