/* The devices, and which is current: a number for each thread in HIP, a stack in CUDA. */
#include "tests/stand-in/private.h"

enum {
  COMPUTE_UNITS = 4,
  STACK_DEPTH = 8,
};

struct Context {
  int id;
  int retained;
};

static Context primary[HF_STAND_IN_DEVICES] = { { .id = 0 }, { .id = 1 } };

static _Thread_local int current_id;
static _Thread_local Context *stack[STACK_DEPTH];
static _Thread_local int depth;

static gboolean
exists (int id)
{
  return id >= 0 && id < HF_STAND_IN_DEVICES;
}

Context *
current_context (void)
{
  if (posing_as == HF_VENDOR_AMD)
    return &primary[current_id];
  return depth > 0 ? stack[depth - 1] : NULL;
}

gpointer
context_new (int id)
{
  return g_memdup2 (&(Context) { .id = id, .retained = 1 }, sizeof (Context));
}

void
context_free (gpointer context)
{
  g_free (context);
}

HfResult
hipInit (unsigned flags)
{
  BEGIN ();
  return posing_as == HF_VENDOR_AMD ? HF_RESULT_SUCCESS : NO_DEVICE;
}

EXPORT HfResult
cuInit (unsigned flags)
{
  g_auto (Call) call = call_begin ("hipInit");
  return posing_as == HF_VENDOR_NVIDIA ? call.fault : NO_DEVICE;
}

HfResult
hipGetDeviceCount (int *count)
{
  BEGIN ();
  *count = HF_STAND_IN_DEVICES;
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuDeviceGetCount, hipGetDeviceCount);

HfResult
hipDeviceGetName (char *name, int size, int id)
{
  BEGIN ();
  REQUIRE (exists (id));
  g_snprintf (name, size, "Stand-in GPU %d", id);
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuDeviceGetName, hipDeviceGetName);

HfResult
hipDeviceGetAttribute (int *value, unsigned attribute, int id)
{
  BEGIN ();
  gboolean amd = posing_as == HF_VENDOR_AMD;

  REQUIRE (exists (id));
  if (attribute == (amd ? HF_HIP_COMPUTE_UNITS : HF_CUDA_COMPUTE_UNITS)) {
    *value = COMPUTE_UNITS;
  } else if (attribute == (amd ? HF_HIP_INTEGRATED : HF_CUDA_INTEGRATED)) {
    *value = id < n_integrated;
  } else if (!amd && attribute == HF_CUDA_UNIT_SHARED_BYTES) {
    *value = 100 * 1024;
  } else {
    REQUIRE (!amd && attribute == HF_CUDA_CAPABILITY_MAJOR);
    *value = poses_as_ampere ? 8 : 7;
  }
  return HF_RESULT_SUCCESS;
}
ALSO_NAMED (cuDeviceGetAttribute, hipDeviceGetAttribute);

HfResult
hipGetDevice (int *id)
{
  BEGIN ();
  *id = current_id;
  return HF_RESULT_SUCCESS;
}

HfResult
hipSetDevice (int id)
{
  BEGIN ();
  REQUIRE (exists (id));
  current_id = id;
  return HF_RESULT_SUCCESS;
}

HfResult
cuDevicePrimaryCtxRetain (void **context, int id)
{
  BEGIN ();
  REQUIRE (exists (id));
  primary[id].retained++;
  counts.objects++;
  *context = &primary[id];
  return HF_RESULT_SUCCESS;
}

HfResult
cuDevicePrimaryCtxRelease_v2 (int id)
{
  BEGIN_RELEASE ();
  REQUIRE (exists (id) && primary[id].retained > 0);
  primary[id].retained--;
  counts.objects--;
  return call.fault;
}

HfResult
cuCtxPushCurrent_v2 (void *context)
{
  BEGIN ();
  REQUIRE (context && ((Context *) context)->retained > 0 && depth < STACK_DEPTH);
  stack[depth++] = context;
  return HF_RESULT_SUCCESS;
}

HfResult
cuCtxPopCurrent_v2 (void **context)
{
  BEGIN_RELEASE ();
  REQUIRE (depth > 0);
  *context = stack[--depth];
  return call.fault;
}

/* The plugin makes no context, but GStreamer's CUDA library does. */
EXPORT HfResult
cuCtxCreate_v2 (void **context, unsigned flags, int id)
{
  BEGIN ();
  REQUIRE (exists (id) && depth < STACK_DEPTH);
  *context = stack[depth++] = context_new (id);
  counts.objects++;
  return HF_RESULT_SUCCESS;
}

EXPORT HfResult
cuCtxDestroy_v2 (void *context)
{
  BEGIN_RELEASE ();
  context_free (context);
  counts.objects--;
  return call.fault;
}

HfResult
cuCtxGetDevice (int *id)
{
  BEGIN ();
  REQUIRE (current_context ());
  *id = current_context ()->id;
  return HF_RESULT_SUCCESS;
}
