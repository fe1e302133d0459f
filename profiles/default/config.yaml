# Snakemake reads this by itself.
force-use-threads: true # else each of the many scoring jobs would start a second Snakemake
scheduler: greedy # the default solves an integer program after every job, which takes longer than most jobs
keep-going: true # one failing cohort does not cost the others their results
