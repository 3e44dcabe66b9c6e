/* Our memory and its pool, as other elements use them. */
#include "tests/check/base/rig.h"

enum {
  WIDTH = 40,
  HEIGHT = 24,
  FRAME_BYTES = WIDTH * HEIGHT * 4,
};

#define BLUR "@blur sigma=2"

typedef struct {
  HfTestPipe *pipe;
  GstSample *in;
} Fixture;

static Fixture
fixture_new (const char *format)
{
  return (Fixture) { hf_test_pipe_from_line (HF_TEST_HIP, BLUR),
                     hf_test_noise_new (0, format, WIDTH, HEIGHT) };
}

static void
fixture_clear (Fixture *self)
{
  g_clear_pointer (&self->pipe, hf_test_pipe_free);
  gst_sample_unref (self->in);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fixture, fixture_clear)

/* A blurred frame that is on the device alone. */
static GstBuffer *
blur (Fixture *self)
{
  fail_unless_equals_int (hf_test_pipe_push (self->pipe, self->in), GST_FLOW_OK);
  return gst_harness_pull (self->pipe->harness);
}

static void
assert_blurred (Fixture *self, GstBuffer *buffer)
{
  g_autoptr (GstSample) out = hf_test_frame_wrap (gst_buffer_ref (buffer), self->in);
  hf_test_assert_as_on_cpu (out, self->in, BLUR);
}

/* The pool that the line proposes, active; `alignment` may be NULL. */
static GstBufferPool *
start_proposed_pool (Fixture *self, const GstVideoAlignment *alignment)
{
  GstCaps *caps = gst_sample_get_caps (self->in);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);
  GstBufferPool *pool;
  guint size;

  gst_buffer_unref (blur (self));
  fail_unless (gst_pad_peer_query (self->pipe->harness->srcpad, query));
  fail_unless (gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL));
  gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, NULL, NULL);

  GstStructure *config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_set_params (config, caps, size, 0, 0);
  gst_buffer_pool_config_set_allocator (config, NULL, &(GstAllocationParams) { .prefix = 64 });
  if (alignment) {
    gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
    gst_buffer_pool_config_set_video_alignment (config, alignment);
  }
  fail_unless (gst_buffer_pool_set_config (pool, config));
  fail_unless (gst_buffer_pool_set_active (pool, TRUE));
  return pool;
}

static void
stop_pool (GstBufferPool *pool)
{
  gst_buffer_pool_set_active (pool, FALSE);
  gst_object_unref (pool);
}

static GstBuffer *
acquire (GstBufferPool *pool)
{
  GstBuffer *buffer;
  fail_unless_equals_int (gst_buffer_pool_acquire_buffer (pool, &buffer, NULL), GST_FLOW_OK);
  fail_unless (gst_memory_is_type (gst_buffer_peek_memory (buffer, 0), "HfMemory"));
  return buffer;
}

/* The pool's one buffer is filled again while the last frame may not have been uploaded yet. */
GST_START_TEST (test_upstream_writes_into_the_proposed_pool)
{
  enum {
    N_FRAMES = 5
  };
  GstVideoAlignment decoder = { 2, 6, 16, 10, { 63, 63, 63, 63 } };
  g_auto (Fixture) fixture = fixture_new ("I420");
  GstBufferPool *pool = start_proposed_pool (&fixture, __i__ ? &decoder : NULL);
  GstSample *in[N_FRAMES], *out[N_FRAMES];

  for (int i = 0; i < N_FRAMES; i++) {
    GstBuffer *buffer = acquire (pool);
    in[i] = hf_test_noise_new (i, "I420", WIDTH, HEIGHT);
    hf_test_buffer_fill (buffer, in[i]);
    hf_test_pipe_give (fixture.pipe, hf_test_frame_wrap (buffer, in[i]));
    out[i] = hf_test_pipe_pull (fixture.pipe);
  }
  for (int i = 0; i < N_FRAMES; i++) {
    hf_test_assert_as_on_cpu (out[i], in[i], BLUR);
    gst_sample_unref (in[i]);
    gst_sample_unref (out[i]);
  }
  stop_pool (pool);
}
GST_END_TEST;

/* A pipeline stops from its sink upwards, so a query can be on its way to a stopped element. */
GST_START_TEST (test_a_stopped_element_proposes_nothing)
{
  GstHarness *harness = gst_harness_new (__i__ ? "hipfacecrop" : "hipblur");
  g_autoptr (GstPad) pad = gst_element_get_static_pad (harness->element, "sink");
  g_autoptr (GstSample) frame = hf_test_noise_new (0, "RGBA", WIDTH, HEIGHT);
  g_autoptr (GstQuery) early = gst_query_new_allocation (gst_sample_get_caps (frame), TRUE);
  g_autoptr (GstQuery) late = gst_query_copy (early);

  gst_harness_set_src_caps (harness, gst_caps_ref (gst_sample_get_caps (frame)));
  gst_pad_query (pad, early);
  fail_unless_equals_int (gst_query_get_n_allocation_pools (early), 1);
  gst_element_set_state (harness->element, GST_STATE_READY);
  gst_pad_query (pad, late);
  fail_unless_equals_int (gst_query_get_n_allocation_pools (late), 0);
  gst_harness_teardown (harness);
}
GST_END_TEST;

