/* The caps that the filters choose. */
#include "tests/check/filters/inputs.h"

#include <math.h>

/* The caps that leave `element` when `in` enters and `allowed` follows, or NULL. */
static GstCaps *
negotiate (HfTestTwin twin, const char *element, const char *in, const char *allowed)
{
  gboolean is_ours = !g_str_has_prefix (element, "video");
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (twin, is_ours ? "@%s" : "%s", element);
  g_autofree char *in_text = g_strconcat ("video/x-raw,framerate=30/1,", in, NULL);
  g_autofree char *allowed_text = g_strconcat ("video/x-raw,", allowed, NULL);
  g_autoptr (GstCaps) caps = gst_caps_from_string (in_text);

  gst_harness_set_sink_caps_str (pipe->harness, allowed_text);
  gst_pad_push_event (pipe->harness->srcpad, gst_event_new_caps (caps));
  /* GstBaseTransform warns of caps that it refuses. */
  g_free (g_async_queue_try_pop (pipe->warnings));
  return gst_pad_get_current_caps (pipe->harness->sinkpad);
}

static double
display_aspect (const GstVideoInfo *info)
{
  return (double) info->width * info->par_n / ((double) info->height * info->par_d);
}

/* We follow 1.22's videoscale. Later ones sometimes choose a size that keeps the shape less well.
 */
static gboolean
is_distorted_by_videoscale (const char *in, const GstVideoInfo *ours, const GstVideoInfo *theirs)
{
  g_autofree char *text = g_strconcat ("video/x-raw,", in, NULL);
  g_autoptr (GstCaps) caps = gst_caps_from_string (text);
  GstVideoInfo original;
  fail_unless (gst_video_info_from_caps (&original, caps));
  guint major, minor, micro, nano;
  gst_version (&major, &minor, &micro, &nano);
  return minor > 22 && fabs (log (display_aspect (ours) / display_aspect (&original))) <
                           fabs (log (display_aspect (theirs) / display_aspect (&original)));
}

static void
compare_with_videoscale (HfTestTwin twin, const char *in, const char *allowed)
{
  g_autoptr (GstCaps) our_caps = negotiate (twin, "scale", in, allowed);
  g_autoptr (GstCaps) their_caps = negotiate (twin, "videoscale", in, allowed);
  GstVideoInfo ours, theirs;
  fail_unless (our_caps && gst_video_info_from_caps (&ours, our_caps), "%s to %s", in, allowed);
  fail_unless (their_caps && gst_video_info_from_caps (&theirs, their_caps));
  if (is_distorted_by_videoscale (in, &ours, &theirs))
    return;
  fail_unless (ours.width == theirs.width && ours.height == theirs.height &&
                   ours.par_n == theirs.par_n && ours.par_d == theirs.par_d,
               "%s to %s gives %dx%d at %d:%d; videoscale gives %dx%d at %d:%d", in, allowed,
               ours.width, ours.height, ours.par_n, ours.par_d, theirs.width, theirs.height,
               theirs.par_n, theirs.par_d);
}

/* Nothing, a number, a range or a list. */
static void
add_random_side (GString *caps, GRand *rand, const char *field)
{
  int low = g_rand_int_range (rand, 1, 1500), high = low + g_rand_int_range (rand, 1, 1500);
  switch (g_rand_int_range (rand, 0, 4)) {
    case 0:
      g_string_append_printf (caps, ",%s=%d", field, low);
      break;
    case 1:
      g_string_append_printf (caps, ",%s=[%d,%d]", field, low, high);
      break;
    case 2:
      g_string_append_printf (caps, ",%s={%d,%d}", field, high, low);
      break;
    default:
      g_string_append_printf (caps, ",%s=[1,16384]", field);
  }
}

#define PAR ",pixel-aspect-ratio="

GST_START_TEST (test_sizes_are_those_of_videoscale)
{
  static const char *const sizes[] = { "width=1920,height=1080", "width=720,height=576",
                                       "width=480,height=854", "width=333,height=77" };
  static const char *const shapes[] = { "", PAR "1/1", PAR "16/15", PAR "1/2" };
  static const char *const allowed_shapes[] = { "", PAR "1/1", PAR "1/1", PAR "4/3",
                                                PAR "[1/2,3/2]" };
  g_autoptr (GRand) rand = hf_test_rand_new (HF_TEST_TWIN);

  for (int round = 0; round < hf_test_rounds (HF_TEST_TWIN == HF_TEST_CPU ? 300 : 20); round++) {
    const char *size = HF_TEST_PICK (rand, sizes);
    g_autofree char *in = g_strconcat ("format=RGB,", size, HF_TEST_PICK (rand, shapes), NULL);
    g_autoptr (GString) allowed = g_string_new ("format=RGB");
    add_random_side (allowed, rand, "width");
    add_random_side (allowed, rand, "height");
    const char *shape = HF_TEST_PICK (rand, allowed_shapes);
    /* With neither side fixed, videoscale applies a fixed pixel shape the wrong way up. */
    gboolean has_fixed_side = g_regex_match_simple ("=[0-9]", allowed->str, 0, 0);
    if (has_fixed_side || !g_str_equal (shape, PAR "4/3"))
      g_string_append (allowed, shape);
    compare_with_videoscale (HF_TEST_TWIN, in, allowed->str);
  }
}
GST_END_TEST;

