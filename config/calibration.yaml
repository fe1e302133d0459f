# Do the methods keep the false discovery rate that they are asked for? Runs offline; docs/methods/crt.md has the results.
seed: 7400
methods:
  - {name: crt05, method: crt, fdr: 0.05}
  - crt
  - {name: crt20, method: crt, fdr: 0.2}
  - {name: ipss05, method: ipss, fdr: 0.05}
  - ipss
  - {name: ipss20, method: ipss, fdr: 0.2}
  - {name: knockoff05, method: knockoff, fdr: 0.05}
  - knockoff
  - {name: knockoff20, method: knockoff, fdr: 0.2}
  - {name: cpss, method: cpss, assumption: r-concave} # the boldest of its three bounds
  - stability
  - ebic_refit
  - {name: ebic_mcp, method: ebic, penalty: mcp} # takes no target, but is strong on a few large effects

simulations:
  - name: weak # q = 0 is the global null
    replicates: 200
    n: 200
    effect: 0.5
    grid: {rho: [0, 0.5, 0.8], q: [0, 6]}
  - name: dense
    replicates: 200
    q: 30
    effect: 0.4
    spacing: 30
    rho: 0.5
    grid: {n: [200, 400]}
  - name: covariates
    replicates: 200
    n: 200
    q: 6
    effect: 0.8
    rho: 0.5
    grid: {design: [equicorrelated, factors], tail_df: [null, 3]}
  - name: follow_up
    replicates: 200
    n: 200
    q: 6
    effect: 0.8
    rho: 0.5
    grid: {censored: [null, 0.8], distinct_times: [null, 4]}
  - name: confounding # an unrecorded batch, and then also a latent factor, shifts features and hazard
    replicates: 200
    n: 200
    effect: 0.8
    design: factors
    rho: 0.5
    batch: 1.5
    grid: {factor_effect: [0, 1], q: [0, 6]}
  - name: rare # half of the features are 0/1, with 0.5 to 5% carriers
    replicates: 200
    n: 400
    effect: 0.6
    rho: 0.5
    rare: 0.5
    grid: {q: [0, 6]}
  - name: late_entry # a null feature predicts the time of entry
    replicates: 200
    n: 200
    effect: 0.6
    rho: 0.5
    entry: 0.8
    grid: {distinct_times: [null, 8], q: [0, 6]}
  - name: competing # three null features predict the competing event
    replicates: 200
    n: 300
    effect: 0.6
    rho: 0.5
    competing: 0.3
    grid: {q: [0, 6]}
  - name: gaussian
    family: gaussian
    replicates: 200
    n: 200
    effect: 0.35
    rho: 0.5
    grid: {rare: [0, 0.5], q: [0, 6]}
  - name: binomial
    family: binomial
    replicates: 200
    n: 300
    effect: 0.8
    rho: 0.5
    grid: {rare: [0, 0.5], q: [0, 6]}
  - name: planted # name a cohort of your own here to see each method's FDR and power on its features
    replicates: 200
    cohort: dlbcl
    n: 200
    effect: 0.6
    spacing: null
    grid: {q: [0, 6]}
  - name: near_copies
    replicates: 200
    cohort: dlbcl
    n: 400
    q: 6
    effect: 0.6
    spacing: null
    grid: {neighbour: [0.9]}

cohorts:
  - name: dlbcl
    embedded: gse10846
    strata: [arm]
    methods: [crt]
