# A gst-check test is
#   test(name, executable(name, sources, dependencies: check_dep), kwargs: check_kwargs)
# and gives `env: check_env + {...}` and `depends: check_depends` itself where it needs more.

check_deps = [
  dependency('gstreamer-check-1.0'),
  dependency('gstreamer-video-1.0'),
  libm_dep,
  lsan_dep,
  tsan_dep,
]
check_dep = declare_dependency(
  include_directories: root_inc,
  dependencies: check_deps,
  link_with: static_library(
    'hf-check',
    files('file.c', 'frame.c', 'pipe.c', 'support.c'),
    include_directories: root_inc,
    dependencies: check_deps,
  ),
)

# The system's scanner cannot load a plugin that was built with a sanitizer, so the tests scan ours
# themselves. This spares them the system's plugins, some of which start threads or leak.
gst_inspect = dependency('gstreamer-1.0').get_variable('toolsdir') / 'gst-inspect-1.0'
registry = custom_target(
  output: 'registry.bin',
  command: ['env', 'GST_REGISTRY_1_0=@OUTPUT@', gst_inspect, '--exists', 'fakesink'],
)

check_env = {
  'GST_PLUGIN_PATH_1_0': meson.project_build_root() / 'gst',
  'GST_REGISTRY_1_0': registry.full_path(),
  'GST_REGISTRY_FORK': 'no',
  # As in .ci/run, but fast: see start-up-leaks.c. Set it to 0 to follow a leak through GLib.
  'ASAN_OPTIONS': 'fast_unwind_on_malloc=1:intercept_tls_get_addr=0',
}
# The tracer fails a test that leaks, but its table and its lock would blind the sanitizers.
if get_option('b_sanitize') == 'none'
  check_env += {'GST_TRACERS': 'leaks'}
endif
check_depends = [hipfilters_plugin, registry]

if is_variable('stand_in_env')
  check_env += stand_in_env + {'HIPFILTERS_REQUIRE_GPU': '1', 'HF_TEST_STAND_IN': '1'}
  check_depends += stand_in_lib
endif

check_kwargs = {'env': check_env, 'depends': check_depends, 'timeout': 900}
