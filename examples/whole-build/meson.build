# Nothing here knows of the orders: the compiler that `meson setup` is given applies them.
project('shapes', 'c', version: '1.0')

geometry = shared_library('geometry', 'geometry.c', version: '1.0.0', install: true)
summary = shared_library('summary', 'summary.c', link_with: geometry, version: '1.0.0',
  install: true)
executable('shapes', 'main.c', link_with: summary, install: true)
