/* hipmixer's sink pads. GstVideoAggregator picks each one's buffer, and neither maps nor converts
 * it. */
#pragma once

#include "common/geometry.h"
#include "common/layer.h"
#include "gst/composite/layer-properties.h"

#include <gst/video/gstvideoaggregator.h>

G_BEGIN_DECLS

#define GST_TYPE_HF_MIXER_PAD (gst_hf_mixer_pad_get_type ())
G_DECLARE_FINAL_TYPE (GstHfMixerPad, gst_hf_mixer_pad, GST, HF_MIXER_PAD, GstVideoAggregatorPad)

/* All of it is under the object's lock. */
struct _GstHfMixerPad {
  GstVideoAggregatorPad parent;
  HfPlacement placement;
  HfBlending blending;
  int operation;       /* numbered as on compositor */
  HfGeometry geometry; /* on the last frame; its picture is empty if it did not show */
};

HfOperator hf_mixer_pad_get_operator (GstHfMixerPad *self);
/* Fills in a layer but for its picture. One with no size gets an alpha of 0. */
gboolean hf_mixer_pad_get_layer (GstHfMixerPad *self, bool zero_size_is_unscaled, GstHfLayer *layer,
                                 GError **error);

/* Sends a copy of a navigation event upstream, in the input's pixels, unless it points elsewhere.
 */
gboolean hf_mixer_pad_navigate (GstHfMixerPad *self, GstEvent *event);

G_END_DECLS
