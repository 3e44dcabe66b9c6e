fake_libraries += {'hip': shared_library('gsthip-1.0', '../fake-hip.c', kwargs: fake_kwargs)}
