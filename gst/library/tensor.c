#include "gst/library/batch.h"
#include "gst/library/device-abi.h"

/* DLPack's numbers for a stream, besides handles. */
enum {
  NO_ORDER = -1,
  CUDA_DEFAULT_STREAM = 1,
};

/* A tensor in someone else's hands. */
typedef struct {
  DLManagedTensor managed;
  GstHfTensor *tensor;
  gboolean is_ordered;
  gpointer stream;
} Export;

G_DEFINE_BOXED_TYPE (GstHfTensor, gst_hf_tensor, gst_hf_tensor_ref, gst_hf_tensor_unref)

GstHfTensor *
gst_hf_tensor_new_for_memory (GstMemory *memory, const DLTensor *view, GError **error)
{
  g_autoptr (GstHfTensor) self = g_atomic_rc_box_new0 (GstHfTensor);

  self->memory = gst_memory_ref (memory);
  self->view = *view;
  self->view.shape = memcpy (self->shape, view->shape, sizeof self->shape);
  if (gst_hf_device_is_host (view->device) && !gst_memory_map (memory, &self->map, GST_MAP_READ)) {
    g_set_error_literal (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_READ,
                         "The tensor cannot be brought to host memory");
    return NULL;
  }
  self->view.data = self->map.data;
  return g_steal_pointer (&self);
}

/**
 * gst_hf_tensor_new_from_dlpack: (constructor)
 * @managed: a DLManagedTensor, whose deleter the tensor calls in the end, on any thread
 *
 * Returns: (transfer full): a tensor with the same elements, which must not change while it lives
 */
GstHfTensor *
gst_hf_tensor_new_from_dlpack (gpointer managed)
{
  g_return_val_if_fail (managed, NULL);

  GstHfTensor *self = g_atomic_rc_box_new0 (GstHfTensor);
  self->foreign = managed;
  self->view = self->foreign->dl_tensor;
  return self;
}

static void
delete_export (DLManagedTensor *managed)
{
  g_autofree Export *export = managed->manager_ctx;
  g_autoptr (GstHfTensor) tensor = export->tensor;
  g_autoptr (GError) error = NULL;

  if (export->is_ordered && !hf_device_abi_of (tensor->memory)
                                 ->give_back (tensor->memory, GST_MAP_READ, export->stream, &error))
    GST_WARNING ("%s", error->message);
}

/**
 * gst_hf_tensor_to_dlpack:
 * @tensor: a tensor
 * @stream: the hipStream_t or CUstream that will use it, 0 for the default one, or -1 to order
 * nothing
 * @error: set where the device fails
 *
 * Does not wait: work queued on @stream from now on runs after the work that makes a batch's input.
 * The memory is used again only after the work that @stream holds when the deleter is called, so
 * the stream must exist until then.
 *
 * Returns: (transfer full) (nullable): a DLManagedTensor, whose deleter must be called
 */
gpointer
gst_hf_tensor_to_dlpack (GstHfTensor *tensor, gint64 stream, GError **error)
{
  g_return_val_if_fail (tensor, NULL);

  gboolean is_on_device = tensor->memory && !tensor->map.data;
  gboolean is_default = stream == NO_ORDER || stream == CUDA_DEFAULT_STREAM;
  Export export = { { tensor->view, .deleter = delete_export },
                    .is_ordered = is_on_device && stream != NO_ORDER,
                    .stream = is_default ? NULL : (gpointer) (gintptr) stream };

  if (is_on_device &&
      !(export.managed.dl_tensor.data =
            hf_device_abi_of (tensor->memory)->borrow_bytes (tensor->memory, export.stream, error)))
    return NULL;
  export.tensor = gst_hf_tensor_ref (tensor);
  Export *copy = g_memdup2 (&export, sizeof export);
  copy->managed.manager_ctx = copy;
  return &copy->managed;
}

/**
 * gst_hf_tensor_get_device:
 * @tensor: a tensor
 * @type: (out): a DLDeviceType: 1 for the CPU, 2 for CUDA and 10 for ROCm
 * @id: (out): the GPU's number, or 0
 */
void
gst_hf_tensor_get_device (GstHfTensor *tensor, int *type, int *id)
{
  g_return_if_fail (tensor && type && id);

  *type = tensor->view.device.device_type;
  *id = tensor->view.device.device_id;
}

/**
 * gst_hf_tensor_get_shape:
 * @tensor: a tensor
 * @n_dimensions: (out): how many it has
 *
 * Returns: (transfer none) (array length=n_dimensions): its size along each
 */
const gint64 *
gst_hf_tensor_get_shape (GstHfTensor *tensor, int *n_dimensions)
{
  g_return_val_if_fail (tensor && n_dimensions, NULL);

  *n_dimensions = tensor->view.ndim;
  return tensor->view.shape;
}

/**
 * gst_hf_tensor_ref:
 * @tensor: a tensor
 *
 * Returns: (transfer full): @tensor
 */
GstHfTensor *
gst_hf_tensor_ref (GstHfTensor *tensor)
{
  return g_atomic_rc_box_acquire (tensor);
}

static void
tensor_clear (gpointer data)
{
  GstHfTensor *self = data;

  if (self->view.data && self->memory)
    gst_memory_unmap (self->memory, &self->map);
  g_clear_pointer (&self->memory, gst_memory_unref);
  if (self->foreign && self->foreign->deleter)
    self->foreign->deleter (self->foreign);
}

/**
 * gst_hf_tensor_unref:
 * @tensor: (transfer full): a tensor
 */
void
gst_hf_tensor_unref (GstHfTensor *tensor)
{
  g_atomic_rc_box_release_full (tensor, tensor_clear);
}
