# make install, make uninstall [PREFIX=/usr/local] [DESTDIR=STAGING]; make dist; make deb
PREFIX ?= /usr/local
export PREFIX
INSTALL_ROOT = "$$DESTDIR$$PREFIX"
MAN_PAGE := share/man/man1/clsweep.1
COMPLETION := share/bash-completion/completions/clsweep
# The suites and kernels are built in; these copies are for reading and for copying from.
SHARED_FILES = $(filter suites/% kernels/%,$(EMBEDDED))
DOC_FILES = $(wildcard README.md CHANGELOG.md LICENSE) $(shell find $(wildcard docs results/reference) -type f \
	\( -path 'docs/*' -o -name '*.png' -o -name '*.svg' \))
install_tree = for file in $(1); do install -D -m 644 "$$file" $(INSTALL_ROOT)/$(2)/"$$file" || exit; done

.PHONY: install uninstall dist deb
install: $(BUILD)/clsweep $(BUILD)/manual.man $(BUILD)/manual.bash
	install -D -m 755 $(BUILD)/clsweep $(INSTALL_ROOT)/bin/clsweep
	install -D -m 755 scripts/slurm.sh $(INSTALL_ROOT)/bin/clsweep-slurm
	install -D -m 644 $(BUILD)/manual.man $(INSTALL_ROOT)/$(MAN_PAGE)
	install -D -m 644 $(BUILD)/manual.bash $(INSTALL_ROOT)/$(COMPLETION)
	@$(call install_tree,$(SHARED_FILES),share/clsweep)
	@$(call install_tree,$(DOC_FILES),share/doc/clsweep)

uninstall:
	cd $(INSTALL_ROOT) && rm -rf bin/clsweep bin/clsweep-slurm $(MAN_PAGE) $(COMPLETION) share/clsweep share/doc/clsweep

$(BUILD)/manual.man $(BUILD)/manual.bash: $(BUILD)/manual.%: $(BUILD)/clsweep
	$< manual --format $* > $@.new && mv $@.new $@

dist:
	@git diff --quiet HEAD || echo "clsweep: the archive holds the last commit, without the changes since" >&2
	@mkdir -p $(BUILD)
	git archive --prefix=clsweep-$(VERSION)/ -o $(BUILD)/clsweep-$(VERSION).tar.gz HEAD

deb:
	@scripts/install-packages.sh build deb
	@rm -rf $(BUILD)/deb
	+@$(PARALLEL_MAKE) -s install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/clsweep
	@scripts/deb.sh $(VERSION) $(BUILD)/deb
