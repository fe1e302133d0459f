"""The sections on single genes, and the page of one."""
