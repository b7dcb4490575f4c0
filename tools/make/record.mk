# make check-real    the recorder on programs from elsewhere; doc/recording.md says what it needs

.PHONY: check-real

check-real: all
	@$(RUN_TESTS) $(call only,$(sort $(wildcard tests/real/*.sh)))
