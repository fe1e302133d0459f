"""CEL and CDF files, and Bioconductor's packages for them."""
