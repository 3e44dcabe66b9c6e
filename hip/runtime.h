/* The calls that we make of a GPU runtime, found at run time so that neither building nor loading
 * the plugin needs one. NVIDIA's driver has most of HIP's calls under other names, so one table
 * serves both. Private to hip/ and its tests; any thread may call. */
#pragma once

#include "common/error.h"
#include "hip/vendor.h"

G_BEGIN_DECLS

/* Spelled as in HIP's headers, so that a test can hold our declarations against them. */
typedef unsigned HfResult;
typedef struct ihipStream_t *HfStreamHandle;
typedef struct ihipEvent_t *HfEventHandle;
typedef struct ihipModule_t *HfModuleHandle;
typedef struct ihipModuleSymbol_t *HfKernelHandle;

enum {
  /* The same in both runtimes. */
  HF_RESULT_SUCCESS = 0,
  HF_RESULT_OUT_OF_MEMORY = 2,
  HF_RESULT_NOT_READY = 600,
  HF_STREAM_NON_BLOCKING = 1,
  HF_EVENT_DISABLE_TIMING = 2,
  HF_HOST_PORTABLE = 1,

  HF_HIP_INTEGRATED = 16,
  HF_HIP_COMPUTE_UNITS = 63,
  HF_HIP_HOST_TO_DEVICE = 1,
  HF_HIP_DEVICE_TO_HOST = 2,
  HF_HIP_DEVICE_TO_DEVICE = 3,

  HF_CUDA_COMPUTE_UNITS = 16,
  HF_CUDA_INTEGRATED = 18,
  HF_CUDA_CAPABILITY_MAJOR = 75,
  HF_CUDA_UNIT_SHARED_BYTES = 81,
  HF_CUDA_HOST_MEMORY = 1,
  HF_CUDA_DEVICE_MEMORY = 2,
};

/* CUDA_MEMCPY2D, which lists the same fields for the source and then the destination. */
typedef struct {
  size_t x, y;
  unsigned memory_type;
  const void *host, *device, *array;
  size_t stride;
} HfCudaCopyEnd;

typedef struct {
  HfCudaCopyEnd src, dst;
  size_t bytes, rows;
} HfCudaCopy;

/* hipDeviceProp_t as HIP 5 has it; later versions differ. */
typedef struct {
  _Alignas (size_t) char before[396];
  char target[256]; /* "gfx90a:sramecc+:xnack-" */
  char after[140];
} HfHip5Properties;

/* clang-format off */

/* CALL (our name, HIP's, CUDA's, parameters) */
#define HF_SHARED_CALLS(CALL) \
  CALL (init, hipInit, cuInit, (unsigned flags)) \
  CALL (count_devices, hipGetDeviceCount, cuDeviceGetCount, (int *count)) \
  CALL (get_name, hipDeviceGetName, cuDeviceGetName, (char *name, int size, int id)) \
  CALL (get_attribute, hipDeviceGetAttribute, cuDeviceGetAttribute, \
        (int *value, unsigned attribute, int id)) \
  CALL (get_memory, hipMemGetInfo, cuMemGetInfo_v2, (size_t *available, size_t *total)) \
  CALL (alloc_device, hipMalloc, cuMemAlloc_v2, (void **memory, size_t size)) \
  CALL (free_device, hipFree, cuMemFree_v2, (void *memory)) \
  CALL (alloc_pinned, hipHostMalloc, cuMemHostAlloc, (void **memory, size_t size, unsigned flags)) \
  CALL (free_pinned, hipHostFree, cuMemFreeHost, (void *memory)) \
  CALL (upload, hipMemcpyHtoDAsync, cuMemcpyHtoDAsync_v2, \
        (void *dst, void *src, size_t size, HfStreamHandle stream)) \
  CALL (download, hipMemcpyDtoHAsync, cuMemcpyDtoHAsync_v2, \
        (void *dst, void *src, size_t size, HfStreamHandle stream)) \
  CALL (copy, hipMemcpyDtoDAsync, cuMemcpyDtoDAsync_v2, \
        (void *dst, void *src, size_t size, HfStreamHandle stream)) \
  CALL (create_stream, hipStreamCreateWithFlags, cuStreamCreate, \
        (HfStreamHandle *stream, unsigned flags)) \
  CALL (destroy_stream, hipStreamDestroy, cuStreamDestroy_v2, (HfStreamHandle stream)) \
  CALL (query_stream, hipStreamQuery, cuStreamQuery, (HfStreamHandle stream)) \
  CALL (finish_stream, hipStreamSynchronize, cuStreamSynchronize, (HfStreamHandle stream)) \
  CALL (stream_wait, hipStreamWaitEvent, cuStreamWaitEvent, \
        (HfStreamHandle stream, HfEventHandle event, unsigned flags)) \
  CALL (create_event, hipEventCreateWithFlags, cuEventCreate, \
        (HfEventHandle *event, unsigned flags)) \
  CALL (destroy_event, hipEventDestroy, cuEventDestroy_v2, (HfEventHandle event)) \
  CALL (record_event, hipEventRecord, cuEventRecord, (HfEventHandle event, HfStreamHandle stream)) \
  CALL (query_event, hipEventQuery, cuEventQuery, (HfEventHandle event)) \
  CALL (finish_event, hipEventSynchronize, cuEventSynchronize, (HfEventHandle event)) \
  CALL (load_module, hipModuleLoadData, cuModuleLoadData, \
        (HfModuleHandle *module, const void *code)) \
  CALL (unload_module, hipModuleUnload, cuModuleUnload, (HfModuleHandle module)) \
  CALL (get_kernel, hipModuleGetFunction, cuModuleGetFunction, \
        (HfKernelHandle *kernel, HfModuleHandle module, const char *name)) \
  CALL (launch, hipModuleLaunchKernel, cuLaunchKernel, \
        (HfKernelHandle kernel, unsigned blocks_x, unsigned blocks_y, unsigned blocks_z, \
         unsigned threads_x, unsigned threads_y, unsigned threads_z, unsigned shared_bytes, \
         HfStreamHandle stream, void **arguments, void **extra))

