/* Netpbm's grey maps, plain (P2) and binary (P5), as ffmpeg's remap filter takes them. A sample is
 * a coordinate as it stands: the header's maximum does not scale it. */
#include "common/maps/map.h"
#include "common/maps/table.h"

typedef struct {
  const char *at, *end;
} Cursor;

static Cursor
open_cursor (const char *data, gsize size)
{
  gsize start = hf_starts_with (data, size, HF_BYTE_ORDER_MARK) ? strlen (HF_BYTE_ORDER_MARK) : 0;
  return (Cursor) { data + start, data + size };
}

bool
hf_pgm_detect (const char *data, gsize size)
{
  Cursor cursor = open_cursor (data, size);
  const char *magic = cursor.at;
  return cursor.end - magic > 2 && magic[0] == 'P' && (magic[1] == '2' || magic[1] == '5') &&
         (g_ascii_isspace (magic[2]) || magic[2] == '#');
}

/* Stops before the line's end. */
static inline void
skip_comment (Cursor *cursor)
{
  if (cursor->at < cursor->end && *cursor->at == '#') {
    while (cursor->at < cursor->end && *cursor->at != '\n' && *cursor->at != '\r')
      cursor->at++;
  }
}

static inline void
skip_blanks (Cursor *cursor)
{
  for (; cursor->at < cursor->end; cursor->at++) {
    skip_comment (cursor);
    if (cursor->at == cursor->end || !g_ascii_isspace (*cursor->at))
      break;
  }
}

/* Fails on anything but digits, and on more of them than any limit here needs. */
static inline bool
read_number (Cursor *cursor, guint64 *number)
{
  skip_blanks (cursor);
  const char *start = cursor->at;
  for (*number = 0; cursor->at < cursor->end && *number <= G_MAXUINT32; cursor->at++) {
    if (*cursor->at < '0' || *cursor->at > '9')
      return cursor->at > start && (g_ascii_isspace (*cursor->at) || *cursor->at == '#');
    *number = *number * 10 + (*cursor->at - '0');
  }
  return cursor->at > start && cursor->at == cursor->end;
}

static gboolean
read_plain (HfMapTable *table, Cursor cursor, guint maximum, GError **error)
{
  int count = table->width * table->height;
  if ((cursor.end - cursor.at) / 2 < count)
    return HF_REFUSE (error, "is cut short: it is too small to hold %dx%d numbers", table->width,
                      table->height);

  guint16 *samples = hf_map_alloc (count * sizeof *samples, table->width, table->height, error);
  if (!samples)
    return FALSE;
  table->data = table->decoded = samples;
  table->number_size = sizeof *samples;
  table->big_endian = G_BYTE_ORDER == G_BIG_ENDIAN;

  for (int i = 0; i < count; i++) {
    guint64 number;
    bool found = read_number (&cursor, &number);
    if (!found && cursor.at == cursor.end)
      return HF_REFUSE (error, "is cut short: it has %d of its %dx%d numbers", i, table->width,
                        table->height);
    if (!found || number > maximum)
      return HF_REFUSE (error, "has no whole number from 0 to %u for pixel (%d, %d)", maximum,
                        i % table->width, i / table->width);
    samples[i] = (guint16) number;
  }

  skip_blanks (&cursor);
  if (cursor.at < cursor.end)
    return HF_REFUSE (error, "has more than the %dx%d numbers that its header states", table->width,
                      table->height);
  return TRUE;
}

static gboolean
read_binary (HfMapTable *table, Cursor cursor, guint maximum, GError **error)
{
  table->number_size = maximum > G_MAXUINT8 ? 2 : 1;
  table->big_endian = true;

  /* One blank ends the header. Only the size tells a Windows line end from a first byte of 10. */
  skip_comment (&cursor);
  gsize rest = cursor.end - cursor.at;
  gsize needed = (gsize) table->width * table->height * table->number_size;
  gsize blank = hf_starts_with (cursor.at, rest, "\r\n") && rest >= needed + 2 ? 2 : MIN (rest, 1);
  return hf_map_table_set_data (table, cursor.at + blank, rest - blank, error);
}

gboolean
hf_pgm_read (HfMapTable *table, const char *data, gsize size, GError **error)
{
  Cursor cursor = open_cursor (data, size);
  bool plain = cursor.at[1] == '2';
  guint64 width, height, maximum;

  cursor.at += strlen ("P2");
  if (!read_number (&cursor, &width) || !read_number (&cursor, &height) ||
      !read_number (&cursor, &maximum))
    return HF_REFUSE (error, "%s: a PGM starts with its width, height and maximum",
                      cursor.at == cursor.end ? "is cut short" : "has a damaged header");
  if (maximum < 1 || maximum > G_MAXUINT16)
    return HF_REFUSE (error, "has a maximum of %" G_GUINT64_FORMAT "; a PGM's is 1 to %d", maximum,
                      G_MAXUINT16);

  table->channels = 1;
  table->kind = HF_NUMBER_UNSIGNED;
  if (!hf_map_table_set_size (table, width, height, error) ||
      !(plain ? read_plain : read_binary) (table, cursor, (guint) maximum, error))
    return FALSE;

  table->column_stride = table->number_size;
  table->row_stride = table->column_stride * table->width;
  return TRUE;
}
