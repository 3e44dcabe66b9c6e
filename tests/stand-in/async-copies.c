/* A kernel's background copies to shared memory. Each spoils its target as it starts, and lands
 * only when its thread waits for it, so a wait that is missing or too short gives wrong bytes. */
#include "tests/stand-in/private.h"

#include <string.h>

typedef struct {
  uint8_t *to;
  const uint8_t *from;
  int bytes;
  int batch;
} Copy;

typedef struct {
  GArray *copies; /* the oldest first */
  int ended_batches;
} Pending;

static Pending threads[MAX_THREADS];
static gboolean is_in_use;

static Pending *
own_pending (void)
{
  Pending *self = &threads[hf_host_thread ()->thread];

  if (!self->copies)
    self->copies = g_array_new (FALSE, FALSE, sizeof (Copy));
  is_in_use = TRUE;
  return self;
}

EXPORT void
hf_host_start_copy (uint8_t *to, const uint8_t *from, int bytes)
{
  Pending *self = own_pending ();
  Copy copy = { to, from, bytes, self->ended_batches };

  g_assert ((guintptr) to % bytes == 0 && (guintptr) from % bytes == 0);
  memset (to, NOISE, bytes);
  g_array_append_val (self->copies, copy);
}

EXPORT void
hf_host_end_copy_batch (void)
{
  own_pending ()->ended_batches++;
}

EXPORT void
hf_host_wait_for_copies (int pending_batches)
{
  Pending *self = own_pending ();
  guint landed = 0;

  for (; landed < self->copies->len; landed++) {
    const Copy *copy = &g_array_index (self->copies, Copy, landed);
    if (copy->batch >= self->ended_batches - pending_batches)
      break;
    memcpy (copy->to, copy->from, copy->bytes);
  }
  g_array_remove_range (self->copies, 0, landed);
}

void
drop_pending_copies (void)
{
  for (int i = 0; is_in_use && i < MAX_THREADS; i++)
    if (threads[i].copies)
      g_array_set_size (threads[i].copies, 0);
  is_in_use = FALSE;
}
