# A test runs on the stand-in with `env: stand_in_env` and `depends: stand_in_lib`, and controls it
# through stand-in.h with `stand_in_dep`. A CPU-only build defines none of them.

# `meson test --setup=gpu` runs the same tests on a real GPU.
add_test_setup(
  'gpu',
  exe_wrapper: ['env', '-u', 'LD_LIBRARY_PATH', '-u', 'HF_TEST_STAND_IN'],
  env: {'HIPFILTERS_REQUIRE_GPU': '1'},
)

if vendors.length() == 0
  subdir_done()
endif

host_kernels = []
foreach name : kernel_names + ampere_kernel_names + probe_names
  host_kernels += configure_file(
    input: name in probe_names ? 'probe.cpp.in' : 'kernel.cpp.in',
    output: name + '.cpp',
    configuration: {'NAME': name},
  )
endforeach

stand_in_deps = [glib_dep, libm_dep, dependency('dl'), dependency('threads')]
stand_in_library = shared_library(
  'amdhip64',
  files(
    'async-copies.c',
    'blocks.c',
    'contexts.c',
    'control.c',
    'fibers.c',
    'memory.c',
    'modules.c',
    'streams.c',
  ),
  host_kernels,
  soversion: 7,
  c_args: ['-DDEFAULT_VENDOR="@0@"'.format(vendors[0]), '-fvisibility=hidden'],
  # Kernels run under the stand-in's one lock, so ThreadSanitizer has nothing to find in them.
  cpp_args: [
    '-fno-strict-aliasing', '-ffp-contract=off', '-fno-exceptions', '-fno-sanitize=thread', '-g1',
    '-Wno-unknown-pragmas', '-Wno-unused-parameter',
  ],
  include_directories: root_inc,
  dependencies: stand_in_deps,
)
stand_in_lib = custom_target(
  output: 'libcuda.so.1',
  command: ['ln', '-sf', 'libamdhip64.so.7', '@OUTPUT@'],
  depends: stand_in_library,
  build_by_default: true,
)
stand_in_env = {'LD_LIBRARY_PATH': meson.current_build_dir()}
stand_in_dep = declare_dependency(include_directories: root_inc, dependencies: gmodule_dep)

test_runtime = executable('test-runtime', 'test-runtime.c', dependencies: [hip_dep, tsan_dep])
runtime_kwargs = {'depends': stand_in_lib, 'protocol': 'tap', 'timeout': 300}
test('runtime', test_runtime, env: stand_in_env, suite: 'threads', kwargs: runtime_kwargs)
if 'nvidia' in vendors
  test(
    'runtime-ampere',
    test_runtime,
    args: ['-p', '/nvidia/device_with_a_wrong_primitive_is_refused'],
    env: stand_in_env + {'HF_STAND_IN_VENDOR': 'ampere'},
    kwargs: runtime_kwargs,
  )
endif

if 'amd' in vendors
  second_stand_in = shared_module(
    'amdhip64-bundled',
    objects: stand_in_library.extract_all_objects(recursive: true),
    dependencies: stand_in_deps,
  )
  test(
    'choosing',
    executable('test-choosing', 'test-choosing.c', dependencies: hip_dep),
    env: stand_in_env + {'HF_TEST_SECOND_STAND_IN': second_stand_in.full_path()},
    depends: [stand_in_lib, second_stand_in],
    protocol: 'tap',
    timeout: 300,
  )
endif

if cc.has_header('hip/hip_runtime_api.h', args: '-D__HIP_PLATFORM_AMD__')
  static_library('declarations', 'declarations.c', include_directories: root_inc, dependencies: glib_dep)
else
  message('Skipping the check of our HIP declarations: it needs the headers of libamdhip64-dev')
endif
