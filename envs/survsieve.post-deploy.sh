#!/usr/bin/env bash
# Link, not copy: jobs must run the same library whose hashes Snakemake tracks.
set -euo pipefail
site_packages=$("$CONDA_PREFIX/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
ln -sfn "$SURVSIEVE_PACKAGE" "$site_packages/survsieve"
