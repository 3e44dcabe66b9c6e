#include "gst/device/context.h"

G_DEFINE_FINAL_TYPE (GstHfContext, gst_hf_context, GST_TYPE_OBJECT)

static void
gst_hf_context_finalize (GObject *object)
{
  GstHfContext *self = GST_HF_CONTEXT (object);

  g_clear_pointer (&self->upload, hf_stream_unref);
  g_clear_pointer (&self->work, hf_stream_unref);
  g_clear_pointer (&self->download, hf_stream_unref);
  gst_clear_mini_object (&self->stock_stream);
  hf_device_unref (self->device);
  gst_clear_object (&self->stock_context);
  G_OBJECT_CLASS (gst_hf_context_parent_class)->finalize (object);
}

static void
gst_hf_context_class_init (GstHfContextClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = gst_hf_context_finalize;
}

static void
gst_hf_context_init (GstHfContext *self)
{
}

static HfStream *
open_work_stream (GstHfContext *self, GError **error)
{
  if (!self->stock_stream)
    return hf_stream_new (self->device, error);
  return hf_stream_adopt (
      self->device, hf_stock_stream_get_handle (self->feature, self->stock_stream),
      gst_mini_object_ref (self->stock_stream), (GDestroyNotify) gst_mini_object_unref);
}

GstHfContext *
gst_hf_context_new_stock (HfDevice *device, HfFeature feature, GstObject *context,
                          GstMiniObject *stream, GError **error)
{
  g_autoptr (GstHfContext) self = gst_object_ref_sink (g_object_new (GST_TYPE_HF_CONTEXT, NULL));

  self->device = hf_device_ref (device);
  if (feature != HF_FEATURE_NONE) {
    self->feature = feature;
    self->stock_context = gst_object_ref (context);
    self->stock_stream =
        stream ? gst_mini_object_ref (stream) : hf_stock_context_get_stream (feature, context);
  }
  if (!(self->work = open_work_stream (self, error)) ||
      !(self->upload = hf_stream_new (device, error)) ||
      !(self->download = hf_stream_new (device, error)))
    return NULL;
  return g_steal_pointer (&self);
}

GstHfContext *
gst_hf_context_new (HfDevice *device, GError **error)
{
  return gst_hf_context_new_stock (device, HF_FEATURE_NONE, NULL, NULL, error);
}

HfEvent *
hf_stream_record_or_finish (HfStream *stream, GError **error)
{
  HfEvent *event = hf_stream_record (stream, error);
  if (!event)
    hf_stream_finish (stream, NULL);
  return event;
}
