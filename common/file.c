#include "common/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

struct HfFile {
  char *name; /* for messages */
  int fd;
  struct stat opened;
};

static gpointer
fail_with_errno (const HfFile *self, const char *verb, GError **error)
{
  int code = errno;
  g_set_error (error, G_FILE_ERROR, g_file_error_from_errno (code), "Cannot %s %s: %s", verb,
               self->name, g_strerror (code));
  return NULL;
}

HfFile *
hf_file_open (const char *path, GError **error)
{
  g_autoptr (HfFile) self = g_new0 (HfFile, 1);
  self->name = g_filename_display_name (path);

  /* Without O_NONBLOCK, opening a pipe would wait for its writer. */
  self->fd = open (path, O_RDONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
  if (self->fd < 0 || fstat (self->fd, &self->opened) != 0)
    return fail_with_errno (self, "open", error);
  if (S_ISREG (self->opened.st_mode))
    return g_steal_pointer (&self);

  g_set_error (error, HF_ERROR, HF_ERROR_FILE,
               "%s is not a regular file; a folder, a pipe or a device cannot be read", self->name);
  return NULL;
}

void
hf_file_close (HfFile *self)
{
  if (self->fd >= 0)
    close (self->fd);
  g_free (self->name);
  g_free (self);
}

guint64
hf_file_get_size (const HfFile *self)
{
  return self->opened.st_size;
}

static gboolean
fail_changed (const HfFile *self, GError **error)
{
  g_set_error (error, HF_ERROR, HF_ERROR_FILE,
               "%s changed while it was read; finish writing it before you name it", self->name);
  return FALSE;
}

gboolean
hf_file_check_unchanged (const HfFile *self, GError **error)
{
  struct stat now;
  return (fstat (self->fd, &now) == 0 && now.st_size == self->opened.st_size &&
          now.st_mtim.tv_sec == self->opened.st_mtim.tv_sec &&
          now.st_mtim.tv_nsec == self->opened.st_mtim.tv_nsec) ||
         fail_changed (self, error);
}

GBytes *
hf_file_read (HfFile *self, gsize size, GError **error)
{
  size = MIN (size, hf_file_get_size (self));

  g_autofree char *data = g_try_malloc (MAX (size, 1));
  if (!data) {
    g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY, "There is no memory for the %zu bytes of %s",
                 size, self->name);
    return NULL;
  }

  gsize done = 0;
  for (gssize count = 1; done < size && count != 0; done += MAX (count, 0)) {
    count = pread (self->fd, data + done, size - done, (off_t) done);
    if (count < 0 && errno != EINTR)
      return fail_with_errno (self, "read", error);
  }
  if (done < size ? !fail_changed (self, error) : !hf_file_check_unchanged (self, error))
    return NULL;
  return g_bytes_new_take (g_steal_pointer (&data), size);
}
