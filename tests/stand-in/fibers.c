/* Runs a grid on the calling system thread, a block at a time. A fiber runs one GPU thread after
 * another until one stops at a barrier, so a kernel with none needs a single fiber. Every other
 * block takes its threads in reverse, so that a missing barrier shows whichever way data flows.
 *
 * ucontext only starts a fiber: its switches make a system call, which the compiler's own setjmp
 * does not. The sanitizers are kept out of the switches and need not know of them,
 * since every frame on a fiber ends by returning. */
#include "tests/stand-in/private.h"

#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#define UNWATCHED __attribute__ ((noinline, no_sanitize ("address", "thread", "undefined")))

enum {
  MAX_SHARED_BYTES = 1 << 16,
  STACK_BYTES = 256 * 1024,
  /* Stacks a power of two apart would all share a few sets of the cache. */
  STACK_STAGGER = 320,
};

typedef void *Place[5];

typedef struct {
  Place place;
  gboolean started;
  gboolean at_barrier;
  int thread;
} Fiber;

static Fiber fibers[MAX_THREADS];
static Fiber *running;
static Place scheduler;

static struct {
  const Grid *grid;
  const void *args;
  gboolean reversed;
  int threads_begun;
  HfHostThread current;
} block;

UNWATCHED static void
jump (Place to)
{
  __builtin_longjmp (to, 1);
}

/* Called through a pointer, or GCC would assume that the registers it does not use survive it. */
static void (*volatile opaque_jump) (Place to) = jump;

UNWATCHED static void
switch_place (Place from, Place to)
{
  if (!__builtin_setjmp (from))
    opaque_jump (to);
}

UNWATCHED static void
fiber_main (void)
{
  Fiber *self = running;

  for (;;) {
    while (block.threads_begun < block.grid->threads) {
      int turn = block.threads_begun++;
      self->thread = block.reversed ? block.grid->threads - 1 - turn : turn;
      block.current.thread = self->thread;
      block.grid->kernel (block.args);
    }
    switch_place (self->place, scheduler);
  }
}

UNWATCHED static void
start (Fiber *fiber)
{
  ucontext_t context;

  getcontext (&context);
  context.uc_link = NULL;
  context.uc_stack.ss_size = STACK_BYTES - (fiber - fibers) % 128 * STACK_STAGGER;
  context.uc_stack.ss_sp =
      mmap (NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  g_assert (context.uc_stack.ss_sp != MAP_FAILED);
  makecontext (&context, fiber_main, 0);
  fiber->started = TRUE;
  if (!__builtin_setjmp (scheduler))
    setcontext (&context);
}

/* Returns whether the fiber stopped at a barrier, rather than for want of threads. */
static gboolean
resume (Fiber *fiber)
{
  running = fiber;
  fiber->at_barrier = FALSE;
  block.current.thread = fiber->thread;
  if (fiber->started)
    switch_place (scheduler, fiber->place);
  else
    start (fiber);
  return fiber->at_barrier;
}

EXPORT const HfHostThread *
hf_host_thread (void)
{
  return &block.current;
}

EXPORT void
hf_host_barrier (void)
{
  running->at_barrier = TRUE;
  switch_place (running->place, scheduler);
}

static void
run_block (void)
{
  int n_fibers = 0;
  gboolean waiting = FALSE;

  block.threads_begun = 0;
  while (block.threads_begun < block.grid->threads)
    waiting |= resume (&fibers[n_fibers++]);

  while (waiting) {
    waiting = FALSE;
    for (int i = 0; i < n_fibers; i++)
      if (fibers[i].at_barrier)
        waiting |= resume (&fibers[i]);
  }
}

/* It ends at a closed page, so a kernel that takes more than it asked for crashes. */
static uint8_t *
get_shared_memory (gsize size)
{
  static uint8_t *pages;

  if (!pages) {
    pages = mmap (NULL, 2 * MAX_SHARED_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    g_assert_no_errno (mprotect (pages, MAX_SHARED_BYTES, PROT_READ | PROT_WRITE));
  }
  return pages + (MAX_SHARED_BYTES - size) / 16 * 16;
}

void
run_grid (const Grid *grid, const void *args)
{
  uint8_t *shared = get_shared_memory (grid->shared_bytes);

  block.grid = grid;
  block.args = args;
  for (int z = 0; z < grid->blocks[2]; z++)
    for (int y = 0; y < grid->blocks[1]; y++)
      for (int x = 0; x < grid->blocks[0]; x++) {
        memset (shared, NOISE, grid->shared_bytes);
        block.current = (HfHostThread) { .block = { x, y, z }, .shared = shared };
        block.reversed = (x + y + z) % 2;
        run_block ();
        drop_pending_copies ();
      }
  block.grid = NULL;
}

const char *
running_kernel (void)
{
  return block.grid ? block.grid->name : NULL;
}
