base_rig = declare_dependency(
  compile_args: '-DHF_TEST_CPU_ONLY=@0@'.format(vendors.length() == 0 ? 1 : 0),
  link_with: static_library('hf-base-rig', 'rig.c', dependencies: [check_dep, gmodule_dep]),
  dependencies: [check_dep, gmodule_dep, dependency('gstreamer-controller-1.0')],
)

base_tests = {'devices': [], 'filter': [], 'layouts': []}
if vendors.length() > 0
  fake_hip = shared_library(
    'gsthip-1.0',
    'fake-hip.c',
    soversion: 0,
    dependencies: [hip_dep, dependency('gstreamer-video-1.0')],
  )
  base_tests += {'memory': [], 'stock-memory': fake_hip, 'transfers': []}
endif

foreach name, libraries : base_tests
  program = executable('base-' + name, name + '.c', link_with: libraries, dependencies: base_rig)
  test('base-' + name, program, suite: ['base', 'threads'], kwargs: check_kwargs)
endforeach

subdir('stock-plugin')
test(
  'base-scale-name',
  executable('base-scale-name', 'scale-name.c', dependencies: dependency('gstreamer-1.0')),
  env: {
    'HF_TEST_PLUGIN': hipfilters_plugin.full_path(),
    'HF_TEST_STOCK_PLUGIN': stock_plugin.full_path(),
  },
  depends: [hipfilters_plugin, stock_plugin],
  suite: 'base',
  protocol: 'tap',
  timeout: 300,
)
