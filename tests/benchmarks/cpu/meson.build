opencv_dep = dependency('opencv5', required: false, include_type: 'system')
has_opencv = opencv_dep.found() and add_languages('cpp', native: false, required: false)

libyuv_dep = cc.find_library('yuv', has_headers: 'libyuv.h', required: false)
zimg_dep = dependency('zimg', required: false, include_type: 'system')

peer_sources = []
peer_args = []
peer_deps = []
foreach source, peer : {
  'opencv.cpp': [has_opencv, 'OPENCV', opencv_dep],
  'libyuv.c': [libyuv_dep.found(), 'LIBYUV', libyuv_dep],
  'zimg.c': [zimg_dep.found(), 'ZIMG', zimg_dep],
}
  if peer[0]
    peer_sources += source
    peer_args += '-DHAVE_' + peer[1]
    peer_deps += peer[2]
  endif
endforeach

executable(
  'bench-cpu',
  ['cases.c', 'routines.c', work_sources, peer_sources],
  c_args: peer_args,
  # OpenCV may come with a newer C++ library than the compiler's.
  link_args: has_opencv ? '-Wl,--allow-shlib-undefined' : [],
  dependencies: [formats_dep, peer_deps],
)

executable(
  'bench-cpu-elements',
  'elements.c',
  include_directories: root_inc,
  dependencies: [dependency('gstreamer-check-1.0'), dependency('gstreamer-video-1.0')],
)
