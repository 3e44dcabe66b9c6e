/* Maps stored as a number for each pixel, and their readers. */
#pragma once

#include "common/maps/reader.h"

typedef enum {
  HF_NUMBER_UNSIGNED,
  HF_NUMBER_SIGNED,
  HF_NUMBER_FLOAT,
} HfNumberKind;

/* A view of a file's numbers, which lie wholly inside it. */
typedef struct {
  const char *data;
  gpointer decoded; /* owned: what `data` points to where the file is text */
  int width, height;
  int channels; /* 2 holds x and y; 1 is half of a pair */
  gsize column_stride, row_stride, channel_stride;
  HfNumberKind kind;
  int number_size; /* 1, 2, 4 or 8 bytes; floats have 4 or 8 */
  bool big_endian;
} HfMapTable;

void hf_map_table_clear (HfMapTable *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HfMapTable, hf_map_table_clear)

/* For readers, which check what a header claims before they act on it. */
gboolean hf_map_table_set_size (HfMapTable *self, guint64 width, guint64 height, GError **error);
gboolean hf_map_table_set_data (HfMapTable *self, const char *data, gsize size, GError **error);

/* Takes x from the first channel of one table, and y from the last of another of its size. */
void hf_map_table_fill (const HfMapTable *x, const HfMapTable *y, int fraction_bits,
                        HfPosition *positions);

double hf_map_table_get (const HfMapTable *self, int column, int row);

/* A .npy file of any shape and type, whose data may be cut short. */
typedef struct {
  char *type, *shape; /* as the header spells them */
  bool is_fortran;
  guint64 sides[3]; /* the first ones, and then 1 */
  int n_sides;
  const char *data;
  gsize size;
} HfNpy;

gboolean hf_npy_open (HfNpy *self, const char *data, gsize size, GError **error);
void hf_npy_clear (HfNpy *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HfNpy, hf_npy_clear)
/* Views it as a table whose size and channels are set. */
gboolean hf_npy_view (const HfNpy *self, HfMapTable *table, GError **error);

bool hf_npy_detect (const char *data, gsize size);
gboolean hf_npy_read (HfMapTable *table, const char *data, gsize size, GError **error);

bool hf_pgm_detect (const char *data, gsize size);
gboolean hf_pgm_read (HfMapTable *table, const char *data, gsize size, GError **error);
