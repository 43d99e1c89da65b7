# make fuzz [FUZZ=NAME] [FUZZ_SECONDS=60]: each libFuzzer target tests/fuzz/fuzz_NAME.c, under ASan and UBSan.
# A target starts from the files in tests/data/NAME/, and leaves what it finds in build/fuzz/.
FUZZ ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(sort $(wildcard tests/fuzz/fuzz_*.c)))
FUZZ_SECONDS ?= 60
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all

.PHONY: fuzz
fuzz:
	@scripts/install-packages.sh build extra
	+@$(PARALLEL_MAKE) -s BUILD=$(BUILD)/fuzz CC=clang-22 CFLAGS='$(FUZZ_FLAGS)' $(FUZZ:%=run-fuzz-%)

.PRECIOUS: $(BUILD)/fuzz_% $(BUILD)/tests/fuzz/%.o
$(BUILD)/fuzz_%: $(BUILD)/tests/fuzz/fuzz_%.o $(LIBRARY_OBJECTS)
	$(COMPILER) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBRARIES)

run-fuzz-%: $(BUILD)/fuzz_%
	mkdir -p $(BUILD)/corpus/$*
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_final_stats=1 -close_fd_mask=2 \
		-artifact_prefix=$(BUILD)/ $(BUILD)/corpus/$* $(wildcard tests/data/$*)
