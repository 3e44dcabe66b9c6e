/* NumPy's .npy, versions 1 to 3: a magic string, a version, the length of a header that is a Python
 * dictionary, that header, and the numbers. */
#include "common/maps/table.h"

#define MAGIC "\x93NUMPY"

enum {
  VERSION_OFFSET = 6,
  LENGTH_OFFSET = 8,
  MAX_HEADER_SIZE = 10000, /* NumPy's own limit */
};

bool
hf_npy_detect (const char *data, gsize size)
{
  return hf_starts_with (data, size, MAGIC);
}

/* The group in `pattern`, which must match the key's value. */
static char *
find_value (const char *header, const char *key, const char *pattern)
{
  g_autofree char *entry = g_strdup_printf ("['\"]%s['\"]\\s*:\\s*%s", key, pattern);
  g_autoptr (GRegex) regex = g_regex_new (entry, G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  return g_regex_match (regex, header, 0, &match) ? g_match_info_fetch (match, 1) : NULL;
}

static gboolean
read_type (HfMapTable *table, const char *type, GError **error)
{
  if (!g_regex_match_simple ("^[<>=|]([ui][1248]|f[48])$", type, 0, 0))
    return HF_REFUSE (error,
                      "holds numbers of type '%s'; a map needs float32, float64 or integers, "
                      "so save it with astype(numpy.float32)",
                      type);

  table->big_endian = type[0] == '>' || (type[0] != '<' && G_BYTE_ORDER == G_BIG_ENDIAN);
  table->kind = type[1] == 'f'   ? HF_NUMBER_FLOAT
                : type[1] == 'i' ? HF_NUMBER_SIGNED
                                 : HF_NUMBER_UNSIGNED;
  table->number_size = g_ascii_digit_value (type[2]);
  return TRUE;
}

static gboolean
read_header (HfNpy *self, const char *header, GError **error)
{
  g_autofree char *fortran = find_value (header, "fortran_order", "(True|False)");
  self->type = find_value (header, "descr", "['\"]([ -~]{1,16}?)['\"]");
  /* Python 2 wrote an L after each side. */
  self->shape = find_value (header, "shape", "\\(([0-9L, ]{0,200})\\)");

  if (!self->type || !fortran || !self->shape)
    return HF_REFUSE (error, "has a damaged header, or is not a plain array: cannot read its '%s'",
                      !self->type ? "descr"
                      : !fortran  ? "fortran_order"
                                  : "shape");
  self->is_fortran = g_str_equal (fortran, "True");

  g_auto (GStrv) words = g_strsplit (self->shape, ",", -1);
  for (char **word = words; *word; word++) {
    if (*g_strstrip (*word) && self->n_sides++ < (int) G_N_ELEMENTS (self->sides))
      self->sides[self->n_sides - 1] = g_ascii_strtoull (*word, NULL, 10);
  }
  return TRUE;
}

void
hf_npy_clear (HfNpy *self)
{
  g_free (self->type);
  g_free (self->shape);
}

gboolean
hf_npy_open (HfNpy *self, const char *data, gsize size, GError **error)
{
  guint32 length = 0;
  if (size < LENGTH_OFFSET + sizeof length)
    return HF_REFUSE (error, "is cut short inside its header");

  int version = (guint8) data[VERSION_OFFSET];
  if (version < 1 || version > 3)
    return HF_REFUSE (error, "is a .npy file of version %d; versions 1 to 3 can be read", version);

  gsize length_size = version == 1 ? sizeof (guint16) : sizeof (guint32);
  gsize start = LENGTH_OFFSET + length_size;
  memcpy (&length, data + LENGTH_OFFSET, length_size);
  length = GUINT32_FROM_LE (length);
  if (length > MAX_HEADER_SIZE)
    return HF_REFUSE (error, "has a header of %u bytes; the limit is %d", length, MAX_HEADER_SIZE);
  if (length > size - start)
    return HF_REFUSE (error, "is cut short inside its header");

  g_autofree char *header = g_strndup (data + start, length);
  *self = (HfNpy) { .sides = { 1, 1, 1 },
                    .data = data + start + length,
                    .size = size - start - length };
  return read_header (self, header, error);
}

gboolean
hf_npy_view (const HfNpy *self, HfMapTable *table, GError **error)
{
  if (!read_type (table, self->type, error))
    return FALSE;

  if (self->is_fortran) {
    table->row_stride = table->number_size;
    table->column_stride = table->row_stride * table->height;
    table->channel_stride = table->column_stride * table->width;
  } else {
    table->channel_stride = table->number_size;
    table->column_stride = table->channel_stride * table->channels;
    table->row_stride = table->column_stride * table->width;
  }
  return hf_map_table_set_data (table, self->data, self->size, error);
}

gboolean
hf_npy_read (HfMapTable *table, const char *data, gsize size, GError **error)
{
  g_auto (HfNpy) npy = { 0 };

  if (!hf_npy_open (&npy, data, size, error) || !read_type (table, npy.type, error))
    return FALSE;
  if (npy.n_sides < 2 || npy.n_sides > 3 || npy.sides[2] < 1 || npy.sides[2] > 2)
    return HF_REFUSE (error,
                      "has shape (%s); a map needs shape (H, W, 2), as numpy.dstack([x, y]) "
                      "gives, or (H, W) for each half of a pair",
                      npy.shape);
  table->channels = (int) npy.sides[2];
  return hf_map_table_set_size (table, npy.sides[1], npy.sides[0], error) &&
         hf_npy_view (&npy, table, error);
}
