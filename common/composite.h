/* Pasting layers on a frame in place. pixel/paste.h has the arithmetic. */
#pragma once

#include "common/matrix.h"
#include "common/passes.h"
#include "common/pixel/layer.h"

G_BEGIN_DECLS

typedef struct {
  HfImage picture; /* any format; floats are RGB or grey, in the frame's light */
  HfImage mask;    /* grey, of any size; planes[0].data is NULL for none */
  HfMatrix matrix; /* from the frame's pixels to the picture's */
  double alpha;    /* 0 to 1 */
  double feather;  /* 0 to 1 */
  HfRect region;   /* all zero for the whole frame */
  HfRounding rounding;
} HfLayer;

/* The format in which pasting and cutting read a picture, for one of that light. */
HfFormat hf_canvas_format (const HfFormat *format, const HfLighting *lighting);
/* Images as the jobs of pasting and of cutting describe them. */
HfCanvas hf_canvas_from_image (const HfImage *image);
HfColorMap hf_color_map_between (const HfFormat *picture, const HfFormat *canvas);

/* The matrix that stretches a picture of that size over a rectangle of the frame. */
HfMatrix hf_layer_place (int picture_width, int picture_height, HfRect rect);
/* Says why a layer cannot be pasted, looking at no pixel. */
gboolean hf_layer_check (const HfLayer *layer, GError **error);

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
