/* Times whole pipelines on a GPU, beside GStreamer's cuda and hip elements where those are
 * installed, and checks each one's pixels against the cpu elements.
 *
 *   bench-pipelines [PATTERN]     only the cases that match, such as '*layer*'
 *
 * Prints tab-separated rows: group, case, our microseconds for a frame, peer, its microseconds. */
#include "hip/stream.h"
#include "tests/benchmarks/pipelines/metas.h"
#include "tests/benchmarks/pipelines/race.h"
#include "tests/stand-in/stand-in.h"

#include <stdlib.h>

#define CUDA "video/x-raw(memory:CUDAMemory),"
#define HIP "video/x-raw(memory:HIPMemory),"

#define FOREIGN_4K HF_SOURCE ("RGBA", HF_4K) "identity name=replay drop-allocation=true ! "
#define POOLED(size) HF_SOURCE ("RGBA", size) HF_REPLAY
#define ON_DEVICE(format, size) HF_SOURCE (format, size) "@blur sigma=0.5 ! " HF_REPLAY
#define ON_CUDA(format) HF_SOURCE (format, HF_4K) "cudaupload ! " HF_REPLAY
#define HALVE "@scale antialias=false ! video/x-raw," HF_1080P
#define PICTURE "videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=512,height=512"

#define CUDA_COMPOSITOR                                                                        \
  { "cudacompositor", ON_CUDA ("RGBA") "cudacompositor name=c sink_1::xpos=40 "                \
                                       "sink_1::ypos=40 sink_1::repeat-after-eos=true ! " CUDA \
                                       "format=RGBA ! " HF_SINK " " PICTURE " ! cudaupload ! c." }

#define QUARTER(n, x, y)                                                               \
  " sink_" #n "::xpos=" #x " sink_" #n "::ypos=" #y " sink_" #n "::width=960 sink_" #n \
  "::height=540"
#define MULTIVIEW(mixer, memory)                                                           \
  "tee name=t  t. ! queue ! m.  t. ! queue ! m.  t. ! queue ! m.  t. ! queue ! m.  " mixer \
  " name=m" QUARTER (0, 0, 0) QUARTER (1, 960, 0) QUARTER (2, 0, 540)                      \
      QUARTER (3, 960, 540) " ! " memory "format=NV12 ! " HF_SINK

enum {
  LAPS = 6,
  HOST_LAP_FRAMES = 32,
  DEVICE_LAP_FRAMES = 2000,
  /* Where a frame takes so little that the 4K download at the end of a lap would count. */
  LONG_LAP_FRAMES = 16000,
  BYTES_1080P = 1920 * 1080 * 4,
  BYTES_4K = 4 * BYTES_1080P,
};

typedef struct {
  const char *name;
  HfRace race;
  gboolean in_place;
  /* The peer is another line; or two bare transfers; or, for many pipelines, one of them. */
  struct {
    const char *name, *line;
  } peer;
  gsize upload_bytes, download_bytes;
} Case;

