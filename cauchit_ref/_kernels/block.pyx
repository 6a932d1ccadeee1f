"""Makes the `Formula` of block.pxd a Python enum as well."""
