opencv_dep = dependency('opencv5', required: false, include_type: 'system')
has_opencv = opencv_dep.found() and add_languages('cpp', native: false, required: false)

executable(
  'bench-cpu',
  ['routines.c', work_sources, has_opencv ? 'opencv.cpp' : []],
  c_args: has_opencv ? '-DHAVE_OPENCV' : [],
  # OpenCV may come with a newer C++ library than the compiler's.
  link_args: has_opencv ? '-Wl,--allow-shlib-undefined' : [],
  dependencies: [common_dep, has_opencv ? opencv_dep : []],
)

executable(
  'bench-cpu-elements',
  'elements.c',
  include_directories: root_inc,
  dependencies: [dependency('gstreamer-check-1.0'), dependency('gstreamer-video-1.0')],
)
