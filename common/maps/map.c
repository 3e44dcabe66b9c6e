#include "common/maps/map.h"

#include "common/file.h"
#include "common/maps/calibration.h"
#include "common/maps/table.h"

struct HfMap {
  char *name;
  GBytes *positions; /* a table's; NULL for a calibration */
  int width, height;
  HfLens lens;
};

typedef struct {
  char *name; /* for messages */
  GBytes *bytes;
  const char *data;
  gsize size;
  HfMapTable table;
} File;

static void
file_clear (File *file)
{
  hf_map_table_clear (&file->table);
  g_clear_pointer (&file->bytes, g_bytes_unref);
  g_free (file->name);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (File, file_clear)

/* Completes a reader's error, which may quote any bytes of the file. */
static gboolean
blame (const char *name, GError **error)
{
  if (error && g_error_matches (*error, HF_ERROR, HF_ERROR_FILE)) {
    g_autofree char *cause = (*error)->message;
    g_autofree char *sentence = g_strdup_printf ("%s %s", name, cause);
    (*error)->message = g_utf8_make_valid (sentence, -1);
  }
  return FALSE;
}

static bool
file_is_table (const File *file)
{
  return hf_npy_detect (file->data, file->size) || hf_pgm_detect (file->data, file->size);
}

/* Takes `bytes`, which is NULL after a failed read. */
static bool
file_set_bytes (File *file, GBytes *bytes)
{
  g_clear_pointer (&file->bytes, g_bytes_unref);
  file->bytes = bytes;
  file->data = bytes ? g_bytes_get_data (bytes, &file->size) : NULL;
  return bytes != NULL;
}

static gboolean
file_parse_table (const File *file, HfMapTable *table, GError **error)
{
  bool is_npy = hf_npy_detect (file->data, file->size);
  return (is_npy ? hf_npy_read : hf_pgm_read) (table, file->data, file->size, error);
}

static bool
file_has_table_header (const File *file)
{
  g_auto (HfMapTable) table = { 0 };
  if (file_is_table (file))
    file_parse_table (file, &table, NULL);
  return table.width > 0;
}

/* Only a table with a sound header is read past the size of a calibration. Any other large file,
 * such as a video named by mistake, is refused from its first bytes. */
static gboolean
file_read (File *file, const char *location, GError **error)
{
  g_autoptr (HfFile) source = hf_file_open (location, error);
  if (!source || !file_set_bytes (file, hf_file_read (source, HF_DOCUMENT_MAX_SIZE + 1, error)))
    return FALSE;
  return file->size == hf_file_get_size (source) || !file_has_table_header (file) ||
         file_set_bytes (file, hf_file_read (source, G_MAXSIZE, error));
}

static gboolean
file_open (File *file, const char *location, GBytes *data, GError **error)
{
  file->name = data ? g_strdup ("The data property") : g_filename_display_name (location);
  if (data)
    file_set_bytes (file, g_bytes_ref (data));
  else if (!file_read (file, location, error))
    return FALSE;

  if (file->size == 0)
    return HF_REFUSE (error, "%s is empty", file->name);
  return TRUE;
}

static gboolean
file_read_table (File *file, bool is_half, GError **error)
{
  HfMapTable *table = &file->table;
  bool is_npy = hf_npy_detect (file->data, file->size);

  if (!file_is_table (file))
    return HF_REFUSE (error, "%s is not a .npy or PGM map, and location-y is for a pair of those",
                      file->name);
  if (!file_parse_table (file, table, error))
    return blame (file->name, error);

  if (is_half && table->channels == 2)
    return HF_REFUSE (error, "%s has shape (%d, %d, 2), which holds x and y; unset location-y",
                      file->name, table->height, table->width);
  if (!is_half && table->channels == 1 && is_npy)
    return HF_REFUSE (error,
                      "%s has shape (%d, %d); a single map needs shape (H, W, 2), or give the y "
                      "map as location-y",
                      file->name, table->height, table->width);
  if (!is_half && table->channels == 1)
    return HF_REFUSE (error, "%s is a PGM, which holds only x; give the y map as location-y",
                      file->name);
  return TRUE;
}

gpointer
hf_map_alloc (gsize size, int width, int height, GError **error)
{
  gpointer memory = g_try_malloc0 (size);
  if (!memory)
    g_set_error (error, HF_ERROR, HF_ERROR_NO_MEMORY,
                 "There is no memory for a map of %dx%d, which needs another %zu bytes", width,
                 height, size);
  return memory;
}

static GBytes *
positions_new (int width, int height, HfPosition **positions, GError **error)
{
  gsize size = (gsize) width * height * sizeof (HfPosition);
  *positions = hf_map_alloc (size, width, height, error);
  return *positions ? g_bytes_new_take (*positions, size) : NULL;
}

static gboolean
load_table (HfMap *self, File *x, const HfMapSource *source, GError **error)
{
  bool is_pair = source->location_y && *source->location_y;
  g_auto (File) y = { 0 };

  if (!file_read_table (x, is_pair, error))
    return FALSE;
  if (is_pair) {
    if (!file_open (&y, source->location_y, NULL, error) || !file_read_table (&y, true, error))
      return FALSE;
    if (x->table.width != y.table.width || x->table.height != y.table.height)
      return HF_REFUSE (error, "%s is %dx%d and %s is %dx%d; a pair must be of one size", x->name,
                        x->table.width, x->table.height, y.name, y.table.width, y.table.height);
  }

  HfPosition *positions;
  self->width = x->table.width;
  self->height = x->table.height;
  self->positions = positions_new (self->width, self->height, &positions, error);
  if (!self->positions)
    return FALSE;
  hf_map_table_fill (&x->table, is_pair ? &y.table : &x->table, source->fraction_bits, positions);
  return TRUE;
}

static gboolean
load_file (HfMap *self, const HfMapSource *source, GError **error)
{
  g_auto (File) file = { 0 };
  if (!hf_calibration_check_untyped (source, error) ||
      !file_open (&file, source->location, source->data, error))
    return FALSE;

  self->name = g_strdup (file.name);
  if (file_is_table (&file) || (source->location_y && *source->location_y))
    return load_table (self, &file, source, error);
  if (hf_calibration_read (&self->lens, file.data, file.size, source, error))
    return TRUE;
  if (hf_starts_with (file.data, file.size, "PK\3\4"))
    g_prefix_error_literal (error,
                            "is a zip archive, which may hold a calibration with named arrays, but "
                            "no map: save that with numpy.save. It ");
  return blame (file.name, error);
}

static gboolean
load_properties (HfMap *self, const HfMapSource *source, GError **error)
{
  self->name = g_strdup ("The typed calibration");
  return hf_calibration_from_properties (&self->lens, source, error) || blame (self->name, error);
}

HfMap *
hf_map_load (const HfMapSource *source, GError **error)
{
  g_autoptr (HfMap) self = g_atomic_rc_box_new0 (HfMap);
  bool has_file = source->data || (source->location && *source->location);

  return (has_file ? load_file : load_properties) (self, source, error) ? g_steal_pointer (&self)
                                                                        : NULL;
}

HfMap *
hf_map_ref (HfMap *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
map_clear (gpointer data)
{
  HfMap *self = data;
  g_clear_pointer (&self->positions, g_bytes_unref);
  g_free (self->name);
}

void
hf_map_unref (HfMap *self)
{
  g_atomic_rc_box_release_full (self, map_clear);
}

bool
hf_map_get_size (const HfMap *self, int *width, int *height)
{
  if (!self->positions)
    return false;
  *width = self->width;
  *height = self->height;
  return true;
}

GBytes *
hf_map_get_positions (const HfMap *self)
{
  return self->positions ? g_bytes_ref (self->positions) : NULL;
}

const HfLens *
hf_map_get_lens (const HfMap *self)
{
  return self->positions ? NULL : &self->lens;
}

gboolean
hf_map_check_frames (const HfMap *self, int width, int height, GError **error)
{
  return self->positions || hf_lens_check_size (&self->lens, width, height, error) ||
         blame (self->name, error);
}
