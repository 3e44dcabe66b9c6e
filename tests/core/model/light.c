/* The model's light, in nits, after ITU-R BT.2100, BT.2087, BT.2390 and BT.2408. */
#include "tests/core/model/model.h"

#define SDR_WHITE 203
#define HLG_PEAK 1000

static const double narrow_luminance[] = { 0.212639006, 0.715168679, 0.072192315 };
static const double wide_luminance[] = { 0.262700212, 0.677998072, 0.059301716 };
static const HfMatrix to_wide = { { 0.627403896, 0.329283038, 0.043313066, 0.069097289, 0.919540395,
                                    0.011362316, 0.016391439, 0.088013308, 0.895595253 } };
static const HfMatrix to_narrow = { { 1.660491002, -0.587641139, -0.072849863, -0.124550475,
                                      1.132899897, -0.008349423, -0.018150763, -0.100578898,
                                      1.118729661 } };

bool
changes_light (const HfLighting *from, const HfLighting *to)
{
  return from->transfer != to->transfer || from->is_wide != to->is_wide;
}

static double
to_pq (double nits)
{
  double y = pow (nits / 10000, 0.1593017578125);
  return pow ((0.8359375 + 18.8515625 * y) / (1 + 18.6875 * y), 78.84375);
}

static double
from_pq (double signal)
{
  double e = pow (signal, 1 / 78.84375);
  return 10000 * pow (fmax (e - 0.8359375, 0) / (18.8515625 - 18.6875 * e), 1 / 0.1593017578125);
}

static double
luminance (const HfLighting *lighting, const double rgb[3])
{
  const double *shares = lighting->is_wide ? wide_luminance : narrow_luminance;
  return shares[0] * rgb[0] + shares[1] * rgb[1] + shares[2] * rgb[2];
}

static void
amplify (double rgb[3], double gain)
{
  for (int c = 0; c < 3; c++)
    rgb[c] *= gain;
}

static void
to_display (const HfLighting *from, double rgb[3])
{
  for (int c = 0; c < 3; c++) {
    double e = CLAMP (rgb[c], 0, 1);
    rgb[c] = from->transfer == HF_TRANSFER_PQ    ? from_pq (e)
             : from->transfer == HF_TRANSFER_SDR ? SDR_WHITE * pow (e, 2.4)
             : e > 0.5 ? (exp ((e - 0.55991073) / 0.17883277) + 0.28466892) / 12
                       : e * e / 3;
  }
  if (from->transfer == HF_TRANSFER_HLG)
    amplify (rgb, HLG_PEAK * pow (luminance (from, rgb), 0.2));
}

static void
from_display (const HfLighting *to, double white, double rgb[3])
{
  double y = luminance (to, rgb) / HLG_PEAK;
  for (int c = 0; c < 3; c++) {
    double scene = y > 0 ? rgb[c] / HLG_PEAK * pow (y, -0.2 / 1.2) : 0;
    double e = to->transfer == HF_TRANSFER_PQ    ? to_pq (rgb[c])
               : to->transfer == HF_TRANSFER_SDR ? pow (rgb[c] / white, 1 / 2.4)
               : 12 * scene > 1 ? 0.17883277 * log (12 * scene - 0.28466892) + 0.55991073
                                : sqrt (3 * scene);
    rgb[c] = fmin (e, 1);
  }
}

/* BT.2390's Hermite spline, from a source's peak to a display's white. */
static double
roll_off (double nits, double peak, double white)
{
  if (peak <= white)
    return fmin (nits, white);
  double top = to_pq (white) / to_pq (peak), knee = 1.5 * top - 0.5;
  double t = (fmin (to_pq (nits) / to_pq (peak), 1) - knee) / (1 - knee);
  if (t <= 0)
    return nits;
  return from_pq (to_pq (peak) *
                  ((2 * t * t * t - 3 * t * t + 1) * knee +
                   (t * t * t - 2 * t * t + t) * (1 - knee) + (3 * t * t - 2 * t * t * t) * top));
}

void
convert_light (const HfLighting *from, const HfLighting *to, double stray, double rgb[3])
{
  to_display (from, rgb);
  const double *m = to->is_wide ? to_wide.m : to_narrow.m, given[] = { rgb[0], rgb[1], rgb[2] };
  for (int c = 0; c < 3; c++, m += 3) {
    if (from->is_wide != to->is_wide)
      rgb[c] = m[0] * given[0] + m[1] * given[1] + m[2] * given[2];
    rgb[c] = fmax (rgb[c] + stray * fmax (fmax (given[0], given[1]), given[2]), 0);
  }

  double white = to->transfer == HF_TRANSFER_HLG ? HLG_PEAK : SDR_WHITE;
  double peak = from->transfer == HF_TRANSFER_HLG ? fmin (from->peak, HLG_PEAK) : from->peak;
  double brightest = fmax (fmax (rgb[0], rgb[1]), rgb[2]);
  if (from->transfer != HF_TRANSFER_SDR && to->transfer != HF_TRANSFER_PQ &&
      from->transfer != to->transfer && brightest > 0) {
    while (to->transfer == HF_TRANSFER_SDR &&
           pow (roll_off (SDR_WHITE, peak, white) / white, 1 / 2.4) > 0.945)
      white++;
    amplify (rgb, roll_off (brightest, peak, white) / brightest);
  }
  from_display (to, white, rgb);
}
