# The reference figures travel in the executable, so that any machine can chart itself beside them.
EMBEDDED := $(sort $(EMBEDDED) $(wildcard results/reference/*.csv))
