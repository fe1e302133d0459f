"""From Affymetrix CEL files to expression values: RMA, frozen RMA and array quality."""
