# The driver that scripts/replay/compare.py runs: clsweep's search, on times measured before.
.PHONY: replay
replay: $(BUILD)/replay

$(BUILD)/replay: $(BUILD)/scripts/replay/replay.o $(LIBRARY_OBJECTS)
	$(COMPILER) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

test-programs: replay

-include $(BUILD)/scripts/replay/replay.d
