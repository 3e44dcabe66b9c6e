/* A batch's life, and what it tells a model. answers.c has what it takes back. */
#include "gst/library/batch.h"

#include "gst/library/metas.h"

typedef struct {
  GstMeta meta;
  GstHfBatch *batch;
} BatchMeta;

G_DEFINE_BOXED_TYPE (GstHfBatch, gst_hf_batch, gst_hf_batch_ref, gst_hf_batch_unref)

static void
slot_clear (gpointer slot)
{
  gst_object_unref (((GstHfSlot *) slot)->element);
}

static void
finding_clear (gpointer finding)
{
  g_free (((GstHfFinding *) finding)->landmarks);
}

GstHfBatch *
gst_hf_batch_new (void)
{
  GstHfBatch *self = g_atomic_rc_box_new0 (GstHfBatch);

  self->slots = g_array_new (FALSE, FALSE, sizeof (GstHfSlot));
  g_array_set_clear_func (self->slots, slot_clear);
  self->findings = g_array_new (FALSE, FALSE, sizeof (GstHfFinding));
  g_array_set_clear_func (self->findings, finding_clear);
  self->view = (DLTensor) { .ndim = GST_HF_DIMENSIONS, .shape = self->shape };
  g_mutex_init (&self->lock);
  self->is_open = TRUE;
  return self;
}

void
gst_hf_batch_close (GstHfBatch *batch)
{
  g_mutex_lock (&batch->lock);
  batch->is_open = FALSE;
  g_mutex_unlock (&batch->lock);
}

/**
 * gst_hf_batch_ref:
 * @batch: a batch
 *
 * Returns: (transfer full): @batch
 */
GstHfBatch *
gst_hf_batch_ref (GstHfBatch *batch)
{
  return g_atomic_rc_box_acquire (batch);
}

static void
batch_clear (gpointer data)
{
  GstHfBatch *self = data;

  g_clear_pointer (&self->pictures, gst_hf_tensor_unref);
  g_clear_pointer (&self->masks, gst_hf_tensor_unref);
  g_clear_pointer (&self->frame_masks, gst_hf_tensor_unref);
  g_clear_pointer (&self->memory, gst_memory_unref);
  g_array_unref (self->slots);
  g_array_unref (self->findings);
  g_free (self->failure);
  g_mutex_clear (&self->lock);
}

/**
 * gst_hf_batch_unref:
 * @batch: (transfer full): a batch
 */
void
gst_hf_batch_unref (GstHfBatch *batch)
{
  g_atomic_rc_box_release_full (batch, batch_clear);
}

static GType
batch_meta_api_get_type (void)
{
  static const char *tags[] = { NULL };
  static GType type;
  if (g_once_init_enter (&type))
    g_once_init_leave (&type, gst_meta_api_type_register ("GstHfBatchMetaAPI", tags));
  return type;
}

static gboolean
batch_meta_init (GstMeta *meta, gpointer batch, GstBuffer *buffer)
{
  ((BatchMeta *) meta)->batch = gst_hf_batch_ref (batch);
  return TRUE;
}

static void
batch_meta_free (GstMeta *meta, GstBuffer *buffer)
{
  gst_hf_batch_unref (((BatchMeta *) meta)->batch);
}

static gboolean
batch_meta_transform (GstBuffer *to, GstMeta *meta, GstBuffer *from, GQuark type, gpointer data)
{
  return gst_hf_meta_is_copied (type, data) &&
         gst_buffer_add_meta (to, meta->info, ((BatchMeta *) meta)->batch);
}

void
gst_hf_batch_attach (GstHfBatch *batch, GstBuffer *frame)
{
  static const GstMetaInfo *info;
  if (g_once_init_enter (&info))
    g_once_init_leave (&info, gst_meta_register (batch_meta_api_get_type (), "GstHfBatchMeta",
                                                 sizeof (BatchMeta), batch_meta_init,
                                                 batch_meta_free, batch_meta_transform));
  gst_buffer_add_meta (frame, info, batch);
}

/**
 * gst_hf_buffer_get_batch:
 * @frame: a buffer that has passed a hiptensor with no handler
 *
 * Returns: (transfer full) (nullable): the latest batch that has slots of the frame
 */
