"""From rows of clinical text to one outcome per patient."""
