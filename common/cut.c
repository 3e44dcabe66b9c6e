#include "common/cut.h"

#include "common/composite.h"

void
hf_cut_add_passes (HfPasses *passes, const HfImage *frame, const HfCrop *crops, int n_crops)
{
  g_return_if_fail (n_crops >= 1 && n_crops <= HF_MAX_CROPS);

  hf_passes_begin (passes, HF_PASS_CUT);
  HfCutJob *job = hf_passes_new_job (passes, HfCutJob);
  job->frame = hf_canvas_from_image (frame);
  job->frame.alpha = HF_NO_ALPHA; /* sampled as one more channel, and weighting none */
  job->color = hf_color_map_between (&frame->format, &crops[0].image.format);
  job->n_crops = n_crops;

  for (int i = 0; i < n_crops; i++) {
    HfCutCrop *cut = &job->crops[i];
    HfMatrix to_frame;
    if (!hf_matrix_invert (crops[i].matrix, &to_frame)) {
      g_set_error (hf_passes_get_error (passes), HF_ERROR, HF_ERROR_SETTINGS,
                   "the matrix of crop %d is singular", i);
      return;
    }
    cut->canvas = hf_canvas_from_image (&crops[i].image);
    for (gsize j = 0; j < G_N_ELEMENTS (cut->matrix); j++)
      cut->matrix[j] = (float) to_frame.m[j];
  }
}
