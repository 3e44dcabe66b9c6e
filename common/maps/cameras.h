/* Finds the cameras of a calibration's document, however its tool tells them apart: by the key that
 * each lies under, as items of a list, or by a label in each key, as in M1, K_left or Camera2.fx.
 */
#pragma once

#include "common/maps/keys.h"

typedef struct {
  /* Holds the camera's keys, by their names without its label, and borrows the document. Its parent
   * is that of the mapping that they lie in. */
  HfNode *keys;
  bool has_label;
  bool is_plain; /* it was found by one of HF_MATRIX_NAMES, with no label */
} HfCamera;

/* `wanted` is a camera's name or its number from 0. With NULL or "", there must be only one. */
gboolean hf_camera_find (HfCamera *self, const HfNode *root, const char *wanted, GError **error);
void hf_camera_clear (HfCamera *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (HfCamera, hf_camera_clear)