GstHfBatch *
gst_hf_buffer_get_batch (GstBuffer *frame)
{
  g_return_val_if_fail (GST_IS_BUFFER (frame), NULL);

  BatchMeta *latest = NULL;
  gpointer state = NULL;
  for (GstMeta *meta;
       (meta = gst_buffer_iterate_meta_filtered (frame, &state, batch_meta_api_get_type ()));)
    latest = (BatchMeta *) meta;
  return latest ? gst_hf_batch_ref (latest->batch) : NULL;
}

/**
 * gst_hf_batch_get_n_slots:
 * @batch: a batch
 *
 * Returns: how many pictures its input has: at least one
 */
guint
gst_hf_batch_get_n_slots (GstHfBatch *batch)
{
  g_return_val_if_fail (batch, 0);
  return batch->slots->len;
}

/**
 * gst_hf_batch_get_input:
 * @batch: a batch
 * @error: set where the device fails
 *
 * Returns: (transfer full): the slots as one contiguous tensor, on the element's device. It stays
 *     valid while it is held.
 */
GstHfTensor *
gst_hf_batch_get_input (GstHfBatch *batch, GError **error)
{
  g_return_val_if_fail (batch, NULL);
  return gst_hf_tensor_new_for_memory (batch->memory, &batch->view, error);
}

/**
 * gst_hf_batch_get_host_input:
 * @batch: a batch
 * @error: set where the device fails
 *
 * Waits for the GPU, if there is one.
 *
 * Returns: (transfer full): the same tensor in host memory
 */
GstHfTensor *
gst_hf_batch_get_host_input (GstHfBatch *batch, GError **error)
{
  g_return_val_if_fail (batch, NULL);

  DLTensor view = batch->view;
  view.device = (DLDevice) { kDLCPU, 0 };
  return gst_hf_tensor_new_for_memory (batch->memory, &view, error);
}

/**
 * gst_hf_batch_get_stream:
 * @batch: a batch
 *
 * Returns: the hipStream_t or CUstream that will read answers on the GPU, or 0 for a batch on the
 *     host. Make it wait for the work that writes them. It exists during the `process` signal.
 */
guint64
gst_hf_batch_get_stream (GstHfBatch *batch)
{
  g_return_val_if_fail (batch, 0);
  return batch->stream;
}

/**
 * gst_hf_batch_get_matrix:
 * @batch: a batch
 * @slot: from 0
 * @n_values: (out) (optional): 6
 *
 * Returns: (transfer none) (array length=n_values): the row-major affine matrix from the frame's
 *     pixels to the slot's
 */
const double *
gst_hf_batch_get_matrix (GstHfBatch *batch, guint slot, int *n_values)
{
  g_return_val_if_fail (batch && slot < batch->slots->len, NULL);

  const GstHfSlot *found = &g_array_index (batch->slots, GstHfSlot, slot);
  if (n_values)
    *n_values = G_N_ELEMENTS (found->matrix);
  return found->matrix;
}

/**
 * gst_hf_batch_get_element:
 * @batch: a batch
 * @slot: from 0
 *
 * Returns: (transfer none): the hiptensor that the slot's frame passes
 */
GstElement *
gst_hf_batch_get_element (GstHfBatch *batch, guint slot)
{
  g_return_val_if_fail (batch && slot < batch->slots->len, NULL);
  return g_array_index (batch->slots, GstHfSlot, slot).element;
}

/**
 * gst_hf_batch_get_timestamp:
 * @batch: a batch
 * @slot: from 0
 *
 * Returns: the presentation timestamp of the slot's frame
 */
GstClockTime
gst_hf_batch_get_timestamp (GstHfBatch *batch, guint slot)
{
  g_return_val_if_fail (batch && slot < batch->slots->len, GST_CLOCK_TIME_NONE);
  return g_array_index (batch->slots, GstHfSlot, slot).timestamp;
}

/**
 * gst_hf_batch_get_region:
 * @batch: a batch
 * @slot: from 0
 * @region: (out caller-allocates): the region that the slot shows
 *
 * Returns: %FALSE for a slot of a whole frame
 */
gboolean
gst_hf_batch_get_region (GstHfBatch *batch, guint slot, GstHfRegion *region)
{
  g_return_val_if_fail (batch && slot < batch->slots->len && region, FALSE);

  *region = g_array_index (batch->slots, GstHfSlot, slot).region;
  return g_array_index (batch->slots, GstHfSlot, slot).has_region;
}
