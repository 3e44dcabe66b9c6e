/* Blocks of device and pinned memory, and who can reach them.
 *
 * Device memory lies on pages of its own, which can be touched only while work of its context
 * runs. So host code that touches it crashes, as does a kernel in another context. Each block ends
 * as near to a closed page as its alignment allows, and AddressSanitizer watches the bytes between.
 *
 * A kernel's arguments have no types here, and their unused parts may hold anything. So a word in
 * them that leads to host memory is not refused, but spoilt: the kernel crashes if it follows it.
 */
#include "tests/stand-in/private.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size)
#define ASAN_UNPOISON_MEMORY_REGION(start, size)
#endif

enum {
  ALIGNMENT = 256,
};

/* Linux puts heaps and stacks between these, and few pairs of a kernel's numbers look like that.
 * The sanitizers' small heaps begin at round addresses, which many do. They are left out. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
static const guint64 first_host_address = G_GUINT64_CONSTANT (0x7f) << 40;
#else
static const guint64 first_host_address = G_GUINT64_CONSTANT (0x55) << 40;
#endif
static const guint64 host_addresses_end = G_GUINT64_CONSTANT (1) << 48;
static const guint64 spoiling_bit = G_GUINT64_CONSTANT (1) << 54;

static GList *blocks;
static Context *exposed;
static struct sigaction next_handler;

static gsize
page_size (void)
{
  return sysconf (_SC_PAGESIZE);
}

/* A device block's pages, less the closed one at each end. */
static gsize
open_bytes (const Block *self)
{
  return self->size + -self->size % page_size ();
}

static uint8_t *
first_page (const Block *self)
{
  return self->start - (guintptr) self->start % page_size ();
}

static void
protect (const Block *self, int protection)
{
  g_assert_no_errno (mprotect (first_page (self), open_bytes (self), protection));
}

static gboolean
is_device_address (guintptr address)
{
  for (GList *link = blocks; link; link = link->next) {
    const Block *block = link->data;
    if (block->context && address - (guintptr) first_page (block) < open_bytes (block))
      return TRUE;
  }
  return FALSE;
}

/* A signal's handler may not allocate. */
static void
say (const char *text)
{
  if (write (STDERR_FILENO, text, strlen (text)) < 0)
    _exit (EXIT_FAILURE);
}

/* The fault recurs on return, for the handler that was there before. */
static void
explain_crash (int number, siginfo_t *info, void *context)
{
  const char *kernel = running_kernel ();
  gboolean on_device = is_device_address ((guintptr) info->si_addr);

  if (kernel) {
    say ("The kernel ");
    say (kernel);
    say (on_device ? " touched the memory of another context.\n"
                   : " followed a host pointer, or left its memory.\n");
  } else if (on_device) {
    say ("Host code touched device memory.\n");
  }
  sigaction (SIGSEGV, &next_handler, NULL);
}

__attribute__ ((constructor)) static void
explain_crashes (void)
{
  struct sigaction handler = { .sa_sigaction = explain_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK };
  sigaction (SIGSEGV, &handler, &next_handler);
}

static gboolean
map_pages (Block *self)
{
  gsize page = page_size (), bytes = open_bytes (self);
  uint8_t *pages = mmap (NULL, bytes + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED)
    return FALSE;

  self->start = pages + page + (bytes - self->size) / ALIGNMENT * ALIGNMENT;
  protect (self, PROT_READ | PROT_WRITE);
  memset (first_page (self), NOISE, bytes);
  protect (self, PROT_NONE);
  ASAN_POISON_MEMORY_REGION (first_page (self), self->start - first_page (self));
  ASAN_POISON_MEMORY_REGION (self->start + self->size, -self->size % ALIGNMENT);
  return TRUE;
}

static gboolean
take_from_heap (Block *self)
{
  if (posix_memalign ((void **) &self->start, ALIGNMENT, self->size) != 0)
    return FALSE;
  memset (self->start, NOISE, self->size);
  return TRUE;
}

Block *
block_new (gsize size, Context *context)
{
  Block block = { .size = size, .context = context };

  if (!(context ? map_pages (&block) : take_from_heap (&block)))
    return NULL;
  blocks = g_list_prepend (blocks, g_memdup2 (&block, sizeof block));
  return blocks->data;
}

void
block_free (Block *self)
{
  blocks = g_list_remove (blocks, self);
  if (self->context) {
    ASAN_UNPOISON_MEMORY_REGION (first_page (self), open_bytes (self));
    munmap (first_page (self) - page_size (), open_bytes (self) + 2 * page_size ());
  } else {
    free (self->start);
  }
  g_free (self);
}

Block *
find_block (const void *address, gsize size)
{
  for (GList *link = blocks; link; link = link->next) {
    Block *block = link->data;
    gsize offset = (guintptr) address - (guintptr) block->start;
    if (offset < block->size && size <= block->size - offset)
      return block;
  }
  return NULL;
}

void
expose_memory (Context *context)
{
  if (context == exposed)
    return;
  for (GList *link = blocks; link; link = link->next) {
    const Block *block = link->data;
    if (block->context && (block->context == context || block->context == exposed))
      protect (block, block->context == context ? PROT_READ | PROT_WRITE : PROT_NONE);
  }
  exposed = context;
}

static gboolean
is_host_address (guint64 word)
{
  unsigned char is_resident = 0;

  if (word < first_host_address || word >= host_addresses_end || is_device_address (word))
    return FALSE;
  /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
  return mincore ((void *) (word - word % page_size ()), 1, &is_resident) == 0 && (is_resident & 1);
}

void
spoil_host_pointers (guint64 *words, gsize n_words)
{
  for (gsize i = 0; i < n_words; i++)
    if (is_host_address (words[i]))
      words[i] |= spoiling_bit;
}
