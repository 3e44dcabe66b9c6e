/* The properties that say which part of its input a scaler shows, turned how, and where on its
 * output. These are values, for any thread. */
#pragma once

#include "common/matrix.h"
#include "common/scale.h"
#include "gst/element/property.h"
#include "gst/element/video.h"

G_BEGIN_DECLS

typedef enum {
  HF_SIZING_NONE,
  HF_SIZING_KEEP_ASPECT_RATIO,
  HF_SIZING_KEEP_ASPECT_RATIO_WITH_CROP,
} HfSizingPolicy;

typedef struct {
  GstVideoOrientationMethod direction;
  GstVideoOrientationMethod tagged_direction; /* no property: what `auto` stands for */
  double crop_left, crop_right, crop_top, crop_bottom;
  HfSizingPolicy sizing_policy;
  double halign, valign;
  bool add_borders;
} HfFraming;

/* Centred, and otherwise with no effect. */
#define HF_NO_FRAMING ((HfFraming) { .halign = 0.5, .valign = 0.5 })

/* These install properties for the HfFraming at `field`: the first all of them, in a class that
 * implements GstVideoDirection, and the others a part. */
void hf_framing_install (GObjectClass *klass, HfField field);
void hf_framing_install_crop (GObjectClass *klass, HfField field);
void hf_framing_install_sizing (GObjectClass *klass, HfField field, HfSizingPolicy default_value);
void hf_framing_install_alignment (GObjectClass *klass, HfField field);

HfTurn hf_framing_get_turn (const HfFraming *self);
/* The size that is left of such frames once they are cropped and turned. */
HfPoint hf_framing_get_size (const HfFraming *self, int width, int height);

/* Sets the turn, window and picture of `params`, which has its scan. An error names the properties
 * that cannot be used. */
gboolean hf_framing_apply (const HfFraming *self, const HfVideo *in, const HfVideo *out,
                           HfScaleParams *params, GError **error);

G_END_DECLS
