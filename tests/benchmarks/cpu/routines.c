/* Times the CPU back end beside OpenCV 5, libyuv and zimg, where the build found them. It also
 * times NV12 beside RGBA, rare settings beside usual ones, and several threads beside one. Prints
 * rows of: group, case, our microseconds, peer, its microseconds.
 *
 * Frames hold random pixels and rotate through more memory than any cache. The contenders take
 * turns, and each figure is a median. OpenCV's is the lesser of its accurate and approximate
 * modes. A library's picture must be close to ours. */
#include "common/cpu/cpu.h"
#include "tests/benchmarks/cpu/cases.h"
#include "tests/benchmarks/cpu/peers.h"
#include "tests/benchmarks/cpu/timing.h"

#include <math.h>
#include <string.h>

enum {
  POOL_BYTES = 256 << 20, /* of sources, and as much of destinations */
  ROW_ALIGNMENT = 4,      /* GStreamer's */
  FRAME_ALIGNMENT = 64,
  MAX_PEERS = 2,
  TILE = 32, /* the side of a flat square in the picture that checks a peer */
};

/* The mean difference in levels beyond which a peer is doing something else. */
#define MAX_PEER_DIFFERENCE 8

static struct {
  int level, n_threads;
  char *match;
  gboolean no_peer, list;
} options = { .n_threads = 1 };

static uint8_t *sources, *destinations;

typedef struct {
  Worker *worker;
  HfFormat in, out;
  Timing timing;
} Contender;

/* Fills in up to MAX_PEERS, and returns their name. */
typedef const char *(*FindPeers) (const CpuCase *row, const Contender *ours, Contender *peers);

