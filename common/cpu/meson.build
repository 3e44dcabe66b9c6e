cpu_sources = []
cpu_libs = []
