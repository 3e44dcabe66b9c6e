/* Times our cpu* elements beside GStreamer's own, each on one thread, and prints the same rows as
 * routines.c. A figure is the median of the thread's time for one push of a frame of random pixels.
 * Our plugin must be on GST_PLUGIN_PATH. An argument is a regular expression that picks cases. */
#include "tests/benchmarks/cpu/timing.h"

#include <gst/check/gstharness.h>
#include <gst/video/video.h>

enum {
  N_FRAMES = 8
};

#define UHD(format) "video/x-raw,format=" format ",width=3840,height=2160,framerate=30/1"
#define FHD(format) "video/x-raw,format=" format ",width=1920,height=1080,framerate=30/1"

typedef struct {
  const char *name;
  const char *ours, *peer;
  const char *in, *out;
  const char *peer_caps; /* for a peer that lacks our formats */
} Match;

static const Match matches[] = {
  { "4K RGBA to 1080p, bilinear", "cpuscale antialias=false", "videoscale method=bilinear",
    UHD ("RGBA"), FHD ("RGBA"), NULL },
  { "4K RGBA to 1080p, bilinear, antialiased", "cpuscale", "videoscale method=bilinear2",
    UHD ("RGBA"), FHD ("RGBA"), NULL },
  { "4K RGBA to 1080p, bicubic", "cpuscale method=catrom", "videoscale method=catrom", UHD ("RGBA"),
    FHD ("RGBA"), NULL },
  { "4K RGBA to 1080p, Lanczos", "cpuscale method=lanczos", "videoscale method=lanczos envelope=3",
    UHD ("RGBA"), FHD ("RGBA"), NULL },
  { "1080p RGBA to 4K, bilinear", "cpuscale", "videoscale method=bilinear", FHD ("RGBA"),
    UHD ("RGBA"), NULL },
  { "4K NV12 to 1080p, bilinear", "cpuscale antialias=false", "videoscale method=bilinear",
    UHD ("NV12"), FHD ("NV12"), NULL },
  { "4K NV12 to 1080p RGB, bilinear", "cpuscale antialias=false",
    "videoconvertscale method=bilinear", UHD ("NV12"), FHD ("RGB"), NULL },
  { "4K NV12 to RGBA", "cpuscale", "videoconvert", UHD ("NV12"), UHD ("RGBA"), NULL },
  { "4K RGBA to NV12", "cpuscale", "videoconvert", UHD ("RGBA"), UHD ("NV12"), NULL },
  { "4K RGBA blur, sigma 1.2 (the peer's is AYUV)", "cpublur sigma=1.2", "gaussianblur sigma=1.2",
    UHD ("RGBA"), UHD ("RGBA"), UHD ("AYUV") },
  { "4K RGBA turned by 10 degrees, nearest", "cpuwarp rotation=10 method=nearest-neighbour",
    "rotate angle=0.174533", UHD ("RGBA"), UHD ("RGBA"), NULL },
};

static GstBuffer *
random_frame_new (const char *caps_text)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (caps_text);
  GstVideoInfo info;
  gst_video_info_from_caps (&info, caps);
  return gst_buffer_new_wrapped (fill_with_noise (g_malloc (info.size), info.size), info.size);
}

static double
time_element (const char *description, const char *in, const char *out)
{
  GstHarness *harness = gst_harness_new_parse (description);
  gst_harness_set_caps_str (harness, in, out);
  GstBuffer *frames[N_FRAMES];
  for (int i = 0; i < N_FRAMES; i++)
    frames[i] = random_frame_new (in);

  /* The first frame pays for negotiation and tables. */
  Timing timing = { 0 };
  for (int i = 0; timing_wants_more (&timing); i++) {
    double start = microseconds (CLOCK_THREAD_CPUTIME_ID);
    GstFlowReturn flow = gst_harness_push (harness, gst_buffer_ref (frames[i % N_FRAMES]));
    if (i > 0)
      timing_add (&timing, microseconds (CLOCK_THREAD_CPUTIME_ID) - start);
    g_autoptr (GstBuffer) result = gst_harness_try_pull (harness);
    if (flow != GST_FLOW_OK || !result || result == frames[i % N_FRAMES])
      g_error ("%s made no new frame (%s)", description, gst_flow_get_name (flow));
  }

  for (int i = 0; i < N_FRAMES; i++)
    gst_buffer_unref (frames[i]);
  gst_harness_teardown (harness);
  return timing_median (&timing);
}

static gboolean
is_installed (const char *description)
{
  g_auto (GStrv) words = g_strsplit (description, " ", 2);
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (words[0]);
  if (!factory)
    g_print ("# %s is not installed\n", words[0]);
  return factory != NULL;
}

int
main (int argc, char **argv)
{
  gst_init (&argc, &argv);
  if (!is_installed (matches[0].ours))
    return EXIT_FAILURE;

  for (const Match *match = matches; match < matches + G_N_ELEMENTS (matches); match++) {
    if ((argc > 1 && !g_regex_match_simple (argv[1], match->name, 0, 0)) ||
        !is_installed (match->peer))
      continue;
    g_autofree char *on_one_thread = g_strconcat (match->ours, " n-threads=1", NULL);
    double ours = time_element (on_one_thread, match->in, match->out);
    double peer = match->peer_caps ? time_element (match->peer, match->peer_caps, match->peer_caps)
                                   : time_element (match->peer, match->in, match->out);
    g_print ("CPU elements, 1 thread\t%s\t%.0f\t%.*s\t%.0f\n", match->name, ours,
             (int) strcspn (match->peer, " "), match->peer, peer);
  }
  return EXIT_SUCCESS;
}