GST_START_TEST (test_a_frame_may_stay_mapped_by_its_writer)
{
  g_auto (Fixture) fixture = fixture_new ("RGBA");
  GstBufferPool *pool = start_proposed_pool (&fixture, NULL);
  g_autoptr (GstBuffer) buffer = acquire (pool);
  GstMapInfo map;
  GstSample *out[3];

  fail_unless (gst_buffer_map (buffer, &map, GST_MAP_READWRITE));
  g_autoptr (GstSample) in = hf_test_frame_wrap (gst_buffer_ref (buffer), fixture.in);
  for (guint i = 0; i < G_N_ELEMENTS (out); i++) {
    memset (map.data, 10 + i, map.size);
    out[i] = hf_test_pipe_process (fixture.pipe, in);
  }
  gst_buffer_unmap (buffer, &map);

  for (guint i = 0; i < G_N_ELEMENTS (out); i++) {
    fail_unless_equals_int (hf_test_frame_at (out[i], 0, 5, 5), 10 + i);
    gst_sample_unref (out[i]);
  }
  stop_pool (pool);
}
GST_END_TEST;

GST_START_TEST (test_a_write_map_keeps_what_it_does_not_write)
{
  g_auto (Fixture) fixture = fixture_new ("RGBA");
  g_autoptr (GstSample) expected = hf_test_process (HF_TEST_CPU, fixture.in, BLUR);
  g_autoptr (GstSample) changed = hf_test_frame_wrap (blur (&fixture), fixture.in);

  gst_buffer_memset (hf_test_frame_buffer (expected), 100, 0xee, 200);
  gst_buffer_memset (hf_test_frame_buffer (changed), 100, 0xee, 200);
  g_autoptr (GstSample) out = hf_test_pipe_process (fixture.pipe, changed);
  hf_test_assert_as_on_cpu (out, expected, BLUR);
}
GST_END_TEST;

GST_START_TEST (test_parts_can_be_shared_and_copied)
{
  g_auto (Fixture) fixture = fixture_new ("RGBA");
  g_autoptr (GstSample) on_cpu = hf_test_process (HF_TEST_CPU, fixture.in, BLUR);
  g_autoptr (GBytes) bytes = hf_test_frame_bytes (on_cpu);
  const guint8 *expected = g_bytes_get_data (bytes, NULL);
  GstBuffer *whole = blur (&fixture);
  GstBufferCopyFlags flags = GST_BUFFER_COPY_MEMORY | (__i__ ? GST_BUFFER_COPY_DEEP : 0);
  g_autoptr (GstBuffer) part = gst_buffer_copy_region (whole, flags, 100, 900);
  g_autoptr (GstBuffer) part_of_part = gst_buffer_copy_region (part, flags, 50, -1);

  /* The pool must not hand the same bytes to the next frame. */
  gst_buffer_unref (whole);
  g_autoptr (GstSample) other = hf_test_noise_new (1, "RGBA", WIDTH, HEIGHT);
  gst_sample_unref (hf_test_pipe_process (fixture.pipe, other));

  fail_unless_equals_int (gst_buffer_get_size (part_of_part), 850);
  fail_unless_equals_int (gst_buffer_memcmp (part, 0, expected + 100, 900), 0);
  fail_unless_equals_int (gst_buffer_memcmp (part_of_part, 0, expected + 150, 850), 0);
}
GST_END_TEST;

GST_START_TEST (test_a_deep_copy_stays_on_the_device)
{
  g_auto (Fixture) fixture = fixture_new ("RGBA");
  g_autoptr (GstBuffer) original = blur (&fixture);

  hf_test_take_counts ();
  g_autoptr (GstBuffer) copy = gst_buffer_copy_deep (original);
  HfStandInCounts counts = hf_test_take_counts ();
  fail_unless_equals_uint64 (counts.device_copies, 1);
  fail_unless_equals_uint64 (counts.uploads + counts.downloads, 0);

  gst_buffer_memset (original, 0, 0, FRAME_BYTES);
  assert_blurred (&fixture, copy);
}
GST_END_TEST;

