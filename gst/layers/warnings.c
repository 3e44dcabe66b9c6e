#include "gst/layers/warnings.h"

/* Texts hold values, so there is no end to them. */
enum {
  MAX_REMEMBERED = 256
};

void
hf_warnings_post (HfWarnings *self, GstElement *element, const char *format, ...)
{
  va_list args;
  va_start (args, format);
  char *text = g_strdup_vprintf (format, args);
  va_end (args);

  if (!self->posted)
    self->posted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  if (g_hash_table_size (self->posted) == MAX_REMEMBERED)
    g_hash_table_remove_all (self->posted);
  if (g_hash_table_add (self->posted, text))
    GST_ELEMENT_WARNING (element, STREAM, FAILED, ("%s", text), (NULL));
}

void
hf_warnings_clear (HfWarnings *self)
{
  g_clear_pointer (&self->posted, g_hash_table_unref);
}
