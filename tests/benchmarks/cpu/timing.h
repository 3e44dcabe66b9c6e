/* Medians of repeated runs. */
#pragma once

#include <glib.h>
#include <stdlib.h>
#include <time.h>

enum {
  MIN_RUNS = 3,
  MAX_RUNS = 21,
  PATIENCE_US = 150000, /* after which MIN_RUNS will do */
  LIMIT_US = 500000,    /* after which one will */
};

typedef struct {
  double times[MAX_RUNS], total;
  int n_runs;
} Timing;

static inline double
microseconds (clockid_t clock)
{
  struct timespec now;
  clock_gettime (clock, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

static inline gboolean
timing_wants_more (const Timing *self)
{
  return self->total < LIMIT_US && self->n_runs < (self->total < PATIENCE_US ? MAX_RUNS : MIN_RUNS);
}

static inline void
timing_add (Timing *self, double time)
{
  self->times[self->n_runs++] = time;
  self->total += time;
}

static inline int
compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

static inline double
timing_median (Timing *self)
{
  qsort (self->times, self->n_runs, sizeof (double), compare_times);
  return self->times[self->n_runs / 2];
}

static inline guint8 *
fill_with_noise (guint8 *bytes, gsize size)
{
  guint32 state = 0;
  for (gsize i = 0; i < size; i++) {
    state = state * 1664525 + 1013904223;
    bytes[i] = state >> 24;
  }
  return bytes;
}
