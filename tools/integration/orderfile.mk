# Orders a program or shared library in a build with GNU make 4.3 or later:
#
#     include /usr/local/share/orderfile/orderfile.mk
#     $(call orderfile_apply,app,app.order)
#
# Call it after CC and CXX are set, the target's own too; its recipe must link with one of them. The
# target's objects get -ffunction-sections, and it is linked again when the order file changes.
#
# ORDERFILE           the program
# ORDERFILE_FLAGS     options for `orderfile link`, such as --max-missing 5
# ORDERFILE_ENABLE=0  links without the order, as for the first recording

orderfile_directory := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
ORDERFILE ?= $(firstword $(wildcard $(orderfile_directory)../../bin/orderfile) orderfile)
ORDERFILE_ENABLE ?= 1

# A value from the command line yields only to `override`. Anywhere else that word would make the
# makefile's own later assignments to the target count for nothing.
orderfile_override = $(if $(findstring command line,$(origin $(1)))$(findstring \
	environment override,$(origin $(1))),override)
orderfile_is_building = $(filter $(abspath $(1)),$(abspath $@))
orderfile_differ = $(subst [$(1)],,[$(2)])

# gcc's LTO compiles at link time, so the target's link line needs the flag too.
define orderfile_sections
$(1): $(call orderfile_override,CFLAGS) CFLAGS += -ffunction-sections
$(1): $(call orderfile_override,CXXFLAGS) CXXFLAGS += -ffunction-sections
$(1): $(call orderfile_override,LDFLAGS) LDFLAGS += $$(if \
	$$(call orderfile_is_building,$(1)),-ffunction-sections)
endef

# orderfile_wrap TARGET, ORDER, CC or CXX. The first line finds the value that the target sees. Its
# prerequisites inherit a compiler of its own, and must get that without the launcher.
orderfile_launcher = $$(ORDERFILE) link --order $(2) $$(ORDERFILE_FLAGS) --
orderfile_wrap = $(eval $(1): private orderfile_probe := $$(eval orderfile_own := $$$$($(3))))$(if \
	$(call orderfile_differ,$(orderfile_own),$($(3))),$(eval \
	$(1): $(3) = $$(if $$(call orderfile_is_building,$(1)),$(orderfile_launcher) )$(subst \
	$$,$$$$,$(orderfile_own))),$(eval \
	$(1): private $(call orderfile_override,$(3)) $(3) = $(orderfile_launcher) $(value $(3))))

# make expands .SHELLFLAGS just before the recipe, when every assignment has been read.
orderfile_guard = $(foreach name,CC CXX,$(if $(findstring link --order,$($(name))),,$(error \
	$@: its own $(name) would link it without the order; call orderfile_apply after setting that)))

# .EXTRA_PREREQS keeps the order file out of the recipe's list of inputs.
define orderfile_link
$(call orderfile_wrap,$(1),$(2),CC)$(call orderfile_wrap,$(1),$(2),CXX)
$(1): private .SHELLFLAGS += $$(if $$@,$$(strip $$(orderfile_guard)))
$(1): private .EXTRA_PREREQS += $(2)
endef

orderfile_apply = $(eval $(orderfile_sections))$(if \
	$(filter-out 0,$(ORDERFILE_ENABLE)),$(eval $(orderfile_link)))
