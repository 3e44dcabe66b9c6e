/* What the stand-in's files share. One lock covers all of its state and the work that it runs. */
#pragma once

#include "hip/kernels/host.h"
#include "hip/runtime.h"
#include "tests/stand-in/stand-in.h"

enum {
  INVALID_VALUE = 1,
  NO_DEVICE = 100,
  NOT_FOUND = 500,
  MAX_THREADS = 1024,
  NOISE = 0xa5,
};

/* The calls that we export, declared from the plugin's own table. */
#define EXPORT __attribute__ ((visibility ("default")))
#define DECLARE_SHARED(name, amd, nvidia, parameters) EXPORT HfResult amd parameters;
#define DECLARE_VENDOR(result, name, parameters) EXPORT result name parameters;
HF_SHARED_CALLS (DECLARE_SHARED)
HF_AMD_CALLS (DECLARE_VENDOR)
HF_NVIDIA_CALLS (DECLARE_VENDOR)

/* Exports a HIP call of this file under CUDA's name too. */
#define ALSO_NAMED(nvidia, amd) EXPORT __typeof__ (amd) (nvidia) __attribute__ ((alias (#amd)))

/* control.c */

extern HfStandInCounts counts;
extern GSList *launched; /* the kernels' interned names */
extern HfVendor posing_as;
extern gboolean poses_as_ampere;
extern int n_integrated;
extern gint64 busy_until; /* in monotonic time */

/* Holds the lock for a call, and says whether the test wants that call to fail. */
typedef struct {
  HfResult fault;
  gboolean repeats; /* the thread's previous call had the same name */
} Call;

Call call_begin (const char *name);
void call_end (Call *call);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Call, call_end)

gboolean device_is_lost (void);
gboolean is_broken (const char *primitive);

/* Set while the thread has a kernel of the probe loaded. */
extern _Thread_local gboolean is_probing;
/* Where to count transfers, launches, allocations and waits: `counts`, unless the thread probes. */
HfStandInCounts *traffic (void);

/* Opens a call that takes effect even if it is to fail; it ends with `return call.fault`. */
#define BEGIN_RELEASE() g_auto (Call) call = call_begin (__func__)

#define BEGIN()     \
  BEGIN_RELEASE (); \
  if (call.fault)   \
  return call.fault

#define REQUIRE(condition) g_return_val_if_fail (condition, INVALID_VALUE)

/* contexts.c */

typedef struct Context Context;

/* NULL where the thread has none, as it starts on NVIDIA. */
Context *current_context (void);
gpointer context_new (int id);
void context_free (gpointer context);

/* blocks.c */

typedef struct {
  uint8_t *start;
  gsize size;
  Context *context; /* NULL for pinned memory */
} Block;

/* NULL if the host is short of memory. */
Block *block_new (gsize size, Context *context);
void block_free (Block *self);
/* The block that holds all of a range, or NULL. */
Block *find_block (const void *address, gsize size);
/* Opens the device memory of one context, or of none, and closes the rest. */
void expose_memory (Context *context);
void spoil_host_pointers (guint64 *words, gsize n_words);

/* streams.c */

/* Whether `stream`, which may be the default one, is in the current context. */
gboolean stream_is_current (HfStreamHandle stream);
/* Queues work of the current context. Takes `data`, and frees it with g_free(). */
void stream_queue (HfStreamHandle stream, void (*run) (gpointer data), gpointer data);
void stream_drain (HfStreamHandle stream);
void drain_all_streams (void);

/* fibers.c */

typedef struct {
  const char *name;
  HfHostKernel kernel;
  int blocks[3];
  int threads;
  gsize shared_bytes;
} Grid;

void run_grid (const Grid *grid, const void *args);
/* The name of the kernel that is running, or NULL. */
const char *running_kernel (void);

/* async-copies.c */

/* For when a block has ended. */
void drop_pending_copies (void);
