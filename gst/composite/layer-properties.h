/* A layer's properties, which hipcomposite shares with the pads of hiplayermux and hipmixer. They
 * are plain data. */
#pragma once

#include "gst/element/framing.h"
#include "gst/library/metas.h"

G_BEGIN_DECLS

/* Where a layer lies. */
typedef struct {
  HfNumbers matrix;
  HfRect rect; /* a size of 0 or less is the picture's own */
  HfFraming framing;
  bool is_background;
} HfPlacement;

/* How it is mixed with the frame. */
typedef struct {
  double alpha, feather;
  HfNumbers region;
  GstHfRounding rounding;
  bool premultiplied, antialias;
} HfBlending;

/* `field` is the instance's HfPlacement, or its HfBlending. `own_size` is the default width and
 * height, 0 or -1. The crop properties and `background` are not installed. */
void hf_placement_install (GObjectClass *klass, HfField field, int own_size);
void hf_placement_install_background (GObjectClass *klass, HfField field);
void hf_blending_install (GObjectClass *klass, HfField field);

/* These fill in their part of a layer that has its picture. An error names the property. */
gboolean hf_placement_apply (const HfPlacement *self, GstHfLayer *layer, GError **error);
gboolean hf_blending_apply (const HfBlending *self, GstHfLayer *layer, GError **error);

/* Places the layer by a matrix that was made for its picture at another size. */
void hf_place_resized (GstHfLayer *layer, HfMatrix matrix, int width, int height);

/* It borrows its picture from the rectangle. */
GstHfLayer hf_layer_from_overlay (GstVideoOverlayRectangle *rectangle);

G_END_DECLS
