# make lint [SINCE=COMMIT]    the checks of tools/lint, on every file or on those changed since then

.PHONY: lint

lint: $(BUILD)/generated/command_list.h
	@LINT_CFLAGS='$(subst ','\'',$(OF_CPPFLAGS)) -std=gnu11' WARNINGS='$(WARNINGS)' tools/lint $(SINCE)