/* As behind a tee: the buffer is writable, but its memory is another buffer's too. */
GST_START_TEST (test_shared_memory_is_copied_on_the_device_before_a_write)
{
  g_auto (Fixture) fixture = fixture_new ("RGBA");
  g_autoptr (HfTestPipe) writer =
      hf_test_pipe_new (HF_TEST_HIP, "hipblur regions=inside style=fill");
  g_autoptr (GstBuffer) original = blur (&fixture);
  GstBuffer *shallow = gst_buffer_copy (original);

  gst_buffer_add_video_region_of_interest_meta (shallow, "face", 0, 0, WIDTH, HEIGHT / 2);
  hf_test_take_counts ();
  hf_test_pipe_give (writer, hf_test_frame_wrap (shallow, fixture.in));
  HfStandInCounts counts = hf_test_take_counts ();
  fail_unless (counts.downloads == 0 && counts.upload_bytes < FRAME_BYTES);

  g_autoptr (GstSample) filled = hf_test_pipe_pull (writer);
  g_autoptr (GstSample) blurred = hf_test_process (HF_TEST_CPU, fixture.in, BLUR);
  fail_unless_equals_int (hf_test_frame_at (filled, 0, 3, 3), 0);
  fail_unless_equals_int (hf_test_frame_at (filled, 0, 3, HEIGHT - 1),
                          hf_test_frame_at (blurred, 0, 3, HEIGHT - 1));
  assert_blurred (&fixture, original);
}
GST_END_TEST;

GST_START_TEST (test_memory_is_recycled_when_the_pool_drops_its_buffer)
{
  g_auto (Fixture) fixture = fixture_new ("RGBA");

  for (int i = 0; i < 12; i++) {
    if (i == 4)
      hf_test_take_counts ();
    GstBuffer *pooled = blur (&fixture);
    g_autoptr (GstBuffer) shallow = gst_buffer_copy (pooled);
    gst_buffer_unref (pooled);
    assert_blurred (&fixture, shallow);
  }
  HfStandInCounts counts = hf_test_take_counts ();
  fail_unless_equals_uint64 (counts.device_allocations + counts.pinned_allocations, 0);
}
GST_END_TEST;

GST_START_TEST (test_a_buffer_outlives_its_pipeline_and_then_frees_the_device)
{
  g_auto (Fixture) fixture = fixture_new ("NV12");
  GstBuffer *buffer = blur (&fixture);

  g_clear_pointer (&fixture.pipe, hf_test_pipe_free);
  GstBuffer *copy = gst_buffer_copy_deep (buffer);
  assert_blurred (&fixture, buffer);
  gst_buffer_unref (buffer);
  assert_blurred (&fixture, copy);
  gst_buffer_unref (copy);
  fail_unless_equals_int64 (hf_test_take_counts ().objects, 0);
}
GST_END_TEST;

GST_START_TEST (test_a_failed_download_is_an_error_on_the_bus)
{
  static const char *const calls[] = { "hipHostMalloc", "hipMemcpyDtoHAsync",
                                       "hipEventSynchronize" };
  g_auto (Fixture) fixture = fixture_new ("RGBA");
  g_autoptr (GstBuffer) buffer = blur (&fixture);
  GstMapInfo map;

  hf_stand_in_get ()->set_fault (
      &(HfStandInFault) { .call = calls[__i__], .result = HF_STAND_IN_OUT_OF_MEMORY });
  fail_if (gst_memory_map (gst_buffer_peek_memory (buffer, 0), &map, GST_MAP_READ));
  hf_test_pipe_take_errors (fixture.pipe, hf_stand_in_get ()->get_failed_call ());

  hf_stand_in_get ()->set_fault (NULL);
  assert_blurred (&fixture, buffer);
}
GST_END_TEST;

static Suite *
memory_suite (void)
{
  Suite *suite = suite_create ("memory");
  TCase *tcase = hf_test_case_new (suite, "memory");

  hf_test_add_gpu (tcase, test_upstream_writes_into_the_proposed_pool, 2);
  hf_test_add_gpu (tcase, test_a_stopped_element_proposes_nothing, 2);
  hf_test_add_gpu (tcase, test_a_frame_may_stay_mapped_by_its_writer, 1);
  hf_test_add_gpu (tcase, test_a_write_map_keeps_what_it_does_not_write, 1);
  hf_test_add_gpu (tcase, test_parts_can_be_shared_and_copied, 2);
  hf_test_add_stand_in (tcase, test_a_deep_copy_stays_on_the_device, 1);
  hf_test_add_stand_in (tcase, test_shared_memory_is_copied_on_the_device_before_a_write, 1);
  hf_test_add_stand_in (tcase, test_memory_is_recycled_when_the_pool_drops_its_buffer, 1);
  hf_test_add_stand_in (tcase, test_a_buffer_outlives_its_pipeline_and_then_frees_the_device, 1);
  hf_test_add_stand_in (tcase, test_a_failed_download_is_an_error_on_the_bus, 3);
  return suite;
}

GST_CHECK_MAIN (memory)
