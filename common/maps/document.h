/* A YAML, JSON, XML or .npz file, reduced to what a calibration needs: a tree of keys, each with
 * the numbers under it in order, however its lists are nested. */
#pragma once

#include "common/maps/reader.h"

enum {
  HF_DOCUMENT_MAX_SIZE = 4 << 20,
  HF_DOCUMENT_MAX_DEPTH = 32,
  HF_DOCUMENT_MAX_KEYS = 65536,
  HF_NODE_MAX_NUMBERS = 14,
};

/* For a file in a line format, which may be taken for faulty YAML or for YAML with no camera. */
#define HF_TYPE_IT_INSTEAD                                                                       \
  ". For a format such as COLMAP's, KITTI's or ost.txt, type the numbers in place of location: " \
  "intrinsics=\"<fx,fy,cx,cy>\" distortion=\"<k1,k2,p1,p2,k3>\" "                                \
  "calibration-size=\"<width,height>\""

typedef struct HfNode HfNode;

struct HfNode {
  const HfNode *parent; /* NULL for the root */
  char *key;            /* as the file spells it */
  char *name;           /* what it is looked up by, if that is not `key` */
  int item, n_items;   /* which of its parent's items it came in, and how many its own lists have */
  GPtrArray *children; /* of HfNode */
  char *word;          /* the start of the first value that is not a finite number, or NULL */
  int n_numbers;       /* may be more than are kept */
  double numbers[HF_NODE_MAX_NUMBERS];
  char *comma; /* the first two numbers that may be one with a decimal comma, as "0,28", or NULL */
  bool has_point; /* a number has a decimal point */
};

/* Returns the root. */
HfNode *hf_document_read (const char *data, gsize size, GError **error);
HfNode *hf_node_new (const HfNode *parent, const char *key);
/* Adds a copy of `node`, which shares its children, to another parent. `name` may be NULL. */
void hf_node_adopt (HfNode *parent, const HfNode *node, const char *name);
void hf_node_free (HfNode *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (HfNode, hf_node_free)

/* Whether text spells a name, ignoring letter case and whatever separates the words. */
bool hf_name_equal (const char *text, const char *name);

/* What follows is for the readers of each syntax, which get valid UTF-8 with Unix line ends. */

typedef struct {
  HfNode *open[HF_DOCUMENT_MAX_DEPTH + 1]; /* from the root down */
  int depth;
  int n_keys;
  /* The last number, if it was all digits, and whether only a comma lies between it and the next
   * value. The reader sets the second where the comma is a part of its syntax. */
  char whole[24];
  bool follows_comma;
} HfDocument;

/* Opens a key of the open node or, with NULL, a list or mapping that adds to that node itself. */
gboolean hf_document_enter (HfDocument *self, const char *key, GError **error);
void hf_document_leave (HfDocument *self);
/* Adds values, separated by blanks or commas, to the open node. */
void hf_document_add_text (HfDocument *self, const char *text);

gboolean hf_yaml_read (HfDocument *document, const char *text, GError **error);
gboolean hf_xml_read (HfDocument *document, const char *text, GError **error);
gboolean hf_npz_read (HfDocument *document, const char *data, gsize size, GError **error);
