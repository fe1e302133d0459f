"""The few independent signals behind many associated genes."""
