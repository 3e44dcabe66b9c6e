/* A layer's properties, which hipcomposite and hiplayermux's pads share. They are plain data. */
#pragma once

#include "gst/element/property.h"
#include "gst/library/metas.h"

G_BEGIN_DECLS

/* Where a layer lies. */
typedef struct {
  HfNumbers matrix;
  HfRect rect; /* a size of 0 is the picture's own */
} HfPlacement;

/* How it is mixed with the frame. */
typedef struct {
  double alpha, feather;
  HfNumbers region;
  GstHfRounding rounding;
} HfBlending;

/* `field` is the instance's HfPlacement, or its HfBlending. */
void hf_placement_install (GObjectClass *klass, HfField field);
void hf_blending_install (GObjectClass *klass, HfField field);

/* These fill in their part of a layer that has its picture. An error names the property. */
gboolean hf_placement_apply (const HfPlacement *self, GstHfLayer *layer, GError **error);
gboolean hf_blending_apply (const HfBlending *self, GstHfLayer *layer, GError **error);

/* Places the layer by a matrix that was made for its picture at another size. */
void hf_place_resized (GstHfLayer *layer, HfMatrix matrix, int width, int height);

G_END_DECLS
