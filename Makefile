# `make` builds build/clsweep. Further goals live in make/*.mk, one topic a file.
VERSION := 0.2.0
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
# The system's Python is the one that sees the packages that apt installs.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
# Goals that install packages first build in a make of their own, which finds those packages.
PARALLEL_MAKE = $(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(JOBS))

# What a user types stays text: make does not expand it, and recipes read it from the environment, as "$$DB".
TYPED := DEVICE SUITE DB EFFORT ON PREFIX DESTDIR
$(foreach name,$(TYPED),$(if $(value $(name)),$(eval override export $(name) := $$(value $(name)))))

# CC with its option for C23. It is looked for when it is first used, since `make bench` may have to install it.
COMPILER = $(eval COMPILER := $(or $(shell scripts/compiler.sh $(if $(filter default,$(origin CC)),,$(CC))), \
	$(error clsweep needs a C23 compiler: GCC 13 or later, or clang 19 or later. On Debian, `make bench` installs one)))$(COMPILER)
WARNINGS := -Wall -Wextra -Wconversion
PACKAGES := lua5.4 sqlite3 libxxhash
PROJECT_FLAGS = -D_XOPEN_SOURCE=700 -D_FILE_OFFSET_BITS=64 -DCLSWEEP_VERSION='"$(VERSION)"' \
	-ffp-contract=off -Iharness -I$(BUILD)/generated $(shell $(PKG_CONFIG) --cflags $(PACKAGES))
# STATIC=1 links everything but the C library into the executable, for a machine that lacks the libraries.
BUNDLED = -llua5.4 -lsqlite3 -lxxhash -lcsv -lutf8proc
# json-c is always linked statically, for the reason in harness/base/json_memory.h.
JSON_C = -Wl,-Bstatic -ljson-c -Wl,-Bdynamic -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup
comma := ,
LIBRARIES = $(if $(STATIC),-Wl$(comma)-Bstatic $(BUNDLED) -Wl$(comma)-Bdynamic,$(BUNDLED)) $(JSON_C) -lm -ldl -pthread

SOURCES := $(sort $(wildcard harness/*/*.c harness/*/*/*.c))
COMMANDS := $(sort $(patsubst harness/cli/cmd_%.c,%,$(wildcard harness/cli/cmd_*.c)))
# Built into the executable: the suites, their kernels, and every file of the harness that is not host C.
EMBEDDED := $(sort $(shell find $(wildcard suites kernels harness) -type f ! -name '*.[ch]') $(wildcard kernels/*.h \
	kernels/*/*.h harness/*/*.cl.h))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/generated/embedded.o
LIBRARY_OBJECTS := $(filter-out $(BUILD)/harness/cli/main.o,$(OBJECTS))

.PHONY: all clean FORCE
all: $(BUILD)/clsweep

include $(sort $(wildcard make/*.mk))

$(BUILD)/clsweep: $(OBJECTS)
	$(COMPILER) $(CFLAGS) $(LDFLAGS) -o $@ $(OBJECTS) $(LIBRARIES)

$(BUILD)/%.o: %.c Makefile | $(BUILD)/generated/commands.inc
	@mkdir -p $(@D)
	$(COMPILER) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/generated/embedded.o: $(BUILD)/generated/embedded.c
	$(COMPILER) $(PROJECT_FLAGS) $(CFLAGS) -c -o $@ $<

$(BUILD)/generated/embedded.c: $(EMBEDDED) $(BUILD)/generated/embedded.list scripts/embed.sh
	@scripts/embed.sh $(EMBEDDED) > $@.new && mv $@.new $@

# These two change only when a file comes or goes.
replace_if_changed = mkdir -p $(@D) && printf $(1) > $@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }
$(BUILD)/generated/embedded.list: FORCE
	@$(call replace_if_changed,'%s\n' $(EMBEDDED))
$(BUILD)/generated/commands.inc: FORCE
	@$(call replace_if_changed,'COMMAND(%s)\n' $(COMMANDS))

# A Python environment with the tools that scripts/packages/NAME.pip pins.
build/venv/%/ready: scripts/packages/%.pip
	@echo "clsweep: installing into $(@D):" $$(cat $<) >&2
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check -r $<
	@touch $@

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d)
