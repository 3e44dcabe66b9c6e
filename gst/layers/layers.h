/* The elements that deal in layers and faces. Each type is abstract: see gst/base/twins.h. */
#pragma once

#include "gst/base/filter.h"

#include <gst/base/gstaggregator.h>

G_BEGIN_DECLS

G_DECLARE_FINAL_TYPE (GstHfComposite, gst_hf_composite, GST, HF_COMPOSITE, GstHfFilter)
G_DECLARE_FINAL_TYPE (GstHfFaceCrop, gst_hf_face_crop, GST, HF_FACE_CROP, GstElement)
G_DECLARE_FINAL_TYPE (GstHfLayerMux, gst_hf_layer_mux, GST, HF_LAYER_MUX, GstAggregator)

gboolean hf_register_layers (GstPlugin *plugin);

G_END_DECLS
