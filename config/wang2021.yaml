# Wang et al. (2021): five selection methods on 64 scenarios. docs/studies/wang2021.md sets the results beside the paper's.
seed: 1
methods:
  - lasso
  - {method: enet, n_lambdas: 30, lambda_min_ratio: 0.01} # tuned by cross-validation, like the lasso
  - enet_budget # as printed: least squares at a fixed penalty of 2.5
  - {method: alasso, n_lambdas: 30, lambda_min_ratio: 0.01}
  - alasso_budget
  - pls
  - {method: ridge, tune: false} # it keeps every feature at any lambda

# The paper calls its outcome both continuous and binary.
simulations:
  - &continuous
    name: continuous
    family: gaussian
    replicates: 1000
    design: chain
    coefficients: [0.2, 0.5, 0.8, 1.1, 1.4]
    spacing: 1
    noise: 1
    grid: {rho: [0, 0.5], n: [40, 80, 120, 160], p_per_n: [1, 2, 3, 4]}
  - <<: *continuous
    name: binary
    family: binomial
