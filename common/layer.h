/* A picture and how it goes on a frame, and the passes that ready it for pasting. */
#pragma once

#include "common/converter.h"
#include "common/coverage.h"
#include "common/pixel/layer.h"

G_BEGIN_DECLS

typedef enum {
  HF_OPERATOR_OVER,
  HF_OPERATOR_SOURCE, /* replaces its rectangle; "over" for a layer that has none */
  HF_OPERATOR_ADD,    /* colours as "over", and the sum of the alphas */
} HfOperator;

typedef struct {
  HfImage picture; /* any format; floats are RGB or grey, in the frame's light */
  HfImage mask;    /* grey, of any size; planes[0].data is NULL for none */
  HfMatrix matrix; /* from the frame's pixels to the picture's, or to its window's */
  double alpha;    /* 0 to 1 */
  double feather;  /* 0 to 1 */
  HfRect region;   /* all zero for the whole frame */
  HfRounding rounding;
  HfOperator operation;
  bool antialias;        /* under `matrix` */
  bool is_premultiplied; /* ignored for floats */
  /* Neither of these is for floats. */
  HfRect rect; /* unless empty it replaces `matrix`: the picture is filtered to fill it exactly */
  HfWindow window;        /* the part of the picture that is shown; with no width, all of it */
  const HfShape *subject; /* borrowed: what stays in front of the layer, or NULL */
} HfLayer;

/* The format in which pasting and cutting read a picture, for one of that light. */
HfFormat hf_canvas_format (const HfFormat *format, const HfLighting *lighting);

/* The matrix that stretches a picture of that size over a rectangle of the frame. */
HfMatrix hf_layer_place (int picture_width, int picture_height, HfRect rect);

/* These look at no pixel. The first says why a layer cannot be pasted. */
gboolean hf_layer_check (const HfLayer *layer, GError **error);
HfWindow hf_layer_get_window (const HfLayer *layer);
/* The frame's pixels that it may change. */
HfRect hf_layer_get_bounds (const HfLayer *layer, const HfFormat *frame);
/* The frame's whole chroma samples in which nothing shows through it; often empty. */
HfRect hf_layer_get_cover (const HfLayer *layer, const HfFormat *frame);
/* Whether it can be scaled straight into the frame, and that saves work. */
bool hf_layer_is_scaled_in_place (const HfLayer *layer, const HfFormat *frame);

/* What one layer needs from frame to frame. It starts as zeros. */
typedef struct {
  HfConverter interleaver, picture, mask;
} HfLayerPlan;

void hf_layer_plan_clear (HfLayerPlan *self);

/* For a layer of which hf_layer_is_scaled_in_place holds, and an unpacked frame. */
void hf_layer_plan_scale (HfLayerPlan *self, HfPasses *passes, const HfLayer *layer,
                          const HfImage *frame);
/* The layer with a matrix, and with images that a paste can read as they are. They may be
 * temporaries, which the caller releases. */
HfLayer hf_layer_plan_prepare (HfLayerPlan *self, HfPasses *passes, const HfLayer *layer,
                               const HfFormat *frame);

G_END_DECLS
