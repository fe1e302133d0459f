# TCGA's clear cell kidney cancers, from cBioPortal. docs/guide/kirc.md says where to get the study, and reads the results.
cohorts:
  - name: kirc
    cbioportal: kirc_tcga_pan_can_atlas_2018 # the unpacked study, or its .tar.gz
    expression: data_rppa_zscores.txt # which of the study's profiles: here, the proteins
    time: OS_MONTHS
    status: {column: OS_STATUS, event: ["1:DECEASED"], censored: ["0:LIVING"]}
    adjust: [AGE, AJCC_PATHOLOGIC_TUMOR_STAGE] # known already: a protein must add to them
    horizon: 60 # months
