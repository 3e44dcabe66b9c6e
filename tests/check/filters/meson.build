filter_cases = static_library('hf-filter-cases', 'cases.c', 'inputs.c', dependencies: check_dep)

foreach name, suites : {
  'blur': 'leaks',
  'changes': ['threads', 'leaks'],
  'endurance': ['threads', 'leaks'],
  'geometry': 'leaks',
  'negotiation': 'leaks',
  'parity': [],
  'remap': 'leaks',
  'scale': 'leaks',
  'warp': 'leaks',
}
  program = executable(
    name,
    name + '.c',
    link_with: filter_cases,
    dependencies: [check_dep, dependency('gstreamer-controller-1.0')],
  )
  test('filters-' + name, program, suite: ['filters', suites], kwargs: check_kwargs)
endforeach
