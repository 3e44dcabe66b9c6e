/* The model's geometry. */
#include "tests/core/model/model.h"

const HfComponent *
component_in (const HfFormat *format, int plane)
{
  int c = format->n_components - 1;
  while (c > 0 && format->components[c].plane != plane)
    c--;
  return &format->components[c];
}

static HfPoint
first_site (const HfFormat *format, int plane)
{
  const HfComponent *steps = component_in (format, plane);
  return (HfPoint) { steps->step_x == 2 && !format->cosited_x ? 0.5 : 0,
                     steps->step_y == 2 && !format->cosited_y ? 0.5 : 0 };
}

HfPoint
to_picture (const HfFormat *format, int plane, HfPoint in_plane)
{
  HfPoint first = first_site (format, plane);
  int step_x = component_in (format, plane)->step_x, step_y = component_in (format, plane)->step_y;
  return (HfPoint) { first.x + step_x * in_plane.x, first.y + step_y * in_plane.y };
}

HfPoint
to_plane (const HfFormat *format, int plane, HfPoint in_picture)
{
  HfPoint first = first_site (format, plane);
  int step_x = component_in (format, plane)->step_x, step_y = component_in (format, plane)->step_y;
  return (HfPoint) { (in_picture.x - first.x) / step_x, (in_picture.y - first.y) / step_y };
}

HfPoint
project (HfMatrix matrix, HfPoint point)
{
  double image[3];
  for (int row = 0; row < 3; row++)
    image[row] =
        matrix.m[3 * row] * point.x + matrix.m[3 * row + 1] * point.y + matrix.m[3 * row + 2];
  return (HfPoint) { image[0] / image[2], image[1] / image[2] };
}

/* The adjugate, since a multiple of a matrix is the same map. */
HfMatrix
inverse_of (HfMatrix matrix)
{
  HfMatrix inverse;
  for (int row = 0; row < 3; row++) {
    const double *a = &matrix.m[(row + 1) % 3 * 3], *b = &matrix.m[(row + 2) % 3 * 3];
    for (int i = 0; i < 3; i++)
      inverse.m[3 * i + row] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
  }
  return inverse;
}

HfRect
samples_touched (const HfFormat *format, int plane, HfRect rect)
{
  int left = MAX (rect.x, 0), right = MIN (rect.x + rect.width, format->width);
  int top = MAX (rect.y, 0), bottom = MIN (rect.y + rect.height, format->height);
  int step_x = component_in (format, plane)->step_x, step_y = component_in (format, plane)->step_y;
  if (left >= right || top >= bottom)
    return (HfRect) { 0 };
  return (HfRect) { left / step_x, top / step_y, (right - 1) / step_x - left / step_x + 1,
                    (bottom - 1) / step_y - top / step_y + 1 };
}

bool
contains (HfRect rect, int x, int y)
{
  return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}
