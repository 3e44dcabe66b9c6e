if vendors.length() == 0
  subdir_done()
endif

built_vendors = []
foreach vendor : vendors
  built_vendors += 'HF_VENDOR_' + vendor.to_upper()
endforeach

test(
  'faults',
  executable(
    'faults',
    files('faults.c', 'trial.c'),
    c_args: '-DHF_BUILT_VENDORS=' + ','.join(built_vendors),
    dependencies: [check_dep, stand_in_dep],
  ),
  kwargs: check_kwargs,
)
