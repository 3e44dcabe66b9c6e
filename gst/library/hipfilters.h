/* What applications need beyond the elements' properties: layers, landmarks, a crop's origin, a
 * frame's device memory, and hiptensor's batches. Link with the pkg-config module
 * gstreamer-hipfilters-1.0.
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

/**
 * GstHfRegion:
 * @index: its place among the frame's regions, from 0: first those of metas, then the detections
 * @id: the number that its meta gives it
 * @type: its type or label, which is never freed; it may be %NULL
 * @x: its left column in the visible picture
 * @y: its top row
 * @width: in pixels
 * @height: in pixels
 *
 * The region that a crop or a slot was made from.
 */
typedef struct {
  int index, id;
  const char *type;
  int x, y, width, height;
} GstHfRegion;

void gst_hf_region_set_landmarks (GstVideoRegionOfInterestMeta *region, const double *values,
                                  int n_values);
const double *gst_hf_crop_get_matrix (GstBuffer *crop, int *n_values);
int gst_hf_crop_get_index (GstBuffer *crop);
int gst_hf_crop_get_count (GstBuffer *crop);
gboolean gst_hf_crop_get_region (GstBuffer *crop, GstHfRegion *region);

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

/**
 * GstHfTensor:
 *
 * An array on a GPU or the host, which comes and goes through DLPack with no copy.
 */
typedef struct _GstHfTensor GstHfTensor;

#define GST_TYPE_HF_TENSOR (gst_hf_tensor_get_type ())
GType gst_hf_tensor_get_type (void);

GstHfTensor *gst_hf_tensor_new_from_dlpack (gpointer managed);
gpointer gst_hf_tensor_to_dlpack (GstHfTensor *tensor, gint64 stream, GError **error);
void gst_hf_tensor_get_device (GstHfTensor *tensor, int *type, int *id);
const gint64 *gst_hf_tensor_get_shape (GstHfTensor *tensor, int *n_dimensions);
GstHfTensor *gst_hf_tensor_ref (GstHfTensor *tensor);
void gst_hf_tensor_unref (GstHfTensor *tensor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHfTensor, gst_hf_tensor_unref)

/**
 * GstHfBatch:
 *
 * A model's input, made by hiptensor from frames or their regions, and the model's answers. Answers
 * can be given only during the `process` signal. One that is refused also fails the batch.
 */
typedef struct _GstHfBatch GstHfBatch;

#define GST_TYPE_HF_BATCH (gst_hf_batch_get_type ())
GType gst_hf_batch_get_type (void);

GstHfBatch *gst_hf_buffer_get_batch (GstBuffer *frame);
GstHfBatch *gst_hf_batch_ref (GstHfBatch *batch);
void gst_hf_batch_unref (GstHfBatch *batch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstHfBatch, gst_hf_batch_unref)

guint gst_hf_batch_get_n_slots (GstHfBatch *batch);
GstHfTensor *gst_hf_batch_get_input (GstHfBatch *batch, GError **error);
GstHfTensor *gst_hf_batch_get_host_input (GstHfBatch *batch, GError **error);
guint64 gst_hf_batch_get_stream (GstHfBatch *batch);
const double *gst_hf_batch_get_matrix (GstHfBatch *batch, guint slot, int *n_values);
GstElement *gst_hf_batch_get_element (GstHfBatch *batch, guint slot);
GstClockTime gst_hf_batch_get_timestamp (GstHfBatch *batch, guint slot);
gboolean gst_hf_batch_get_region (GstHfBatch *batch, guint slot, GstHfRegion *region);

gboolean gst_hf_batch_add_region (GstHfBatch *batch, guint slot, const char *type, double x,
                                  double y, double width, double height, double confidence,
                                  const double *landmarks, int n_values, GError **error);
gboolean gst_hf_batch_paste (GstHfBatch *batch, GstHfTensor *pictures, GstHfTensor *masks,
                             GError **error);
gboolean gst_hf_batch_set_mask (GstHfBatch *batch, GstHfTensor *masks, GError **error);
void gst_hf_batch_fail (GstHfBatch *batch, const char *reason);

G_END_DECLS
