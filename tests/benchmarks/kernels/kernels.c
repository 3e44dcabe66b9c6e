/* Times the GPU's kernels beside NPP, where that is installed, and NV12 beside RGBA. Prints rows
 * of: group, case, our microseconds, peer, its microseconds, bytes of the frames read and written,
 * and our microseconds with the portable kernels alone, which are those that an AMD card runs.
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
  MAX_RUN_MICROSECONDS = 10000, /* slow work gets fewer launches */
};

// clang-format off
#define ODD { 3838, 2160 }
// clang-format on

static const Work default_works[] = {
  { "4K to 1080p, hipscale's defaults", WORK_SCALE, UHD, FHD, HF_SCALE_BILINEAR,
    .antialias = true },
  { "4K blur, hipblur's defaults", WORK_BLUR, UHD, UHD, .sigma = 1.2 },
  { 0 },
};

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

static const HfBorder constant = HF_BORDER_CONSTANT;

/* Settings that leave the usual kernels, and the cases to compare them with. */
static const Work rare_works[] = {
  { "4K to 640x360, Lanczos", WORK_SCALE, UHD, { 640, 360 }, HF_SCALE_LANCZOS, .antialias = true },
  { "4K to 64x36, Lanczos", WORK_SCALE, UHD, { 64, 36 }, HF_SCALE_LANCZOS, .antialias = true },
  { "4K to 1x1, Lanczos", WORK_SCALE, UHD, { 1, 1 }, HF_SCALE_LANCZOS, .antialias = true },
  { "4K blur, sigma 7.9", WORK_BLUR, UHD, UHD, .sigma = 7.9 },
  { "4K blur, radius 64", WORK_BLUR, UHD, UHD, .sigma = 64 / 3., .radius = 64 },
  { "4K blur, radius 7, constant border", WORK_BLUR, UHD, UHD, .sigma = 7 / 3., .radius = 7,
    .border = &constant },
  { "4K to 1080p, Lanczos, weighted by alpha", WORK_SCALE, UHD, FHD, HF_SCALE_LANCZOS,
    .antialias = true, .weight_by_alpha = true },
  { "4K blur, radius 7, weighted by alpha", WORK_BLUR, UHD, UHD, .sigma = 7 / 3., .radius = 7,
    .weight_by_alpha = true },
  { 0 },
};

static const struct {
  const char *in, *out;
  Work work;
} conversions[] = {
  { "RGBA",
    "NV12",
    { "4K RGBA to NV12", WORK_SCALE, UHD, UHD, HF_SCALE_BILINEAR, .antialias = true } },
  { "NV12",
    "RGBA",
    { "4K NV12 to RGBA", WORK_SCALE, UHD, UHD, HF_SCALE_BILINEAR, .antialias = true } },
  { "NV12",
    "RGB",
    { "4K NV12 to 1080p RGB, bilinear", WORK_SCALE, UHD, FHD, .scale_method = HF_SCALE_BILINEAR } },
};

static const char *const layers_names[] = {
  [LAYERS_ONE] = "one 512x512 layer on 4K",
  [LAYERS_SIXTEEN] = "16 turned, masked layers on 4K",
  [LAYERS_FACES] = "four faces cut from 4K and pasted",
  [LAYERS_NONE] = "4K copy",
};

static struct {
  char *match;
  char *formats;
  gboolean no_peer;
  int launches;
} options = { .formats = "RGBA,RGB,GRAY8,NV12", .launches = LAUNCHES };

static int status = EXIT_SUCCESS;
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

/* In microseconds. Frees the worker. */
static double
measure (Contender contender)
{
  double times[RUNS];

  time_run (contender, 1); /* loads the kernels and makes their tables */
  int launches =
      (int) fmin (options.launches, ceil (MAX_RUN_MICROSECONDS / time_run (contender, 1)));
  time_run (contender, launches);
  for (int run = 0; run < RUNS; run++)
    times[run] = time_run (contender, launches);
  contender.worker->free (contender.worker);
  qsort (times, RUNS, sizeof (double), compare_times);
  return times[RUNS / 2];
}

/* What the worker makes of the first frames of the pools. Frees the worker. */
static uint8_t *
run_on_cpu (Contender on_cpu)
{
  uint8_t *output = g_memdup2 (noise, hf_image_size (&on_cpu.out, ROW_ALIGNMENT));
  HfImage src = nth_image (&on_cpu.in, noise, 0), dst = nth_image (&on_cpu.out, output, 0);
  on_cpu.worker->run (on_cpu.worker, &src, &dst);
  on_cpu.worker->free (on_cpu.worker);
  return output;
}

