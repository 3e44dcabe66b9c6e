# Tests and benchmarks describe formats as the elements do.
formats_deps = [common_dep, dependency('gstreamer-video-1.0')]
formats_dep = declare_dependency(
  link_with: static_library('hf-test-formats', '../../gst/element/video.c', dependencies: formats_deps),
  dependencies: formats_deps,
)

cases_lib = static_library(
  'hf-test-cases',
  files('case-filter.c', 'case-layer.c', 'case-resample.c', 'case-tensor.c', 'case.c'),
  files('picture.c', 'target.c'),
  dependencies: formats_dep,
)
cases_dep = declare_dependency(link_with: cases_lib, dependencies: formats_dep)

cpu_parity = executable('cpu-parity', 'cpu-parity.c', dependencies: [cases_dep, tsan_dep])
test('cpu-parity', cpu_parity, protocol: 'tap', suite: 'core', timeout: 900)
test(
  'cpu-threads',
  cpu_parity,
  args: ['-r', '/threads'],
  protocol: 'tap',
  suite: 'threads',
  timeout: 600,
)

foreach name : ['antialias', 'cost']
  test(name, executable(name, name + '.c', dependencies: formats_dep), protocol: 'tap', suite: 'core')
endforeach

model_sources = files(
  'model/blur.c',
  'model/color.c',
  'model/layer.c',
  'model/light.c',
  'model/resample.c',
  'model/samples.c',
  'model/scale.c',
  'model/space.c',
  'model/taps.c',
)
accuracy = executable('accuracy', 'accuracy.c', model_sources, dependencies: cases_dep)
test('accuracy', accuracy, protocol: 'tap', suite: 'core', timeout: 600)

if vendors.length() > 0
  module_lists = []
  foreach list, names : {'COMMON': kernel_names, 'AMPERE': ampere_kernel_names}
    symbols = 'hf_module_' + ',hf_module_'.join(names).replace('-', '_')
    module_lists += f'-D@list@_MODULES=@symbols@'
  endforeach
  gpu_parity = executable(
    'gpu-parity',
    'gpu-parity.c',
    c_args: module_lists,
    dependencies: [cases_dep, hip_dep, stand_in_dep],
  )
  test('gpu-parity', gpu_parity, env: stand_in_env, depends: stand_in_lib, suite: 'core', timeout: 900)
endif

if 'nvidia' in vendors
  foreach operation : ['scale', 'blur', 'rare']
    test(
      'gpu-parity-mma-' + operation,
      gpu_parity,
      args: ['-p', '/small/' + operation],
      env: stand_in_env + {'HF_STAND_IN_VENDOR': 'ampere'},
      depends: stand_in_lib,
      suite: 'core',
      timeout: 900,
    )
  endforeach
endif