static HfImage
next_image (const HfFormat *format, uint8_t *pool, gsize *offset)
{
  gsize size = hf_image_size (format, ROW_ALIGNMENT);
  size += -size % FRAME_ALIGNMENT;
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
our_contender (const CpuCase *row, int n_threads)
{
  const Work *work = &row->work;
  const char *out_format = row->out_format ? row->out_format : row->in_format;
  Contender self = { .in = hf_format_make (row->in_format, work->in.width, work->in.height),
                     .out = hf_format_make (out_format, work->out.width, work->out.height) };
  HfBackend *backend = hf_cpu_backend_new (options.level);
  hf_cpu_backend_set_threads (backend, n_threads);
  self.worker = our_worker_new (work, &self.in, &self.out, backend);
  return self;
}

/* Squares of random colours, on which libraries agree though their filters differ. */
static void
paint_tiles (const HfImage *image)
{
  for (int p = 0; p < image->format.n_planes; p++) {
    const HfPlane *plane = &image->planes[p];
    for (int y = 0; y < plane->height; y++)
      for (int x = 0; x < plane->width; x++)
        for (int c = 0; c < plane->channels; c++)
          hf_level_store (plane, plane->type, hf_plane_at (plane, x, y), c,
                          sources[(y / TILE * plane->width + x / TILE) * plane->channels + c]);
  }
}

/* A library's worker, once it has given about the picture that we do. */
G_GNUC_UNUSED static Contender
library_contender (const CpuCase *row, const Contender *ours, Worker *worker)
{
  gsize size = hf_image_size (&ours->out, ROW_ALIGNMENT), sum = 0;
  uint8_t *our_bytes = destinations + POOL_BYTES / 4, *its_bytes = destinations + POOL_BYTES / 2;
  HfImage src = hf_image_lay_out (&ours->in, ROW_ALIGNMENT, destinations);
  HfImage our_dst = hf_image_lay_out (&ours->out, ROW_ALIGNMENT, memset (our_bytes, 0, size));
  HfImage its_dst = hf_image_lay_out (&ours->out, ROW_ALIGNMENT, memset (its_bytes, 0, size));

  paint_tiles (&src);
  ours->worker->run (ours->worker, &src, &our_dst);
  worker->run (worker, &src, &its_dst);
  for (gsize i = 0; i < size; i++)
    sum += abs (our_bytes[i] - its_bytes[i]);
  if (sum > MAX_PEER_DIFFERENCE * size)
    g_error ("%s on %s: the peer's picture is %.1f levels from ours", row->work.name,
             row->in_format, (double) sum / (double) size);
  return (Contender) { .worker = worker, .in = ours->in, .out = ours->out };
}

static const char *
find_opencv (const CpuCase *row, const Contender *ours, Contender *peers)
{
  if (ours->in.n_planes > 1) {
    bool is_deep = ours->in.type == HF_SAMPLE_UINT16;
    peers[0] = our_contender (&(CpuCase) { is_deep ? "NV12" : "RGBA", .work = row->work },
                              options.n_threads);
    return is_deep ? "ours on NV12" : "ours on RGBA";
  }
#ifdef HAVE_OPENCV
  int n_modes = row->work.kind == WORK_SCALE ? 1 : 2;
  for (int approximate = 0; approximate < n_modes; approximate++)
    peers[approximate] = library_contender (
        row, ours, opencv_worker_new (&row->work, approximate, options.n_threads));
  return opencv_name ();
#else
  return "";
#endif
}

static const char *
find_libyuv (const CpuCase *row, const Contender *ours, Contender *peers)
{
#ifdef HAVE_LIBYUV
  peers[0] = library_contender (row, ours, libyuv_worker_new (&row->work));
#endif
  return peers[0].worker ? "libyuv" : "";
}

static const char *
find_zimg (const CpuCase *row, const Contender *ours, Contender *peers)
{
#ifdef HAVE_ZIMG
  peers[0] = library_contender (row, ours, zimg_worker_new (&row->work, &ours->in));
#endif
  return peers[0].worker ? "zimg" : "";
}

static const char *
find_usual (const CpuCase *row, const Contender *ours, Contender *peers)
{
  const char *format = row->usual_format ? row->usual_format : row->in_format;
  peers[0] = our_contender (&(CpuCase) { format, row->usual, .out_format = row->out_format },
                            options.n_threads);
  return row->usual.name;
}

static void
race (const char *group, const char *name, const CpuCase *row, FindPeers find_peers)
{
  g_autofree char *full_name = g_strdup_printf ("%s: %s", group, name);
  if (options.match && !g_regex_match_simple (options.match, full_name, 0, 0))
    return;
  if (options.list) {
    g_print ("%s\n", full_name);
    return;
  }

  Contender ours = our_contender (row, options.n_threads), alone = { 0 }, peers[MAX_PEERS] = { 0 };
  const char *peer = options.no_peer ? "" : find_peers (row, &ours, peers);
  if (options.n_threads > 1)
    alone = our_contender (row, 1);
  for (int run = 0; run < MAX_RUNS; run++) {
    take_turn (&alone);
    take_turn (&ours);
    for (int i = 0; i < MAX_PEERS; i++)
      take_turn (&peers[i]);
  }

  double time = finish (&ours), best = INFINITY;
  for (int i = 0; i < MAX_PEERS && peers[i].worker; i++)
    best = fmin (best, finish (&peers[i]));
  g_print ("CPU %s, %d thread%s\t%s\t%.0f\t%s\t", group, options.n_threads,
           options.n_threads == 1 ? "" : "s", name, time, peer);
  g_print (isfinite (best) ? "%.0f\n" : "\n", best);
  if (alone.worker)
    g_print ("CPU %s, %d threads against one\t%s\t%.0f\tone thread\t%.0f\n", group,
             options.n_threads, name, time, finish (&alone));
}

static void
race_all (const char *group, const CpuCase *rows, FindPeers find_peers)
{
  for (const CpuCase *row = rows; row->in_format; row++) {
    g_autofree char *name = g_strjoin (" ", row->in_format, row->work.name, NULL);
    race (group, name, row, find_peers);
  }
}

int
main (int argc, char **argv)
{
  static const char *const formats[] = { "RGBA", "RGB", "GRAY8", "NV12", "P010_10LE" };
  static const GOptionEntry entries[] = {
    { "threads", 0, 0, G_OPTION_ARG_INT, &options.n_threads, "Threads for each side (1)", "N" },
    { "level", 0, 0, G_OPTION_ARG_INT, &options.level, "0: plain C, 1: AVX2, 2: AVX-512", "N" },
    { "list", 0, 0, G_OPTION_ARG_NONE, &options.list, "Name the cases, and time none", NULL },
    { "match", 0, 0, G_OPTION_ARG_STRING, &options.match, "Only cases so named", "REGEX" },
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

  sources = fill_with_noise (g_aligned_alloc (POOL_BYTES, 1, FRAME_ALIGNMENT), POOL_BYTES);
  destinations = memset (g_aligned_alloc (POOL_BYTES, 1, FRAME_ALIGNMENT), 1, POOL_BYTES);

  g_print ("# %s\n", hf_cpu_level_name (options.level));
  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++)
    for (const Work *work = works; work->name; work++)
      race (formats[f], work->name, &(CpuCase) { formats[f], .work = *work }, find_opencv);

  /* libyuv and zimg have no threads of their own. */
  if (options.n_threads == 1) {
    race_all ("beside libyuv", libyuv_cases, find_libyuv);
    race_all ("beside zimg", zimg_cases, find_zimg);
    race_all ("settings beside others", rare_cases, find_usual);
    race_all ("settings beside others", format_cases, find_usual);
  }
  return EXIT_SUCCESS;
}
