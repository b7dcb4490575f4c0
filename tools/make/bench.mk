# make bench [ONLY=WORD]    the figures of doc/performance.md; ONLY picks parts by name

.PHONY: bench

bench: all
	@BUILD='$(abspath $(BUILD))' tools/bench/run $(ONLY)
