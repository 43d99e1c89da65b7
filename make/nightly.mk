# make nightly [DEVICE=SEL] [SUITE='NAME...'] [DB=FILE] [EFFORT=quick|normal|full]
.PHONY: nightly
nightly:
	@scripts/install-packages.sh build --optional run
	+@$(PARALLEL_MAKE) -s all
	@scripts/bench.sh $(BUILD)/clsweep nightly
