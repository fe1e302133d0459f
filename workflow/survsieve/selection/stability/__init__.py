"""Selection by frequency over half-samples."""
