layer_check_deps = [
  check_dep,
  library_dep,
  dependency('gdk-pixbuf-2.0'),
  dependency('gstreamer-app-1.0'),
  dependency('gstreamer-controller-1.0'),
]
layer_check_dep = declare_dependency(
  dependencies: layer_check_deps,
  link_with: static_library(
    'hf-check-layers',
    files('face-rig.c', 'pictures.c'),
    dependencies: layer_check_deps,
  ),
)

foreach name, suites : {
  'batches': ['threads'],
  'composite': [],
  'composite-files': [],
  'device-frame': [],
  'facecrop': [],
  'face-branch': ['threads'],
  'face-results': ['threads'],
  'layermux': ['threads'],
  'layer-endurance': ['threads'],
  'mixer': ['threads'],
  'odd-crops': [],
  'placement': [],
  'privacy': [],
}
  program = executable(name, name + '.c', dependencies: [layer_check_dep, hip_dep])
  test(name, program, suite: suites, kwargs: check_kwargs)
endforeach
