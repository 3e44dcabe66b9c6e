/* Strides, offsets and crops: what comes in, what goes out, and what is refused. */
#include "tests/check/base/rig.h"

enum {
  WIDTH = 21,
  HEIGHT = 11,
};

/* One line for each way that a frame can take through a filter. */
static const char *const modes[] = { "@blur sigma=0", "@blur regions=inside", "@blur" };

static GstSample *
with_region (GstSample *frame)
{
  gst_buffer_add_video_region_of_interest_meta (hf_test_frame_buffer (frame), "face", 2, 2, 14, 8);
  return frame;
}

static void
assert_default_layout (GstSample *frame)
{
  GstVideoInfo info = hf_test_frame_info (frame);
  GstBuffer *buffer = gst_sample_get_buffer (frame);
  const GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

  fail_unless_equals_uint64 (gst_buffer_get_size (buffer), info.size);
  fail_unless (gst_buffer_get_video_crop_meta (buffer) == NULL);
  for (guint i = 0; meta && i < meta->n_planes; i++)
    fail_unless (meta->stride[i] == info.stride[i] && meta->offset[i] == info.offset[i]);
}

GST_START_TEST (test_a_peer_without_the_meta_gets_the_default_layout)
{
  g_autoptr (GRand) rand = hf_test_rand_new (__i__);
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_TWIN, modes[HF_TEST_CASE]);

  for (guint i = 0; i < G_N_ELEMENTS (hf_test_formats); i++) {
    g_autoptr (GstSample) plain =
        with_region (hf_test_frame_new_random (rand, hf_test_formats[i], WIDTH, HEIGHT));
    hf_test_pipe_give (pipe, with_region (hf_test_frame_pad (plain, 5, 3)));
    g_autoptr (GstSample) out = hf_test_pipe_pull (pipe);
    assert_default_layout (out);
    hf_test_assert_as_on_cpu (out, plain, modes[HF_TEST_CASE]);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_peer_with_the_meta_gets_the_padded_frame_itself)
{
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@blur sigma=0");
  g_autoptr (GstSample) plain = hf_test_noise_new (0, "NV12", WIDTH, HEIGHT);
  g_autoptr (GstSample) padded = hf_test_frame_pad (plain, 5, 3);

  g_autoptr (GstSample) before = hf_test_pipe_process (pipe, padded);
  assert_default_layout (before);

  gst_harness_add_propose_allocation_meta (pipe->harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_push_upstream_event (pipe->harness, gst_event_new_reconfigure ());
  g_autoptr (GstSample) after = hf_test_pipe_process (pipe, padded);
  fail_unless (gst_buffer_peek_memory (gst_sample_get_buffer (after), 0) ==
               gst_buffer_peek_memory (gst_sample_get_buffer (padded), 0));
}
GST_END_TEST;

GST_START_TEST (test_the_padding_of_new_frames_is_zero)
{
  g_autoptr (GstSample) in = hf_test_frame_new ("RGB", 1001, 3, (const guint8[]) { 9 }, 1);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, in, "@blur");

  for (int y = 0; y < 3; y++)
    fail_unless_equals_int (
        gst_buffer_memcmp (gst_sample_get_buffer (out), y * 3004 + 3002, "\x09\x00", 2), 0);
}
GST_END_TEST;

GST_START_TEST (test_planes_may_lie_in_several_memories)
{
  g_autoptr (GstSample) plain = with_region (hf_test_noise_new (0, "I420", WIDTH, HEIGHT));
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_TWIN, modes[HF_TEST_CASE]);
  GstVideoInfo info = hf_test_frame_info (plain);
  /* The last plane is in two pieces. */
  gsize cuts[] = { 0, info.offset[1], info.offset[2], info.offset[2] + 7, info.size };
  GstBuffer *pieces = gst_buffer_new ();

  for (guint i = 0; i + 1 < G_N_ELEMENTS (cuts); i++)
    gst_buffer_copy_into (pieces, gst_sample_get_buffer (plain),
                          GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP, cuts[i],
                          cuts[i + 1] - cuts[i]);
  hf_test_pipe_give (pipe, with_region (hf_test_frame_wrap (pieces, plain)));
  g_autoptr (GstSample) out = hf_test_pipe_pull (pipe);
  hf_test_assert_as_on_cpu (out, plain, modes[HF_TEST_CASE]);
}
GST_END_TEST;

