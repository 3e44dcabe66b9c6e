/* A caller queues a batch that lives on its own stack and works on it too, so it finishes even
 * while the pool serves others. GThreadPool would allocate for each push, and cannot take back a
 * push that is no longer needed. */
#include "common/cpu/parallel.h"

#include "common/pixel/plane.h"

#include <stdatomic.h>

typedef struct {
  HfParallelFunc func;
  gpointer user_data;
  int count;
  atomic_int next;
  /* Guarded by the pool's lock. The batch is in the queue while it has vacancies. */
  GList link;
  int vacancies;
  int n_helping;
  GCond helper_left;
} Batch;

static struct {
  GMutex lock;
  GCond batch_queued;
  GQueue batches;
  int n_threads;
} pool;

static void
work_on (Batch *batch)
{
  for (int index; (index = atomic_fetch_add (&batch->next, 1)) < batch->count;)
    batch->func (index, batch->user_data);
}

static gpointer
serve (gpointer unused)
{
  g_mutex_lock (&pool.lock);
  for (;;) {
    Batch *batch;
    while (!(batch = g_queue_peek_head (&pool.batches)))
      g_cond_wait (&pool.batch_queued, &pool.lock);
    if (--batch->vacancies == 0)
      g_queue_unlink (&pool.batches, &batch->link);
    batch->n_helping++;

    g_mutex_unlock (&pool.lock);
    work_on (batch);
    g_mutex_lock (&pool.lock);

    if (--batch->n_helping == 0)
      g_cond_signal (&batch->helper_left);
  }
  return NULL;
}

/* A thread that cannot be started only leaves more of the work to the callers. */
static void
grow_pool (int n_threads)
{
  for (; pool.n_threads < n_threads; pool.n_threads++) {
    GThread *thread = g_thread_try_new ("hipfilters", serve, NULL, NULL);
    if (!thread)
      return;
    g_thread_unref (thread);
  }
}

int
hf_parallel_threads (int n_threads)
{
  static gsize n_cores;
  if (g_once_init_enter (&n_cores))
    g_once_init_leave (&n_cores, g_get_num_processors ());
  return n_threads > 0 ? MIN (n_threads, (int) n_cores) : (int) n_cores;
}

void
hf_parallel_for (int count, int n_threads, HfParallelFunc func, gpointer user_data)
{
  int n_helpers = hf_min (hf_parallel_threads (n_threads), count) - 1;
  Batch batch = { .func = func, .user_data = user_data, .count = count, .vacancies = n_helpers };
  if (n_helpers <= 0) {
    work_on (&batch);
    return;
  }

  batch.link.data = &batch;
  g_cond_init (&batch.helper_left);
  g_mutex_lock (&pool.lock);
  grow_pool (n_helpers);
  g_queue_push_tail_link (&pool.batches, &batch.link);
  g_mutex_unlock (&pool.lock);
  for (int i = 0; i < n_helpers; i++)
    g_cond_signal (&pool.batch_queued);

  work_on (&batch);

  g_mutex_lock (&pool.lock);
  if (batch.vacancies > 0)
    g_queue_unlink (&pool.batches, &batch.link);
  while (batch.n_helping > 0)
    g_cond_wait (&batch.helper_left, &pool.lock);
  g_mutex_unlock (&pool.lock);
  g_cond_clear (&batch.helper_left);
}
