# make cross: build/clsweep-aarch64 and build/clsweep-armhf, which need only glibc 2.28 or later.
# Each row is Debian's name for the architecture, then Zig's target and processor.
CROSS_aarch64 := arm64 aarch64-linux-gnu.2.28 generic
CROSS_armhf := armhf arm-linux-gnueabihf.2.28 generic+v7a+vfp3d16+thumb2-neon-d32
# For a PC that lacks the libraries; only on request.
CROSS_x86_64 := amd64 x86_64-linux-gnu.2.28 baseline
CROSS ?= aarch64 armhf

.PHONY: cross
cross:
	@scripts/install-packages.sh cross
	+@$(PARALLEL_MAKE) -s $(CROSS:%=build/clsweep-%)
	@ls -l $(CROSS:%=build/clsweep-%)

.PRECIOUS: build/cross/%/libraries/libcsv.a build/venv/%/ready
build/cross/%/libraries/libcsv.a: scripts/cross-libraries.sh
	scripts/cross-libraries.sh $(word 1,$(CROSS_$*)) $(@D)

# Zig's runtime cannot choose among clones of a function by processor.
build/clsweep-%: build/cross/%/libraries/libcsv.a build/venv/cross/ready FORCE
	+$(MAKE) BUILD=build/cross/$* PKG_CONFIG=true CPPFLAGS='-isystem $(<D)' \
		LDFLAGS='-s -L$(<D) scripts/cross-atomics.c' \
		CFLAGS='-O2 -DNO_TARGET_CLONES' \
		CC='build/venv/cross/bin/python -m ziglang cc -target $(word 2,$(CROSS_$*)) -mcpu=$(word 3,$(CROSS_$*))' all
	cp build/cross/$*/clsweep $@
