/* What the tools call each part of a calibration, the most telling name first. Reading another
 * tool's files should take only more names here. Letter case and what parts the words do not count.
 */
#pragma once

#define HF_NAMES(...) ((const char *const[]) { __VA_ARGS__, NULL })

/* A camera is found by one of these. If any has a name of the first list, the others are ignored.
 */
#define HF_MATRIX_NAMES HF_NAMES ("camera_matrix", "intrinsic_matrix", "K", "mtx")
#define HF_INTRINSICS_NAMES HF_NAMES ("intrinsics", "camera_intrinsics", "intrinsic", "M")
#define HF_FX_NAMES HF_NAMES ("fx", "fl_x", "gamma1", "mu", "fu", "focal_length_x")

#define HF_FY_NAMES HF_NAMES ("fy", "fl_y", "gamma2", "mv", "fv", "focal_length_y")
#define HF_CX_NAMES HF_NAMES ("cx", "u0", "ppx", "cu", "pu", "principal_point_x")
#define HF_CY_NAMES HF_NAMES ("cy", "v0", "ppy", "cv", "pv", "principal_point_y")
/* Files with this one put the centres of pixels at halves. */
#define HF_HALF_PIXEL_NAMES HF_NAMES ("fl_x")

/* Mappings whose keys count as the camera's own. */
#define HF_GROUP_NAMES                                                                           \
  HF_NAMES ("projection_parameters", "distortion_parameters", "mirror_parameters", "intrinsics", \
            "intrinsic", "distortion")
/* What one camera of a list is called. */
#define HF_LABEL_NAMES HF_NAMES ("name", "camera_name", "label")

#define HF_DISTORTION_NAMES                                                                   \
  HF_NAMES ("distortion_coefficients", "distortion_coeffs", "dist_coeffs", "dist_coeff", "D", \
            "dist", "distortion", "distortion_parameters", "coeffs")
/* Coefficients with a key each, in OpenCV's order. Camodocal counts a fisheye's from k2. */
#define HF_PINHOLE_TERMS                                                                     \
  HF_NAMES ("k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6", "s1", "s2", "s3", "s4", "tau_x", \
            "tau_y")
#define HF_FISHEYE_TERMS HF_NAMES ("k1", "k2", "k3", "k4", "k5")
#define HF_LACKED_TERMS \
  HF_NAMES ("k0", "k7", "k8", "p3", "p4", "b1", "b2", "sx1", "sy1", "alpha", "beta", "omega")

/* Some tools give the model under these, and others a product's name. */
#define HF_MODEL_NAMES                                                               \
  HF_NAMES ("distortion_model", "camera_model", "model_type", "model", "lens_model", \
            "distortion_type", "projection_model", "projection_type", "camera_type", "type")
#define HF_FISHEYE_FLAG_NAMES HF_NAMES ("fisheye_model", "fisheye", "is_fisheye", "use_fisheye")
/* Four coefficients under this key are a fisheye's. */
#define HF_FISHEYE_HOLDER_NAMES HF_NAMES ("fisheye_params")

/* The words for each model. A word may follow a dot, as in "distortion.brown_conrady". */
#define HF_PINHOLE_MODELS                                                                         \
  HF_NAMES ("plumb_bob", "rational_polynomial", "pinhole", "radtan", "radial_tangential", "none", \
            "brown_conrady", "rs2_distortion_brown_conrady", "rs2_distortion_none", "opencv",     \
            "full_opencv", "lensmodel_opencv", "lensmodel_opencv8", "perspective", "rectified")
#define HF_FISHEYE_MODELS                                                         \
  HF_NAMES ("equidistant", "fisheye", "equi", "opencv_fisheye", "kannala_brandt", \
            "kannala_brandt4", "kannala_brandt8", "rs2_distortion_kannala_brandt4", "kb4")
#define HF_OMNIDIRECTIONAL_MODELS HF_NAMES ("omni", "omnidir", "omnidirectional", "mei")
#define HF_EQUIRECTANGULAR_MODELS HF_NAMES ("equirectangular")
/* Those of Kalibr, Basalt, camodocal, COLMAP, stella_vslam, RealSense and Gyroflow. */
#define HF_LACKED_MODELS                                                                   \
  HF_NAMES ("ucm", "eucm", "ds", "double_sphere", "fov", "scaramuzza", "ocam", "division", \
            "radial_division", "ftheta", "thin_prism_fisheye", "fisheye624",               \
            "inverse_brown_conrady", "modified_brown_conrady", "poly3", "poly5", "ptlens", \
            "insta360")

/* The output's camera, as cv2.getOptimalNewCameraMatrix gives it. */
#define HF_NEW_CAMERA_NAMES \
  HF_NAMES ("new_camera_matrix", "new_camera_mtx", "optimal_camera_matrix", "new_K", "K_new")

#define HF_SIZE_NAMES HF_NAMES ("resolution", "image_size", "camera_resolution", "calib_dimension")
/* These may as well hold the size of a chessboard or a window, or have the height first. */
#define HF_LOOSE_SIZE_NAMES                                                      \
  HF_NAMES ("img_size", "frame_size", "image_shape", "img_shape", "frame_shape", \
            "image_dimensions", "image_resolution", "DIM", "image", "size", "shape")
#define HF_LOOSE_WIDTH_NAMES \
  HF_NAMES ("img_width", "frame_width", "camera_width", "width", "w", "cols")
#define HF_LOOSE_HEIGHT_NAMES \
  HF_NAMES ("img_height", "frame_height", "camera_height", "height", "h", "rows")
