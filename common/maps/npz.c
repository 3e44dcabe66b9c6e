/* NumPy's .npz, through libzip: each array is a key. Those too large to be a part of a calibration
 * are never inflated. */
#include "common/maps/document.h"
#include "common/maps/table.h"

#include <zip.h>

enum {
  MAX_ENTRY_SIZE = 4096,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC (zip_t, zip_discard)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (zip_file_t, zip_fclose)

/* A model's name. Only ASCII matters, and that is what is left of any string without its zeros. */
static void
add_string (HfDocument *document, const HfNpy *npy)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (gsize i = 0; i < npy->size; i++) {
    if (npy->data[i])
      g_string_append_c (text, npy->data[i]);
  }
  hf_document_add_text (document, text->str);
}

static void
add_array (HfDocument *document, const HfNpy *npy)
{
  HfMapTable table = { .channels = 1 };
  /* A list of one matrix is that matrix. */
  const guint64 *sides = npy->sides + (npy->sides[0] == 1);
  bool is_flat = npy->n_sides <= 3 && (npy->sides[0] == 1 || npy->sides[2] == 1);

  if (npy->type[1] == 'U' || npy->type[1] == 'S') {
    add_string (document, npy);
  } else if (g_str_equal (npy->type, "|b1") && npy->size == 1) {
    hf_document_add_text (document, *npy->data ? "true" : "false");
  } else if (!is_flat || !hf_map_table_set_size (&table, sides[1], sides[0], NULL) ||
             !hf_npy_view (npy, &table, NULL)) {
    hf_document_add_text (document, "an array that is no plain matrix");
  }

  for (int i = 0; table.data && i < table.width * table.height; i++) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    double number = hf_map_table_get (&table, i % table.width, i / table.width);
    hf_document_add_text (document, g_ascii_dtostr (text, sizeof text, number));
  }
}

/* `budget` is how many bytes may still be inflated. */
static gboolean
read_entry (HfDocument *document, zip_t *zip, const zip_stat_t *entry, gint64 *budget,
            GError **error)
{
  char data[MAX_ENTRY_SIZE + 1];
  g_auto (HfNpy) npy = { 0 };

  if (entry->size > MAX_ENTRY_SIZE) {
    hf_document_add_text (document, "a large array");
    return TRUE;
  }

  g_autoptr (zip_file_t) file = zip_fopen_index (zip, entry->index, 0);
  gint64 size = file ? zip_fread (file, data, sizeof data) : -1;
  /* Reading on to the end is what checks the sum. */
  if (size != (gint64) entry->size || zip_fread (file, data + size, 1) != 0)
    return HF_REFUSE (error, "has %.40s, which is damaged or locked", entry->name);
  if ((*budget -= size) < 0)
    return HF_REFUSE (error, "inflates past a calibration's limit, which is %d MiB",
                      HF_DOCUMENT_MAX_SIZE >> 20);

  if (hf_npy_detect (data, size) && hf_npy_open (&npy, data, size, NULL))
    add_array (document, &npy);
  else
    hf_document_add_text (document, "no plain array");
  return TRUE;
}

static zip_t *
open_archive (const char *data, gsize size, GError **error)
{
  zip_error_t cause;
  zip_error_init (&cause);
  zip_source_t *source = zip_source_buffer_create (data, size, 0, &cause);
  zip_t *zip = source ? zip_open_from_source (source, ZIP_RDONLY, &cause) : NULL;

  if (!zip) {
    g_set_error (error, HF_ERROR, HF_ERROR_FILE, "is damaged or cut short: %s",
                 zip_error_strerror (&cause));
    zip_source_free (source);
  }
  zip_error_fini (&cause);
  return zip;
}

gboolean
hf_npz_read (HfDocument *document, const char *data, gsize size, GError **error)
{
  g_autoptr (zip_t) zip = open_archive (data, size, error);
  gint64 budget = HF_DOCUMENT_MAX_SIZE;
  zip_stat_t entry;

  for (zip_int64_t i = 0; zip && i < zip_get_num_entries (zip, 0); i++) {
    if (zip_stat_index (zip, i, 0, &entry) != 0 || !g_str_has_suffix (entry.name, ".npy"))
      continue;
    g_autofree char *key = g_strndup (entry.name, strlen (entry.name) - strlen (".npy"));
    if (!hf_document_enter (document, key, error) ||
        !read_entry (document, zip, &entry, &budget, error))
      return FALSE;
    hf_document_leave (document);
  }
  return zip != NULL;
}
