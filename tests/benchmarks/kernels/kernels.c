/* Times the GPU's kernels beside NPP, where that is installed, and NV12 beside RGBA. Prints rows
 * of: group, case, our microseconds, peer, its microseconds, bytes of the frames read and written.
 *
 * Frames hold random pixels and rotate through more memory than any cache. A figure is the median
 * of several runs of launches back to back, and the peer's is that of its fastest routine. Our
 * output must be that of the CPU back end. */
#include "common/cpu/cpu.h"
#include "hip/stream.h"
#include "tests/benchmarks/kernels/workers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
  POOL_BYTES = 400 << 20, /* of sources, and as much of destinations */
  NOISE_BYTES = 40 << 20, /* the pools repeat these, and they hold any one frame */
  ROW_ALIGNMENT = 4,      /* GStreamer's */
  FRAME_ALIGNMENT = 256,
  RUNS = 7,
  LAUNCHES = 96,
};

// clang-format off
#define ODD { 3838, 2160 }
// clang-format on

/* Shapes that a kernel tuned for the common cases alone would stumble on. */
static const Work awkward_works[] = {
  { "1080p to 720p, Lanczos, ours antialiased",
    WORK_SCALE,
    FHD,
    { 1280, 720 },
    HF_SCALE_LANCZOS,
    .antialias = true },
  { "1080p to 854x480, bicubic, ours antialiased",
    WORK_SCALE,
    FHD,
    { 854, 480 },
    HF_SCALE_BICUBIC,
    .antialias = true },
  { "4K to 640x360, area", WORK_SCALE, UHD, { 640, 360 }, .scale_method = HF_SCALE_AREA },
  { "3838 wide to 1080p, bilinear", WORK_SCALE, ODD, FHD, .scale_method = HF_SCALE_BILINEAR },
  { "3838 wide to 1080p, Lanczos, ours antialiased", WORK_SCALE, ODD, FHD, HF_SCALE_LANCZOS,
    .antialias = true },
  { "3838 wide blur, radius 7", WORK_BLUR, ODD, ODD, .sigma = 7 / 3., .radius = 7 },
  { "3838 wide affine, bilinear", WORK_WARP, ODD, ODD, .resample_method = HF_RESAMPLE_BILINEAR },
  { "1080p blur, radius 2", WORK_BLUR, FHD, FHD, .sigma = 2 / 3., .radius = 2 },
  { "4K blur, sigma 100", WORK_BLUR, UHD, UHD, .sigma = 100 },
  { 0 },
};

static const Work conversion = { "4K NV12 to 1080p RGB, bilinear", WORK_SCALE, UHD, FHD,
                                 .scale_method = HF_SCALE_BILINEAR };

static const char *const layers_names[] = {
  [LAYERS_ONE] = "one 512x512 layer on 4K",
  [LAYERS_SIXTEEN] = "16 turned, masked layers on 4K",
  [LAYERS_FACES] = "four faces cut from 4K and pasted",
  [LAYERS_NONE] = "4K copy",
};

static struct {
  char *match;
  gboolean no_peer;
  int launches;
} options = { .launches = LAUNCHES };

static HfStream *stream;
static uint8_t *noise;                  /* on the host */
static uint8_t *sources, *destinations; /* on the device */

typedef struct {
  Worker *worker;
  HfFormat in, out;
} Contender;

