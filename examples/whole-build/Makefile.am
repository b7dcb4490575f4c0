noinst_HEADERS = shapes.h

lib_LTLIBRARIES = libgeometry.la libsummary.la
libgeometry_la_SOURCES = geometry.c
libgeometry_la_LDFLAGS = -version-info 1:0:0
libsummary_la_SOURCES = summary.c
libsummary_la_LDFLAGS = -version-info 1:0:0
libsummary_la_LIBADD = libgeometry.la

bin_PROGRAMS = shapes
shapes_SOURCES = main.c
shapes_LDADD = libsummary.la
