# Orders programs and shared libraries in a build with GNU make 4.3 or later:
#
#     include /usr/local/share/orderfile/orderfile.mk
#     $(call orderfile_apply,app,app.order)
#     $(call orderfile_apply,app libcore.so,orders)      # with an order directory
#     $(call orderfile_apply,app,app.order,app.blocks)   # with a block list, or a directory of them
#     $(call orderfile_split,$(OBJECTS),app.blocks)      # without LTO, the objects need it too
#
# Call it after the variables are set; the target's recipe must link with CC or CXX. The target's
# objects get -ffunction-sections, and it is linked again when an order changes. A target
# with a compiler of its own sets it so: `app: CC = $(ORDERFILE_LINK) clang`.
#
# ORDERFILE           the program
# ORDERFILE_FLAGS     options for `orderfile link`, such as --max-missing 5
# ORDERFILE_ENABLE=0  links without the order, as for the first recording

orderfile_directory := $(dir $(abspath $(lastword $(MAKEFILE_LIST))))
ORDERFILE ?= $(firstword $(wildcard $(orderfile_directory)../../bin/orderfile) orderfile)
ORDERFILE_ENABLE ?= 1

# orderfile_is_own TARGET, VARIABLE: whether the target has a value of its own. It also sets
# orderfile_origin. An assignment with := is the one place that is expanded as the target sees it.
orderfile_is_own = $(eval $(1): private orderfile_probe := $$(eval orderfile_value := $$$$(value \
	$(2)))$$(eval orderfile_origin := $$(origin $(2))))$(subst [$(value $(2))],,[$(orderfile_value)])

# A value from the command line, or one that the target forces, yields only to `override`. Anywhere
# else that word would make the makefile's later assignments to the target count for nothing.
orderfile_override = $(if $(findstring command line,$(origin $(2)))$(findstring environment \
	override,$(origin $(2)))$(and $(orderfile_is_own),$(filter override,$(orderfile_origin))),override)

# gcc's LTO compiles at link time, so the target's link line needs the flag too.
define orderfile_sections
$(1): $(call orderfile_override,$(1),CFLAGS) CFLAGS += -ffunction-sections
$(1): $(call orderfile_override,$(1),CXXFLAGS) CXXFLAGS += -ffunction-sections
$(1): $(call orderfile_override,$(1),LDFLAGS) LDFLAGS += $$(if \
	$$(filter $(abspath $(1)),$$(abspath $$@)),-ffunction-sections)
endef

# A compiler of the target's own is left alone, as make does not tell who else inherits it.
orderfile_wrap = $(if $(orderfile_is_own),,$(1): private $(orderfile_override) $(2) = \
	$$(ORDERFILE_LINK) $(value $(2)))

# make expands .SHELLFLAGS just before the recipe, when every assignment has been read.
orderfile_guard = $(foreach name,CC CXX,$(if $(findstring ORDERFILE_LINK,$(value \
	$(name)))$(findstring link --order,$(value $(name))),,$(error $@: its own $(name) would link \
	it without the order; set it as `$@: $(name) = $$(ORDERFILE_LINK) COMPILER`)))

# .EXTRA_PREREQS keeps the orders out of the recipe's list of inputs. A directory is among them
# because its time changes when an order is added or removed.
define orderfile_link
$(1): private ORDERFILE_LINK = $$(ORDERFILE) link --order$(if $(wildcard $(2)/.),-dir) $(2) $(if $(3),--blocks $(3)) $$(ORDERFILE_FLAGS) --
$(call orderfile_wrap,$(1),CC)
$(call orderfile_wrap,$(1),CXX)
$(1): private .SHELLFLAGS += $$(if $$@,$$(strip $$(orderfile_guard)))
$(1): private .EXTRA_PREREQS += $(if $(wildcard $(2)/.),$(shell find -H $(2) -type d -o -name '*.order'),$(2))
$(1): private .EXTRA_PREREQS += $(if $(3),$(if $(wildcard $(3)/.),$(shell find -H $(3) -type d -o -name '*.blocks'),$(3)))
endef

orderfile_list = $(if $(filter-out 0,$(ORDERFILE_ENABLE)),$(2))
orderfile_block_flags = -fbasic-block-address-map -funique-basic-block-section-names \
	$(addprefix -fbasic-block-sections=list=,$(abspath $(orderfile_list)))

define orderfile_blocks
$(1): $(call orderfile_override,$(1),CFLAGS) CFLAGS += $(orderfile_block_flags)
$(1): $(call orderfile_override,$(1),CXXFLAGS) CXXFLAGS += $(orderfile_block_flags)
$(1): $(orderfile_list)
endef

orderfile_split_one = $(eval $(orderfile_blocks))
orderfile_split = $(strip $(foreach orderfile_target,$(1),$(call \
	orderfile_split_one,$(orderfile_target),$(2))))

orderfile_apply_one = $(eval $(orderfile_sections))$(if \
	$(filter-out 0,$(ORDERFILE_ENABLE)),$(eval $(orderfile_link)))
orderfile_apply = $(strip $(foreach orderfile_target,$(1),$(call \
	orderfile_apply_one,$(orderfile_target),$(2),$(3))))
