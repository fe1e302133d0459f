"""Each family's loss, gradient and curvature, as kernels."""