/* clang-format off */
static const Case cases[] = {
  { "4K RGBA to 1080p, host to host, the source's own memory",
    .race = { .line = FOREIGN_4K HALVE " ! " HF_SINK, .to_host = TRUE },
    .peer = { "cudaupload ! cudascale ! cudadownload",
              FOREIGN_4K "cudaupload ! cudascale ! cudadownload ! video/x-raw," HF_1080P " ! "
              HF_SINK } },
  { "4K RGBA to 1080p, host to host, the source using our pool",
    .race = { .line = POOLED (HF_4K) HALVE " ! " HF_SINK,
              .mode = HF_REPLAY_REWRITTEN, .to_host = TRUE },
    .upload_bytes = BYTES_4K, .download_bytes = BYTES_1080P },
  { "4K RGBA scaled to 1080p, blurred and warped, host to host",
    .race = { .line = POOLED (HF_4K) HALVE " ! @blur sigma=2 ! @warp rotation=10 ! " HF_SINK,
              .mode = HF_REPLAY_REWRITTEN, .to_host = TRUE },
    .upload_bytes = BYTES_4K, .download_bytes = BYTES_1080P },
  { "4K RGBA to 1080p on the device",
    .race = { .line = ON_DEVICE ("RGBA", HF_4K) HALVE " ! " HF_SINK },
    .peer = { "stock hipscale",
              HF_SOURCE ("RGBA", HF_4K) "hipupload ! " HF_REPLAY "hipscale ! " HIP HF_1080P " ! "
              HF_SINK } },
  { "4K NV12 to 1080p on the device",
    .race = { .line = ON_DEVICE ("NV12", HF_4K) HALVE " ! " HF_SINK },
    .peer = { "cudascale", ON_CUDA ("NV12") "cudascale ! " CUDA HF_1080P " ! " HF_SINK } },
  { "4K NV12 to 1080p RGB on the device",
    .race = { .line = ON_DEVICE ("NV12", HF_4K) HALVE ",format=RGB ! " HF_SINK },
    .peer = { "cudaconvertscale",
              ON_CUDA ("NV12") "cudaconvertscale ! " CUDA HF_1080P ",format=RGB ! " HF_SINK } },
  { "one 512x512 layer on 4K RGBA, in place",
    .race = { .line = ON_DEVICE ("RGBA", HF_4K) "@composite ! " HF_SINK, .add_metas = hf_add_layer,
              .lap_frames = LONG_LAP_FRAMES },
    .in_place = TRUE, .peer = CUDA_COMPOSITOR },
  { "one 512x512 layer on 4K RGBA, the frame shared",
    .race = { .line = ON_DEVICE ("RGBA", HF_4K) "@composite ! " HF_SINK, .mode = HF_REPLAY_SHARED,
              .add_metas = hf_add_layer },
    .peer = CUDA_COMPOSITOR },
  { "one 512x512 layer on 4K RGBA, in place, through hiplayermux",
    .race = { .line = ON_DEVICE ("RGBA", HF_4K) "m.sink "
                      "hiplayermux name=m layer_0::xpos=40 layer_0::ypos=40 ! "
                      "@composite ! " HF_SINK " " PICTURE ",framerate=0/1 ! m.layer_0" },
    .in_place = TRUE, .peer = CUDA_COMPOSITOR },
  { "16 rotated, masked 512x512 layers on 4K RGBA",
    .race = { .line = ON_DEVICE ("RGBA", HF_4K) "@composite ! " HF_SINK,
              .add_metas = hf_add_16_layers },
    .in_place = TRUE },
  { "four 512x512 faces cut from 4K RGBA and pasted back",
    .race = { .line = ON_DEVICE ("RGBA", HF_4K) "@facecrop name=f size=512 f.src ! queue ! m.sink "
                      "f.crops ! queue ! identity ! m.crops "
                      "hiplayermux name=m crops::feather=0.3 ! @composite ! " HF_SINK,
              .add_metas = hf_add_4_faces },
    .in_place = TRUE },
  { "four 1080p NV12 inputs in a 2x2 mixer",
    .race = { .line = ON_DEVICE ("NV12", HF_1080P) MULTIVIEW ("@mixer", "video/x-raw,"),
              .lap_frames = 800 },
    .peer = { "cudacompositor", HF_SOURCE ("NV12", HF_1080P) "cudaupload ! " HF_REPLAY
                                MULTIVIEW ("cudacompositor", CUDA) } },
  { "four 1080p NV12 inputs in a 2x2 mixer, on one CPU thread",
    .race = { .line = HF_SOURCE ("NV12", HF_1080P) HF_REPLAY
                      MULTIVIEW ("cpumixer n-threads=1", "video/x-raw,"), .to_host = TRUE },
    .peer = { "compositor", HF_SOURCE ("NV12", HF_1080P) HF_REPLAY
                            MULTIVIEW ("compositor max-threads=1", "video/x-raw,") } },
  { "32 pipelines blurring 1080p RGBA, host to host",
    .race = { .line = POOLED (HF_1080P) "@blur sigma=2 ! " HF_SINK, .mode = HF_REPLAY_REWRITTEN,
              .to_host = TRUE, .n_pipelines = 32 } },
  { "32 pipelines blurring 1080p RGBA on the device",
    .race = { .line = ON_DEVICE ("RGBA", HF_1080P) "@blur sigma=2 ! " HF_SINK, .n_pipelines = 32,
              .lap_frames = 400 } },
};
/* clang-format on */

static HfRace
complete (HfRace race)
{
  race.n_laps = LAPS;
  if (!race.lap_frames)
    race.lap_frames = race.to_host ? HOST_LAP_FRAMES : DEVICE_LAP_FRAMES;
  if (hf_stand_in_get ()) {
    race.n_laps = 3;
    race.lap_frames = HF_SOURCE_FRAMES;
    race.n_pipelines = MIN (race.n_pipelines, 2);
  }
  return race;
}

