# Orders a program or shared library in a build with GNU make 4.3 or later:
#
#     include /usr/local/share/orderfile/orderfile.mk
#     $(call orderfile_apply,app,app.order)
#
# Call it after CC and CXX are set; the target's recipe must link with one of them. The target's
# objects get -ffunction-sections, and it is linked again when the order file changes.
#
# ORDERFILE           the program
# ORDERFILE_FLAGS     options for `orderfile link`, such as --max-missing 5
# ORDERFILE_ENABLE=0  links without the order, as for the first recording

orderfile_directory := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
ORDERFILE ?= $(firstword $(wildcard $(orderfile_directory)../../bin/orderfile) orderfile)
ORDERFILE_ENABLE ?= 1

# gcc's LTO compiles at link time, so the link line needs the flag too.
define orderfile_sections
$(1): override CFLAGS += -ffunction-sections
$(1): override CXXFLAGS += -ffunction-sections
$(1): override LDFLAGS += -ffunction-sections
endef

# .EXTRA_PREREQS keeps the order file out of the recipe's list of inputs.
define orderfile_link
$(1): private override CC = $$(ORDERFILE) link --order $(2) $$(ORDERFILE_FLAGS) -- $(value CC)
$(1): private override CXX = $$(ORDERFILE) link --order $(2) $$(ORDERFILE_FLAGS) -- $(value CXX)
$(1): private .EXTRA_PREREQS += $(2)
endef

orderfile_apply = $(eval $(orderfile_sections))$(if \
	$(filter-out 0,$(ORDERFILE_ENABLE)),$(eval $(orderfile_link)))
