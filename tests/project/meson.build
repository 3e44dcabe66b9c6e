foreach name : ['includes', 'primitives']
  test(name, find_program(name + '.py'), protocol: 'tap', suite: 'project')
endforeach

# These load the plugin into the system's programs, which have no sanitizer's runtime.
if get_option('b_sanitize') != 'none'
  subdir_done()
endif

foreach name : ['pipelines', 'reference']
  test(
    'docs-' + name,
    find_program(name + '.py'),
    protocol: 'tap',
    suite: 'project',
    kwargs: check_kwargs,
  )
endforeach

test(
  'demo',
  find_program('demo.sh'),
  args: files('../examples/demo.py'),
  suite: 'project',
  kwargs: check_kwargs,
)

test(
  'released-interface',
  find_program('interface.py'),
  args: library_lib,
  protocol: 'tap',
  suite: 'project',
  kwargs: check_kwargs,
)
