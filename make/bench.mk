# make bench [DEVICE=SEL] [SUITE='NAME...'] [DB=FILE] [EFFORT=quick|normal|full] [ON='HOST...']
.PHONY: bench
bench:
	@scripts/install-packages.sh build --optional run
	+@$(PARALLEL_MAKE) -s all
	@scripts/bench.sh $(BUILD)/clsweep
