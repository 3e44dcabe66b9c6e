/* The gate that every call passes, and the tests' hold on it. */
#include "tests/stand-in/private.h"

#include <pthread.h>

HfStandInCounts counts;
GSList *launched;
HfVendor posing_as;
gboolean poses_as_ampere;
int n_integrated;
gint64 busy_until;
_Thread_local gboolean is_probing;

/* ThreadSanitizer cannot see into a GMutex. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static HfStandInFault fault;
static const char *failed_call;
static const char *broken_primitive;

__attribute__ ((constructor)) static void
choose_vendor (void)
{
  const char *name = g_getenv ("HF_STAND_IN_VENDOR");

  if (!name)
    name = DEFAULT_VENDOR;
  poses_as_ampere = g_ascii_strcasecmp (name, "ampere") == 0;
  if (g_ascii_strcasecmp (name, "amd") == 0)
    posing_as = HF_VENDOR_AMD;
  else if (g_ascii_strcasecmp (name, "nvidia") == 0 || poses_as_ampere)
    posing_as = HF_VENDOR_NVIDIA;
}

static const char *
posing_name (const char *call)
{
#define NAMES(name, amd, nvidia, parameters) { #amd, #nvidia },
  static const char *const names[][2] = { HF_SHARED_CALLS (NAMES) };

  for (gsize i = 0; posing_as == HF_VENDOR_NVIDIA && i < G_N_ELEMENTS (names); i++)
    if (g_str_equal (call, names[i][0]))
      return names[i][1];
  return call;
}

static HfResult
fault_for (const char *name)
{
  gboolean spent = failed_call && !fault.lasting;
  if (!fault.result || spent || (fault.call && !g_str_equal (fault.call, name)))
    return HF_RESULT_SUCCESS;
  if (fault.skip > 0) {
    fault.skip--;
    return HF_RESULT_SUCCESS;
  }
  if (!failed_call)
    failed_call = posing_name (name);
  return fault.result;
}

Call
call_begin (const char *name)
{
  static _Thread_local const char *previous;

  pthread_mutex_lock (&lock);
  counts.calls++;
  Call call = { fault_for (name), name == previous };
  previous = name;
  return call;
}

void
call_end (Call *call)
{
  expose_memory (NULL);
  pthread_mutex_unlock (&lock);
}

gboolean
device_is_lost (void)
{
  return failed_call && fault.lasting && !fault.call;
}

gboolean
is_broken (const char *primitive)
{
  return g_strcmp0 (primitive, broken_primitive) == 0;
}

HfStandInCounts *
traffic (void)
{
  static HfStandInCounts ignored;
  return is_probing ? &ignored : &counts;
}

const char *
hipGetErrorString (HfResult result)
{
  switch (result) {
    case HF_STAND_IN_OUT_OF_MEMORY:
      return "out of memory";
    case NO_DEVICE:
      return "no device is detected";
    case HF_STAND_IN_NO_CODE:
      return "no kernel image is available for the device";
    case NOT_FOUND:
      return "named symbol not found";
    case HF_STAND_IN_DEVICE_LOST:
      return "unspecified launch failure";
    default:
      return "invalid argument";
  }
}

HfResult
cuGetErrorString (HfResult result, const char **text)
{
  *text = hipGetErrorString (result);
  return HF_RESULT_SUCCESS;
}

static HfStandInCounts
get_counts (void)
{
  pthread_mutex_lock (&lock);
  HfStandInCounts now = counts;
  pthread_mutex_unlock (&lock);
  return now;
}

static gboolean
has_launched (const char *kernel)
{
  pthread_mutex_lock (&lock);
  gboolean found = g_slist_find (launched, g_intern_string (kernel)) != NULL;
  pthread_mutex_unlock (&lock);
  return found;
}

static void
set_fault (const HfStandInFault *wanted)
{
  pthread_mutex_lock (&lock);
  fault = wanted ? *wanted : (HfStandInFault) { 0 };
  failed_call = NULL;
  pthread_mutex_unlock (&lock);
}

static const char *
get_failed_call (void)
{
  pthread_mutex_lock (&lock);
  const char *name = failed_call;
  pthread_mutex_unlock (&lock);
  return name;
}

static void
set_vendor (HfVendor vendor)
{
  pthread_mutex_lock (&lock);
  posing_as = vendor;
  pthread_mutex_unlock (&lock);
}

static void
break_primitive (const char *name)
{
  pthread_mutex_lock (&lock);
  broken_primitive = name;
  pthread_mutex_unlock (&lock);
}

static void
set_integrated (int count)
{
  pthread_mutex_lock (&lock);
  n_integrated = count;
  pthread_mutex_unlock (&lock);
}

static void
stay_busy (gint64 microseconds)
{
  pthread_mutex_lock (&lock);
  busy_until = g_get_monotonic_time () + microseconds;
  pthread_mutex_unlock (&lock);
}

EXPORT const HfStandIn hf_stand_in = {
  .get_counts = get_counts,
  .has_launched = has_launched,
  .set_fault = set_fault,
  .get_failed_call = get_failed_call,
  .set_vendor = set_vendor,
  .break_primitive = break_primitive,
  .set_integrated = set_integrated,
  .stay_busy = stay_busy,
  .context_new = context_new,
  .context_free = context_free,
};
