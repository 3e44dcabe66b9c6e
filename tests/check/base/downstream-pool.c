/* A pool that downstream offers, whose memory can be reached only through its video meta's map
 * function, and there has other strides than the meta states. gstreamer-vaapi's is like that. */
#include "tests/check/base/rig.h"

enum {
  WIDTH = 22, /* so that GStreamer's rows have padding */
  HEIGHT = 10,
  STRIDE = 64,
  PLANE_BYTES = STRIDE * HEIGHT,
};

G_DECLARE_FINAL_TYPE (SurfacePool, surface_pool, SURFACE, POOL, GstBufferPool)

struct _SurfacePool {
  GstBufferPool parent;
};

G_DEFINE_TYPE (SurfacePool, surface_pool, GST_TYPE_BUFFER_POOL)
G_DEFINE_QUARK (surface, surface)

static guint8 *
surface_of (GstBuffer *buffer)
{
  return gst_mini_object_get_qdata (GST_MINI_OBJECT (buffer), surface_quark ());
}

static gboolean
map_plane (GstVideoMeta *meta, guint plane, GstMapInfo *info, gpointer *data, int *stride,
           GstMapFlags flags)
{
  *data = surface_of (meta->buffer) + plane * PLANE_BYTES;
  *stride = STRIDE;
  info->flags = flags;
  return TRUE;
}

static gboolean
unmap_plane (GstVideoMeta *meta, guint plane, GstMapInfo *info)
{
  return TRUE;
}

static GstFlowReturn
surface_pool_alloc_buffer (GstBufferPool *pool, GstBuffer **buffer,
                           GstBufferPoolAcquireParams *params)
{
  GST_BUFFER_POOL_CLASS (surface_pool_parent_class)->alloc_buffer (pool, buffer, params);
  gst_buffer_memset (*buffer, 0, 0xee, G_MAXSIZE);
  gst_mini_object_set_qdata (GST_MINI_OBJECT (*buffer), surface_quark (),
                             g_malloc0 (2 * PLANE_BYTES), g_free);

  GstVideoMeta *meta = gst_buffer_add_video_meta (*buffer, GST_VIDEO_FRAME_FLAG_NONE,
                                                  GST_VIDEO_FORMAT_NV12, WIDTH, HEIGHT);
  meta->map = map_plane;
  meta->unmap = unmap_plane;
  return GST_FLOW_OK;
}

static void
surface_pool_class_init (SurfacePoolClass *klass)
{
  GST_BUFFER_POOL_CLASS (klass)->alloc_buffer = surface_pool_alloc_buffer;
}

static void
surface_pool_init (SurfacePool *self)
{
}

static GstPadProbeReturn
offer_pool (GstPad *pad, GstPadProbeInfo *info, gpointer max_buffers)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);
  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;

  g_autoptr (GstBufferPool) pool =
      gst_object_ref_sink (g_object_new (surface_pool_get_type (), NULL));
  gst_query_add_allocation_pool (query, pool, 0, 0, GPOINTER_TO_UINT (max_buffers));
  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

static HfTestPipe *
pipe_new (HfTestTwin twin, const char *line, guint max_buffers)
{
  HfTestPipe *pipe = hf_test_pipe_from_line (twin, line);
  gst_pad_add_probe (pipe->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, offer_pool,
                     GUINT_TO_POINTER (max_buffers), NULL);
  return pipe;
}

/* The GPU's frames stay in our memory, and a pool with a limit could starve an element. */
GST_START_TEST (test_the_cpu_writes_into_an_offered_pool_that_has_no_limit)
{
  guint max_buffers = HF_TEST_CASE * 2;
  g_autoptr (HfTestPipe) pipe = pipe_new (HF_TEST_TWIN, "@blur", max_buffers);

  for (int i = 0; i < 3; i++) {
    g_autoptr (GstSample) in = hf_test_noise_new (i, "NV12", WIDTH, HEIGHT);
    g_autoptr (GstSample) out = hf_test_pipe_process (pipe, in);
    fail_unless_equals_int (surface_of (gst_sample_get_buffer (out)) != NULL,
                            HF_TEST_TWIN == HF_TEST_CPU && max_buffers == 0);
    hf_test_assert_as_on_cpu (out, in, "@blur");
  }
}
GST_END_TEST;

GST_START_TEST (test_such_a_frame_is_read_through_its_meta)
{
  g_autoptr (HfTestPipe) writer = pipe_new (HF_TEST_CPU, "@blur", 0);
  g_autoptr (GstSample) in = hf_test_noise_new (0, "NV12", WIDTH, HEIGHT);
  g_autoptr (GstSample) surface = hf_test_pipe_process (writer, in);
  g_autoptr (GstSample) out = hf_test_process (HF_TEST_TWIN, surface, "@warp rotation=5");

  hf_test_assert_as_on_cpu (out, in, "@blur ! @warp rotation=5");
}
GST_END_TEST;

static Suite *
downstream_pool_suite (void)
{
  Suite *suite = suite_create ("downstream-pool");
  TCase *tcase = hf_test_case_new (suite, "downstream-pool");

  hf_test_add_twins (tcase, test_the_cpu_writes_into_an_offered_pool_that_has_no_limit, 2);
  hf_test_add_twins (tcase, test_such_a_frame_is_read_through_its_meta, 1);
  return suite;
}

GST_CHECK_MAIN (downstream_pool)
