/* Times the CPU back end beside OpenCV, where the build found version 5, and NV12 beside RGBA.
 * Several threads are also timed beside one. Prints rows of: group, case, our microseconds, peer,
 * its microseconds.
 *
 * Frames hold random pixels and rotate through more memory than any cache. The contenders take
 * turns, and each figure is a median. OpenCV's is the lesser of its accurate and approximate
 * modes. Our output must be that of plain C, and OpenCV's must be close to it. */
#include "common/cpu/cpu.h"
#include "tests/benchmarks/cpu/timing.h"
#include "tests/benchmarks/work.h"

#include <math.h>
#include <string.h>

enum {
  POOL_BYTES = 256 << 20, /* of sources, and as much of destinations */
  ROW_ALIGNMENT = 4,      /* GStreamer's */
  MAX_PEERS = 2,
};

/* The mean difference in levels beyond which OpenCV is doing something else. Its cubic and Lanczos
 * kernels are not quite ours, and on noise that shows. */
#define MAX_PEER_DIFFERENCE 6

static struct {
  int level, n_threads;
  char *match;
  gboolean no_peer;
} options = { .n_threads = 1 };

static uint8_t *sources, *destinations;

typedef struct {
  Worker *worker;
  HfFormat in, out;
  Timing timing;
} Contender;

static HfImage
next_image (const HfFormat *format, uint8_t *pool, gsize *offset)
{
  gsize size = hf_image_size (format, ROW_ALIGNMENT);
  *offset = (*offset + 2 * size > POOL_BYTES ? 0 : *offset) + size;
  return hf_image_lay_out (format, ROW_ALIGNMENT, pool + *offset - size);
}

static void
take_turn (Contender *self)
{
  static gsize src_offset, dst_offset;
  if (!self->worker || !timing_wants_more (&self->timing))
    return;

  HfImage src = next_image (&self->in, sources, &src_offset);
  HfImage dst = next_image (&self->out, destinations, &dst_offset);
  /* One thread's own time leaves out what other processes take. */
  clockid_t clock = options.n_threads == 1 ? CLOCK_THREAD_CPUTIME_ID : CLOCK_MONOTONIC;
  double start = microseconds (clock);
  self->worker->run (self->worker, &src, &dst);
  timing_add (&self->timing, microseconds (clock) - start);
}

static double
finish (Contender *self)
{
  self->worker->free (self->worker);
  return timing_median (&self->timing);
}

static Contender
our_contender (const Work *work, const char *format, HfCpuLevel level, int n_threads)
{
  Contender self = { .in = hf_format_make (format, work->in.width, work->in.height),
                     .out = hf_format_make (format, work->out.width, work->out.height) };
  HfBackend *backend = hf_cpu_backend_new (level);
  hf_cpu_backend_set_threads (backend, n_threads);
  self.worker = our_worker_new (work, &self.in, &self.out, backend);
  return self;
}

/* The output for the first source. */
static uint8_t *
render (const Contender *self)
{
  uint8_t *bytes = g_malloc0 (hf_image_size (&self->out, ROW_ALIGNMENT));
  HfImage src = hf_image_lay_out (&self->in, ROW_ALIGNMENT, sources);
  HfImage dst = hf_image_lay_out (&self->out, ROW_ALIGNMENT, bytes);
  self->worker->run (self->worker, &src, &dst);
  return bytes;
}

static double
mean_difference (const Contender *a, const Contender *b)
{
  g_autofree uint8_t *first = render (a), *second = render (b);
  gsize size = hf_image_size (&a->out, ROW_ALIGNMENT), sum = 0;
  for (gsize i = 0; i < size; i++)
    sum += abs (first[i] - second[i]);
  return (double) sum / size;
}

