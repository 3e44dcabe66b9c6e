/* What a model gives back to a batch. It is checked here, so that the caller hears of a mistake. */
#include "gst/library/batch.h"

#include <math.h>

enum {
  DL_BOOL = 6 /* DLPack 0.8's type code */
};

/* Takes the reason. Returns FALSE. */
static gboolean
refuse (GstHfBatch *batch, char *reason, GError **error)
{
  g_set_error_literal (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, reason);
  gst_hf_batch_fail (batch, reason);
  g_free (reason);
  return FALSE;
}

/* Returns with the lock held, unless it fails. */
static gboolean
lock_open (GstHfBatch *batch, GError **error)
{
  g_mutex_lock (&batch->lock);
  if (batch->is_open)
    return TRUE;
  g_mutex_unlock (&batch->lock);
  g_set_error_literal (
      error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED,
      "The batch's frames have left. It takes answers only during the process signal.");
  return FALSE;
}

/**
 * gst_hf_batch_fail:
 * @batch: a batch, during the `process` signal
 * @reason: for the bus
 *
 * None of its frames goes on, and each of their elements posts an error with the first reason
 * given.
 */
void
gst_hf_batch_fail (GstHfBatch *batch, const char *reason)
{
  g_return_if_fail (batch && reason);
  if (!lock_open (batch, NULL))
    return;
  if (!batch->failure)
    batch->failure = g_strdup (reason);
  g_mutex_unlock (&batch->lock);
}

static gboolean
are_finite (const double *values, int n_values)
{
  for (int i = 0; i < n_values; i++)
    if (!isfinite (values[i]))
      return FALSE;
  return TRUE;
}

/**
 * gst_hf_batch_add_region:
 * @batch: a batch
 * @slot: from 0
 * @type: such as "face"
 * @x: the box's left edge, in the slot's pixels
 * @y: its top edge
 * @width: above 0
 * @height: above 0
 * @confidence: from 0 to 1
 * @landmarks: (array length=n_values) (nullable): x and y of each point, in the slot's pixels
 * @n_values: twice the number of points
 * @error: set where a value cannot be used
 *
 * The slot's frame gets a region of interest around where that box lies on it, cut off at its
 * edges.
 *
 * Returns: %FALSE on an error
 */
gboolean
gst_hf_batch_add_region (GstHfBatch *batch, guint slot, const char *type, double x, double y,
                         double width, double height, double confidence, const double *landmarks,
                         int n_values, GError **error)
{
  g_return_val_if_fail (batch && type && n_values >= 0 && (landmarks || n_values == 0), FALSE);

  if (slot >= batch->slots->len)
    return refuse (
        batch,
        g_strdup_printf ("add_region got slot %u, and the batch has %u.", slot, batch->slots->len),
        error);
  if (!are_finite ((double[]) { x, y, width, height, confidence }, 5) || width <= 0 || height <= 0)
    return refuse (batch,
                   g_strdup_printf ("add_region got x %g, y %g, width %g, height %g and confidence "
                                    "%g. All must be finite, and the size above 0.",
                                    x, y, width, height, confidence),
                   error);
  if (n_values % 2 != 0 || !are_finite (landmarks, n_values))
    return refuse (batch, g_strdup ("add_region's landmarks must be pairs of finite numbers."),
                   error);
  if (!lock_open (batch, error))
    return FALSE;

  GstHfFinding finding = { slot,
                           g_quark_from_string (type),
                           x,
                           y,
                           width,
                           height,
                           CLAMP (confidence, 0, 1),
                           g_memdup2 (landmarks, n_values * sizeof (double)),
                           n_values };
  g_array_append_val (batch->findings, finding);
  g_mutex_unlock (&batch->lock);
  return TRUE;
}

static char *
describe_shape (const DLTensor *view)
{
  GString *text = g_string_new ("(");
  for (int i = 0; i < view->ndim; i++)
    g_string_append_printf (text, "%s%" G_GINT64_FORMAT, i ? ", " : "", view->shape[i]);
  return g_string_free (g_string_append_c (text, ')'), FALSE);
}

static gboolean
has_size (const gint64 sides[2])
{
  return MIN (sides[0], sides[1]) >= 1 && MAX (sides[0], sides[1]) <= GST_HF_MAX_RESULT_SIDE;
}

/* Each of these says what is wrong, or returns NULL. */

static char *
check_shape (const GstHfBatch *batch, const DLTensor *view, const char *name, gboolean is_mask)
{
  int channel = batch->is_interleaved ? 3 : 1, row = batch->is_interleaved ? 1 : 2;
  gint64 channels = is_mask ? 1 : batch->shape[channel];

  if (view->ndim == GST_HF_DIMENSIONS
          ? view->shape[0] == batch->shape[0] && view->shape[channel] == channels &&
                has_size (view->shape + row)
          : is_mask && view->ndim == 3 && view->shape[0] == batch->shape[0] &&
                has_size (view->shape + 1))
    return NULL;

  g_autofree char *shape = describe_shape (view);
  const char *sides = is_mask ? "height, width"
                      : batch->is_interleaved
                          ? (channels == 1 ? "height, width, 1" : "height, width, 3")
                          : (channels == 1 ? "1, height, width" : "3, height, width");
  return g_strdup_printf ("%s have the shape %s. They need (%u, %s), with sides from 1 to %d.",
                          name, shape, batch->slots->len, sides, GST_HF_MAX_RESULT_SIDE);
}

