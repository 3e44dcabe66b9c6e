/* Layers made of the frames of tests/check/support. The caller owns what is returned. */
#pragma once

#include "tests/check/support/support.h"

#include <hipfilters.h>

G_BEGIN_DECLS

/* A layer of that picture with its top left at x, y. Takes the picture. */
GstHfLayer *hf_test_layer_new (GstSample *picture, double x, double y);
/* Takes the mask, which is GRAY8. */
void hf_test_layer_set_mask (GstHfLayer *layer, GstSample *mask);
/* Every byte of every sample is `value`. */
GstSample *hf_test_uniform_new (const char *format, int width, int height, guint8 value);
/* A copy of the frame with the layer attached. */
GstSample *hf_test_frame_with (GstSample *frame, const GstHfLayer *layer);

G_END_DECLS
