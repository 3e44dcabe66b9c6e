/* The stand-in is a GPU runtime for machines with no GPU. It is found as libamdhip64.so.7 and as
 * libcuda.so.1, has two devices, and runs the host build of the kernels.
 *
 * It is as awkward as a real runtime may be. Queued work runs only when something waits for it, one
 * stream at a time, so a missing wait gives wrong bytes. Fresh memory holds noise. A call that
 * misuses a pointer, a stream or a context fails with a critical warning. Host code that touches
 * device memory crashes, as does a kernel that is given the host's memory or another context's.
 *
 * This header lets a test watch and disturb it, from any thread, with nothing to link. */
#pragma once

#include "hip/device.h"

#include <gmodule.h>

G_BEGIN_DECLS

enum {
  HF_STAND_IN_DEVICES = 2,

  /* Results with which to fail a call. */
  HF_STAND_IN_OUT_OF_MEMORY = 2,
  HF_STAND_IN_NO_CODE = 209,
  HF_STAND_IN_DEVICE_LOST = 719,
};

/* Counted when a call is made, not when its work runs. The probe of a device that is being opened
 * counts only among the calls. */
typedef struct {
  guint64 calls;
  guint64 launches;
  /* The kernels' tables are uploaded too, and a frame may travel in strips: judge by the bytes. */
  guint64 uploads, upload_bytes;
  guint64 downloads, download_bytes;
  guint64 device_copies;
  guint64 pageable_transfers; /* those whose host end is not pinned, which block */
  guint64 device_allocations, pinned_allocations;
  guint64 host_waits;     /* for a stream or an event that still had work to run */
  guint64 spinning_waits; /* those of them in a call that HIP spins in */

  /* What is held now. */
  gint64 device_bytes, pinned_bytes;
  gint64 objects; /* blocks of memory, streams, events, modules and contexts */
} HfStandInCounts;

typedef struct {
  const char *call; /* static; HIP's name, unless only CUDA has it. NULL is any call. */
  guint64 skip;     /* how many such calls succeed first */
  unsigned result;
  /* Fail all later ones too. With any call this is a lost device, whose queued work never runs. */
  gboolean lasting;
} HfStandInFault;

typedef struct {
  HfStandInCounts (*get_counts) (void);
  /* Whether this process has ever launched the kernel of that name. */
  gboolean (*has_launched) (const char *kernel);
  /* Replaces the fault; NULL is none. A call that gives something back does so even as it fails. */
  void (*set_fault) (const HfStandInFault *fault);
  /* The posing vendor's name for the first call that the current fault failed, or NULL. */
  const char *(*get_failed_call) (void);
  /* Whose GPUs there are; HF_VENDOR_ANY is nobody's. Only while no device is open. It starts as
   * HF_STAND_IN_VENDOR says (amd, nvidia or none), or as the first that the build serves. The
   * value ampere is an NVIDIA GPU with byte matrices, which are slow to imitate. */
  void (*set_vendor) (HfVendor vendor);
  /* Makes the probe's "dot_bytes" or "start_word_copy" give wrong results; NULL is neither. */
  void (*break_primitive) (const char *name);
  /* Makes the first `count` GPUs integrated ones. */
  void (*set_integrated) (int count);
  /* Queries say "not ready" for so many microseconds from now, as if the GPU were busy. */
  void (*stay_busy) (gint64 microseconds);
  /* A CUcontext that is not the primary one, such as a decoder brings. */
  gpointer (*context_new) (int id);
  void (*context_free) (gpointer context);
} HfStandIn;

/* NULL where the runtime is a real one, or there is none. */
static inline const HfStandIn *
hf_stand_in_get (void)
{
  GModule *module = g_module_open ("libamdhip64.so.7", G_MODULE_BIND_LAZY | G_MODULE_BIND_LOCAL);
  gpointer stand_in = NULL;

  if (module) {
    g_module_make_resident (module);
    g_module_symbol (module, "hf_stand_in", &stand_in);
  }
  return stand_in;
}

G_END_DECLS
