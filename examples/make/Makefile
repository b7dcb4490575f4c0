# make                       builds tally, ordered by tally.order
# make order                 records a run and rewrites tally.order
# make ORDERFILE_ENABLE=0    builds it unordered

# The one in the sources, or else the one beside the installed program.
ORDERFILE_MK ?= $(firstword $(wildcard ../../tools/integration/orderfile.mk) \
	$(dir $(shell command -v orderfile))../share/orderfile/orderfile.mk)
include $(ORDERFILE_MK)

CFLAGS = -O2

tally: main.o tally.o
	$(CC) $(LDFLAGS) -o $@ $^

$(call orderfile_apply,tally,tally.order)

main.o tally.o: tally.h

order: tally
	$(ORDERFILE) record -o tally.trace -- ./tally 3 1 2
	$(ORDERFILE) generate tally.trace -o tally.order

clean:
	rm -f tally tally.trace *.o

.PHONY: order clean
