/* Temporary files. Their names have what would break a pipeline description or a format, so quote
 * them in a launch line. */
#pragma once

#include <gst/gst.h>

G_BEGIN_DECLS

/* The path of a file that is deleted with it. */
typedef char HfTestFile;

HfTestFile *hf_test_file_new (const void *contents, gsize size);
/* Takes `contents`. */
HfTestFile *hf_test_file_new_take (GBytes *contents);
/* Takes the picture, and keeps that share of the file. */
HfTestFile *hf_test_png_new (GstSample *picture, double share);
void hf_test_file_free (HfTestFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfTestFile, hf_test_file_free)

G_END_DECLS