/* CALL (result, name, parameters) */
#define HF_AMD_CALLS(CALL) \
  CALL (const char *, hipGetErrorString, (HfResult result)) \
  CALL (HfResult, hipGetDevice, (int *id)) \
  CALL (HfResult, hipSetDevice, (int id)) \
  CALL (HfResult, hipMemcpy2DAsync, \
        (void *dst, size_t dst_stride, const void *src, size_t src_stride, size_t bytes, \
         size_t rows, unsigned direction, HfStreamHandle stream))

#define HF_NVIDIA_CALLS(CALL) \
  CALL (HfResult, cuGetErrorString, (HfResult result, const char **text)) \
  CALL (HfResult, cuDevicePrimaryCtxRetain, (void **context, int id)) \
  CALL (HfResult, cuDevicePrimaryCtxRelease_v2, (int id)) \
  CALL (HfResult, cuCtxPushCurrent_v2, (void *context)) \
  CALL (HfResult, cuCtxPopCurrent_v2, (void **context)) \
  CALL (HfResult, cuCtxGetDevice, (int *id)) \
  CALL (HfResult, cuMemcpy2DAsync_v2, (const HfCudaCopy *copy, HfStreamHandle stream))

/* clang-format on */

/* NOLINTBEGIN(bugprone-macro-parentheses): these arguments are parts of a declaration */
#define HF_SHARED_FIELD(name, amd, nvidia, parameters) HfResult (*name) parameters;
#define HF_VENDOR_FIELD(result, name, parameters) result (*name) parameters;
/* NOLINTEND(bugprone-macro-parentheses) */

/* The other vendor's own calls are NULL. */
typedef struct {
  HfVendor vendor;
  HF_SHARED_CALLS (HF_SHARED_FIELD)
  HF_AMD_CALLS (HF_VENDOR_FIELD)
  HF_NVIDIA_CALLS (HF_VENDOR_FIELD)
  HfResult (*hip5_get_properties) (HfHip5Properties *properties, int id); /* NULL in others */
} HfRuntime;

/* Loads one vendor's library, which then stays for the life of the process. */
const HfRuntime *hf_runtime_get (HfVendor vendor, GError **error);

/* Turns the result of the call at `offset` in the table into an error that names it. */
gboolean hf_runtime_check (const HfRuntime *self, gsize offset, HfResult result, GError **error);

/* Makes a call that needs no current device; TRUE if it succeeded. */
#define HF_RUNTIME_CALL(runtime, error, call, ...) \
  hf_runtime_check (runtime, offsetof (HfRuntime, call), (runtime)->call (__VA_ARGS__), error)

G_END_DECLS