#define SD ",width=640,height=480"
#define HD ",width=1280,height=720"
#define ANY "framerate=30/1"

/* The result has the `expected` fields, or there is none where that is NULL. */
static const struct {
  const char *name, *element, *in, *allowed, *expected;
} choices[] = {
  { "the format is kept", "scale", "format=I420" SD, "format={RGBA,NV12,I420},width=320",
    "format=I420,width=320,height=480" },
  { "also when it is offered last", "scale", "format=BGR" SD, "format=RGB;video/x-raw,format=BGR",
    "format=BGR" },
  { "alpha is kept", "scale", "format=RGBA" SD, "format={RGBx,RGB,ABGR}", "format=ABGR" },
  { "colour is kept", "scale", "format=RGB" SD, "format={GRAY8,NV12}", "format=NV12" },
  { "YUV stays YUV", "scale", "format=NV12" SD, "format={RGBA,I420}", "format=I420" },
  { "a matrix is kept", "scale", "format=NV12,colorimetry=bt2020" SD, "format=I420" HD,
    "colorimetry=bt2020" },
  { "so is one that the size implies", "scale", "format=NV12" SD, ANY HD,
    "colorimetry=bt601,chroma-site=jpeg" },
  { "a range is kept without a matrix", "scale", "format=NV12,colorimetry=1:0:0:0" SD, "width=320",
    "colorimetry=1:0:0:0" },
  { "siting is kept", "scale", "format=NV12,chroma-site=mpeg2" SD, "format=I420",
    "chroma-site=mpeg2" },
  { "downstream's colours win", "scale", "format=NV12,colorimetry=bt601" SD, "colorimetry=bt709",
    "colorimetry=bt709" },
  { "RGB keeps primaries and transfer", "scale", "format=NV12,colorimetry=bt709" SD, "format=RGB",
    "colorimetry=1:1:5:1" },
  { "RGB that was HD video is BT.709 at any size", "scale", "format=RGB,colorimetry=1:1:5:1" HD,
    "format=I420,width=640,height=360", "colorimetry=bt709,chroma-site=mpeg2" },
  { "and RGB that was SD video BT.601", "scale", "format=RGB,colorimetry=1:1:16:4" HD,
    "format=I420" HD, "colorimetry=bt601" },
  { "other RGB takes the matrix of its own size", "scale", "format=RGB" HD, "format=NV12" SD,
    "colorimetry=2:3:7:1" },
  { "a width follows the height", "scale", "format=RGB" HD, "height=480" PAR "1/1", "width=853" },
  { "wider pixels are fewer", "scale", "format=RGB" SD, ANY PAR "4/3", "width=480,height=480" },
  { "no size passes the limit", "scale", "format=RGB" HD, "height=16384" PAR "1/1", "width=16384" },
  { "a warp keeps the size", "warp", "format=RGB" SD, "width=[1,9999]", ANY SD },
  { "a warp keeps the pixels' shape", "warp", "format=RGB" SD PAR "2/1", "width=100",
    "width=100,height=480" PAR "2/1" },
  { "a warp keeps the matrix that the size implies", "warp", "format=I420" SD, ANY HD,
    "colorimetry=bt601,chroma-site=jpeg" },
  { "and states it where the caps give only a range", "warp", "format=I420,colorimetry=1:0:0:0" SD,
    ANY HD, "colorimetry=1:4:0:0" },
  { "as a scaler does", "scale", "format=NV12,colorimetry=1:0:0:0" HD, "format=I420" SD,
    "colorimetry=1:3:0:0" },
  { "but not to a peer that refuses it", "warp", "format=I420,colorimetry=1:0:0:0" SD,
    "colorimetry=1:0:0:0" HD, "colorimetry=1:0:0:0" },
  { "a warp keeps the size that a peer merely likes less", "warp", "format=RGB" HD,
    "width=640,height=360;video/x-raw", ANY HD },
  { "and the pixels' shape", "warp", "format=RGB" SD, ANY PAR "2/1;video/x-raw" PAR "[1/9,9/1]",
    ANY PAR "1/1" },
  { "and the colours that the caps imply", "warp", "format=I420" SD,
    "colorimetry=bt709;video/x-raw,colorimetry={bt2020,bt601}", "colorimetry=bt601" },
  { "and their siting", "warp", "format=I420" SD, "chroma-site={mpeg2,jpeg}", "chroma-site=jpeg" },
  { "a warp does not convert", "warp", "format=RGB" SD, "format=BGR", NULL },
  { "a blur does not scale", "blur", "format=RGB" SD, "width=320", NULL },
};

