filter_deps = [check_dep, dependency('gstreamer-base-1.0'), dependency('gstreamer-controller-1.0')]
filter_cases = static_library('hf-filter-cases', 'cases.c', 'inputs.c', dependencies: filter_deps)

filter_env = check_env
if get_option('b_sanitize').contains('address')
  # These need no suppression, and so no slow unwinding; and one leak check serves all cases.
  filter_env += {'ASAN_OPTIONS': 'intercept_tls_get_addr=0', 'CK_FORK': 'no'}
endif

foreach name, suites : {
  'blur': [],
  'changes': 'threads',
  'endurance': 'threads',
  'formats': [],
  'framing': [],
  'geometry': [],
  'negotiation': [],
  'parity': [],
  'regions': [],
  'remap': [],
  'scale': [],
  'views': [],
  'warp': [],
}
  program = executable(name, name + '.c', link_with: filter_cases, dependencies: filter_deps)
  test(
    'filters-' + name,
    program,
    suite: ['filters', suites],
    kwargs: check_kwargs + {'env': filter_env},
  )
endforeach

analytics_dep = dependency('gstreamer-analytics-1.0', required: false)
if analytics_dep.found()
  test(
    'filters-analytics',
    executable('analytics', 'analytics.c', link_with: filter_cases, dependencies: [filter_deps, analytics_dep, library_dep]),
    suite: 'filters',
    kwargs: check_kwargs + {'env': filter_env},
  )
else
  test(
    'filters-analytics',
    find_program('echo'),
    args: '1..0 # SKIP it needs gstreamer-analytics-1.0, from GStreamer 1.24',
    suite: 'filters',
    protocol: 'tap',
  )
endif
