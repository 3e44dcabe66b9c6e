#include "common/cut.h"

#include "common/layer.h"

gboolean
hf_cut_run (HfBackend *backend, const HfImage *frame, const HfCrop *crops, int n_crops,
            GError **error)
{
  g_return_val_if_fail (n_crops >= 1 && n_crops <= HF_MAX_CROPS, FALSE);

  HfCutCrop cuts[HF_MAX_CROPS];
  for (int i = 0; i < n_crops; i++) {
    HfMatrix to_frame;
    if (!hf_matrix_invert (crops[i].matrix, &to_frame)) {
      g_set_error (error, HF_ERROR, HF_ERROR_SETTINGS, "the matrix of crop %d is singular", i);
      return FALSE;
    }
    cuts[i].canvas = hf_canvas_from_image (&crops[i].image);
    for (gsize j = 0; j < G_N_ELEMENTS (cuts[i].matrix); j++)
      cuts[i].matrix[j] = (float) to_frame.m[j];
  }

  HfCutJob job = {
    .frame = hf_picture_from_image (frame),
    .color = hf_color_map_between (&frame->format, &crops[0].image.format),
    .crops = cuts,
    .n_crops = n_crops,
  };
  /* A crop is a plain sample of the frame, whose alpha is one more channel. */
  job.frame.alpha = HF_NO_ALPHA;
  return backend->ops->cut (backend, &job, error);
}
