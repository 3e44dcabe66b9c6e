#include "common/maps/table.h"

/* A Fortran-ordered table is read down its columns, so this many rows are filled together. */
enum {
  BAND_ROWS = 16
};

void
hf_map_table_clear (HfMapTable *self)
{
  g_clear_pointer (&self->decoded, g_free);
}

gboolean
hf_map_table_set_size (HfMapTable *self, guint64 width, guint64 height, GError **error)
{
  if (width < 1 || width > HF_MAX_SIZE || height < 1 || height > HF_MAX_SIZE)
    return HF_REFUSE (error,
                      "is a map of %" G_GUINT64_FORMAT "x%" G_GUINT64_FORMAT
                      " pixels; each side must be 1 to %d",
                      width, height, HF_MAX_SIZE);
  self->width = (int) width;
  self->height = (int) height;
  return TRUE;
}

gboolean
hf_map_table_set_data (HfMapTable *self, const char *data, gsize size, GError **error)
{
  guint64 needed = (guint64) self->width * self->height * self->channels * self->number_size;
  if (size < needed)
    return HF_REFUSE (error,
                      "is cut short: its %dx%d map needs %" G_GUINT64_FORMAT
                      " bytes after the header, and has %" G_GSIZE_FORMAT,
                      self->width, self->height, needed, size);
  self->data = data;
  return TRUE;
}

typedef union {
  guint8 u8;
  guint16 u16;
  guint32 u32;
  guint64 u64;
  float f32;
  double f64;
} Number;

HF_INLINE double
read_number (const HfMapTable *table, const char *at, double integer_unit)
{
  bool swap = table->big_endian != (G_BYTE_ORDER == G_BIG_ENDIAN);
  bool is_signed = table->kind == HF_NUMBER_SIGNED;
  Number number;

  switch (table->number_size) {
    case 1:
      number.u8 = *at;
      return integer_unit * (is_signed ? (gint8) number.u8 : number.u8);
    case 2:
      memcpy (&number, at, 2);
      number.u16 = swap ? GUINT16_SWAP_LE_BE (number.u16) : number.u16;
      return integer_unit * (is_signed ? (gint16) number.u16 : number.u16);
    case 4:
      memcpy (&number, at, 4);
      number.u32 = swap ? GUINT32_SWAP_LE_BE (number.u32) : number.u32;
      if (table->kind == HF_NUMBER_FLOAT)
        return number.f32;
      return integer_unit * (is_signed ? (double) (gint32) number.u32 : (double) number.u32);
    default:
      memcpy (&number, at, 8);
      number.u64 = swap ? GUINT64_SWAP_LE_BE (number.u64) : number.u64;
      if (table->kind == HF_NUMBER_FLOAT)
        return number.f64;
      return integer_unit * (is_signed ? (double) (gint64) number.u64 : (double) number.u64);
  }
}

double
hf_map_table_get (const HfMapTable *self, int column, int row)
{
  return read_number (self, self->data + column * self->column_stride + row * self->row_stride, 1);
}

static void
fill_line (const HfMapTable *x, const HfMapTable *y, int column, int row, int length, bool down,
           double integer_unit, HfPosition *restrict positions)
{
  const char *at_x = x->data + column * x->column_stride + row * x->row_stride;
  const char *at_y = y->data + column * y->column_stride + row * y->row_stride +
                     (y->channels - 1) * y->channel_stride;
  gsize step_x = down ? x->row_stride : x->column_stride;
  gsize step_y = down ? y->row_stride : y->column_stride;
  gsize first = (gsize) row * x->width + column, step = down ? x->width : 1;

  for (int i = 0; i < length; i++)
    positions[first + i * step] =
        hf_position_round (read_number (x, at_x + i * step_x, integer_unit),
                           read_number (y, at_y + i * step_y, integer_unit));
}

void
hf_map_table_fill (const HfMapTable *x, const HfMapTable *y, int fraction_bits,
                   HfPosition *positions)
{
  double unit = ldexp (1, -fraction_bits);

  if (x->column_stride <= x->row_stride && y->column_stride <= y->row_stride) {
    for (int row = 0; row < x->height; row++)
      fill_line (x, y, 0, row, x->width, false, unit, positions);
    return;
  }
  for (int row = 0; row < x->height; row += BAND_ROWS) {
    for (int column = 0; column < x->width; column++)
      fill_line (x, y, column, row, MIN (BAND_ROWS, x->height - row), true, unit, positions);
  }
}
