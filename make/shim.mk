# The library by which tests make allocation fail and the clock step.
test-programs: $(BUILD)/tests/shim.so

$(BUILD)/tests/shim.so: tests/shim/shim.c
	@mkdir -p $(@D)
	$(COMPILER) -O2 $(WARNINGS) -shared -fPIC -o $@ $< -ldl
