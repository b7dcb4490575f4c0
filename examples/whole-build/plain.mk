# make -f plain.mk

# The one in the sources, or else the one beside the installed program.
ORDERFILE_MK ?= $(firstword $(wildcard ../../tools/integration/orderfile.mk) \
	$(dir $(shell command -v orderfile))../share/orderfile/orderfile.mk)
include $(ORDERFILE_MK)

CFLAGS = -O2 -fPIC
LDFLAGS = -Wl,-rpath,'$$ORIGIN'

shapes: main.o libsummary.so
	$(CC) $(LDFLAGS) -o $@ $^

libsummary.so: summary.o libgeometry.so
libgeometry.so: geometry.o
libsummary.so libgeometry.so:
	$(CC) $(LDFLAGS) -shared -o $@ $^

main.o summary.o geometry.o: shapes.h

$(call orderfile_apply,shapes libsummary.so libgeometry.so,orders)
