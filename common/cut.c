#include "common/cut.h"

#include "common/composite.h"

void
hf_cut_clear (HfCut *self)
{
  hf_converter_clear (&self->reader);
  hf_converter_clear (&self->writer);
}

static void
describe_crop (HfPasses *passes, const HfCrop *crop, int index, const HfImage *image,
               HfCutCrop *cut)
{
  HfMatrix to_frame = HF_MATRIX_IDENTITY;
  if (!hf_matrix_invert (crop->matrix, &to_frame))
    g_set_error (hf_passes_get_error (passes), HF_ERROR, HF_ERROR_SETTINGS,
                 "the matrix of crop %d is singular", index);
  cut->canvas = hf_canvas_from_image (image);
  cut->footprint =
      crop->antialias ? hf_matrix_get_footprint (to_frame, (HfPoint) { 0, 0 }) : HF_ONE_SAMPLE;
  for (gsize i = 0; i < G_N_ELEMENTS (cut->matrix); i++)
    cut->matrix[i] = (float) to_frame.m[i];
}

void
hf_cut_add_passes (HfCut *self, HfPasses *passes, const HfImage *frame, const HfCrop *crops,
                   int n_crops)
{
  g_return_if_fail (n_crops >= 1 && n_crops <= HF_MAX_CROPS);

  int first_temporary = hf_passes_count_temporaries (passes);
  HfFormat frame_format = hf_canvas_format (&frame->format, &frame->format.lighting);
  HfFormat crop_format = hf_canvas_format (&crops[0].image.format, &frame->format.lighting);
  HfImage source = hf_converter_read (&self->reader, passes, frame, &frame_format);
  HfImage cuts[HF_MAX_CROPS];

  hf_passes_begin (passes, HF_PASS_CUT);
  HfCutJob *job = hf_passes_new_job (passes, HfCutJob);
  job->frame = hf_canvas_from_image (&source);
  job->frame.alpha = HF_NO_ALPHA; /* sampled as one more channel, and weighting none */
  job->color = hf_color_map_between (&frame_format, &crop_format);
  job->n_crops = n_crops;
  for (int i = 0; i < n_crops; i++) {
    cuts[i] = hf_converter_stand_in (passes, &crops[i].image, &crop_format);
    describe_crop (passes, &crops[i], i, &cuts[i], &job->crops[i]);
  }

  for (int i = 0; i < n_crops; i++)
    hf_converter_write (&self->writer, passes, &cuts[i], &crops[i].image);
  hf_passes_release_temporaries (passes, first_temporary);
}
