#include "tests/check/support/support.h"

#include <glib/gstdio.h>

HfTestFile *
hf_test_file_new (const void *contents, gsize size)
{
  char *path = NULL;
  fail_unless (g_close (g_file_open_tmp ("a ! 'b' %s=XXXXXX", &path, NULL), NULL));
  fail_unless (g_file_set_contents_full (path, contents, size, 0, 0600, NULL));
  return path;
}

HfTestFile *
hf_test_file_new_take (GBytes *contents)
{
  g_autoptr (GBytes) bytes = contents;
  return hf_test_file_new (g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
}

HfTestFile *
hf_test_png_new (GstSample *picture, double share)
{
  g_autoptr (GstSample) png = hf_test_process (HF_TEST_CPU, picture, "pngenc");
  gst_sample_unref (picture);
  g_autofree gpointer data = NULL;
  gsize size;
  gst_buffer_extract_dup (gst_sample_get_buffer (png), 0, -1, &data, &size);
  return hf_test_file_new (data, size * share);
}

void
hf_test_file_free (HfTestFile *self)
{
  g_unlink (self);
  g_free (self);
}
