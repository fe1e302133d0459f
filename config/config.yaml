# The offline default: a slice of the two simulation schemes of Xu et al. (2018), and the embedded cohort.
# README.md lists every key.
seed: 1
methods: [crt, cv, cv_1se, pcvl, ebic, ebic_g2, ebic_refit, stability]

simulations:
  - name: censoring
    replicates: 20
    p: 1000
    grid: {n: [100, 140, 200], rho: [0, 0.5], L: [3, 5]}
  - name: sparsity
    replicates: 20
    p: 1000
    rho: 0.5
    grid: {n: [100, 140, 200], q: [4, 10]}

cohorts:
  - name: dlbcl
    embedded: gse10846
    strata: [arm] # the treatment arm is also a batch
    holdout: {column: arm, value: R-CHOP} # besides nested validation: select on CHOP, test on R-CHOP
