"""Which features become a network's nodes."""
