# METABRIC's breast cancers, from the one-table export. docs/guide/metabric.md says where to get the two files, and
# reads the results.
cohorts:
  - name: metabric
    expression: METABRIC_RNA_Mutation.csv
    features: {first: brca1, last: ugt2b7} # the expression columns; the others count as clinical
    time: overall_survival_months
    status:
      column: death_from_cancer
      event: [Died of Disease]
      censored: [Living]
      competing: [Died of Other Causes]
    adjust: [age_at_diagnosis, tumor_size, lymph_nodes_examined_positive, er_status]
    strata: [cohort] # the five batches of patients
    treatment: hormone_therapy # also test which genes change its effect
    gene_sets: h.all.v7.0.symbols.gmt
    horizon: 120 # months