/* The second memory begins within the chroma plane. */
GST_START_TEST (test_work_in_place_is_kept_when_a_later_plane_spans_memories)
{
  g_autoptr (GstSample) plain = with_region (hf_test_noise_new (0, "NV12", 64, 64));
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@blur regions=inside");
  GstBufferCopyFlags deep = GST_BUFFER_COPY_MEMORY | GST_BUFFER_COPY_DEEP;
  GstBuffer *pieces = gst_buffer_new ();

  gst_buffer_copy_into (pieces, gst_sample_get_buffer (plain), deep, 0, 4600);
  gst_buffer_copy_into (pieces, gst_sample_get_buffer (plain), deep, 4600, -1);
  if (HF_TEST_CASE)
    gst_buffer_add_video_meta (pieces, GST_VIDEO_FRAME_FLAG_NONE, GST_VIDEO_FORMAT_NV12, 64, 64);
  hf_test_pipe_give (pipe, with_region (hf_test_frame_wrap (pieces, plain)));
  g_autoptr (GstSample) out = hf_test_pipe_pull (pipe);
  hf_test_assert_as_on_cpu (out, plain, "@blur regions=inside");
}
GST_END_TEST;

static void
add_crop (GstBuffer *buffer, guint x, guint y, guint width, guint height)
{
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
  crop->x = x;
  crop->y = y;
  crop->width = width;
  crop->height = height;
}

/* A surface of 40x30 whose visible part is WIDTH by HEIGHT at (6, 4), and that part by itself. */
static GstBuffer *
cropped_surface_new (const char *format, GstSample **part)
{
  g_autoptr (GstSample) noise = hf_test_noise_new (0, format, 40, 30);
  g_autoptr (GstSample) surface = hf_test_frame_pad (noise, 8, 0);

  *part = hf_test_process (HF_TEST_CPU, noise,
                           "cpuwarp method=nearest-neighbour matrix=<1,0,6,0,1,4> ! "
                           "video/x-raw,width=%d,height=%d,pixel-aspect-ratio=1/1",
                           WIDTH, HEIGHT);
  add_crop (hf_test_frame_buffer (surface), 6, 4, WIDTH, HEIGHT);
  return gst_buffer_ref (gst_sample_get_buffer (surface));
}

GST_START_TEST (test_the_crop_meta_is_applied)
{
  static const char *const formats[] = { "RGB", "NV12", "I420" };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_TWIN, modes[HF_TEST_CASE]);

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (GstSample) part = NULL;
    GstBuffer *surface = cropped_surface_new (formats[i], &part);
    GstSample *in = with_region (hf_test_frame_wrap (surface, part));
    /* As videocrop leaves it: counted from the surface's corner. */
    GstVideoRegionOfInterestMeta *region =
        gst_buffer_get_video_region_of_interest_meta (hf_test_frame_buffer (in));
    region->x += 6;
    region->y += 4;
    hf_test_pipe_give (pipe, in);
    g_autoptr (GstSample) out = hf_test_pipe_pull (pipe);
    assert_default_layout (out);
    hf_test_assert_as_on_cpu (out, with_region (part), modes[HF_TEST_CASE]);
  }
}
GST_END_TEST;

GST_START_TEST (test_a_crop_within_the_caps_is_scaled_to_the_output)
{
  const char *line = HF_TEST_CASE == 0
                         ? "@scale add-borders=false ! video/x-raw,width=40,height=30"
                         : "@scale add-borders=false ! video/x-raw,width=21,height=11";
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_TWIN, line);
  g_autoptr (GstSample) uncropped = hf_test_noise_new (0, "RGB", 40, 30);
  g_autoptr (GstSample) part = NULL;

  gst_harness_add_propose_allocation_meta (pipe->harness, GST_VIDEO_META_API_TYPE, NULL);
  gst_harness_add_propose_allocation_meta (pipe->harness, GST_VIDEO_CROP_META_API_TYPE, NULL);
  hf_test_pipe_give (pipe, hf_test_frame_wrap (cropped_surface_new ("RGB", &part), uncropped));
  g_autoptr (GstSample) out = hf_test_pipe_pull (pipe);
  assert_default_layout (out);
  hf_test_assert_as_on_cpu (out, part, line);
}
GST_END_TEST;

/* The caps are NV12 of 16x8, which takes 192 bytes. A stride of 0 is no video meta. */
static const struct {
  const char *words;
  gsize size;
  int stride;
  gsize chroma_offset;
  GstVideoRectangle crop;
  guint meta_height;
} faults[] = {
  { "too small: it has 191 bytes", .size = 191 },
  { "too small: it has 0 bytes", .size = 0 },
  { "too small: it has 192 bytes", 192, .stride = 20, .chroma_offset = 160 },
  { "too small", 192, .stride = 16, .chroma_offset = G_MAXSIZE - 8 },
  { "stride is 15", 192, .stride = 15, .chroma_offset = 128 },
  { "stride is -16", 192, .stride = -16, .chroma_offset = 128 },
  { "under 2 GiB", 192, .stride = G_MAXINT, .chroma_offset = 128 },
  { "video meta says NV12 16x6", 192, .stride = 16, .chroma_offset = 128, .meta_height = 6 },
  { "crop meta, 16x8 at (2, 0)", 192, .crop = { 2, 0, 16, 8 } },
  { "crop meta, 16x8 at (0, 4294967295)", 192, .crop = { 0, -1, 16, 8 } },
  { "crop meta, 0x8", 192, .crop = { 0, 0, 0, 8 } },
  { "leaves 8x8, but its caps say 16x8", 192, .crop = { 0, 0, 8, 8 } },
};

