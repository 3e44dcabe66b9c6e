#include "gst/interop/tensor-meta.h"

#include "gst/interop/library.h"

/* Of GstTensorDataType and GstTensorDimOrder. */
enum {
  TYPE_UINT8 = 6,
  TYPE_FLOAT16 = 10,
  TYPE_FLOAT32 = 11,
  ROW_MAJOR = 0,
};

static struct {
  gpointer (*gst_tensor_new_simple) (GQuark id, int type, GstBuffer *data, int order,
                                     gsize n_dimensions, gsize *dimensions);
  GstMeta *(*gst_buffer_add_tensor_meta) (GstBuffer *buffer);
  void (*gst_tensor_meta_set) (GstMeta *meta, guint n_tensors, gpointer *tensors);
} lib;

void
hf_tensor_meta_attach (const GstHfBatch *batch, GstBuffer *frame)
{
  static const HfSymbol symbols[] = {
    HF_SYMBOL (lib, gst_tensor_new_simple),
    HF_SYMBOL (lib, gst_buffer_add_tensor_meta),
    HF_SYMBOL (lib, gst_tensor_meta_set),
    { 0 },
  };
  static HfLibrary library = { .files = { "libgstanalytics-1.0.so.0" }, .symbols = symbols };
  int bits = batch->view.dtype.bits;
  gsize dimensions[GST_HF_DIMENSIONS];

  if (!hf_library_load (&library))
    return;
  for (int i = 0; i < GST_HF_DIMENSIONS; i++)
    dimensions[i] = batch->shape[i];
  GstBuffer *data = gst_buffer_new ();
  gst_buffer_append_memory (data, gst_memory_ref (batch->memory));
  gpointer *tensors = g_new (gpointer, 1);
  tensors[0] = lib.gst_tensor_new_simple (g_quark_from_static_string ("hiptensor-input"),
                                          bits == 8    ? TYPE_UINT8
                                          : bits == 16 ? TYPE_FLOAT16
                                                       : TYPE_FLOAT32,
                                          data, ROW_MAJOR, GST_HF_DIMENSIONS, dimensions);
  lib.gst_tensor_meta_set (lib.gst_buffer_add_tensor_meta (frame), 1, tensors);
}
