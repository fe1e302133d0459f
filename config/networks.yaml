# Offline: networks around the embedded cohort's genes, and how well each estimator recovers known graphs.
seed: 1
methods: [cv]

cohorts:
  - name: dlbcl
    embedded: gse10846
    strata: [arm] # removed first, so that the batch does not become edges
    network:
      estimators: [glasso, pearson]
      groups: arm
      clustering: {}

network_studies:
  - name: recovery
    graphs: [chain, collider, hub]
    n: [50, 200]
    p: 12
    replicates: 20
