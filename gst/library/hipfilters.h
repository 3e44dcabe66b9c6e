/* What applications need beyond the elements' properties: layers, landmarks, a crop's origin and a
 * frame's device memory. Link with the pkg-config module gstreamer-hipfilters-1.0.
 *
 * Call gst_init first. Any thread may call, but one layer or buffer is changed by one at a time.
 * Values are checked by the element that uses them, which skips a bad one with a bus warning. */
#pragma once

#include <gst/video/video.h>

G_BEGIN_DECLS

/**
 * GstHfSampleType:
 * @GST_HF_SAMPLE_TYPE_UINT8: bytes
 * @GST_HF_SAMPLE_TYPE_FLOAT32: floats, from 0 to 255 in a picture and from 0 to 1 in a mask
 *
 * What one channel of one pixel is stored as.
 */
typedef enum {
  GST_HF_SAMPLE_TYPE_UINT8,
  GST_HF_SAMPLE_TYPE_FLOAT32,
} GstHfSampleType;

/**
 * GstHfRounding:
 * @GST_HF_ROUNDING_NEAREST: round the blend to the nearest level
 * @GST_HF_ROUNDING_TRUNCATE: round the blend down
 * @GST_HF_ROUNDING_STAGED: round the colour, blend and round down, then mix by alpha
 *
 * How a blend becomes a byte, as the `rounding` property of hipcomposite says.
 */
typedef enum {
  GST_HF_ROUNDING_NEAREST,
  GST_HF_ROUNDING_TRUNCATE,
  GST_HF_ROUNDING_STAGED,
} GstHfRounding;

/**
 * GstHfLayer:
 *
 * A picture and the way to paste it. A new layer is opaque and lies at the frame's top left.
 */
typedef struct _GstHfLayer GstHfLayer;

#define GST_TYPE_HF_LAYER (gst_hf_layer_get_type ())
GType gst_hf_layer_get_type (void);

GstHfLayer *gst_hf_layer_new (GstBuffer *picture, GstVideoFormat format, GstHfSampleType type,
                              int width, int height);
GstHfLayer *gst_hf_layer_copy (const GstHfLayer *layer);
void gst_hf_layer_free (GstHfLayer *layer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHfLayer, gst_hf_layer_free)

void gst_hf_layer_set_mask (GstHfLayer *layer, GstBuffer *mask, GstHfSampleType type, int width,
                            int height);
void gst_hf_layer_set_matrix (GstHfLayer *layer, const double *values, int n_values);
void gst_hf_layer_set_alpha (GstHfLayer *layer, double alpha);
void gst_hf_layer_set_feather (GstHfLayer *layer, double feather);
void gst_hf_layer_set_region (GstHfLayer *layer, int x, int y, int width, int height);
void gst_hf_layer_set_rounding (GstHfLayer *layer, GstHfRounding rounding);
void gst_hf_layer_set_premultiplied (GstHfLayer *layer, gboolean premultiplied);
void gst_hf_layer_set_antialias (GstHfLayer *layer, gboolean antialias);
void gst_hf_layer_attach (const GstHfLayer *layer, GstBuffer *frame);

void gst_hf_region_set_landmarks (GstVideoRegionOfInterestMeta *region, const double *values,
                                  int n_values);
const double *gst_hf_crop_get_matrix (GstBuffer *crop, int *n_values);
int gst_hf_crop_get_index (GstBuffer *crop);

/**
 * GstHfDeviceFrame:
 *
 * A frame's device memory, on loan to one HIP or CUDA stream.
 */
typedef struct _GstHfDeviceFrame GstHfDeviceFrame;

#define GST_TYPE_HF_DEVICE_FRAME (gst_hf_device_frame_get_type ())
GType gst_hf_device_frame_get_type (void);

GstHfDeviceFrame *gst_hf_device_frame_borrow (GstBuffer *buffer, GstCaps *caps, GstMapFlags flags,
                                              guint64 stream, GError **error);
guint64 gst_hf_device_frame_get_plane (GstHfDeviceFrame *frame, int plane, int *stride);
gboolean gst_hf_device_frame_give_back (GstHfDeviceFrame *frame, GError **error);
GstHfDeviceFrame *gst_hf_device_frame_ref (GstHfDeviceFrame *frame);
void gst_hf_device_frame_unref (GstHfDeviceFrame *frame);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHfDeviceFrame, gst_hf_device_frame_unref)

G_END_DECLS
