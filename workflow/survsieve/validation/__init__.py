"""Evidence for a gene list: reruns, noise controls, and prediction of unseen samples."""
