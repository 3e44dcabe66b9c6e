/* The process's one pool of threads, for any work that falls into independent parts. Any thread may
 * call. */
#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* How many threads a request gets: no more than the cores, and all of them for 0. */
int hf_parallel_threads (int n_threads);

/* Calls `func` once for each index below `count`, on the caller's thread and on up to
 * n_threads - 1 of the pool, and returns when all are done. */
typedef void (*HfParallelFunc) (int index, gpointer user_data);
void hf_parallel_for (int count, int n_threads, HfParallelFunc func, gpointer user_data);

G_END_DECLS
