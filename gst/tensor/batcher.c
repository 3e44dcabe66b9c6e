#include "gst/tensor/batcher.h"

#include "common/cpu/cpu.h"
#include "common/layer.h"
#include "gst/memory/allocator.h"

#include <math.h>

/* Memory for one purpose. An allocator recycles only one size, so all gets the largest so far. */
typedef struct {
  GstAllocator *allocator;
  gsize size;
} Store;

/* A model's tensor that the GPU may still be reading. */
typedef struct {
  GstHfTensor *tensor;
  HfEvent *read;
} Loan;

struct HfBatcher {
  HfExecutor *executor;
  GArray *jobs; /* HfSlot */
  HfConverter mask_scaler;
  GQueue loans;

  guint64 backend_id; /* of the rest */
  Store tensors, pictures, masks, frame_masks;
  bool shares_context; /* with the other libraries of the process */

  /* For answers on the host, which are smaller as pictures. */
  HfBackend *cpu;
  HfPasses *cpu_passes;
};

HfBatcher *
hf_batcher_new (HfExecutor *executor)
{
  HfBatcher *self = g_new0 (HfBatcher, 1);

  self->executor = executor;
  self->jobs = g_array_new (FALSE, FALSE, sizeof (HfSlot));
  self->cpu = hf_cpu_backend_new (hf_cpu_best_level ());
  self->cpu_passes = hf_passes_new (self->cpu);
  return self;
}

static void
return_loans (HfBatcher *self, bool waits)
{
  for (Loan *loan;
       (loan = g_queue_peek_head (&self->loans)) && (waits || hf_event_is_reached (loan->read));) {
    hf_event_wait (loan->read, NULL);
    hf_event_unref (loan->read);
    gst_hf_tensor_unref (loan->tensor);
    g_free (g_queue_pop_head (&self->loans));
  }
}

static void
clear_stores (HfBatcher *self)
{
  Store *stores[] = { &self->tensors, &self->pictures, &self->masks, &self->frame_masks };

  for (gsize i = 0; i < G_N_ELEMENTS (stores); i++)
    gst_clear_object (&stores[i]->allocator);
}

void
hf_batcher_free (HfBatcher *self)
{
  return_loans (self, true);
  clear_stores (self);
  hf_converter_clear (&self->mask_scaler);
  hf_passes_free (self->cpu_passes);
  hf_backend_free (self->cpu);
  g_array_unref (self->jobs);
  g_free (self);
}

/* In system memory where `store` is NULL. */
static GstMemory *
allocate (HfBatcher *self, Store *store, gsize size, GError **error)
{
  if (!store || !self->executor->gpu) {
    guint8 *data = g_try_malloc (size + HF_MIRROR_ALIGNMENT);
    if (!data)
      g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY,
                   "Cannot allocate a tensor of %" G_GSIZE_FORMAT " bytes.", size);
    return data
               ? gst_memory_new_wrapped (0, data, size + HF_MIRROR_ALIGNMENT,
                                         -(guintptr) data % HF_MIRROR_ALIGNMENT, size, data, g_free)
               : NULL;
  }

  if (!store->allocator)
    *store = (Store) { hf_allocator_new (self->executor->gpu, self->executor->producer), 0 };
  store->size = MAX (store->size, size);
  GstMemory *memory = gst_allocator_alloc (store->allocator, store->size, NULL);
  gst_memory_resize (memory, 0, size);
  return memory;
}

static void
follow_device (HfBatcher *self)
{
  HfExecutor *executor = self->executor;

  if (self->backend_id == executor->backend->id)
    return;
  self->backend_id = executor->backend->id;
  clear_stores (self);

  self->shares_context = !executor->gpu || hf_device_is_primary (executor->gpu->device);
  if (!self->shares_context)
    hf_warn_once (&executor->warnings, executor->element,
                  "Tensors go through host memory, since the frames are in a CUDA context that "
                  "models cannot use. Give the pipeline the primary context, or none.");
}

static GstHfBatch *
batch_new (const HfBatcher *self, const HfTensorShape *shape, const GArray *works)
{
  GstHfBatch *batch = gst_hf_batch_new ();
  GstHfContext *gpu = self->shares_context ? self->executor->gpu : NULL;
  int channels = hf_tensor_shape_count_channels (shape);
  const gint64 shapes[][GST_HF_DIMENSIONS] = {
    { works->len, channels, shape->height, shape->width },
    { works->len, shape->height, shape->width, channels }
  };

  for (guint i = 0; i < works->len; i++) {
    const GstHfSlot *slot = &g_array_index (works, HfSlotWork, i).info;
    gst_object_ref (slot->element);
    g_array_append_val (batch->slots, *slot);
  }
  memcpy (batch->shape, shapes[shape->is_interleaved], sizeof batch->shape);
  batch->is_interleaved = shape->is_interleaved;
  batch->view.dtype = (DLDataType) { shape->type == HF_TENSOR_UINT8 ? kDLUInt : kDLFloat,
                                     8 * hf_tensor_type_size (shape->type), 1 };
  batch->view.device = (DLDevice) { kDLCPU, 0 };
  if (gpu) {
    batch->view.device =
        (DLDevice) { hf_device_get_vendor (gpu->device) == HF_VENDOR_AMD ? kDLROCM : kDLCUDA,
                     hf_device_get_id (gpu->device) };
    batch->stream = (guintptr) hf_stream_get_handle (gpu->work);
  }
  return batch;
}

