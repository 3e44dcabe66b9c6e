base_rig = declare_dependency(
  compile_args: '-DHF_TEST_CPU_ONLY=@0@'.format(vendors.length() == 0 ? 1 : 0),
  link_with: static_library('hf-base-rig', 'rig.c', dependencies: [check_dep, gmodule_dep]),
  dependencies: [check_dep, gmodule_dep, dependency('gstreamer-controller-1.0')],
)

base_tests = ['devices', 'downstream-pool', 'filter', 'layouts']
if vendors.length() > 0
  base_tests += ['memory', 'transfers']
endif

foreach name : base_tests
  program = executable('base-' + name, name + '.c', dependencies: [base_rig, hip_dep, library_dep])
  test('base-' + name, program, suite: ['base', 'threads'], kwargs: check_kwargs)
endforeach

# Each fake library has a folder to itself, so that a test finds only the one that it links.
fake_libraries = {}
if vendors.length() > 0
  fake_deps = [hip_dep, dependency('gstreamer-video-1.0')]
  fake_kwargs = {
    'soversion': 0,
    'link_whole': static_library('hf-fake-memory', 'fake-memory.c', dependencies: fake_deps),
    'dependencies': fake_deps,
  }
  subdir('fake-hip')
endif
if 'nvidia' in vendors
  subdir('fake-cuda')
  subdir('fake-cuda-1.22')
endif

foreach kind, library : fake_libraries
  name = 'base-interop-' + kind
  test(
    name,
    executable(name, 'interop.c', link_with: library, dependencies: base_rig),
    suite: ['base', 'threads'],
    kwargs: check_kwargs + {'env': check_env + (kind == 'hip' ? {} : {'HF_STAND_IN_VENDOR': 'nvidia'})},
  )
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

test(
  'base-library-version',
  executable(
    'base-library-version',
    'library-version.c',
    dependencies: [dependency('gstreamer-1.0'), lsan_dep],
    export_dynamic: true,
  ),
  env: {'HF_TEST_PLUGIN': hipfilters_plugin.full_path(), 'GST_REGISTRY_DISABLE': 'yes'},
  depends: hipfilters_plugin,
  suite: 'base',
  protocol: 'tap',
)
