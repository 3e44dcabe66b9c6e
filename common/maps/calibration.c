#include "common/maps/calibration.h"

#include "common/maps/document.h"

/* Lists of names, the most telling first. */
#define NAMES(...) ((const char *const[]) { __VA_ARGS__, NULL })
#define CAMERA_NAMES NAMES ("camera_matrix", "intrinsic_matrix", "K", "mtx")
#define DISTORTION_NAMES \
  NAMES ("distortion_coefficients", "distortion_coeffs", "dist_coeffs", "dist_coeff", "D", "dist")
#define SIZE_NAMES NAMES ("resolution", "image_size", "camera_resolution")

static const struct {
  const char *name;
  HfLensModel model;
} named_models[] = {
  { "plumb_bob", HF_LENS_PINHOLE },   { "rational_polynomial", HF_LENS_PINHOLE },
  { "pinhole", HF_LENS_PINHOLE },     { "radtan", HF_LENS_PINHOLE },
  { "equidistant", HF_LENS_FISHEYE }, { "fisheye", HF_LENS_FISHEYE },
};

static const HfNode *
find (const HfNode *parent, const char *const *names)
{
  for (; *names; names++) {
    for (guint i = 0; i < parent->children->len; i++) {
      const HfNode *child = parent->children->pdata[i];
      if (hf_name_equal (child->key, *names))
        return child;
    }
  }
  return NULL;
}

/* A matrix is a list, or has its numbers under "data". */
static const HfNode *
values_of (const HfNode *node)
{
  const HfNode *data = find (node, NAMES ("data"));
  return data ? data : node;
}

static bool
is_zero (const double *numbers, int count)
{
  for (int i = 0; i < MIN (count, HF_NODE_MAX_NUMBERS); i++) {
    if (numbers[i] != 0)
      return false;
  }
  return true;
}

/* Repeats that agree are harmless, as in a recording of a ROS topic. */
static gboolean
check_unique (const HfNode *parent, const HfNode *node, GError **error)
{
  const HfNode *values = values_of (node);
  for (guint i = 0; i < parent->children->len; i++) {
    const HfNode *other = parent->children->pdata[i];
    if (!g_str_equal (other->key, node->key))
      continue;
    bool same = values_of (other)->n_numbers == values->n_numbers &&
                g_strcmp0 (values_of (other)->word, values->word) == 0;
    for (int n = 0; same && n < HF_NODE_MAX_NUMBERS; n++)
      same = values_of (other)->numbers[n] == values->numbers[n];
    if (!same)
      return HF_REFUSE (error, "gives %s twice, with different values; keep one", node->key);
  }
  return TRUE;
}

/* A `count` of 0 takes any. The result, if there is one, is values_of (node). */
static gboolean
check_numbers (const HfNode *parent, const HfNode *node, int count, GError **error)
{
  const HfNode *values = values_of (node);
  const HfNode *rows = find (node, NAMES ("rows")), *columns = find (node, NAMES ("cols"));

  if (values->word)
    return HF_REFUSE (error, "has \"%s\" in %s, where a finite number in plain text belongs",
                      values->word, node->key);
  if (count && values->n_numbers != count)
    return HF_REFUSE (error, "has %d numbers in %s, which needs %d", values->n_numbers, node->key,
                      count);
  if (rows && columns && rows->numbers[0] * columns->numbers[0] != values->n_numbers)
    return HF_REFUSE (error, "has %d numbers in %s, whose rows and cols say %gx%g",
                      values->n_numbers, node->key, rows->numbers[0], columns->numbers[0]);
  return check_unique (parent, node, error);
}

/* Reads three rows, and keeps their first three columns. */
static gboolean
read_matrix (const HfNode *parent, const HfNode *node, int columns, HfMatrix *matrix,
             GError **error)
{
  if (!check_numbers (parent, node, 3 * columns, error))
    return FALSE;
  for (int i = 0; i < 9; i++)
    matrix->m[i] = values_of (node)->numbers[i / 3 * columns + i % 3];
  return TRUE;
}

static gboolean
read_camera (const HfNode *parent, const HfNode *node, int columns, HfMatrix *camera,
             HfMatrix *inverse, GError **error)
{
  if (!read_matrix (parent, node, columns, camera, error))
    return FALSE;

  const double *m = camera->m;
  if (m[3] != 0 || m[6] != 0 || m[7] != 0 || m[8] != 1 || !hf_matrix_invert (*camera, inverse))
    return HF_REFUSE (error,
                      "has [%g %g %g; %g %g %g; %g %g %g] as %s, which is not a camera's "
                      "[fx 0 cx; 0 fy cy; 0 0 1]; is it transposed, or not calibrated?",
                      m[0], m[1], m[2], m[3], m[4], m[5], m[6], m[7], m[8], node->key);
  return TRUE;
}

