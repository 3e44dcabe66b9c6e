/* Conversion between formats in plain C. */
#include "common/cpu/routines.h"

/* Where one channel's samples lie in a row. */
typedef struct {
  uint8_t *first;
  int step;
} Channel;

static int
list_channels (const HfPlane *planes, int n_planes, int y, Channel channels[HF_MAX_CHANNELS])
{
  int count = 0;
  for (int p = 0; p < n_planes; p++)
    for (int c = 0; c < planes[p].channels; c++)
      channels[count++] = (Channel) { hf_plane_at (&planes[p], 0, y) + c, planes[p].channels };
  return count;
}

void
hf_plain_convert (const HfConvertJob *job, HfRows rows)
{
  HfConversion conversion = job->conversion;
  for (int y = rows.top; y < rows.bottom; y++) {
    Channel src[HF_MAX_CHANNELS], dst[HF_MAX_CHANNELS];
    int n_src = list_channels (job->src, job->n_src, y, src);
    int n_dst = list_channels (job->dst, job->n_dst, y, dst);

    for (int x = 0; x < job->dst[0].width; x++) {
      uint8_t inputs[HF_MAX_CHANNELS] = { 0 };
      for (int c = 0; c < n_src; c++)
        inputs[c] = src[c].first[x * src[c].step];
      for (int c = 0; c < n_dst; c++)
        dst[c].first[x * dst[c].step] = hf_convert_channel (&conversion, inputs, c);
    }
  }
}
