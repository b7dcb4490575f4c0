# The installed library: what src/api exports, and whatever of the rest that needs.

OBJCOPY ?= objcopy
SONAME := liborderfile.so.1
STATIC_LIBRARY := $(BUILD)/lib/liborderfile.a
SHARED_LIBRARY := $(BUILD)/lib/liborderfile.so.$(VERSION)
API_OBJECTS := $(call objects,$(filter src/api/%,$(SOURCES)))
# libiberty has no shared form, so both libraries carry their own hidden copy of its demanglers.
LIBRARY_DEPENDENCIES = $(filter-out -liberty,$(OF_LIBS))

all: $(STATIC_LIBRARY) $(if $(IS_STATIC),,$(SHARED_LIBRARY))

$(SHARED_LIBRARY): $(API_OBJECTS) $(INTERNAL_LIBRARY) src/api/exports.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script,src/api/exports.map,--as-needed \
		-o $@ $(filter-out %.map,$^) $(OF_LIBS) $(LDLIBS)
	ln -sf $(@F) $(@D)/$(SONAME)
	ln -sf $(SONAME) $(@D)/liborderfile.so

# One object with every other symbol made local, so that none can clash with a user's.
$(STATIC_LIBRARY): $(API_OBJECTS) $(INTERNAL_LIBRARY)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $(LIBRARY_DIRECTORIES) $(filter -L%,$(LDFLAGS)) -Wl,--force-group-allocation \
		-o $(BUILD)/obj/liborderfile.o $^ -liberty
	$(OBJCOPY) --wildcard --keep-global-symbol='of_*' $(BUILD)/obj/liborderfile.o
	@rm -f $@
	$(AR) rcs $@ $(BUILD)/obj/liborderfile.o