/* ROS drivers leave R and P at zero when they have none. */
static bool
is_given (const HfNode *node)
{
  const HfNode *values = node ? values_of (node) : NULL;
  return values &&
         (values->word || values->n_numbers == 0 || !is_zero (values->numbers, values->n_numbers));
}

/* Outside ROS, R and P are usually the camera's pose, which is no part of undistorting. */
static gboolean
read_rectification (HfLens *lens, const HfNode *camera, GError **error)
{
  bool names_model = find (camera, NAMES ("distortion_model")) != NULL;
  const HfNode *rotation = find (camera, NAMES ("rectification_matrix"));
  const HfNode *projection = find (camera, NAMES ("projection_matrix", "P"));

  lens->unrectify = HF_MATRIX_IDENTITY;
  if (rotation && !projection)
    return HF_REFUSE (error, "has %s but no projection_matrix; is it cut short?", rotation->key);
  if (!projection || !(rotation || names_model))
    return TRUE;
  if (!rotation)
    rotation = find (camera, NAMES ("R"));

  HfMatrix matrix;
  int columns = values_of (projection)->n_numbers == 9 ? 3 : 4;
  if (is_given (projection) &&
      !read_camera (camera, projection, columns, &matrix, &lens->output_to_ray, error))
    return FALSE;
  if (!is_given (rotation))
    return TRUE;
  if (!read_matrix (camera, rotation, 3, &matrix, error))
    return FALSE;
  if (!hf_matrix_invert (matrix, &lens->unrectify))
    return HF_REFUSE (error, "has a singular %s, which must be a rotation", rotation->key);

  /* That inverse is right up to a factor, whose sign tells what lies in front of the camera. */
  double factor = hf_matrix_chain (matrix, lens->unrectify).m[8];
  for (int i = 0; i < 9; i++)
    lens->unrectify.m[i] /= factor;
  return TRUE;
}

static gboolean
read_model (const HfNode *camera, HfLensModel *model, GError **error)
{
  const HfNode *named = find (camera, NAMES ("distortion_model"));
  const HfNode *flag = find (camera, NAMES ("fisheye_model")); /* OpenCV's calibration tutorial */

  if (flag && flag->n_numbers == 1)
    *model = flag->numbers[0] != 0 ? HF_LENS_FISHEYE : HF_LENS_PINHOLE;
  if (!named || !named->word)
    return TRUE;
  if (!check_unique (camera, named, error))
    return FALSE;

  for (guint i = 0; i < G_N_ELEMENTS (named_models); i++) {
    if (hf_name_equal (named->word, named_models[i].name)) {
      *model = named_models[i].model;
      return TRUE;
    }
  }
  return HF_REFUSE (error,
                    "has the %s \"%s\"; plumb_bob, rational_polynomial and equidistant can be "
                    "read, and lens-model overrides the name",
                    named->key, named->word);
}

static gboolean
read_distortion (HfLens *lens, const HfNode *camera, HfLensModel model, GError **error)
{
  G_STATIC_ASSERT ((int) HF_NODE_MAX_NUMBERS == (int) HF_LENS_MAX_COEFFICIENTS);

  const HfNode *node = find (camera, DISTORTION_NAMES);
  if (!node)
    return HF_REFUSE (error, "has a camera matrix, but no distortion_coefficients, dist_coeffs "
                             "or D beside it");
  if (!check_numbers (camera, node, 0, error) ||
      (model == HF_LENS_AUTO && !read_model (camera, &model, error)))
    return FALSE;

  int count = values_of (node)->n_numbers;
  memcpy (lens->coefficients, values_of (node)->numbers, sizeof lens->coefficients);
  lens->fisheye = model == HF_LENS_FISHEYE;

  if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
    return HF_REFUSE (error,
                      "has %d numbers in %s; a pinhole lens has 4, 5, 8, 12 or 14, a fisheye 4",
                      count, node->key);
  if (lens->fisheye && !is_zero (lens->coefficients + 4, count - 4))
    return HF_REFUSE (error, "has %d numbers in %s, and a fisheye has 4; check lens-model", count,
                      node->key);
  if (count == 4 && model == HF_LENS_AUTO)
    return HF_REFUSE (error, "has four distortion coefficients and names no model, so they could "
                             "be either; set lens-model to pinhole or fisheye");
  return TRUE;
}

