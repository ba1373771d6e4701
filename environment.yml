# What Duet needs, for a machine on which you have no root. docs/install.md says how to use it.
name: duet
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - pkg-config
  - cairo
  - expat # which cairo.pc asks for
  - giflib
  - graphicsmagick
  - hdf5 * nompi*
  - icu
  - json-c
  - libconfig
  - libexif
  - libjpeg-turbo
  - libpng
  - librsvg
  - glib # whose headers librsvg's include
  - libtiff
  - muparser
  - netpbm
  - suitesparse
  - xxhash
  # On a cluster, leave these out and load the site's MPI, which knows its network, and its hypre.
  - openmpi
  - hypre
  # For the Check suites.
  - check
