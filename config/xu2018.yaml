# Xu et al. (2018), LASSO-based FDR control in high-dimensional survival analysis.
# docs/studies/xu2018.md has the results, and says which settings the paper leaves to be guessed.
seed: 2018
methods:
  - crt
  - cv
  - cv_1se
  - pcvl
  - ebic
  - ebic_g2
  - ebic_refit
  - stability
  - {name: stability_weak, method: stability, weakness: 0.5} # the paper does not say whether it kept lol's weakness

simulations:
  - name: censoring
    replicates: 100
    p: 1000
    grid: {n: [100, 120, 140, 160, 180, 200], rho: [0, 0.3, 0.5, 0.8], L: [2, 3, 4, 5]}
  - name: sparsity
    replicates: 100
    p: 1000
    L: 3
    grid: {n: [100, 120, 140, 160, 180, 200], rho: [0, 0.3, 0.5, 0.8], q: [4, 6, 8, 10]}

# These two download from GEO; the second also takes 420 raw arrays, and the chip's files from Bioconductor.
cohorts:
  - &paper
    name: dlbcl
    geo: GSE10846
    platform: GPL570
    time: Follow up years
    status: {column: Follow up status, event: [DEAD], censored: [ALIVE]}
    drop_time_zero: true # leaves the paper's 412 patients
    methods: [crt, cv, pcvl, stability, ebic, ebic_g2]
    # No strata, as in the paper. The treatment arm is a batch: for real use add `strata: [Chemotherapy]`.
    refit_table: true
  - <<: *paper
    name: dlbcl_frma
    summarization: frma