static gboolean
set_size (HfLens *lens, double width, double height, GError **error)
{
  if (MIN (width, height) < 1 || MAX (width, height) > HF_MAX_SIZE || width != floor (width) ||
      height != floor (height))
    return HF_REFUSE (error, "gives a picture size of %gx%g; each side must be whole, 1 to %d",
                      width, height, HF_MAX_SIZE);

  /* A plain width and height may be those of the chessboard. */
  HfPoint centre = { lens->camera.m[2], lens->camera.m[5] };
  if (centre.x > 2 * width && centre.y > 2 * height)
    return HF_REFUSE (error,
                      "gives a picture size of %gx%g, far too small for a camera centred on "
                      "(%g, %g); give the true one as image_width and image_height",
                      width, height, centre.x, centre.y);
  lens->width = (int) width;
  lens->height = (int) height;
  return TRUE;
}

static gboolean
read_sides (HfLens *lens, const HfNode *parent, const HfNode *width, const HfNode *height,
            GError **error)
{
  if (!width || !height)
    return HF_REFUSE (error, "has %s but not the picture's %s", (width ? width : height)->key,
                      width ? "height" : "width");
  return check_numbers (parent, width, 1, error) && check_numbers (parent, height, 1, error) &&
         set_size (lens, values_of (width)->numbers[0], values_of (height)->numbers[0], error);
}

/* Leaves the size at 0 where `parent` gives none. */
static gboolean
read_size (HfLens *lens, const HfNode *parent, GError **error)
{
  const HfNode *width = find (parent, NAMES ("image_width"));
  const HfNode *height = find (parent, NAMES ("image_height"));
  if (width || height)
    return read_sides (lens, parent, width, height, error);

  const HfNode *pair = find (parent, SIZE_NAMES);
  const HfNode *holder = pair ? pair : parent;
  width = find (holder, NAMES ("width"));
  height = find (holder, NAMES ("height"));
  if (width && height)
    return read_sides (lens, holder, width, height, error);

  return !pair ||
         (check_numbers (parent, pair, 2, error) &&
          set_size (lens, values_of (pair)->numbers[0], values_of (pair)->numbers[1], error));
}

/* A lone number or word under a name as short as K is some other setting. */
static const HfNode *
find_camera_matrix (const HfNode *parent)
{
  const HfNode *node = find (parent, CAMERA_NAMES);
  bool is_other = node && strlen (node->key) == 1 && node->n_numbers <= 1 && !node->children->len;
  return is_other ? NULL : node;
}

/* Finds the node nearest the root that holds a camera matrix. */
static gboolean
find_camera (const HfNode *root, const HfNode **camera, GError **error)
{
  g_autoptr (GPtrArray) nodes = g_ptr_array_new ();
  g_ptr_array_add (nodes, (gpointer) root);

  *camera = NULL;
  for (guint i = 0; !*camera && i < nodes->len;) {
    for (guint level_end = nodes->len; i < level_end; i++) {
      const HfNode *node = nodes->pdata[i];
      g_ptr_array_extend (nodes, node->children, NULL, NULL);
      if (!find_camera_matrix (node))
        continue;
      if (*camera)
        return HF_REFUSE (error, "holds several cameras (%.40s, %.40s); give each its own file",
                          (*camera)->key, node->key);
      *camera = node;
    }
  }
  return *camera || HF_REFUSE (error, "is not a .npy or PGM map, nor a calibration: it has no "
                                      "camera_matrix, cameraMatrix or K");
}

gboolean
hf_calibration_read (HfLens *lens, const char *data, gsize size, HfLensModel model, GError **error)
{
  g_autoptr (HfNode) root = hf_document_read (data, size, error);
  const HfNode *camera;
  if (!root || !find_camera (root, &camera, error))
    return FALSE;

  /* In XML everything lies inside one element. */
  const HfNode *top = root->children->len == 1 ? root->children->pdata[0] : root;
  *lens = (HfLens) { 0 };
  return read_camera (camera, find_camera_matrix (camera), 3, &lens->camera, &lens->output_to_ray,
                      error) &&
         read_distortion (lens, camera, model, error) && read_rectification (lens, camera, error) &&
         read_size (lens, camera, error) && (lens->width || read_size (lens, top, error));
}