static char *
check_type (const GstHfBatch *batch, DLDataType type, const char *name, gboolean is_mask)
{
  static const char *const codes[] = {
    [kDLInt] = "int",       [kDLUInt] = "uint",       [kDLFloat] = "float",
    [kDLBfloat] = "bfloat", [kDLComplex] = "complex", [DL_BOOL] = "bool"
  };
  gboolean is_float =
      type.code == kDLFloat && (type.bits == 16 || type.bits == 32 || type.bits == 64);
  gboolean is_byte = (type.code == kDLUInt || (is_mask && type.code == DL_BOOL)) && type.bits == 8;
  gboolean wants_floats = batch->view.dtype.code == kDLFloat;

  if (type.lanes == 1 && (is_mask ? is_float || is_byte : wants_floats ? is_float : is_byte))
    return NULL;
  return g_strdup_printf ("%s are %s%d. They must be %s.", name,
                          type.code < G_N_ELEMENTS (codes) && codes[type.code]
                              ? codes[type.code]
                              : "of an unknown type, with bits ",
                          type.bits,
                          is_mask        ? "floats, uint8 or bool"
                          : wants_floats ? "float16, float32 or float64, as the input is floats"
                                         : "uint8, as the input is");
}

static char *
describe_device (DLDevice device)
{
  if (gst_hf_device_is_host (device))
    return g_strdup ("the host");
  return g_strdup_printf ("%s device %d",
                          device.device_type == kDLCUDA   ? "CUDA"
                          : device.device_type == kDLROCM ? "ROCm"
                                                          : "an unknown",
                          device.device_id);
}

static char *
check_device (const GstHfBatch *batch, DLDevice device, const char *name)
{
  DLDevice ours = batch->view.device;
  if (gst_hf_device_is_host (device) ||
      (device.device_type == ours.device_type && device.device_id == ours.device_id))
    return NULL;

  g_autofree char *given = describe_device (device), *wanted = describe_device (ours);
  return g_strdup_printf ("%s are on %s, and the batch is on %s. Move them there, or to the host.",
                          name, given, wanted);
}

/* Sets `*taken` to a foreign tensor that the batch's stream can read. */
static gboolean
take (GstHfBatch *batch, GstHfTensor *tensor, const char *name, gboolean is_mask,
      GstHfTensor **taken, GError **error)
{
  g_autoptr (GError) fault = NULL;
  char *reason;

  if ((reason = check_shape (batch, &tensor->view, name, is_mask)) ||
      (reason = check_type (batch, tensor->view.dtype, name, is_mask)) ||
      (reason = check_device (batch, tensor->view.device, name)))
    return refuse (batch, reason, error);
  gpointer managed = gst_hf_tensor_to_dlpack (tensor, (gint64) batch->stream, &fault);
  if (!managed)
    return refuse (batch, g_strdup (fault->message), error);
  *taken = gst_hf_tensor_new_from_dlpack (managed);
  return TRUE;
}

static void
swap (GstHfTensor **a, GstHfTensor **b)
{
  GstHfTensor *first = *a;
  *a = *b;
  *b = first;
}

static gboolean
check_open (GstHfBatch *batch, GError **error)
{
  if (!lock_open (batch, error))
    return FALSE;
  g_mutex_unlock (&batch->lock);
  return TRUE;
}

/**
 * gst_hf_batch_paste:
 * @batch: a batch
 * @pictures: one for each slot, normalised and laid out as the input, of any size
 * @masks: (nullable): of the shape (slots, height, width) and any size, from 0 to 1
 * @error: set where a tensor has the wrong shape, type or device
 *
 * Each picture is pasted where its slot was taken from. NaN counts as the least value, and values
 * out of range are clamped. The batch keeps the tensors until it has read them.
 *
 * Returns: %FALSE on an error
 */
gboolean
gst_hf_batch_paste (GstHfBatch *batch, GstHfTensor *pictures, GstHfTensor *masks, GError **error)
{
  g_return_val_if_fail (batch && pictures, FALSE);

  g_autoptr (GstHfTensor) own_pictures = NULL, own_masks = NULL;
  if (!check_open (batch, error) ||
      !take (batch, pictures, "The pictures", FALSE, &own_pictures, error) ||
      (masks && !take (batch, masks, "The masks", TRUE, &own_masks, error)) ||
      !lock_open (batch, error))
    return FALSE;
  swap (&batch->pictures, &own_pictures);
  swap (&batch->masks, &own_masks);
  g_mutex_unlock (&batch->lock);
  return TRUE;
}

/**
 * gst_hf_batch_set_mask:
 * @batch: a batch whose slots are whole frames
 * @masks: as for gst_hf_batch_paste()
 * @error: likewise
 *
 * Each frame gets its slot's mask, without the bars, for hipblur and for `background` layers.
 *
 * Returns: %FALSE on an error
 */
gboolean
gst_hf_batch_set_mask (GstHfBatch *batch, GstHfTensor *masks, GError **error)
{
  g_return_val_if_fail (batch && masks, FALSE);

  g_autoptr (GstHfTensor) own_masks = NULL;
  for (guint i = 0; i < batch->slots->len; i++)
    if (g_array_index (batch->slots, GstHfSlot, i).has_region)
      return refuse (
          batch, g_strdup ("set_mask needs source=frame. Give masks of regions to paste."), error);
  if (!check_open (batch, error) || !take (batch, masks, "The masks", TRUE, &own_masks, error) ||
      !lock_open (batch, error))
    return FALSE;
  swap (&batch->frame_masks, &own_masks);
  g_mutex_unlock (&batch->lock);
  return TRUE;
}
