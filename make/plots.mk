# make plots [DB=FILE]: the standard charts from the latest results, and every other figure beside the database.
.PHONY: plots
plots:
	@scripts/install-packages.sh build run
	+@$(PARALLEL_MAKE) -s all
	@$(BUILD)/clsweep plot all $${DB:+--db "$$DB"}