/* Fills in up to MAX_PEERS, and returns their name. */
static const char *
find_peers (const Work *work, const char *format, const Contender *ours, Contender *peers)
{
  if (g_str_equal (format, "NV12")) {
    peers[0] = our_contender (work, "RGBA", options.level, options.n_threads);
    return "ours on RGBA";
  }
#ifdef HAVE_OPENCV
  int n_modes = work->kind == WORK_SCALE ? 1 : 2;
  for (int approximate = 0; approximate < n_modes; approximate++) {
    Contender *peer = &peers[approximate];
    *peer = *ours;
    peer->worker = opencv_worker_new (work, approximate, options.n_threads);
    if (!work->antialias && mean_difference (peer, ours) > MAX_PEER_DIFFERENCE)
      g_error ("%s on %s: OpenCV gives another picture", work->name, format);
  }
  return opencv_name ();
#else
  return "";
#endif
}

static void
race (const Work *work, const char *format)
{
  Contender ours = our_contender (work, format, options.level, options.n_threads);
  Contender plain = our_contender (work, format, HF_CPU_PLAIN, 0), peers[MAX_PEERS] = { 0 };
  if (mean_difference (&plain, &ours) != 0)
    g_error ("%s on %s: the output is not that of plain C", work->name, format);
  plain.worker->free (plain.worker);

  const char *peer = options.no_peer ? "" : find_peers (work, format, &ours, peers);
  Contender alone = { 0 };
  if (options.n_threads > 1)
    alone = our_contender (work, format, options.level, 1);
  for (int run = 0; run < MAX_RUNS; run++) {
    take_turn (&alone);
    take_turn (&ours);
    for (int i = 0; i < MAX_PEERS; i++)
      take_turn (&peers[i]);
  }

  double time = finish (&ours), best = INFINITY;
  for (int i = 0; i < MAX_PEERS && peers[i].worker; i++)
    best = fmin (best, finish (&peers[i]));
  g_print ("CPU %s, %d thread%s\t%s\t%.0f\t%s\t", format, options.n_threads,
           options.n_threads == 1 ? "" : "s", work->name, time, peer);
  g_print (isfinite (best) ? "%.0f\n" : "\n", best);
  if (alone.worker)
    g_print ("CPU %s, %d threads against one\t%s\t%.0f\tone thread\t%.0f\n", format,
             options.n_threads, work->name, time, finish (&alone));
}

int
main (int argc, char **argv)
{
  static const char *const formats[] = { "RGBA", "RGB", "GRAY8", "NV12" };
  static const GOptionEntry entries[] = {
    { "threads", 0, 0, G_OPTION_ARG_INT, &options.n_threads, "Threads for each side (1)", "N" },
    { "level", 0, 0, G_OPTION_ARG_INT, &options.level, "0: plain C, 1: AVX2, 2: AVX-512", "N" },
    { "match", 0, 0, G_OPTION_ARG_STRING, &options.match, "Only such a \"FORMAT case\"", "REGEX" },
    { "no-peer", 0, 0, G_OPTION_ARG_NONE, &options.no_peer, "Time ours alone", NULL },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;
  g_option_context_add_main_entries (context, entries, NULL);
  options.level = hf_cpu_best_level ();
  if (!g_option_context_parse (context, &argc, &argv, &error)) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }
  options.level = hf_clamp (options.level, HF_CPU_PLAIN, hf_cpu_best_level ());
  options.n_threads = hf_parallel_threads (options.n_threads);

  sources = fill_with_noise (g_aligned_alloc (POOL_BYTES, 1, 64), POOL_BYTES);
  destinations = memset (g_aligned_alloc (POOL_BYTES, 1, 64), 1, POOL_BYTES);

  g_print ("# %s\n", hf_cpu_level_name (options.level));
  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    for (const Work *work = works; work->name; work++) {
      g_autofree char *name = g_strjoin (" ", formats[f], work->name, NULL);
      if (!options.match || g_regex_match_simple (options.match, name, 0, 0))
        race (work, formats[f]);
    }
  }
  return EXIT_SUCCESS;
}
