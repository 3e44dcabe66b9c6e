/* Compiles only if our declarations of HIP agree with its real headers. */
#include "hip/runtime.h"

#define __HIP_PLATFORM_AMD__
#include <hip/hip_runtime_api.h>

#define CHECK_CALL(result, name, parameters) \
  _Static_assert (__builtin_types_compatible_p (__typeof__ (name), result parameters), #name);
#define CHECK_SHARED(name, amd, nvidia, parameters) CHECK_CALL (HfResult, amd, parameters)
#define CHECK_VALUE(ours, theirs) _Static_assert ((int) (ours) == (int) (theirs), #theirs)

/* Newer headers make the source of an upload const, which changes nothing for a caller. */
#if HIP_VERSION_MAJOR >= 7
#define hipMemcpyHtoDAsync hipMemcpyDtoDAsync
#endif

HF_SHARED_CALLS (CHECK_SHARED)
HF_AMD_CALLS (CHECK_CALL)

CHECK_VALUE (HF_RESULT_SUCCESS, hipSuccess);
CHECK_VALUE (HF_RESULT_OUT_OF_MEMORY, hipErrorOutOfMemory);
CHECK_VALUE (HF_RESULT_NOT_READY, hipErrorNotReady);
CHECK_VALUE (HF_STREAM_NON_BLOCKING, hipStreamNonBlocking);
CHECK_VALUE (HF_EVENT_DISABLE_TIMING, hipEventDisableTiming);
CHECK_VALUE (HF_HOST_PORTABLE, hipHostMallocPortable);
CHECK_VALUE (HF_HIP_INTEGRATED, hipDeviceAttributeIntegrated);
CHECK_VALUE (HF_HIP_COMPUTE_UNITS, hipDeviceAttributeMultiprocessorCount);
CHECK_VALUE (HF_HIP_HOST_TO_DEVICE, hipMemcpyHostToDevice);
CHECK_VALUE (HF_HIP_DEVICE_TO_HOST, hipMemcpyDeviceToHost);
CHECK_VALUE (HF_HIP_DEVICE_TO_DEVICE, hipMemcpyDeviceToDevice);

#if HIP_VERSION_MAJOR == 5
CHECK_VALUE (sizeof (HfHip5Properties), sizeof (hipDeviceProp_t));
CHECK_VALUE (offsetof (HfHip5Properties, target), offsetof (hipDeviceProp_t, gcnArchName));
#endif
