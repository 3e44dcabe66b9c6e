#include "gst/library/device-abi.h"
#include "gst/library/hipfilters.h"

struct _GstHfDeviceFrame {
  GstBuffer *buffer; /* NULL once given back; held so that its pool does not reuse it */
  GstMemory *memory;
  GstMapFlags flags;
  gpointer stream;
  HfDevicePlanes planes;
};

G_DEFINE_BOXED_TYPE (GstHfDeviceFrame, gst_hf_device_frame, gst_hf_device_frame_ref,
                     gst_hf_device_frame_unref)

/**
 * gst_hf_device_frame_borrow: (constructor)
 * @buffer: a frame or crop that a hip element made on a GPU
 * @caps: its caps
 * @flags: %GST_MAP_READ, or %GST_MAP_READWRITE for a buffer that nothing else is reading
 * @stream: a hipStream_t or CUstream on the frame's device, or 0 for the default stream
 * @error: set where the frame is not in the plugin's device memory, or does not hold the picture
 *     that its caps and metas describe
 *
 * Lends the frame's device memory to @stream without waiting: work queued there from now on runs
 * after the work that makes the frame. The loan holds a reference to @buffer.
 *
 * Returns: (transfer full): the loan, or %NULL on an error
 */
GstHfDeviceFrame *
gst_hf_device_frame_borrow (GstBuffer *buffer, GstCaps *caps, GstMapFlags flags, guint64 stream,
                            GError **error)
{
  g_return_val_if_fail (GST_IS_BUFFER (buffer) && GST_IS_CAPS (caps), NULL);
  g_return_val_if_fail (flags & GST_MAP_READWRITE, NULL);

  GstHfDeviceFrame loan = { .flags = flags & GST_MAP_READWRITE,
                            .stream = (gpointer) (guintptr) stream };

  loan.memory = gst_buffer_n_memory (buffer) == 1 ? gst_buffer_peek_memory (buffer, 0) : NULL;
  if (!loan.memory || !hf_device_abi_of (loan.memory)) {
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
                         "The buffer is not in the device memory of a hip element; map it instead");
    return NULL;
  }
  if (!gst_memory_lock (loan.memory, (GstLockFlags) loan.flags)) {
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY,
                         "The buffer's memory is mapped, or shared with another buffer; "
                         "unmap it, or borrow a deep copy to write to");
    return NULL;
  }
  if (!hf_device_abi_of (loan.memory)
           ->borrow (buffer, caps, loan.flags, loan.stream, &loan.planes, error)) {
    gst_memory_unlock (loan.memory, (GstLockFlags) loan.flags);
    return NULL;
  }
  loan.buffer = gst_buffer_ref (buffer);
  return g_atomic_rc_box_dup (sizeof loan, &loan);
}

/**
 * gst_hf_device_frame_get_plane:
 * @frame: a loan that has not been given back
 * @plane: which plane, from 0
 * @stride: (out): the bytes from one row to the next
 *
 * Returns: the device address of the plane's first pixel, after any crop meta
 */
guint64
gst_hf_device_frame_get_plane (GstHfDeviceFrame *frame, int plane, int *stride)
{
  g_return_val_if_fail (frame && frame->buffer && stride, 0);
  g_return_val_if_fail (plane >= 0 && plane < frame->planes.n_planes, 0);

  *stride = frame->planes.strides[plane];
  return (guintptr) frame->planes.data[plane];
}

/**
 * gst_hf_device_frame_give_back:
 * @frame: a loan
 * @error: set where the device fails
 *
 * Ends the loan without waiting: whatever uses the buffer next runs after the work that is on the
 * stream now. Call it before pushing the buffer on. A second call does nothing.
 *
 * Returns: %FALSE on an error
 */
gboolean
gst_hf_device_frame_give_back (GstHfDeviceFrame *frame, GError **error)
{
  g_return_val_if_fail (frame, FALSE);
  if (!frame->buffer)
    return TRUE;

  gboolean ordered = hf_device_abi_of (frame->memory)
                         ->give_back (frame->memory, frame->flags, frame->stream, error);
  gst_memory_unlock (frame->memory, (GstLockFlags) frame->flags);
  gst_clear_buffer (&frame->buffer);
  return ordered;
}

/**
 * gst_hf_device_frame_ref:
 * @frame: a loan
 *
 * Returns: (transfer full): @frame
 */
GstHfDeviceFrame *
gst_hf_device_frame_ref (GstHfDeviceFrame *frame)
{
  return g_atomic_rc_box_acquire (frame);
}

static void
end_loan (gpointer frame)
{
  g_autoptr (GError) error = NULL;
  if (!gst_hf_device_frame_give_back (frame, &error))
    g_warning ("%s", error->message);
}

/**
 * gst_hf_device_frame_unref:
 * @frame: (transfer full): a loan
 *
 * Drops a reference. The last one gives the frame back if that is still to be done.
 */
void
gst_hf_device_frame_unref (GstHfDeviceFrame *frame)
{
  g_atomic_rc_box_release_full (frame, end_loan);
}