/* The least time for an upload from pinned memory and then a download into it. */
static gboolean
time_transfers (const Case *test, HfDevice *device, double *microseconds, GError **error)
{
  gsize size = MAX (test->upload_bytes, test->download_bytes);
  g_autoptr (HfStream) stream = hf_stream_new (device, error);
  uint8_t *host = stream ? hf_device_alloc (device, HF_MEMORY_PINNED, size, error) : NULL;
  uint8_t *gpu = host ? hf_device_alloc (device, HF_MEMORY_DEVICE, size, error) : NULL;
  HfTransfer up = { HF_UPLOAD, host, gpu, .bytes = test->upload_bytes };
  HfTransfer down = { HF_DOWNLOAD, gpu, host, .bytes = test->download_bytes };
  gboolean done = gpu != NULL;

  *microseconds = G_MAXDOUBLE;
  for (int i = 0; done && i < HOST_LAP_FRAMES; i++) {
    GstClockTime start = gst_util_get_timestamp ();
    done = hf_stream_copy (stream, &up, error) && hf_stream_copy (stream, &down, error) &&
           hf_stream_finish (stream, error);
    double time = (double) (gst_util_get_timestamp () - start) / GST_USECOND;
    *microseconds = MIN (*microseconds, time);
  }
  hf_device_free (device, HF_MEMORY_PINNED, host);
  hf_device_free (device, HF_MEMORY_DEVICE, gpu);
  return done;
}

/* Returns the row's last two columns. A peer that cannot run is left out, with a comment. */
static char *
time_peer (const Case *test, HfDevice *device)
{
  g_autoptr (GError) error = NULL;
  HfRace race = complete (test->race);
  HfOutcome outcome;
  const char *name;

  if (test->upload_bytes) {
    name = "the two transfers alone";
    time_transfers (test, device, &outcome.microseconds, &error);
  } else if (race.n_pipelines) {
    name = "one pipeline";
    race.n_pipelines = 1;
    hf_race_run (&race, &outcome, &error);
  } else if (test->peer.line) {
    name = test->peer.name;
    race = complete ((HfRace) { test->peer.line, .mode = race.mode, .to_host = race.to_host });
    hf_race_run (&race, &outcome, &error);
  } else {
    return g_strdup ("\t");
  }

  if (!error)
    return g_strdup_printf ("%s\t%.1f", name, outcome.microseconds);
  g_print ("# no %s: %s\n", name, error->message);
  return g_strdup ("\t");
}

/* On the stand-in times mean nothing, but it can tell what a frame asks of the runtime. */
static void
print_counts (guint lap, gpointer frames)
{
  static HfStandInCounts then;
  HfStandInCounts now = hf_stand_in_get ()->get_counts ();
  double n = GPOINTER_TO_UINT (frames);

  if (lap == 1)
    g_print ("# for a frame: %.1f calls, %.1f launches, %.0f bytes up, %.0f down, "
             "%.1f device copies, %.1f allocations\n",
             (now.calls - then.calls) / n, (now.launches - then.launches) / n,
             (now.upload_bytes - then.upload_bytes) / n,
             (now.download_bytes - then.download_bytes) / n,
             (now.device_copies - then.device_copies) / n,
             (now.device_allocations + now.pinned_allocations - then.device_allocations -
              then.pinned_allocations) /
                 n);
  then = now;
}

static gboolean
run_case (const Case *test, HfDevice *device)
{
  g_autoptr (GError) error = NULL;
  HfRace race = complete (test->race);
  HfOutcome outcome;

  if (hf_stand_in_get ()) {
    race.on_lap = print_counts;
    race.data = GUINT_TO_POINTER (race.lap_frames * MAX (race.n_pipelines, 1));
  }
  if (!hf_race_run (&race, &outcome, &error) ||
      !hf_race_check (&race, &outcome, test->in_place, &error)) {
    g_printerr ("%s: %s\n", test->name, error->message);
    return FALSE;
  }
  g_autofree char *peer = time_peer (test, device);
  g_print ("pipelines\t%s\t%.1f\t%s\n", test->name, outcome.microseconds, peer);
  return TRUE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GError) error = NULL;

  g_setenv ("HIPFILTERS_REQUIRE_GPU", "1", TRUE);
  gst_init (&argc, &argv);
  const char *pattern = argc > 1 ? argv[1] : "*";
  g_autoptr (HfDevice) device = hf_device_open (HF_VENDOR_ANY, -1, &error);
  if (!device || !hf_metas_start (&error)) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  g_autofree char *version = gst_version_string ();
  g_print ("# %s, %s, %u CPU cores\n", hf_device_get_name (device), version,
           g_get_num_processors ());
  gboolean passed = TRUE;
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    if (g_pattern_match_simple (pattern, cases[i].name))
      passed &= run_case (&cases[i], device);
  hf_metas_stop ();
  return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
