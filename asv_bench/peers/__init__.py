"""Times cauchit_ref beside its peers. Run ``python -m asv_bench.peers --help``."""
