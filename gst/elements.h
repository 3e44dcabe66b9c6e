/* The types of the plugin's elements. Each is abstract, and plugin.c registers it under its names:
 * see element/twins.h. */
#pragma once

#include "gst/element/base-transform.h"

#include <gst/video/gstvideoaggregator.h>

G_BEGIN_DECLS

G_DECLARE_FINAL_TYPE (GstHfScale, gst_hf_scale, GST, HF_SCALE, GstHfBaseTransform)
G_DECLARE_FINAL_TYPE (GstHfBlur, gst_hf_blur, GST, HF_BLUR, GstHfBaseTransform)
G_DECLARE_FINAL_TYPE (GstHfWarp, gst_hf_warp, GST, HF_WARP, GstHfBaseTransform)
G_DECLARE_FINAL_TYPE (GstHfRemap, gst_hf_remap, GST, HF_REMAP, GstHfBaseTransform)
G_DECLARE_FINAL_TYPE (GstHfComposite, gst_hf_composite, GST, HF_COMPOSITE, GstHfBaseTransform)
G_DECLARE_FINAL_TYPE (GstHfTensorFilter, gst_hf_tensor_filter, GST, HF_TENSOR_FILTER,
                      GstHfBaseTransform)
G_DECLARE_FINAL_TYPE (GstHfFaceCrop, gst_hf_face_crop, GST, HF_FACE_CROP, GstElement)
G_DECLARE_FINAL_TYPE (GstHfMixer, gst_hf_mixer, GST, HF_MIXER, GstVideoAggregator)
G_DECLARE_FINAL_TYPE (GstHfLayerMux, gst_hf_layer_mux, GST, HF_LAYER_MUX, GstAggregator)

G_END_DECLS