GST_START_TEST (test_choices)
{
  const char *name = choices[HF_TEST_CASE].name, *fields = choices[HF_TEST_CASE].expected;
  g_autoptr (GstCaps) caps = negotiate (HF_TEST_TWIN, choices[HF_TEST_CASE].element,
                                        choices[HF_TEST_CASE].in, choices[HF_TEST_CASE].allowed);
  g_autofree char *found = gst_caps_to_string (caps);
  fail_unless (!caps == !fields, "%s: the caps are %s", name, found);
  if (fields) {
    g_autofree char *text = g_strconcat ("video/x-raw,", fields, NULL);
    g_autoptr (GstCaps) expected = gst_caps_from_string (text);
    fail_unless (gst_caps_is_subset (caps, expected), "%s: the caps are %s", name, found);
  }
}
GST_END_TEST;

static const struct {
  const char *line, *caps, *fault, *cure;
} refusals[] = {
  { "@scale", "video/x-raw,format=RGB16" SD, "format=RGB16, only { RGBA", "videoconvert" },
  { "@blur", "video/x-raw,format=RGB,width=16385,height=1", "width=16385", "videoscale" },
  { "@warp", "video/x-raw,format=RGB,interlace-mode=interleaved" SD, "interlace-mode=interleaved",
    "deinterlace" },
  { "queue ! tee ! @warp", "video/x-raw,format=RGB,interlace-mode=mixed" SD, "=mixed",
    "deinterlace" },
  { "videoconvert ! @warp", "video/x-raw,format=RGB,interlace-mode=mixed,framerate=1/1" SD,
    "=mixed", "deinterlace" },
  { "@composite", "video/x-raw(memory:GLMemory),format=RGBA" SD, "memory:GLMemory", "downloads" },
  { "@scale", "video/x-h264", "video/x-h264", "decodebin" },
};

GST_START_TEST (test_refused_caps_are_explained_and_probing_is_silent)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, refusals[HF_TEST_CASE].line, NULL);
  g_autoptr (GstCaps) caps = gst_caps_from_string (refusals[HF_TEST_CASE].caps);

  gst_pad_peer_query_accept_caps (pipe->harness->srcpad, caps);
  gst_caps_unref (gst_pad_peer_query_caps (pipe->harness->srcpad, caps));
  fail_unless_equals_int (g_async_queue_length (pipe->errors), 0);

  gst_pad_push_event (pipe->harness->srcpad, gst_event_new_caps (caps));
  g_free (g_async_queue_try_pop (pipe->warnings)); /* videoconvert's own */
  g_autofree char *message = g_async_queue_try_pop (pipe->errors);
  fail_unless (message && strstr (message, refusals[HF_TEST_CASE].fault) &&
                   strstr (message, refusals[HF_TEST_CASE].cure),
               "%s", message);
}
GST_END_TEST;

GST_START_TEST (test_a_source_is_asked_for_the_format_that_is_wanted)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN,
      "videotestsrc num-buffers=1 ! @scale name=it ! video/x-raw,format=BGR ! fakesink");
  fail_unless (hf_test_pipeline_run (pipe));

  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "it"), "sink");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  fail_unless_equals_string (gst_structure_get_string (gst_caps_get_structure (caps, 0), "format"),
                             "BGR");
}
GST_END_TEST;

GST_START_TEST (test_a_scaler_downstream_does_not_make_a_warp_crop)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipeline_new (
      HF_TEST_TWIN,
      "videotestsrc num-buffers=1 ! video/x-raw,width=128,height=72 ! @warp rotation=5 name=it ! "
      "%s@scale ! video/x-raw,width=64,height=36 ! fakesink async=false",
      HF_TEST_CASE ? "tee name=t ! fakesink async=false t. ! " : "");
  fail_unless (hf_test_pipeline_run (pipe));

  g_autoptr (GstPad) pad = gst_element_get_static_pad (hf_test_pipe_get (pipe, "it"), "src");
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstCaps) expected = gst_caps_from_string ("video/x-raw,width=128,height=72");
  fail_unless (gst_caps_is_subset (caps, expected));
}
GST_END_TEST;

static Suite *
negotiation_suite (void)
{
  Suite *suite = suite_create ("negotiation");
  TCase *tcase = hf_test_case_new (suite, "negotiation");
  hf_test_add_twins (tcase, test_sizes_are_those_of_videoscale, 1);
  hf_test_add_twins (tcase, test_choices, G_N_ELEMENTS (choices));
  hf_test_add_twins (tcase, test_a_source_is_asked_for_the_format_that_is_wanted, 1);
  hf_test_add_twins (tcase, test_a_scaler_downstream_does_not_make_a_warp_crop, 2);
  hf_test_add_twins (tcase, test_refused_caps_are_explained_and_probing_is_silent,
                     G_N_ELEMENTS (refusals));
  return suite;
}

GST_CHECK_MAIN (negotiation)
