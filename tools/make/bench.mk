# make bench [ONLY=WORD]    the figures of doc/reference/performance.md; ONLY picks parts by name

.PHONY: bench

bench: all
	@BUILD='$(abspath $(BUILD))' tools/bench/run $(ONLY)