static gboolean
run_fill (HfBatcher *self, const HfTensorShape *shape, const HfRound *round, uint8_t *data,
          GError **error)
{
  g_array_set_size (self->jobs, 0);
  for (guint i = 0; i < round->works->len; i++)
    g_array_append_val (self->jobs, g_array_index (round->works, HfSlotWork, i).job);
  hf_tensor_add_pass (self->executor->passes, shape, (const HfSlot *) self->jobs->data,
                      (int) self->jobs->len, data);
  return hf_passes_run (self->executor->passes, error);
}

static gboolean
fill_on_gpu (HfBatcher *self, const HfTensorShape *shape, HfRound *round, GError **error)
{
  HfStream *stream = self->executor->gpu->work;
  HfMirror *mirror = hf_memory_get_mirror (round->batch->memory);

  for (guint i = 0; i < round->ready->len; i++)
    if (!hf_stream_wait (stream, round->ready->pdata[i], error))
      return FALSE;
  uint8_t *data = hf_mirror_acquire (mirror, GST_MAP_WRITE, stream, error);
  return data && run_fill (self, shape, round, data, error) &&
         (round->filled = hf_stream_record_or_finish (stream, error)) &&
         hf_mirror_release (mirror, GST_MAP_WRITE, stream, round->filled, NULL, error);
}

gboolean
hf_batcher_fill (HfBatcher *self, const HfTensorShape *shape, HfRound *round, GError **error)
{
  GstMapInfo map;

  follow_device (self);
  round->batch = batch_new (self, shape, round->works);
  round->batch->memory =
      allocate (self, &self->tensors, round->works->len * hf_tensor_shape_get_size (shape), error);
  if (!round->batch->memory)
    return FALSE;
  if (self->executor->gpu)
    return fill_on_gpu (self, shape, round, error);

  gst_memory_map (round->batch->memory, &map, GST_MAP_WRITE);
  gboolean ok = run_fill (self, shape, round, map.data, error);
  gst_memory_unmap (round->batch->memory, &map);
  return ok;
}

/* One slot of an answer: (N, H, W), or four dimensions in the batch's order. */
static HfTensorView
view_slot (const DLTensor *tensor, bool is_interleaved, guint slot)
{
  gint64 steps[GST_HF_DIMENSIONS] = { 0 }, packed = 1;
  int row = tensor->ndim == GST_HF_DIMENSIONS && !is_interleaved ? 2 : 1,
      channel = is_interleaved ? 3 : 1;
  int bits = tensor->dtype.bits;

  for (int i = tensor->ndim - 1; i >= 0; i--) {
    steps[i] = tensor->strides ? tensor->strides[i] : packed;
    packed *= tensor->shape[i];
  }
  return (HfTensorView) {
    (uint8_t *) tensor->data + tensor->byte_offset + slot * steps[0] * (bits / 8),
    steps[row + 1],
    steps[row],
    steps[channel],
    (int) tensor->shape[row + 1],
    (int) tensor->shape[row],
    tensor->ndim == GST_HF_DIMENSIONS ? (int) tensor->shape[channel] : 1,
    bits == 8    ? HF_TENSOR_UINT8
    : bits == 16 ? HF_TENSOR_FLOAT16
    : bits == 32 ? HF_TENSOR_FLOAT32
                 : HF_TENSOR_FLOAT64,
  };
}

/* Where the slot's picture lies on an answer of another size, along one axis. */
static void
scale_span (int *start, int *length, int from, int to)
{
  int end = (int) lround ((double) (*start + *length) * to / from);

  *start = MIN ((int) lround ((double) *start * to / from), to - 1);
  *length = MAX (end - *start, 1);
}

/* Takes the bars off the view, and sets the matrix from the frame to what is left. */
static HfTensorView
crop_answer (HfTensorView view, const HfTensorShape *shape, const HfSlotWork *work,
             HfMatrix *matrix)
{
  HfRect part = work->params.picture;

  scale_span (&part.x, &part.width, shape->width, view.width);
  scale_span (&part.y, &part.height, shape->height, view.height);
  *matrix = hf_matrix_chain (
      work->params.matrix,
      hf_layer_place (view.width, view.height, (HfRect) { 0, 0, shape->width, shape->height }));
  *matrix = hf_matrix_chain (*matrix, hf_matrix_scale_shift (1, 1, -part.x, -part.y));
  return hf_tensor_view_crop (view, part);
}

