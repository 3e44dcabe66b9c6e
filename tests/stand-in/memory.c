/* The calls that allocate, free and copy memory. */
#include "tests/stand-in/private.h"

#include <string.h>

static const gint64 device_capacity = G_GINT64_CONSTANT (4) << 30;

typedef struct {
  uint8_t *dst;
  const uint8_t *src;
  gsize dst_stride, src_stride;
  gsize bytes, rows;
} Copy;

static HfResult
allocate (void **memory, gsize size, Context *context, gint64 *held)
{
  REQUIRE (current_context () && size > 0);
  Block *block = size <= (gsize) (device_capacity - *held) ? block_new (size, context) : NULL;
  if (!block)
    return HF_RESULT_OUT_OF_MEMORY;

  *memory = block->start;
  *held += size;
  counts.objects++;
  return HF_RESULT_SUCCESS;
}

static HfResult
release (void *memory, gboolean on_device, HfResult result)
{
  Block *block = find_block (memory, 1);
  REQUIRE (block && block->start == memory && on_device == (block->context != NULL));

  /* As the real runtimes do. */
  drain_all_streams ();
  *(on_device ? &counts.device_bytes : &counts.pinned_bytes) -= block->size;
  counts.objects--;
  block_free (block);
  return result;
}

HfResult
hipMemGetInfo (size_t *available, size_t *total)
{
  BEGIN ();
  *total = device_capacity;
  *available = device_capacity - counts.device_bytes;
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuMemGetInfo_v2, hipMemGetInfo);

HfResult
hipMalloc (void **memory, size_t size)
{
  BEGIN ();
  traffic ()->device_allocations++;
  return allocate (memory, size, current_context (), &counts.device_bytes);
}
ALSO_NAMED (cuMemAlloc_v2, hipMalloc);

HfResult
hipFree (void *memory)
{
  BEGIN_RELEASE ();
  return release (memory, TRUE, call.fault);
}
ALSO_NAMED (cuMemFree_v2, hipFree);

HfResult
hipHostMalloc (void **memory, size_t size, unsigned flags)
{
  BEGIN ();
  traffic ()->pinned_allocations++;
  return allocate (memory, size, NULL, &counts.pinned_bytes);
}
ALSO_NAMED (cuMemHostAlloc, hipHostMalloc);

HfResult
hipHostFree (void *memory)
{
  BEGIN_RELEASE ();
  return release (memory, FALSE, call.fault);
}
ALSO_NAMED (cuMemFreeHost, hipHostFree);

static void
run_copy (gpointer data)
{
  const Copy *copy = data;

  for (gsize row = 0; row < copy->rows; row++)
    memcpy (copy->dst + row * copy->dst_stride, copy->src + row * copy->src_stride, copy->bytes);
}

/* Whether one end of a copy lies where its direction says. */
static gboolean
end_is_valid (const Copy *copy, const uint8_t *start, gsize stride, gboolean on_device)
{
  const Block *block = find_block (start, 1);

  if (!start || stride < copy->bytes)
    return FALSE;
  if (!block)
    return !on_device;
  return block == find_block (start, (copy->rows - 1) * stride + copy->bytes) &&
         block->context == (on_device ? current_context () : NULL);
}

static HfResult
queue_copy (const Copy *copy, gboolean from_device, gboolean to_device, HfStreamHandle stream)
{
  gsize size = copy->bytes * copy->rows;

  REQUIRE (stream_is_current (stream) && size > 0);
  REQUIRE (end_is_valid (copy, copy->src, copy->src_stride, from_device));
  REQUIRE (end_is_valid (copy, copy->dst, copy->dst_stride, to_device));

  if (!from_device) {
    traffic ()->uploads++;
    traffic ()->upload_bytes += size;
  } else if (!to_device) {
    traffic ()->downloads++;
    traffic ()->download_bytes += size;
  } else {
    traffic ()->device_copies++;
  }

  stream_queue (stream, run_copy, g_memdup2 (copy, sizeof *copy));
  if (!find_block (copy->src, 1) || !find_block (copy->dst, 1)) {
    traffic ()->pageable_transfers++;
    stream_drain (stream);
  }
  return HF_RESULT_SUCCESS;
}

HfResult
hipMemcpyHtoDAsync (void *dst, void *src, size_t size, HfStreamHandle stream)
{
  BEGIN ();
  return queue_copy (&(Copy) { dst, src, size, size, size, 1 }, FALSE, TRUE, stream);
}
ALSO_NAMED (cuMemcpyHtoDAsync_v2, hipMemcpyHtoDAsync);

HfResult
hipMemcpyDtoHAsync (void *dst, void *src, size_t size, HfStreamHandle stream)
{
  BEGIN ();
  return queue_copy (&(Copy) { dst, src, size, size, size, 1 }, TRUE, FALSE, stream);
}
ALSO_NAMED (cuMemcpyDtoHAsync_v2, hipMemcpyDtoHAsync);

HfResult
hipMemcpyDtoDAsync (void *dst, void *src, size_t size, HfStreamHandle stream)
{
  BEGIN ();
  return queue_copy (&(Copy) { dst, src, size, size, size, 1 }, TRUE, TRUE, stream);
}
ALSO_NAMED (cuMemcpyDtoDAsync_v2, hipMemcpyDtoDAsync);

HfResult
hipMemcpy2DAsync (void *dst, size_t dst_stride, const void *src, size_t src_stride, size_t bytes,
                  size_t rows, unsigned direction, HfStreamHandle stream)
{
  BEGIN ();
  return queue_copy (&(Copy) { dst, src, dst_stride, src_stride, bytes, rows },
                     direction != HF_HIP_HOST_TO_DEVICE, direction != HF_HIP_DEVICE_TO_HOST,
                     stream);
}

HfResult
cuMemcpy2DAsync_v2 (const HfCudaCopy *copy, HfStreamHandle stream)
{
  BEGIN ();
  gboolean from_device = copy->src.memory_type == HF_CUDA_DEVICE_MEMORY;
  gboolean to_device = copy->dst.memory_type == HF_CUDA_DEVICE_MEMORY;
  Copy rows = {
    .dst = (uint8_t *) (to_device ? copy->dst.device : copy->dst.host),
    .src = from_device ? copy->src.device : copy->src.host,
    .dst_stride = copy->dst.stride,
    .src_stride = copy->src.stride,
    .bytes = copy->bytes,
    .rows = copy->rows,
  };
  return queue_copy (&rows, from_device, to_device, stream);
}