static double
check_and_measure (const char *name, Contender ours, const uint8_t *expected)
{
  gsize size = hf_image_size (&ours.out, ROW_ALIGNMENT);
  g_autofree uint8_t *actual = g_malloc (size);

  HfImage src = nth_image (&ours.in, sources, 0), dst = nth_image (&ours.out, destinations, 0);
  transfer (HF_ON_DEVICE, sources, destinations, size);
  ours.worker->run (ours.worker, &src, &dst);
  transfer (HF_DOWNLOAD, destinations, actual, size);
  if (memcmp (expected, actual, size) != 0) {
    g_printerr ("%s: the output is not that of the CPU back end\n", name);
    status = EXIT_FAILURE;
  }
  return measure (ours);
}

static bool
is_wanted (const char *format, const char *name)
{
  g_autofree char *both = g_strjoin (" ", format, name, NULL);
  return !options.match || g_regex_match_simple (options.match, both, 0, 0);
}

static HfBackend *
cpu_backend_new (void)
{
  return hf_cpu_backend_new (hf_cpu_best_level ());
}

static Contender
our_contender (const Work *work, const char *in, const char *out, HfBackend *backend)
{
  Contender self = { .in = hf_format_make (in, work->in.width, work->in.height),
                     .out = hf_format_make (out, work->out.width, work->out.height) };
  self.worker = our_worker_new (work, &self.in, &self.out, backend);
  return self;
}

/* Prints the columns of the peer, which stay empty where there is none. */
static void
print_peer (const Work *work, Contender peer)
{
  double best = INFINITY;

  if (hf_format_n_planes (&peer.in) > 1) {
    g_print ("ours on RGBA\t%.1f",
             measure (our_contender (work, "RGBA", "RGBA", hf_gpu_backend_new (stream))));
    return;
  }
  for (int variant = 0; (peer.worker = npp_worker_new (work, &peer.in, variant, stream)); variant++)
    best = fmin (best, measure (peer));
  if (isfinite (best))
    g_print ("%s\t%.1f", npp_name (), best);
  else
    g_print ("\t");
}

static void
race (const char *group, const Work *work, const char *in, const char *out)
{
  if (!is_wanted (in, work->name) ||
      (work->weight_by_alpha && !hf_format_make (in, 1, 1).has_alpha))
    return;

  g_autofree uint8_t *expected = run_on_cpu (our_contender (work, in, out, cpu_backend_new ()));
  Contender ours = our_contender (work, in, out, hf_gpu_backend_new (stream));
  double time = check_and_measure (work->name, ours, expected), portable = time;
  if (work_is_filter (work) && hf_stream_get_traits (stream)->has_mma)
    portable = check_and_measure (
        work->name, our_contender (work, in, out, hf_gpu_backend_new_portable (stream)), expected);

  g_print ("%s %s\t%s\t%.1f\t", group, in, work->name, time);
  if (options.no_peer || !g_str_equal (in, out))
    g_print ("\t");
  else
    print_peer (work, ours);
  g_print ("\t%" G_GSIZE_FORMAT "\t%.1f\n",
           hf_image_size (&ours.in, 1) + hf_image_size (&ours.out, 1), portable);
}

static void
race_all (const char *group, const Work *list, const char *format)
{
  for (const Work *work = list; work->name; work++)
    race (group, work, format, format);
}

static void
time_layers (LayersKind kind, const char *name)
{
  if (!is_wanted (name, layers_names[kind]))
    return;

  /* The source lends its bytes to the layers, and an RGBA one has enough. */
  Contender ours = { layers_worker_new (kind, cpu_backend_new ()),
                     hf_format_make (kind == LAYERS_NONE ? name : "RGBA", 3840, 2160),
                     hf_format_make (name, 3840, 2160) };
  g_autofree uint8_t *expected = run_on_cpu (ours);
  ours.worker = layers_worker_new (kind, hf_gpu_backend_new (stream));
  g_print ("GPU %s\t%s\t%.1f\t\t", name, layers_names[kind],
           check_and_measure (layers_names[kind], ours, expected));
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
run_format (const char *format)
{
  time_layers (LAYERS_NONE, format);
  race_all ("GPU", default_works, format);
  race_all ("GPU", works, format);
  race_all ("GPU", awkward_works, format);
  for (LayersKind kind = 0; kind < LAYERS_NONE; kind++)
    time_layers (kind, format);
  for (gsize i = 0; i < G_N_ELEMENTS (conversions); i++)
    if (g_str_equal (conversions[i].in, format))
      race ("GPU", &conversions[i].work, format, conversions[i].out);
  race_all ("GPU (rare settings)", rare_works, format);
}

int
main (int argc, char **argv)
{
  static const GOptionEntry entries[] = {
    { "match", 0, 0, G_OPTION_ARG_STRING, &options.match, "Only such a \"FORMAT case\"", "REGEX" },
    { "formats", 0, 0, G_OPTION_ARG_STRING, &options.formats, "The formats (RGBA,RGB,GRAY8,NV12)",
      "LIST" },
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
  g_auto (GStrv) formats = g_strsplit (options.formats, ",", -1);
  for (char **format = formats; *format; format++)
    run_format (*format);
  return status;
}
