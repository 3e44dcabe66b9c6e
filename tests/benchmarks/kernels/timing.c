#include "tests/benchmarks/kernels/timing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  POOL_BYTES = 400 << 20, /* of sources, and as much of destinations */
  NOISE_BYTES = 80 << 20, /* the pools repeat these, and they hold any one frame */
  ROW_ALIGNMENT = 4,      /* GStreamer's */
  FRAME_ALIGNMENT = 256,
  RUNS = 7,
  MAX_RUN_MICROSECONDS = 10000, /* slow work gets fewer launches */
};

static HfStream *stream;
static int max_launches;
static uint8_t *noise;                  /* on the host */
static uint8_t *sources, *destinations; /* on the device */

static void
transfer (HfDirection direction, const uint8_t *src, uint8_t *dst, gsize size)
{
  GError *error = NULL;
  if (hf_stream_copy (stream, &(HfTransfer) { direction, src, dst, .bytes = size }, &error))
    hf_stream_finish (stream, &error);
  g_assert_no_error (error);
}

static uint8_t *
pool_new (HfDevice *device)
{
  GError *error = NULL;
  uint8_t *pool = hf_device_alloc (device, HF_MEMORY_DEVICE, POOL_BYTES, &error);
  g_assert_no_error (error);
  transfer (HF_UPLOAD, noise, pool, NOISE_BYTES);
  for (gsize offset = NOISE_BYTES; offset < POOL_BYTES; offset += NOISE_BYTES)
    transfer (HF_ON_DEVICE, pool, pool + offset, NOISE_BYTES);
  return pool;
}

void
timing_init (HfStream *given, int launches)
{
  stream = given;
  max_launches = launches;
  noise = g_malloc (NOISE_BYTES);
  for (guint32 i = 0, state = 0; i < NOISE_BYTES; i++)
    noise[i] = (state = state * 1664525 + 1013904223) >> 24;
  sources = pool_new (hf_stream_get_device (stream));
  destinations = pool_new (hf_stream_get_device (stream));
}

Contender
our_contender (const Work *work, const char *in, const char *out, HfBackend *backend)
{
  Contender self = { .in = hf_format_make (in, work->in.width, work->in.height),
                     .out = hf_format_make (out, work->out.width, work->out.height) };
  self.worker = our_worker_new (work, &self.in, &self.out, backend);
  return self;
}

static HfImage
nth_image (const HfFormat *format, uint8_t *pool, int n)
{
  gsize size = (hf_image_size (format, ROW_ALIGNMENT) | (FRAME_ALIGNMENT - 1)) + 1;
  return hf_image_lay_out (format, ROW_ALIGNMENT, pool + n % (POOL_BYTES / size) * size);
}

static int
compare_times (const void *a, const void *b)
{
  return (*(const double *) a > *(const double *) b) - (*(const double *) a < *(const double *) b);
}

/* Runs on the next frames of the pools, and returns the microseconds that each took. */
static double
time_run (Contender contender, int launches)
{
  static int n;
  GError *error = NULL;
  gint64 start = g_get_monotonic_time ();

  for (int i = 0; i < launches; i++, n++) {
    HfImage src = nth_image (&contender.in, sources, n);
    HfImage dst = nth_image (&contender.out, destinations, n);
    contender.worker->run (contender.worker, &src, &dst);
  }
  hf_stream_finish (stream, &error);
  g_assert_no_error (error);
  return (double) (g_get_monotonic_time () - start) / launches;
}

double
measure (Contender contender)
{
  double times[RUNS];

  time_run (contender, 1); /* loads the kernels and makes their tables */
  int launches = (int) fmin (max_launches, ceil (MAX_RUN_MICROSECONDS / time_run (contender, 1)));
  time_run (contender, launches);
  for (int run = 0; run < RUNS; run++)
    times[run] = time_run (contender, launches);
  contender.worker->free (contender.worker);
  qsort (times, RUNS, sizeof (double), compare_times);
  return times[RUNS / 2];
}

uint8_t *
run_on_cpu (Contender on_cpu)
{
  uint8_t *output = g_memdup2 (noise, hf_image_size (&on_cpu.out, ROW_ALIGNMENT));
  HfImage src = nth_image (&on_cpu.in, noise, 0), dst = nth_image (&on_cpu.out, output, 0);
  on_cpu.worker->run (on_cpu.worker, &src, &dst);
  on_cpu.worker->free (on_cpu.worker);
  return output;
}

bool
gives_on_gpu (Contender ours, const uint8_t *expected)
{
  gsize size = hf_image_size (&ours.out, ROW_ALIGNMENT);
  g_autofree uint8_t *actual = g_malloc (size);

  HfImage src = nth_image (&ours.in, sources, 0), dst = nth_image (&ours.out, destinations, 0);
  transfer (HF_ON_DEVICE, sources, destinations, size);
  ours.worker->run (ours.worker, &src, &dst);
  transfer (HF_DOWNLOAD, destinations, actual, size);
  return memcmp (expected, actual, size) == 0;
}