static GstBuffer *
faulty_buffer_new (int index)
{
  GstBuffer *buffer = gst_buffer_new_allocate (NULL, faults[index].size, NULL);
  GstVideoRectangle crop = faults[index].crop;

  if (faults[index].stride)
    gst_buffer_add_video_meta_full (
        buffer, 0, GST_VIDEO_FORMAT_NV12, 16,
        faults[index].meta_height ? faults[index].meta_height : 8, 2,
        (gsize[GST_VIDEO_MAX_PLANES]) { 0, faults[index].chroma_offset },
        (int[GST_VIDEO_MAX_PLANES]) { faults[index].stride, faults[index].stride });
  if (crop.h)
    add_crop (buffer, crop.x, crop.y, crop.w, crop.h);
  return buffer;
}

GST_START_TEST (test_a_buffer_that_does_not_hold_its_picture_is_an_error)
{
  g_autoptr (GstSample) good = with_region (hf_test_noise_new (0, "NV12", 16, 8));
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_from_line (HF_TEST_TWIN, modes[HF_TEST_CASE]);

  for (guint i = 0; i < G_N_ELEMENTS (faults); i++) {
    GstSample *bad = with_region (hf_test_frame_wrap (faulty_buffer_new (i), good));
    fail_unless_equals_int (hf_test_pipe_give (pipe, bad), GST_FLOW_ERROR);
    fail_unless_equals_int (hf_test_pipe_take_errors (pipe, faults[i].words), 1);
    fail_unless_equals_int (gst_harness_buffers_in_queue (pipe->harness), 0);
  }
  g_autoptr (GstSample) out = hf_test_pipe_process (pipe, good);
  hf_test_assert_as_on_cpu (out, good, modes[HF_TEST_CASE]);
}
GST_END_TEST;

GST_START_TEST (test_caps_that_we_lack_fail_negotiation)
{
  static const char *const lacking[] = {
    "video/x-raw,format=RGB,width=8,height=8,interlace-mode=alternate",
    "video/x-raw,format=RGB16,width=8,height=8",
    "video/x-raw,format=RGB,width=16385,height=8",
    "video/x-raw(memory:GLMemory),format=RGBA,width=8,height=8",
  };
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_TWIN, "@scale");
  g_autoptr (GstCaps) caps = gst_caps_from_string (lacking[HF_TEST_CASE]);
  g_autoptr (GstBuffer) buffer = gst_buffer_new ();

  fail_unless_equals_int (hf_test_pipe_give (pipe, gst_sample_new (buffer, caps, NULL, NULL)),
                          GST_FLOW_NOT_NEGOTIATED);
  fail_unless_equals_int (hf_test_pipe_take_errors (pipe, "does not take"), 1);
}
GST_END_TEST;

static Suite *
layouts_suite (void)
{
  Suite *suite = suite_create ("layouts");
  TCase *tcase = hf_test_case_new (suite, "layouts");
  int n_modes = G_N_ELEMENTS (modes);

  hf_test_add_twins (tcase, test_a_peer_without_the_meta_gets_the_default_layout, n_modes);
  hf_test_add_twins (tcase, test_a_peer_with_the_meta_gets_the_padded_frame_itself, 1);
  hf_test_add_twins (tcase, test_the_padding_of_new_frames_is_zero, 1);
  hf_test_add_twins (tcase, test_planes_may_lie_in_several_memories, n_modes);
  hf_test_add_twins (tcase, test_work_in_place_is_kept_when_a_later_plane_spans_memories, 2);
  hf_test_add_twins (tcase, test_the_crop_meta_is_applied, n_modes);
  hf_test_add_twins (tcase, test_a_crop_within_the_caps_is_scaled_to_the_output, 2);
  hf_test_add_twins (tcase, test_a_buffer_that_does_not_hold_its_picture_is_an_error, n_modes);
  hf_test_add_twins (tcase, test_caps_that_we_lack_fail_negotiation, 4);
  return suite;
}

GST_CHECK_MAIN (layouts)
