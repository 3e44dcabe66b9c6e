/* Borrowing a frame's device memory for an application's own stream. */
#include "hip/stream.h"
#include "tests/check/layers/pictures.h"

#define SHIFT "@warp matrix=\"<1,0,2,0,1,0>\" border=wrap"

enum {
  WIDTH = 30,
  HEIGHT = 10,
};

/* The application's side. */
typedef struct {
  HfDevice *device;
  HfStream *stream;
  guint8 *pinned;
} Application;

static Application
application_start (void)
{
  Application self = { .device = hf_device_open (HF_VENDOR_ANY, -1, NULL) };
  self.stream = hf_stream_new (self.device, NULL);
  self.pinned = hf_device_alloc (self.device, HF_MEMORY_PINNED, WIDTH * HEIGHT * 3 / 2, NULL);
  return self;
}

static void
application_stop (Application *self)
{
  hf_stream_unref (self->stream);
  hf_device_free (self->device, HF_MEMORY_PINNED, self->pinned);
  hf_device_unref (self->device);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Application, application_stop)

static GstHfDeviceFrame *
borrow (GstSample *frame, GstMapFlags flags, const Application *application, GError **error)
{
  return gst_hf_device_frame_borrow (
      gst_sample_get_buffer (frame), gst_sample_get_caps (frame), flags,
      application ? (guintptr) hf_stream_get_handle (application->stream) : 0, error);
}

/* Queues copies between a loan of an NV12 frame and the pinned bytes. */
static void
transfer (const Application *self, GstHfDeviceFrame *loan, HfDirection direction)
{
  for (int plane = 0; plane < 2; plane++) {
    int stride;
    guint8 *device = (guint8 *) (guintptr) gst_hf_device_frame_get_plane (loan, plane, &stride);
    guint8 *host = self->pinned + plane * WIDTH * HEIGHT;
    HfTransfer download = { direction, device, host, WIDTH, HEIGHT >> plane, stride, WIDTH };
    HfTransfer upload = { direction, host, device, WIDTH, HEIGHT >> plane, WIDTH, stride };
    fail_unless (hf_stream_copy (self->stream, direction == HF_UPLOAD ? &upload : &download, NULL));
  }
}

GST_START_TEST (test_the_stream_reads_after_the_frame_is_made)
{
  g_autoptr (GRand) rand = hf_test_rand_new (0);
  g_autoptr (GstSample) input = hf_test_frame_new_random (rand, "NV12", WIDTH, HEIGHT);
  g_autoptr (GstSample) expected = hf_test_process (HF_TEST_CPU, input, SHIFT);
  g_auto (Application) application = application_start ();
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, SHIFT);
  g_autoptr (GstSample) frame = hf_test_pipe_process (pipe, input);

  g_autoptr (GstHfDeviceFrame) loan = borrow (frame, GST_MAP_READ, &application, NULL);
  transfer (&application, loan, HF_DOWNLOAD);
  fail_unless (gst_hf_device_frame_give_back (loan, NULL));
  fail_unless (hf_stream_finish (application.stream, NULL));
  hf_test_assert_bytes (expected, application.pinned, WIDTH * HEIGHT * 3 / 2, 0, "read");
}
GST_END_TEST

GST_START_TEST (test_what_the_stream_writes_is_seen_afterwards)
{
  g_autoptr (GstSample) input = hf_test_uniform_new ("NV12", WIDTH, HEIGHT, 20);
  g_autoptr (GstSample) expected = hf_test_uniform_new ("NV12", WIDTH, HEIGHT, 99);
  g_auto (Application) application = application_start ();
  g_autoptr (HfTestPipe) pipe = hf_test_pipe_new (HF_TEST_HIP, SHIFT);
  g_autoptr (GstSample) frame = hf_test_pipe_process (pipe, input);
  hf_test_assert_frames_equal (frame, input, "before");

  GstHfDeviceFrame *loan = borrow (frame, GST_MAP_READWRITE, &application, NULL);
  memset (application.pinned, 99, WIDTH * HEIGHT * 3 / 2);
  transfer (&application, loan, HF_UPLOAD);
  gst_hf_device_frame_unref (loan);

  g_autoptr (GstSample) result =
      __i__ ? hf_test_process (HF_TEST_HIP, frame, SHIFT) : gst_sample_ref (frame);
  hf_test_assert_frames_equal (result, expected, __i__ ? "by an element" : "by a map");
}
GST_END_TEST

