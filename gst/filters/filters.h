/* The filters that take one frame to one frame. Each type is abstract: see gst/base/twins.h. */
#pragma once

#include "gst/base/filter.h"

G_BEGIN_DECLS

#define GST_TYPE_HF_SCALE (gst_hf_scale_get_type ())
G_DECLARE_FINAL_TYPE (GstHfScale, gst_hf_scale, GST, HF_SCALE, GstHfFilter)

#define GST_TYPE_HF_BLUR (gst_hf_blur_get_type ())
G_DECLARE_FINAL_TYPE (GstHfBlur, gst_hf_blur, GST, HF_BLUR, GstHfFilter)

#define GST_TYPE_HF_WARP (gst_hf_warp_get_type ())
G_DECLARE_FINAL_TYPE (GstHfWarp, gst_hf_warp, GST, HF_WARP, GstHfFilter)

#define GST_TYPE_HF_REMAP (gst_hf_remap_get_type ())
G_DECLARE_FINAL_TYPE (GstHfRemap, gst_hf_remap, GST, HF_REMAP, GstHfFilter)

gboolean hf_register_filters (GstPlugin *plugin);

G_END_DECLS
