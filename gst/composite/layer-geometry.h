/* From a layer as it was given to where it lies on one frame. No pixel is looked at, and any thread
 * may call. */
#pragma once

#include "common/geometry.h"
#include "common/layer.h"
#include "gst/element/video.h"
#include "gst/library/metas.h"

G_BEGIN_DECLS

/* The rectangle that its position and size ask for, on a frame whose pixels are `pixel_aspect`
 * times as wide as high. */
HfRect hf_layer_get_box (const GstHfLayer *given, const GstVideoInfo *picture, double pixel_aspect);

/* Fills in all of `layer` but its mask and its picture's planes. `picture` has the visible size. An
 * error names the value that cannot be used. */
gboolean hf_layer_resolve (const GstHfLayer *given, const HfVideo *picture, const HfVideo *frame,
                           HfLayer *layer, GError **error);

/* How its picture moves into the frame. */
HfGeometry hf_layer_get_geometry (const HfLayer *layer, const HfFormat *frame);

G_END_DECLS
