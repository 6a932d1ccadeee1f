"""The asv suite. It runs against every commit, so it assumes nothing about what one contains."""
