/* Reading a file that a property names. Only a regular file is opened, since a pipe or a device
 * could block for good. It is copied rather than mapped, since another process may rewrite it.
 * Every error names the file. An HfFile serves one thread at a time. */
#pragma once

#include "common/error.h"

G_BEGIN_DECLS

typedef struct HfFile HfFile;

HfFile *hf_file_open (const char *path, GError **error);
void hf_file_close (HfFile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfFile, hf_file_close)

/* In bytes, when the file was opened. */
guint64 hf_file_get_size (const HfFile *self);
/* Fails if the file has been written to since it was opened. */
gboolean hf_file_check_unchanged (const HfFile *self, GError **error);
/* The first `size` bytes, or all of a shorter file, after that check. */
GBytes *hf_file_read (HfFile *self, gsize size, GError **error);

G_END_DECLS