static HfVideo
video_for (int channels, bool is_deep, int width, int height)
{
  static const GstVideoFormat formats[2][2] = {
    { GST_VIDEO_FORMAT_RGBx, GST_VIDEO_FORMAT_RGBA64_LE },
    { GST_VIDEO_FORMAT_GRAY8, GST_VIDEO_FORMAT_GRAY16_LE }
  };
  HfVideo video = { 0 };

  gst_video_info_set_format (&video.info, formats[channels == 1][is_deep], width, height);
  video.format = hf_format_from_info (video.info.finfo, width, height);
  video.format.has_alpha = false;
  return video;
}

/* A mask of another size than its picture is stretched to that, so that the feather meets it before
 * the warp. */
static void
add_mask (HfBatcher *self, HfPasses *passes, HfTensorView view, const HfImage *dst)
{
  HfFormat format = dst->format;

  format.width = view.width;
  format.height = view.height;
  HfImage own = hf_converter_stand_in (passes, dst, &format);
  hf_untensor_add_mask (passes, view, own.planes);
  if (own.planes[0].data != dst->planes[0].data)
    hf_converter_scale (&self->mask_scaler, passes, &own, (HfWindow) { 0 }, (HfRect) { 0 }, dst);
}

static gboolean
make_result (HfBatcher *self, const HfTensorShape *shape, const DLTensor *tensor, guint slot,
             HfSlotWork *work, HfResult *result, GError **error)
{
  HfTensorView view =
      crop_answer (view_slot (tensor, shape->is_interleaved, slot), shape, work, &result->matrix);
  const HfFormat *picture = &work->picture.video.format;
  Store *store = result == &work->picture ? &self->pictures
                 : result == &work->mask  ? &self->masks
                                          : &self->frame_masks;
  bool is_on_gpu = !gst_hf_device_is_host (tensor->device);
  HfPasses *passes = is_on_gpu || !self->executor->gpu ? self->executor->passes : self->cpu_passes;
  GstMapInfo map = GST_MAP_INFO_INIT;
  HfImage image;

  result->video = result == &work->mask
                      ? video_for (1, work->is_deep, picture->width, picture->height)
                      : video_for (view.channels, work->is_deep, view.width, view.height);
  GstMemory *memory = allocate (self, is_on_gpu ? store : NULL, result->video.info.size, error);
  if (!memory)
    return FALSE;
  result->buffer = gst_buffer_new ();
  gst_buffer_append_memory (result->buffer, memory);
  if (!is_on_gpu && gst_memory_map (memory, &map, GST_MAP_WRITE)) {
    image = hf_image_lay_out (&result->video.format, 4, map.data);
  } else if (!hf_executor_write (self->executor, result->buffer, &result->video, GST_MAP_WRITE,
                                 &image, error)) {
    return FALSE;
  }

  if (result == &work->picture)
    hf_untensor_add_picture (passes, view, shape->channels, &work->params.normalization,
                             image.planes);
  else
    add_mask (self, passes, view, &image);
  gboolean ok = hf_passes_run (passes, error);
  if (map.data)
    gst_memory_unmap (memory, &map);
  return ok;
}

/* Takes the tensor, and keeps it for as long as the work queued so far may read it. */
static void
lend (HfBatcher *self, GstHfTensor *tensor)
{
  bool is_on_gpu = tensor && !gst_hf_device_is_host (tensor->view.device);
  Loan loan = { tensor,
                is_on_gpu ? hf_stream_record_or_finish (self->executor->gpu->work, NULL) : NULL };

  if (loan.read)
    g_queue_push_tail (&self->loans, g_memdup2 (&loan, sizeof loan));
  else if (tensor)
    gst_hf_tensor_unref (tensor);
}

gboolean
hf_batcher_take_answers (HfBatcher *self, const HfTensorShape *shape, HfRound *round,
                         GError **error)
{
  GstHfBatch *batch = round->batch;
  gboolean ok = !batch->failure;

  if (!ok)
    g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FAILED, "The handler failed: %s",
                 batch->failure);
  return_loans (self, false);
  for (guint i = 0; i < round->works->len && ok; i++) {
    HfSlotWork *work = &g_array_index (round->works, HfSlotWork, i);
    ok = (!batch->pictures ||
          make_result (self, shape, &batch->pictures->view, i, work, &work->picture, error)) &&
         (!batch->masks ||
          make_result (self, shape, &batch->masks->view, i, work, &work->mask, error)) &&
         (!batch->frame_masks ||
          make_result (self, shape, &batch->frame_masks->view, i, work, &work->frame_mask, error));
  }
  lend (self, g_steal_pointer (&batch->pictures));
  lend (self, g_steal_pointer (&batch->masks));
  lend (self, g_steal_pointer (&batch->frame_masks));
  return ok;
}
