/* Times the GPU's kernels beside NPP, where that is installed, NV12 beside RGBA and P010 beside
 * NV12. Prints rows of: group, case, our microseconds, peer, its microseconds, bytes of the frames
 * read and written, and our microseconds with the portable kernels alone, which are those that an
 * AMD card runs.
 *
 * The peer's figure is that of its fastest routine. Our output must be that of the CPU back end. */
#include "common/cpu/cpu.h"
#include "tests/benchmarks/kernels/cases.h"
#include "tests/benchmarks/kernels/sweep.h"
#include "tests/benchmarks/kernels/timing.h"
#include "tests/benchmarks/kernels/workers.h"

#include <math.h>
#include <stdlib.h>

#define FORMATS "RGBA,RGB,GRAY8,NV12,RGBA64_LE,GRAY16_LE,P010_10LE"

enum {
  LAUNCHES = 96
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
  int sweep;
} options = { .formats = FORMATS, .launches = LAUNCHES };

static int status = EXIT_SUCCESS;
static HfStream *stream;

static double
check_and_measure (const char *name, Contender ours, const uint8_t *expected)
{
  if (!gives_on_gpu (ours, expected)) {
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

/* Prints the columns of the peer, which stay empty where there is none. */
static void
print_peer (const Work *work, Contender peer)
{
  double best = INFINITY;

  if (peer.in.n_planes > 1) {
    const char *other = peer.in.type == HF_SAMPLE_UINT8 ? "RGBA" : "NV12";
    g_print ("ours on %s\t%.1f", other,
             measure (our_contender (work, other, other, hf_gpu_backend_new (stream))));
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
race (const char *group, const char *column, const Work *work, const char *in, const char *out)
{
  if (!is_wanted (column, work->name) ||
      (work->weight_by_alpha && !hf_format_make (in, 1, 1).has_alpha))
    return;

  g_autofree uint8_t *expected = run_on_cpu (our_contender (work, in, out, cpu_backend_new ()));
  Contender ours = our_contender (work, in, out, hf_gpu_backend_new (stream));
  double time = check_and_measure (work->name, ours, expected), portable = time;
  if (work_is_filter (work) && hf_stream_get_traits (stream)->has_mma)
    portable = check_and_measure (
        work->name, our_contender (work, in, out, hf_gpu_backend_new_portable (stream)), expected);

  g_print ("%s %s\t%s\t%.1f\t", group, column, work->name, time);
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
    race (group, format, work, format, format);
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

static void
time_tensor (const char *name, int n_slots)
{
  if (!is_wanted ("NV12", name))
    return;

  g_autofree uint8_t *expected = run_on_cpu (tensor_contender (n_slots, cpu_backend_new ()));
  Contender ours = tensor_contender (n_slots, hf_gpu_backend_new (stream));
  g_print ("models and views\t%s\t%.1f\n", name, check_and_measure (name, ours, expected));
}

static void
time_background (const char *format)
{
  static const Work blur = { "1080p background blur, sigma 20", WORK_BLUR, FHD, FHD, .sigma = 20 };
  if (!is_wanted (format, blur.name))
    return;

  g_autofree uint8_t *expected =
      run_on_cpu (background_contender (&blur, format, cpu_backend_new ()));
  for (int portable = 0; portable <= hf_stream_get_traits (stream)->has_mma; portable++) {
    HfBackend *(*backend_new) (HfStream *) =
        portable ? hf_gpu_backend_new_portable : hf_gpu_backend_new;
    double time = check_and_measure (
        blur.name, background_contender (&blur, format, backend_new (stream)), expected);
    g_print ("models and views\t%s, %s%s\t%.1f\tthe plain blur\t%.1f\n", blur.name, format,
             portable ? ", portable" : "", time,
             measure (our_contender (&blur, format, format, backend_new (stream))));
  }
}

static void
time_view (const char *name, HfLensModel model, const char *format)
{
  if (!is_wanted (format, name))
    return;

  g_autofree uint8_t *expected =
      run_on_cpu (view_contender (model, format, true, cpu_backend_new ()));
  double time = check_and_measure (
      name, view_contender (model, format, true, hf_gpu_backend_new (stream)), expected);
  g_print ("models and views\t%s, %s\t%.1f\tthe still view\t%.1f\n", name, format, time,
           measure (view_contender (model, format, false, hf_gpu_backend_new (stream))));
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
  for (const Conversion *conversion = conversions; conversion->in; conversion++)
    if (g_str_equal (conversion->column, format))
      race ("GPU", format, &conversion->work, conversion->in, conversion->out);
  race_all ("GPU (rare settings)", rare_works, format);
  if (g_str_equal (format, "NV12")) {
    time_tensor ("1080p NV12 to a 640x360 float32 tensor", 1);
    time_tensor ("sixteen 1080p NV12 frames to such a tensor", 16);
  }
  if (g_str_equal (format, "NV12") || g_str_equal (format, "RGBA")) {
    time_background (format);
    time_view ("a turning 1080p view of a 4K panorama", HF_LENS_EQUIRECTANGULAR, format);
    time_view ("a turning 4K view through a fisheye", HF_LENS_FISHEYE, format);
    time_view ("a turning 4K view through a pinhole", HF_LENS_PINHOLE, format);
  }
}

int
main (int argc, char **argv)
{
  static const GOptionEntry entries[] = {
    { "match", 0, 0, G_OPTION_ARG_STRING, &options.match, "Only such a \"FORMAT case\"", "REGEX" },
    { "formats", 0, 0, G_OPTION_ARG_STRING, &options.formats, "The formats (" FORMATS ")", "LIST" },
    { "no-peer", 0, 0, G_OPTION_ARG_NONE, &options.no_peer, "Time ours alone", NULL },
    { "launches", 0, 0, G_OPTION_ARG_INT, &options.launches, "Launches in a run (96)", "N" },
    { "sweep", 0, 0, G_OPTION_ARG_INT, &options.sweep, "Rank N random cases instead", "N" },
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
  timing_init (stream, MAX (options.launches, 1));

  g_print ("# %s\n", hf_device_get_name (device));
  g_auto (GStrv) formats = g_strsplit (options.formats, ",", -1);
  if (options.sweep > 0) {
    sweep (stream, formats, options.match, options.sweep);
    return EXIT_SUCCESS;
  }
  for (char **format = formats; *format; format++)
    run_format (*format);
  return status;
}