static void
transfer (HfDirection direction, const uint8_t *src, uint8_t *dst, gsize size)
{
  GError *error = NULL;
  if (hf_stream_copy (stream, &(HfTransfer) { direction, src, dst, .bytes = size }, &error))
    hf_stream_finish (stream, &error);
  g_assert_no_error (error);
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

/* In microseconds. Frees the worker. */
static double
measure (Contender contender)
{
  double times[1 + RUNS]; /* the first warms up */
  GError *error = NULL;

  for (int run = 0, n = 0; run <= RUNS; run++) {
    gint64 start = g_get_monotonic_time ();
    for (int i = 0; i < options.launches; i++, n++) {
      HfImage src = nth_image (&contender.in, sources, n);
      HfImage dst = nth_image (&contender.out, destinations, n);
      contender.worker->run (contender.worker, &src, &dst);
    }
    hf_stream_finish (stream, &error);
    g_assert_no_error (error);
    times[run] = (double) (g_get_monotonic_time () - start) / options.launches;
  }
  contender.worker->free (contender.worker);
  qsort (times + 1, RUNS, sizeof (double), compare_times);
  return times[1 + RUNS / 2];
}

/* Runs both on the first frames of the pools. Frees `on_cpu`. */
static void
check (const char *name, Contender ours, Worker *on_cpu)
{
  gsize size = hf_image_size (&ours.out, ROW_ALIGNMENT);
  g_autofree uint8_t *expected = g_memdup2 (noise, size), *actual = g_malloc (size);

  HfImage src = nth_image (&ours.in, sources, 0), dst = nth_image (&ours.out, destinations, 0);
  transfer (HF_UPLOAD, expected, destinations, size);
  ours.worker->run (ours.worker, &src, &dst);
  transfer (HF_DOWNLOAD, destinations, actual, size);

  src = nth_image (&ours.in, noise, 0);
  dst = nth_image (&ours.out, expected, 0);
  on_cpu->run (on_cpu, &src, &dst);
  on_cpu->free (on_cpu);
  if (memcmp (expected, actual, size) != 0)
    g_error ("%s: the output is not that of the CPU back end", name);
}

static bool
is_wanted (const char *format, const char *name)
{
  g_autofree char *both = g_strjoin (" ", format, name, NULL);
  return !options.match || g_regex_match_simple (options.match, both, 0, 0);
}

static Contender
our_contender (const Work *work, const char *in, const char *out)
{
  Contender self = { .in = hf_format_make (in, work->in.width, work->in.height),
                     .out = hf_format_make (out, work->out.width, work->out.height) };
  self.worker = our_worker_new (work, &self.in, &self.out, hf_gpu_backend_new (stream));
  return self;
}

static void
race (const Work *work, const char *in, const char *out)
{
  if (!is_wanted (in, work->name))
    return;

  Contender ours = our_contender (work, in, out), peer = ours;
  check (work->name, ours,
         our_worker_new (work, &ours.in, &ours.out, hf_cpu_backend_new (hf_cpu_best_level ())));
  double time = measure (ours), best = INFINITY;
  bool is_planar = hf_format_n_planes (&ours.in) > 1;

  if (!options.no_peer && is_planar)
    best = measure (our_contender (work, "RGBA", "RGBA"));
  for (int variant = 0; !options.no_peer && !is_planar &&
                        (peer.worker = npp_worker_new (work, &ours.in, variant, stream));
       variant++)
    best = fmin (best, measure (peer));

  g_print ("GPU %s\t%s\t%.1f\t", in, work->name, time);
  if (isfinite (best))
    g_print ("%s\t%.1f", is_planar ? "ours on RGBA" : npp_name (), best);
  else
    g_print ("\t");
  g_print ("\t%" G_GSIZE_FORMAT "\n", hf_image_size (&ours.in, 1) + hf_image_size (&ours.out, 1));
}

static void
time_layers (LayersKind kind, const char *name)
{
  if (!is_wanted (name, layers_names[kind]))
    return;

  /* The source lends its bytes to the layers, and an RGBA one has enough. */
  Contender ours = { layers_worker_new (kind, hf_gpu_backend_new (stream)),
                     hf_format_make (kind == LAYERS_NONE ? name : "RGBA", 3840, 2160),
                     hf_format_make (name, 3840, 2160) };
  check (layers_names[kind], ours,
         layers_worker_new (kind, hf_cpu_backend_new (hf_cpu_best_level ())));
  g_print ("GPU %s\t%s\t%.1f\t\t", name, layers_names[kind], measure (ours));
  if (kind == LAYERS_NONE)
    g_print ("\t%" G_GSIZE_FORMAT, 2 * hf_image_size (&ours.out, 1));
  g_print ("\n");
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

static void
run_all (void)
{
  static const char *const formats[] = { "RGBA", "RGB", "GRAY8", "NV12" };

  for (gsize f = 0; f < G_N_ELEMENTS (formats); f++) {
    time_layers (LAYERS_NONE, formats[f]);
    for (const Work *work = works; work->name; work++)
      race (work, formats[f], formats[f]);
    for (const Work *work = awkward_works; work->name; work++)
      race (work, formats[f], formats[f]);
    for (LayersKind kind = 0; kind < LAYERS_NONE; kind++)
      time_layers (kind, formats[f]);
  }
  race (&conversion, "NV12", "RGB");
}

int
main (int argc, char **argv)
{
  static const GOptionEntry entries[] = {
    { "match", 0, 0, G_OPTION_ARG_STRING, &options.match, "Only such a \"FORMAT case\"", "REGEX" },
    { "no-peer", 0, 0, G_OPTION_ARG_NONE, &options.no_peer, "Time ours alone", NULL },
    { "launches", 0, 0, G_OPTION_ARG_INT, &options.launches, "Launches in a run (96)", "N" },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (HfDevice) device = NULL;
  g_autoptr (GError) error = NULL;

  g_option_context_add_main_entries (context, entries, NULL);
  if (!g_option_context_parse (context, &argc, &argv, &error) ||
      !(device = hf_device_open (HF_VENDOR_ANY, -1, &error)) ||
      !(stream = hf_stream_new (device, &error))) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }
  options.launches = MAX (options.launches, 1);

  noise = g_malloc (NOISE_BYTES);
  for (guint32 i = 0, state = 0; i < NOISE_BYTES; i++)
    noise[i] = (state = state * 1664525 + 1013904223) >> 24;
  sources = pool_new (device);
  destinations = pool_new (device);

  g_print ("# %s\n", hf_device_get_name (device));
  run_all ();
  return EXIT_SUCCESS;
}
