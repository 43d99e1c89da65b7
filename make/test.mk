# make test: the cmocka programs in tests/unit, then pytest on tests/e2e.
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/test_*.c)))
LAYER_SOURCES := $(sort $(wildcard tests/layer/*.c))

.PHONY: test test-programs
test:
	@scripts/install-packages.sh build run test
	+@$(PARALLEL_MAKE) -s test-programs
	@PYTHON=$(PYTHON) CLSWEEP=$(BUILD)/clsweep scripts/test.sh $(UNIT_TESTS)

test-programs: all $(UNIT_TESTS) $(if $(LAYER_SOURCES),$(BUILD)/tests/layer.so)

$(UNIT_TESTS): %: %.o $(LIBRARY_OBJECTS)
	$(COMPILER) $(CFLAGS) $(LDFLAGS) -o $@ $^ -lcmocka $(LIBRARIES)

# It stands for a driver, and is not sanitized: a second copy of the runtime would clash with the one in the executable.
$(BUILD)/tests/layer.so: $(LAYER_SOURCES) $(wildcard tests/layer/*.h)
	@mkdir -p $(@D)
	$(COMPILER) $(PROJECT_FLAGS) $(WARNINGS) $(filter-out -fsanitize=%,$(CFLAGS)) -shared -fPIC -o $@ $(LAYER_SOURCES) -lm -ldl -pthread

-include $(UNIT_TESTS:=.d)
