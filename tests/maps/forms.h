/* One camera as many tools write it. */
#pragma once

#include "common/maps/map.h"

typedef struct {
  const char *name, *text;
  HfLensModel model;
  const char *camera;
} Form;

#define FORM_MATRIX "500, 0, 322, 0, 510, 238, 0, 0, 1"
#define FORM_LIST "500, 510, 322, 238"
#define FORM_TERMS "-0.2, 0.05, 0.002, -0.001"
#define FORM_SIZE "image_width: 640\nimage_height: 480\n"
#define FORM_KEYS(p) p "fx: 500\n" p "fy: 510\n" p "cx: 322\n" p "cy: 238\n"
#define FORM_RADTAN(p) p "k1: -0.2\n" p "k2: 0.05\n" p "p1: 0.002\n" p "p2: -0.001\n"
#define FORM_EQUI(p) p "k1: -0.2\n" p "k2: 0.05\n" p "k3: 0.002\n" p "k4: -0.001\n"
#define FORM_KALIBR                                                                               \
  "cam0:\n camera_model: omni\n intrinsics: [1.2, " FORM_LIST "]\n distortion_model: radtan\n"    \
  " distortion_coeffs: [" FORM_TERMS "]\n resolution: [640, 480]\n"                               \
  "cam1:\n camera_model: pinhole\n intrinsics: [" FORM_LIST "]\n distortion_model: equidistant\n" \
  " distortion_coeffs: [" FORM_TERMS "]\n resolution: [640, 480]\n"
#define FORM_STEREO(first, second)                                                           \
  FORM_SIZE "M" first ": [9, 0, 3, 0, 9, 2, 0, 0, 1]\nD" first ": [1, 1, 1, 1, 1]\nM" second \
            ": [" FORM_MATRIX "]\nD" second ": [" FORM_TERMS                                 \
            ", 0]\nR: [0, 1, 0, -1, 0, 0, 0, 0, 1]\n"
#define FORM_RIG                                                                                \
  "cameras:\n- name: rear\n  model: fisheye\n  K: [9, 0, 3, 0, 9, 2, 0, 0, 1]\n  D: [0, 0, 0, " \
  "0]\n"                                                                                        \
  "- name: Front\n  K: [" FORM_MATRIX "]\n  D: [" FORM_TERMS ", 0]\n" FORM_SIZE

/* clang-format off */
static const Form forms[] = {
  { "kalibr-by-name", FORM_KALIBR, HF_LENS_FISHEYE, "cam1" },
  { "kalibr-omni-by-number", FORM_KALIBR, HF_LENS_OMNIDIRECTIONAL, "0" },
  { "euroc", "resolution: [640, 480]\ncamera_model: pinhole\nintrinsics: [" FORM_LIST "]\n"
    "distortion_model: radial-tangential\ndistortion_coefficients: [" FORM_TERMS "]", HF_LENS_PINHOLE, NULL },
  { "orb-slam-2", FORM_KEYS ("Camera.") FORM_RADTAN ("Camera.")
    "Camera.width: 640\nCamera.height: 480\nViewer.PointSize:2", HF_LENS_PINHOLE, NULL },
  { "orb-slam-3", "Camera.type: \"KannalaBrandt8\"\nCamera1.fx: 9\nCamera1.k1: 9\n"
    FORM_KEYS ("Camera2.") FORM_EQUI ("Camera2.") "Camera.width: 640\nCamera.height: 480",
    HF_LENS_FISHEYE, "camera2" },
  { "stella-vslam", "Camera:\n model: perspective\n cols: 640\n rows: 480\n" FORM_KEYS (" ")
    FORM_RADTAN (" "), HF_LENS_PINHOLE, NULL },
  { "vins", "model_type: PINHOLE\n" FORM_SIZE "distortion_parameters:\n" FORM_RADTAN (" ")
    "projection_parameters:\n" FORM_KEYS (" "), HF_LENS_PINHOLE, NULL },
  { "vins-mei", "model_type: MEI\n" FORM_SIZE "mirror_parameters: {xi: 1.2}\n"
    "distortion_parameters:\n" FORM_RADTAN (" ")
    "projection_parameters: {gamma1: 500, gamma2: 510, u0: 322, v0: 238}", HF_LENS_OMNIDIRECTIONAL, NULL },
  { "vins-kannala-brandt", "model_type: KANNALA_BRANDT\n" FORM_SIZE "projection_parameters: {k2: -0.2,"
    " k3: 0.05, k4: 0.002, k5: -0.001, mu: 500, mv: 510, u0: 322, v0: 238}", HF_LENS_FISHEYE, NULL },
  { "basalt", FORM_SIZE "intrinsics:\n- camera_type: ds\n  intrinsics: {fx: 9}\n- camera_type: kb4\n"
    "  intrinsics:\n" FORM_KEYS ("   ") FORM_EQUI ("   "), HF_LENS_FISHEYE, "1" },
  { "nerfstudio", "{\"camera_model\": \"OPENCV\", \"fl_x\": 500, \"fl_y\": 510, \"cx\": 322.5, \"cy\": 238.5,"
    " \"w\": 640.0, \"h\": 480.0, \"k1\": -0.2, \"k2\": 0.05, \"p1\": 0.002, \"p2\": -0.001}", HF_LENS_PINHOLE, NULL },
  { "realsense", "width: 640\nheight: 480\nfx: 500\nfy: 510\nppx: 322\nppy: 238\n"
    "model: distortion.brown_conrady\ncoeffs: [" FORM_TERMS ", 0]", HF_LENS_PINHOLE, NULL },
  { "photonvision", "{resolution: {width: 640, height: 480}, lensmodel: LENSMODEL_OPENCV,\n"
    "cameraIntrinsics: {rows: 3, cols: 3, type: 6, data: [" FORM_MATRIX "]},\n"
    "distCoeffs: {rows: 1, cols: 8, type: 6, data: [" FORM_TERMS ", 0, 0, 0, 0]}}", HF_LENS_PINHOLE, NULL },
  { "gyroflow", "calib_dimension: {w: 640, h: 480}\ndistortion_model: null\nfisheye_params:\n"
    " camera_matrix: [" FORM_MATRIX "]\n distortion_coeffs: [" FORM_TERMS "]", HF_LENS_FISHEYE, NULL },
  { "opencv-omnidir", FORM_SIZE "K: [" FORM_MATRIX "]\nD: [" FORM_TERMS "]\nxi: {rows: 1, cols: 1, data: [1.2]}",
    HF_LENS_OMNIDIRECTIONAL, NULL },
  { "opencv-stereo-by-number", FORM_STEREO ("1", "2"), HF_LENS_PINHOLE, "1" },
  { "opencv-stereo-by-name", FORM_STEREO ("1", "2"), HF_LENS_PINHOLE, "m2" },
  { "left-and-right", FORM_STEREO ("_left", "_right"), HF_LENS_PINHOLE, " Right" },
  { "list-by-name", FORM_RIG, HF_LENS_PINHOLE, "front" },
  { "list-of-one-camera", "- K: [" FORM_MATRIX "]\n- D: [" FORM_TERMS ", 0]\n- resolution: [640, 480]",
    HF_LENS_PINHOLE, NULL },
};
/* clang-format on */