GST_START_TEST (test_shared_memory_is_not_lent_for_writing)
{
  g_autoptr (GstSample) input = hf_test_uniform_new ("NV12", WIDTH, HEIGHT, 20);
  g_autoptr (GstSample) frame = hf_test_process (HF_TEST_HIP, input, SHIFT);
  GstBuffer *twin = gst_buffer_copy (gst_sample_get_buffer (frame));
  g_autoptr (GError) error = NULL;
  fail_if (borrow (frame, GST_MAP_READWRITE, NULL, &error));
  fail_unless (g_error_matches (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY));
  gst_buffer_unref (twin);
}
GST_END_TEST

GST_START_TEST (test_a_video_meta_that_points_outside_the_frame_is_an_error)
{
  g_autoptr (GstSample) input = hf_test_uniform_new ("NV12", WIDTH, HEIGHT, 20);
  g_autoptr (GstSample) frame = hf_test_process (HF_TEST_HIP, input, SHIFT);
  g_autoptr (GError) error = NULL;

  gst_buffer_get_video_meta (gst_sample_get_buffer (frame))->offset[1] += 4096;
  fail_if (borrow (frame, GST_MAP_READ, NULL, &error));
  fail_unless (strstr (error->message, "too small"), "%s", error->message);
}
GST_END_TEST

GST_START_TEST (test_a_crop_meta_gives_the_cropped_planes)
{
  g_autoptr (GstSample) input = hf_test_uniform_new ("NV12", WIDTH, HEIGHT, 20);
  g_autoptr (GstSample) frame = hf_test_process (HF_TEST_HIP, input, SHIFT);
  g_autoptr (GstBuffer) buffer = gst_buffer_copy (gst_sample_get_buffer (frame));
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);
  int stride;

  crop->x = 6;
  crop->y = 4;
  crop->width = crop->height = 2;
  g_autoptr (GstHfDeviceFrame) whole = borrow (frame, GST_MAP_READ, NULL, NULL);
  g_autoptr (GstHfDeviceFrame) part =
      gst_hf_device_frame_borrow (buffer, gst_sample_get_caps (frame), GST_MAP_READ, 0, NULL);
  for (int plane = 0; plane < 2; plane++) {
    guint64 corner = gst_hf_device_frame_get_plane (whole, plane, &stride);
    guint64 expected = corner + (4 >> plane) * stride + 6;
    fail_unless_equals_uint64 (gst_hf_device_frame_get_plane (part, plane, &stride), expected);
  }

  g_autoptr (GError) error = NULL;
  crop->x = 7;
  fail_if (
      gst_hf_device_frame_borrow (buffer, gst_sample_get_caps (frame), GST_MAP_READ, 0, &error));
  fail_unless (strstr (error->message, "between chroma samples"));
}
GST_END_TEST

GST_START_TEST (test_host_memory_is_not_lent)
{
  g_autoptr (GstSample) frame = hf_test_uniform_new ("NV12", WIDTH, HEIGHT, 20);
  g_autoptr (GError) error = NULL;
  fail_if (borrow (frame, GST_MAP_READ, NULL, &error));
  fail_unless (g_error_matches (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND));
}
GST_END_TEST

static Suite *
device_frame_suite (void)
{
  Suite *suite = suite_create ("device-frame");
  TCase *tcase = hf_test_case_new (suite, "loans");
  hf_test_add_gpu (tcase, test_the_stream_reads_after_the_frame_is_made, 1);
  hf_test_add_gpu (tcase, test_what_the_stream_writes_is_seen_afterwards, 2);
  hf_test_add_gpu (tcase, test_shared_memory_is_not_lent_for_writing, 1);
  hf_test_add_gpu (tcase, test_a_video_meta_that_points_outside_the_frame_is_an_error, 1);
  hf_test_add_gpu (tcase, test_a_crop_meta_gives_the_cropped_planes, 1);
  tcase_add_test (tcase, test_host_memory_is_not_lent);
  return suite;
}

GST_CHECK_MAIN (device_frame)
