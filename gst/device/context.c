#include "gst/device/context.h"

G_DEFINE_FINAL_TYPE (GstHfContext, gst_hf_context, GST_TYPE_OBJECT)

static void
gst_hf_context_finalize (GObject *object)
{
  GstHfContext *self = GST_HF_CONTEXT (object);

  g_clear_pointer (&self->upload, hf_stream_unref);
  g_clear_pointer (&self->work, hf_stream_unref);
  g_clear_pointer (&self->download, hf_stream_unref);
  hf_device_unref (self->device);
  gst_clear_object (&self->origin.context);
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

GstHfContext *
gst_hf_context_new (HfDevice *device, HfStream *work, GError **error)
{
  g_autoptr (GstHfContext) self = gst_object_ref_sink (g_object_new (GST_TYPE_HF_CONTEXT, NULL));

  self->device = hf_device_ref (device);
  if (!(self->work = work ? work : hf_stream_new (device, error)) ||
      !(self->upload = hf_stream_new (device, error)) ||
      !(self->download = hf_stream_new (device, error)))
    return NULL;
  return g_steal_pointer (&self);
}

HfEvent *
hf_stream_record_or_finish (HfStream *stream, GError **error)
{
  HfEvent *event = hf_stream_record (stream, error);
  if (!event)
    hf_stream_finish (stream, NULL);
  return event;
}
