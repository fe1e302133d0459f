# Snakemake reads this by itself. Without it, each of the many scoring jobs would start a second Snakemake.
force-use-threads: true
