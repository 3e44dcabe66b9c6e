/* GLib orders threads with futexes and atomics, which ThreadSanitizer cannot see in a library that
 * was built without it. Linked into a test, these functions take the place of GLib's for the whole
 * process: each calls the real one, and reports the order that it guarantees. */
#include "tests/sanitizer/real.h"

#include <glib.h>

#undef g_free
#undef g_once_init_enter
#undef g_once_init_leave

void
g_mutex_lock (GMutex *mutex)
{
  REAL (g_mutex_lock) (mutex);
  __tsan_acquire (mutex);
}

gboolean
g_mutex_trylock (GMutex *mutex)
{
  gboolean locked = REAL (g_mutex_trylock) (mutex);
  if (locked)
    __tsan_acquire (mutex);
  return locked;
}

void
g_mutex_unlock (GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_mutex_unlock) (mutex);
}

void
g_rec_mutex_lock (GRecMutex *rec_mutex)
{
  REAL (g_rec_mutex_lock) (rec_mutex);
  __tsan_acquire (rec_mutex);
}

void
g_rec_mutex_unlock (GRecMutex *rec_mutex)
{
  __tsan_release (rec_mutex);
  REAL (g_rec_mutex_unlock) (rec_mutex);
}

void
g_cond_wait (GCond *cond, GMutex *mutex)
{
  __tsan_release (mutex);
  REAL (g_cond_wait) (cond, mutex);
  __tsan_acquire (mutex);
}

gboolean
g_cond_wait_until (GCond *cond, GMutex *mutex, gint64 end_time)
{
  __tsan_release (mutex);
  gboolean signalled = REAL (g_cond_wait_until) (cond, mutex, end_time);
  __tsan_acquire (mutex);
  return signalled;
}

gboolean
g_once_init_enter (volatile void *location)
{
  gboolean is_first = REAL (g_once_init_enter) (location);
  __tsan_acquire ((void *) location);
  return is_first;
}

void
g_once_init_leave (volatile void *location, gsize result)
{
  __tsan_release ((void *) location);
  REAL (g_once_init_leave) (location, result);
}

static _Thread_local GDestroyNotify clear_box;

static void
clear_after_all_owners (gpointer box)
{
  __tsan_acquire (box);
  if (clear_box)
    clear_box (box);
}

void
g_atomic_rc_box_release_full (gpointer mem_block, GDestroyNotify clear_func)
{
  __tsan_release (mem_block);
  clear_box = clear_func;
  REAL (g_atomic_rc_box_release_full) (mem_block, clear_after_all_owners);
}

void AnnotateIgnoreWritesBegin (const char *file, int line);
void AnnotateIgnoreWritesEnd (const char *file, int line);

/* GLib's calls of free are suppressed, but this one is a jump, and so seems to be the caller's. An
 * object's last reference may be dropped inside GStreamer, where no order can be reported. */
void
g_free (gpointer mem)
{
  AnnotateIgnoreWritesBegin (__FILE__, __LINE__);
  REAL (g_free) (mem);
  AnnotateIgnoreWritesEnd (__FILE__, __LINE__);
}
